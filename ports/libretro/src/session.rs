//! One loaded game.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use bonk8::Options;
use bonk8::front_end::{Errand, Player, PortGame, SAMPLE_RATE, Setup, Stick};

use crate::api::LogLevel;
use crate::controls::{self, Desk};
use crate::files::{self, Saves};
use crate::host::{Choice, Host};
use crate::screen::Screen;

const BUDGET: Choice = (c"bonk8_cpu", c"CPU budget; PICO-8's|unlimited");
const HITBOXES: Choice = (c"bonk8_hitboxes", c"Show hitboxes; disabled|enabled");
const MOUSE_STICK: Choice = (c"bonk8_mouse_stick", c"Stick that moves the mouse; right|left|none");
const CHANCE: Choice = (c"bonk8_chance", c"Random numbers and date (restart); real|the same each time");
pub const CHOICES: [Choice; 4] = [BUDGET, HITBOXES, MOUSE_STICK, CHANCE];

pub const RAM_SIZE: usize = 1 << 16;
/// Room for PICO-8's 2 MiB of Lua, as much again in strings that are garbage, and the rest of the machine.
pub const STATE_SIZE: usize = 5 << 20;
/// A state ends with the desk and this, which holds its version.
const DESK_MARK: &[u8; 11] = b"libretro 1\n";

pub struct Session {
    player: Player,
    path: Option<PathBuf>,
    saves: Rc<Saves>,
    desk: Desk,
    pads_come_whole: bool,
    /// The console's memory moves when a state is loaded, and the front end's cheats need it to stay in one place.
    pub ram: Box<[u8; RAM_SIZE]>,
    screen: Screen,
    sound: Vec<[i16; 2]>,
    /// The most that a state has taken, beyond which the front end's buffers are still blank.
    longest_state: usize,
    last_complaint: String,
}

impl Session {
    /// A game that does not load shows why, as on the desktop.
    pub fn start(host: Host, path: Option<&Path>) -> Self {
        let saves = Rc::new(Saves::new(host.save_folder().or_else(|| Some(path?.parent()?.to_owned()))));
        let mut session = Self {
            player: Player::new(Setup { is_bare: true, can_quit: false, ..Setup::default() }, <_>::default()),
            path: path.map(Path::to_owned),
            saves,
            desk: Desk::default(),
            pads_come_whole: host.gives_pads_whole(),
            ram: Box::new([0; _]),
            screen: Screen::default(),
            sound: Vec::new(),
            longest_state: 0,
            last_complaint: String::new(),
        };
        session.restart(host);
        session
    }

    pub fn restart(&mut self, host: Host) {
        let carts = files::open(self.path.as_deref());
        self.player.play(Box::new(PortGame::new(carts, self.saves.clone(), Box::new(move || options(host)))));
        self.obey_choices(host);
        self.expose_ram();
    }

    pub fn finish(mut self, host: Host) {
        self.last_complaint.clear();
        self.saves.finish().unwrap_or_else(|trouble| self.complain(host, trouble));
    }

    pub fn run(&mut self, host: Host, typed: Vec<char>) {
        if host.has_new_choices() {
            self.obey_choices(host);
        }
        self.take_cheats();
        controls::read_pads(host, &mut self.player, self.pads_come_whole);
        self.desk.read(host, &mut self.player, typed);

        let frame = self.player.tick();
        // A front end may say that it wants no picture, and still take a screenshot of it.
        self.screen.update(frame.picture);
        self.sound.clear();
        self.sound.extend(frame.samples.iter().map(|&sample| [(f32::from(sample) * frame.gain) as i16; 2]));
        // Front ends keep time by the sound, so a pause must have some too.
        if self.sound.is_empty() {
            self.sound.resize(SAMPLE_RATE.div_ceil(60) as usize, [0; 2]);
        }
        host.show(self.screen.pixels());
        host.play(&self.sound);

        frame.errands.into_iter().for_each(|errand| self.run_errand(host, errand));
        self.saves.end_frame().unwrap_or_else(|trouble| self.complain(host, trouble));
        self.expose_ram();
    }

    pub fn save(&mut self, host: Host, room: &mut [u8]) -> bool {
        self.take_cheats();
        let Some(state) = self.player.save_state() else { return false };
        let end = [&self.desk.to_bytes()[..], DESK_MARK].concat();
        let Some(gap) = room.len().checked_sub(state.len() + end.len()) else {
            self.complain(host, "this cart holds more than PICO-8 could, and more than a state has room for".into());
            return false;
        };
        let (start, rest) = room.split_at_mut(state.len());
        start.copy_from_slice(&state);
        self.longest_state = self.longest_state.max(state.len());
        rest[..if host.wants_fast_states() { gap.min(self.longest_state - state.len()) } else { gap }].fill(0);
        rest[gap..].copy_from_slice(&end);
        self.saves.note_state_taken();
        true
    }

    /// A state from the desktop has no desk at its end, and loads too.
    pub fn load(&mut self, host: Host, state: &[u8]) -> bool {
        let parts = state.strip_suffix(DESK_MARK).and_then(<[u8]>::split_last_chunk);
        if let Err(error) = self.player.load_state(parts.map_or(state, |(state, _)| state)) {
            host.complain(&error.to_string());
            return false;
        }
        self.desk = parts.map(|(_, desk)| Desk::from_bytes(desk)).unwrap_or_default();
        self.saves.note_state_loaded();
        self.expose_ram();
        true
    }

    fn run_errand(&mut self, host: Host, errand: Errand) {
        match errand {
            Errand::Print(line) => host.log(LogLevel::Info, &line),
            Errand::Notice(text) => host.log(LogLevel::Warning, &text),
            Errand::Loss(text) => self.complain(host, text),
            Errand::Report(error) => self.complain(host, error.to_string()),
            Errand::Quit => host.shut_down(),
            _ => {}
        }
    }

    /// Running ahead would say the same on every frame.
    fn complain(&mut self, host: Host, text: String) {
        if self.last_complaint != text {
            host.complain(&text);
            self.last_complaint = text;
        }
    }

    fn obey_choices(&mut self, host: Host) {
        self.player.set_unthrottled(host.has_chosen(BUDGET, c"unlimited"));
        self.player.show_hitboxes(host.has_chosen(HITBOXES, c"enabled"));
        let others = [(c"left", Some(Stick::Left)), (c"none", None)];
        let chosen = others.into_iter().find(|(name, _)| host.has_chosen(MOUSE_STICK, name));
        self.player.settings_mut().mouse_stick = chosen.map_or(Some(Stick::Right), |(_, stick)| stick);
    }

    fn expose_ram(&mut self) {
        self.player.console().inspect(|console| self.ram.copy_from_slice(console.ram()));
    }

    fn take_cheats(&mut self) {
        if let Some(ram) = self.player.ram_mut() {
            ram.copy_from_slice(&*self.ram);
        }
    }
}

/// A front end that has no options is most likely a test, and gets a run that repeats.
fn options(host: Host) -> Options {
    let mut options = Options::default();
    if host.has_chosen(CHANCE, c"real") {
        let now = jiff::Zoned::now();
        options.date = now.timestamp().as_second();
        options.utc_offset = now.offset().seconds();
        options.seed = now.subsec_nanosecond() ^ options.date as i32;
        options.repeats_seed = false;
    }
    options
}
