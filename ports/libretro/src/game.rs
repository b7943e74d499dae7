//! One loaded game.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use bonk8::disk::{Library, Origin};
use bonk8::player::{Company, FixedGame, Player, Request, Setup, Stick};
use bonk8::saves::{MemoryStore, Saves};
use bonk8::{Options, SAMPLE_RATE};

use crate::api::LogLevel;
use crate::controls::{Desk, Pads};
use crate::host::{Choice, Host};
use crate::screen::Screen;
use crate::state::{Instance, State};
use crate::store::SaveFolder;

const DEMO: &[u8] = include_bytes!("../../../carts/collide.p8");
/// Frames between two writes to the disk, which may be a slow card.
const WRITE_INTERVAL: u32 = 60;

/// Netplay takes a state on every frame. After so many with none, it is over.
const NETPLAY_PATIENCE: u32 = 60;

const BUDGET: Choice = (c"bonk8_cpu", c"CPU budget; PICO-8's|unlimited");
const HITBOXES: Choice = (c"bonk8_hitboxes", c"Show hitboxes; disabled|enabled");
const MOUSE_STICK: Choice = (c"bonk8_mouse_stick", c"Stick that moves the mouse; right|left|none");
const CHANCE: Choice = (c"bonk8_chance", c"Random numbers and date (restart); real|the same each time");
pub const CHOICES: [Choice; 4] = [BUDGET, HITBOXES, MOUSE_STICK, CHANCE];

pub const RAM_SIZE: usize = 1 << 16;

pub struct Game {
    player: Player,
    origin: Origin,
    saves: Saves,
    folder: Option<Arc<SaveFolder>>,
    frames: u32,
    desk: Desk,
    pads: Pads,
    pads_come_whole: bool,
    /// A copy of the console's memory, once the front end has asked for it. The console's own moves when a state is
    /// loaded, and cheats need it to stay in one place.
    ram: Option<Box<[u8; RAM_SIZE]>>,
    screen: Screen,
    sound: Vec<[i16; 2]>,
    /// The most that a state has taken, beyond which the front end's buffers are still blank.
    longest_state: usize,
    instance: Instance,
    /// While there is netplay: the core whose game this is, and the frames since the latest state of it.
    netplay: Option<(Instance, u32)>,
    previous_complaint: String,
}

impl Game {
    /// A game that does not load shows why, as on the desktop.
    pub fn start(host: Host, path: Option<&Path>) -> Self {
        let folder = host.save_folder().or_else(|| Some(path?.parent()?.to_owned())).map(SaveFolder::at).map(Arc::new);
        let saves = folder.clone().map_or_else(|| Saves::new(Arc::<MemoryStore>::default()), |it| Saves::new(it));
        let setup = Setup { is_bare: true, can_quit: false, ..Setup::default() };
        let demo = || Origin::Packed(vec![("demo.p8".to_owned(), DEMO.to_vec())]);
        let mut game = Self {
            player: Player::new(setup, <_>::default(), saves.clone()),
            origin: path.map_or_else(demo, |path| Origin::File(path.to_owned())),
            saves,
            folder,
            frames: 0,
            desk: Desk::default(),
            pads: Pads::default(),
            pads_come_whole: host.gives_pads_whole(),
            ram: None,
            screen: Screen::default(),
            sound: Vec::new(),
            longest_state: 0,
            instance: Instance::new(RandomState::new().hash_one(())).unwrap_or(Instance::MIN),
            netplay: None,
            previous_complaint: String::new(),
        };
        game.restart(host);
        game
    }

    pub fn reset(&mut self, host: Host) {
        if self.netplay.is_none() {
            return self.restart(host);
        }
        if let Err(error) = self.player.reset_in_step() {
            host.complain(&error.to_string());
        }
        (self.pads, self.desk) = Default::default();
        self.expose_ram();
    }

    fn restart(&mut self, host: Host) {
        let (library, options) = (Library::new(self.origin.clone()), Box::new(move || options(host)));
        let mut game = FixedGame::new(library.carts().cloned(), self.saves.clone(), options);
        game.place = library.place();
        self.player.play(Box::new(game));
        self.obey_choices(host);
        self.expose_ram();
    }

    pub fn finish(mut self, host: Host) {
        for request in self.player.close() {
            self.obey(host, request);
        }
        self.saves.flush();
        for (key, cause) in self.saves.failures() {
            host.complain(&format!("{key} was not saved: {cause}"));
        }
    }

    pub fn run(&mut self, host: Host, mut typed: Vec<char>) {
        match &mut self.netplay {
            Some((_, NETPLAY_PATIENCE)) => self.set_netplay(host, None),
            Some((_, frames)) => *frames += 1,
            None => {}
        }
        if host.has_new_choices() {
            self.obey_choices(host);
        }
        let is_second_instance = host.is_second_instance();
        if let Some(folder) = &self.folder {
            folder.is_second_instance.store(is_second_instance, Ordering::Relaxed);
        }
        if is_second_instance || self.netplay.is_some() {
            // Typing reaches only one instance, and the others would go another way.
            typed.clear();
        } else if self.frames == 0 && self.longest_state > 0 && self.player.reads_devkit() {
            // A second instance asked for the keys as it loaded the game, before it could know what it was.
            host.listen_to_keys(crate::on_key);
        }
        self.take_cheats();
        self.pads.read(host, &mut self.player, self.pads_come_whole);
        self.desk.read(host, &mut self.player, typed);

        let frame = self.player.tick();
        // A front end may say that it wants no picture, and still take a screenshot of it.
        self.screen.update(frame.picture);
        self.sound.clear();
        if frame.gain == 1.0 {
            self.sound.extend(frame.samples.iter().map(|&sample| [sample; 2]));
        } else {
            self.sound.extend(frame.samples.iter().map(|&sample| [(f32::from(sample) * frame.gain) as i16; 2]));
        }
        // Front ends keep time by the sound, so a pause must have some too.
        if self.sound.is_empty() {
            self.sound.resize(SAMPLE_RATE.div_ceil(60) as usize, [0; 2]);
        }
        host.show(self.screen.pixels());
        host.play(&self.sound);

        for request in frame.requests {
            self.obey(host, request);
        }
        self.frames = (self.frames + 1) % WRITE_INTERVAL;
        if self.frames == 0 {
            self.saves.flush();
        }
        self.expose_ram();
    }

    pub fn save(&mut self, host: Host, room: &mut [u8]) -> bool {
        self.take_cheats();
        let is_for_netplay = host.wants_netplay_states();
        if is_for_netplay {
            self.set_netplay(host, Some(self.netplay.map_or(self.instance, |(owner, _)| owner)));
        }
        let Some(player) = self.player.save_state() else { return false };
        let owner = self.netplay.filter(|_| is_for_netplay).map(|(owner, _)| owner);
        // Netplay compares whole states, blanks and all.
        let dirty = if host.wants_fast_states() && !is_for_netplay { self.longest_state } else { room.len() };
        let Some(length) = State { player: player.into(), desk: self.desk, host: owner }.write(room, dirty) else {
            let limit = if is_for_netplay { "netplay has" } else { "PICO-8 could, and more than a state has" };
            self.complain(host, format!("this cart holds more than {limit} room for"));
            return false;
        };
        self.longest_state = self.longest_state.max(length);
        true
    }

    pub fn load(&mut self, host: Host, bytes: &[u8]) -> bool {
        let state = State::read(bytes);
        if state.host.is_some() {
            self.set_netplay(host, state.host);
        }
        if let Err(error) = self.player.load_state(&state.player) {
            host.complain(&error.to_string());
            return false;
        }
        if state.host.is_none() && self.netplay.is_some() {
            self.player.set_company(self.company());
        }
        (self.pads, self.desk) = (Pads::default(), state.desk);
        self.expose_ram();
        true
    }

    /// `owner` is the core whose game this is.
    fn set_netplay(&mut self, host: Host, owner: Option<Instance>) {
        let before = self.company();
        self.netplay = owner.map(|owner| (owner, 0));
        if self.company() != before {
            self.player.set_company(self.company());
            self.obey_choices(host);
        }
    }

    fn company(&self) -> Company {
        match self.netplay {
            None => Company::Alone,
            Some((owner, _)) if owner == self.instance => Company::Host,
            Some(_) => Company::Guest,
        }
    }

    fn obey(&mut self, host: Host, request: Request) {
        match request {
            Request::Print(line) => host.log(LogLevel::Info, &line),
            Request::Notice(text) => host.log(LogLevel::Warning, &text),
            Request::Loss(text) => self.complain(host, text),
            Request::Report(error) => self.complain(host, error.to_string()),
            Request::Quit => host.shut_down(),
            _ => {}
        }
    }

    /// Running ahead would say the same on every frame.
    fn complain(&mut self, host: Host, text: String) {
        if self.previous_complaint != text {
            host.complain(&text);
            self.previous_complaint = text;
        }
    }

    fn obey_choices(&mut self, host: Host) {
        self.player.show_hitboxes(host.has_chosen(HITBOXES, c"enabled"));
        // The rest change how a game goes, so in netplay they stay as the host's state has them, or are the defaults.
        if self.netplay.is_some() {
            self.player.settings_mut().mouse_stick = Some(Stick::Right);
            return;
        }
        self.player.set_unthrottled(host.has_chosen(BUDGET, c"unlimited"));
        let others = [(c"left", Some(Stick::Left)), (c"none", None)];
        let chosen = others.into_iter().find(|(name, _)| host.has_chosen(MOUSE_STICK, name));
        self.player.settings_mut().mouse_stick = chosen.map_or(Some(Stick::Right), |(_, stick)| stick);
    }

    pub fn ram(&mut self) -> &mut [u8; RAM_SIZE] {
        let console = self.player.console();
        self.ram.get_or_insert_with(|| Box::new(console.map_or([0; _], |console| *console.ram())))
    }

    fn expose_ram(&mut self) {
        if let Some((ram, console)) = self.ram.as_mut().zip(self.player.console()) {
            ram.copy_from_slice(console.ram());
        }
    }

    fn take_cheats(&mut self) {
        if let Some(ram) = &self.ram {
            self.player.write_ram(0, &**ram);
        }
    }
}

/// A front end that has no options is most likely a test, and gets a run that repeats.
fn options(host: Host) -> Options {
    if host.has_chosen(CHANCE, c"real") { Options::default().at_present() } else { Options::default() }
}
