//! Ctrl+C, a terminal that closes, and the system's request to end. A run notices each between two steps, and finishes
//! its files first.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

#[cfg(unix)]
const SIGNALS: &[i32] = &[SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
#[cfg(not(unix))]
const SIGNALS: &[i32] = &[SIGINT, SIGTERM];

/// After this long the program ends anyway, as it may be waiting on a pipe that no one reads.
const GRACE: Duration = Duration::from_secs(10);

/// The signal that came, or 0.
static SIGNAL: OnceLock<Arc<AtomicUsize>> = OnceLock::new();

/// Whether it is time to stop. Until this is first asked, a signal ends the program at once.
pub fn is_asked() -> bool {
    SIGNAL.get_or_init(listen).load(Ordering::Relaxed) != 0
}

/// Has the program stop when its standard input closes, as it does when whoever started it ends in any way.
#[cfg(feature = "window")]
pub fn at_end_of_input() {
    thread::spawn(|| {
        let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
        SIGNAL.get_or_init(listen).store(SIGTERM as usize, Ordering::Relaxed);
    });
}

/// Ends the program by the signal that came, if any did, so that a shell's loop stops too.
pub fn pass_on() {
    if let Some(signal @ 1..) = SIGNAL.get().map(|signal| signal.load(Ordering::Relaxed)) {
        let _ = signal_hook::low_level::emulate_default_handler(signal as i32);
    }
}

fn listen() -> Arc<AtomicUsize> {
    let flag = Arc::default();
    for &signal in SIGNALS {
        // Without a handler, the signal still does what it usually does.
        let _ = signal_hook::flag::register_usize(signal, Arc::clone(&flag), signal as usize);
    }
    thread::spawn(|| {
        while !is_asked() {
            thread::sleep(Duration::from_secs(1));
        }
        thread::sleep(GRACE);
        pass_on();
    });
    flag
}
