//! Runs the binary in a real window, on an X server of its own. Needs what .ci/tools.sh lists under `display`.
#![allow(dead_code, reason = "each test file uses its own part of this")]

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use bonk8::PALETTE;
use image::{GenericImageView, RgbImage};

use crate::common::Folder;

/// Only ever reached by a test that is failing.
const PATIENCE: Duration = Duration::from_secs(20);

/// The windows run against the clock, so on a small machine they take turns.
static TURN: Mutex<()> = Mutex::new(());

/// Ends its process when it is dropped.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// The pixels of one colour.
pub fn count(screenshot: &RgbImage, colour: usize) -> usize {
    screenshot.pixels().filter(|pixel| pixel.0 == PALETTE[colour]).count()
}

pub struct Desktop<'a> {
    program: Process,
    _server: Process,
    _turn: MutexGuard<'static, ()>,
    folder: &'a Folder,
    display: String,
    window: String,
}

impl<'a> Desktop<'a> {
    /// Runs a command line in `folder`, which is also its home, and gives its window the focus.
    pub fn open(folder: &'a Folder, line: &str) -> Self {
        let mut desktop = Self::start(folder, Command::new(env!("CARGO_BIN_EXE_bonk8")), line, 24);
        desktop.find_window();
        desktop
    }

    /// Runs any program in `folder`, on a screen of `depth` bits, and does not wait for a window.
    pub fn start(folder: &'a Folder, mut program: Command, line: &str, depth: u8) -> Self {
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let mut server = Command::new("Xvfb");
        server.args(format!("-displayfd 1 -screen 0 1100x900x{depth} -nolisten tcp -noreset").split(' '));
        let mut server =
            Process(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");

        // A sound device that is not there keeps the tests off the speakers.
        folder.write(".asoundrc", "pcm.!default { type hw; card 99 }");
        program.args(line.split_whitespace()).current_dir(folder.path("")).env_remove("WAYLAND_DISPLAY");
        program.env("DISPLAY", &display).env("HOME", folder.path(""));
        program.env("XDG_DATA_HOME", folder.path("data")).env("XDG_CONFIG_HOME", folder.path("config"));
        let [out, err] = ["stdout.log", "stderr.log"].map(|name| File::create(folder.path(name)).unwrap());
        let program = Process(program.stdout(out).stderr(err).spawn().unwrap());

        Self { program, _server: server, _turn: turn, folder, display, window: String::new() }
    }

    /// Looks for the window again, after it has been replaced.
    pub fn find_window(&mut self) {
        let search = || String::from_utf8(self.tool("xdotool", "search --onlyvisible --name bonk8")).unwrap();
        let is_new = |found: &String| found.lines().count() == 1 && found.trim() != self.window;
        self.window = self.until("a window", || Some(search()).filter(is_new)).trim().to_owned();
        self.xdotool("windowfocus --sync WINDOW");
    }

    /// A program that will use this desktop.
    pub fn command(&self, name: &str) -> Command {
        let mut command = Command::new(name);
        command.env("DISPLAY", &self.display);
        command
    }

    pub fn display_and_window(&self) -> (&str, u32) {
        (&self.display, self.window.parse().unwrap())
    }

    pub fn tool(&self, name: &str, line: &str) -> Vec<u8> {
        let line = line.replace("WINDOW", &self.window);
        let output = self.command(name).args(line.split(' ')).output();
        output.unwrap_or_else(|error| panic!("cannot run {name}: {error}")).stdout
    }

    /// `WINDOW` stands for the window's id.
    pub fn xdotool(&self, line: &str) -> String {
        String::from_utf8(self.tool("xdotool", line)).unwrap().trim().to_owned()
    }

    /// Taps keys one after another, slowly enough that each has frames of its own.
    pub fn press(&self, keys: &str) {
        keys.split(' ').for_each(|key| drop(self.xdotool(&format!("key --delay 0 {key} sleep 0.2"))));
    }

    pub fn screenshot(&self) -> RgbImage {
        image::load_from_memory(&self.tool("import", "-silent -window WINDOW png24:-")).unwrap().into_rgb8()
    }

    /// Waits for a screenshot that `is_right`.
    pub fn sees(&self, what: &str, is_right: impl Fn(&RgbImage) -> bool) -> RgbImage {
        self.until(what, || Some(self.screenshot()).filter(&is_right))
    }

    pub fn out(&self) -> String {
        self.folder.read("stdout.log")
    }

    pub fn err(&self) -> String {
        self.folder.read("stderr.log")
    }

    /// Waits until the last line of standard output is `line`.
    pub fn prints(&self, line: &str) {
        self.until(line, || (self.out().lines().last() == Some(line)).then_some(()));
    }

    pub fn until<T>(&self, what: &str, attempt: impl FnMut() -> Option<T>) -> T {
        patiently(attempt).unwrap_or_else(|| panic!("waited in vain for {what}\n{}{}", self.out(), self.err()))
    }

    /// For the demo at scale 1, recording to run.txt.
    pub fn play_the_demo(self) {
        let folder = self.folder;
        let part = |screenshot: &RgbImage, x, y, width, height| screenshot.view(x, y, width, height).to_image();
        let (ship, counter) = (|all: &RgbImage| part(all, 61, 100, 6, 8), |all: &RgbImage| part(all, 112, 4, 13, 5));
        let start = self.sees("the demo", |screenshot| count(screenshot, 7) > 0);
        assert_eq!(counter(&self.screenshot()), counter(&start));

        self.xdotool("keydown Up");
        self.sees("the ship gone", |screenshot| count(&ship(screenshot), 7) == 0 && count(&ship(&start), 7) > 0);
        self.sees("a higher count", |screenshot| counter(screenshot) != counter(&start));
        self.xdotool("keyup Up");
        self.press("F3");
        let end = self.screenshot();
        assert_eq!(self.quit(), Some(0));

        // The recording leads to the same count with no window.
        assert_eq!(folder.bonk8("--headless --input run.txt --screenshot end.png").status, Some(0));
        assert_eq!(counter(&image::open(folder.path("end.png")).unwrap().into_rgb8()), counter(&end));
    }

    pub fn signal(&self, name: &str) {
        self.tool("kill", &format!("-{name} {}", self.program.0.id()));
    }

    /// Presses Ctrl+Q, and gives the exit status.
    pub fn quit(self) -> Option<i32> {
        self.press("ctrl+q");
        self.status()
    }

    pub fn status(mut self) -> Option<i32> {
        patiently(|| self.program.0.try_wait().unwrap()).expect("the program ends").code()
    }
}

fn patiently<T>(mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        match attempt() {
            None => std::thread::sleep(Duration::from_millis(30)),
            found => return found,
        }
    }
    None
}
