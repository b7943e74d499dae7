//! Plays the console's samples on the default device. The game never waits for it, nor notices if it is missing.

mod device;
mod resampler;
mod stream;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use device::News;
use stream::Stream;

/// The stream between the game's thread and the device's. Neither holds it for more than microseconds.
#[derive(Clone, Default)]
struct Shared(Arc<Mutex<Stream>>);

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Stream> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Speaker {
    stream: Shared,
    keeper: Sender<News>,
    is_missing: Arc<AtomicBool>,
}

impl Speaker {
    /// Comes back at once. A thread opens the device, and opens it again whenever it is lost.
    pub fn open() -> Self {
        let (stream, is_missing) = (Shared::default(), Arc::default());
        Self { keeper: device::keep_open(stream.clone(), Arc::clone(&is_missing)), stream, is_missing }
    }

    /// Whether the last try at opening a device failed.
    pub fn has_no_device(&self) -> bool {
        self.is_missing.load(Ordering::Relaxed)
    }

    /// Queues samples at the console's rate, which should come every 1/60 s. A gain of 1 is PICO-8's own loudness.
    pub fn play(&mut self, samples: &[i16], gain: f32) {
        if !samples.is_empty() {
            let mut stream = self.stream.lock();
            stream.volume = gain;
            stream.push(samples);
        }
    }
}

impl Drop for Speaker {
    fn drop(&mut self) {
        // If the thread has gone, so has the device.
        let _ = self.keeper.send(News::Closed);
    }
}
