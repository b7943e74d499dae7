//! The sound device, through rodio.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Once};
use std::thread;
use std::time::{Duration, Instant};

use rodio::cpal::{self, BufferSize, ErrorKind};
use rodio::{ChannelCount, DeviceSinkBuilder, DeviceSinkError, MixerDeviceSink, SampleRate, Source};

use super::Shared;
use super::resampler::Resampler;
use crate::host::report;

/// 8 ms at 48 kHz, of which ALSA holds two.
pub const PERIOD: u32 = 384;
/// Samples made at a time, so that the lock is neither taken often nor held long.
pub const BLOCK: usize = 64;
const RETRY: Duration = Duration::from_secs(1);

#[derive(Debug, PartialEq)]
pub enum News {
    Lost,
    /// The person has chosen another device, or changed this one.
    Replaced,
    Closed,
}

/// Starts the thread that owns the device, which ends when it is told `Closed`.
pub fn keep_open(stream: Shared, is_missing: Arc<AtomicBool>) -> Sender<News> {
    let (sender, receiver) = mpsc::channel();
    let errors = sender.clone();
    let work = move || keep(|| open(stream.clone(), errors.clone()).ok(), &receiver, &is_missing);
    if let Err(cause) = thread::Builder::new().name("speaker".into()).spawn(work) {
        report::notice(&format!("playing without sound: {cause}"));
    }
    sender
}

fn keep<Sink>(mut open: impl FnMut() -> Option<Sink>, news: &Receiver<News>, is_missing: &AtomicBool) {
    let (warning, mut replaced_at) = (Once::new(), None);
    loop {
        hush_this_thread();
        let sink = open();
        is_missing.store(sink.is_none(), Ordering::Relaxed);
        let complaint = match sink {
            Some(_sink) => match news.recv() {
                Ok(News::Lost) => "the sound device has gone",
                // A device that is replaced as soon as it is opened is rested like any other that fails.
                Ok(News::Replaced) if replaced_at.replace(Instant::now()).is_none_or(|it| it.elapsed() > RETRY) => {
                    continue;
                }
                Ok(News::Replaced) => "the sound device keeps changing",
                _ => return,
            },
            None => "no sound device can be opened",
        };
        warning.call_once(|| report::notice(&format!("{complaint}; playing silently until there is one")));
        if news.recv_timeout(RETRY) == Ok(News::Closed) {
            return;
        }
    }
}

/// ALSA prints eight lines about a missing device, unless it has somewhere else to put them.
fn hush_this_thread() {
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
}

fn open(stream: Shared, errors: Sender<News>) -> Result<MixerDeviceSink, DeviceSinkError> {
    // A device that has gone reports it in a tight loop, until its sink is dropped.
    let first_error = Arc::new(Once::new());
    let on_error = move |error: cpal::Error| {
        if let Some(news) = news_of(error.kind()) {
            first_error.call_once(|| drop(errors.send(news)));
        }
    };
    let builder = DeviceSinkBuilder::from_default_device()?.with_buffer_size(BufferSize::Fixed(PERIOD));
    let mut sink = builder.with_error_callback(on_error).open_sink_or_fallback()?;
    sink.log_on_drop(false);
    // At the device's own rate, as rodio's resampler has no filter.
    let rate = sink.config().sample_rate();
    stream.lock().reconnect();
    sink.mixer().add(Feed {
        stream,
        rate,
        resampler: Resampler::new(rate.get()),
        block: [0.0; BLOCK],
        played: BLOCK,
        first_pull: Once::new(),
    });
    Ok(sink)
}

fn news_of(error: ErrorKind) -> Option<News> {
    match error {
        ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied => None,
        ErrorKind::StreamInvalidated => Some(News::Replaced),
        _ => Some(News::Lost),
    }
}

struct Feed {
    stream: Shared,
    rate: SampleRate,
    resampler: Resampler,
    block: [f32; BLOCK],
    played: usize,
    first_pull: Once,
}

impl Iterator for Feed {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.played == BLOCK {
            self.first_pull.call_once(hush_this_thread);
            self.stream.lock().pull(&mut self.resampler, &mut self.block);
            self.played = 0;
        }
        self.played += 1;
        Some(self.block[self.played - 1])
    }
}

impl Source for Feed {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        ChannelCount::MIN
    }

    fn sample_rate(&self) -> SampleRate {
        self.rate
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How often the device is opened when it reports these errors, and the player then closes.
    fn openings(errors: &[ErrorKind]) -> usize {
        let (sender, receiver) = mpsc::channel();
        let news = errors.iter().filter_map(|&error| news_of(error)).chain([News::Closed]);
        news.for_each(|news| sender.send(news).unwrap());
        let mut sinks = 1..;
        keep(|| sinks.next(), &receiver, &AtomicBool::new(false));
        sinks.start - 1
    }

    #[test]
    fn a_replaced_device_is_opened_again_at_once_and_a_lost_one_after_a_rest() {
        assert_eq!(openings(&[ErrorKind::Xrun]), 1);
        assert_eq!(openings(&[ErrorKind::StreamInvalidated]), 2);
        assert_eq!(openings(&[ErrorKind::DeviceNotAvailable]), 1);
    }
}
