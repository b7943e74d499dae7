//! A console's whole state as bytes. `docs/formats.md` describes them.

use std::borrow::Cow;
use std::io::{self, ErrorKind};
use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};

use super::diagnostic::stored_diagnostic;
use super::game::Fingerprint;
use super::pause_button::PauseLatch;
use super::running::LONGEST_TRAIL;
use super::surroundings::{Entries, MOST_ENTRIES};
use super::{Console, Diagnostic, Game, Options, State, stored_options};
use crate::collision::{Sheet, SheetBoxes};
use crate::lua::{Save, System};
use crate::machine::video::Picture;
use crate::spec::hitbox::{Hitboxes, SpriteBoxes};
use crate::spec::memory::{CART_DATA_SIZE, ROM_SIZE, SCREEN_SIZE};
use crate::spec::palette::RGB;
use crate::spec::stored::Possible;

const MAGIC: &[u8; 12] = b"bonk8 state\n";
const VERSION: u32 = 1;
/// The magic, the version, and the length and CRC-32 of the rest.
const HEADER_SIZE: usize = 24;
/// More than a cart at all of its limits can need.
pub const LARGEST_STATE: usize = 160 << 20;
/// Thousands of years.
const MOST_TICKS: u64 = 1 << 44;

/// A cart, as a snapshot names it.
#[derive(BorshSerialize, BorshDeserialize)]
struct Identity {
    name: String,
    fingerprint: Fingerprint,
}

/// The console's own parts of a fixed size.
#[derive(BorshSerialize, BorshDeserialize)]
struct Frame<'a> {
    picture: Cow<'a, Picture>,
    loaded_sheet: Cow<'a, [u8; SCREEN_SIZE]>,
    ticks: u64,
    flips: u64,
    due: u64,
}

/// And its others.
#[derive(BorshSerialize, BorshDeserialize)]
struct Rest<'a> {
    #[borsh(serialize_with = "stored_options::write", deserialize_with = "stored_options::read")]
    options: Options,
    #[borsh(serialize_with = "write_state", deserialize_with = "read_state")]
    state: State,
    pause: PauseLatch,
    boxes: Vec<(u8, Cow<'a, SpriteBoxes>)>,
    /// The first cart's file, for messages.
    file: String,
    /// None for the first cart.
    game: Option<Identity>,
    trail: Vec<(Option<Identity>, Vec<u8>)>,
    save: Option<(String, Save)>,
    saves: Cow<'a, Entries<CART_DATA_SIZE>>,
    stored: Cow<'a, Entries<ROM_SIZE>>,
}

fn write_state(state: &State, out: &mut impl io::Write) -> io::Result<()> {
    match state {
        State::Running => 0u8.serialize(out),
        State::Ended => 1u8.serialize(out),
        State::Failed(error) => 2u8.serialize(out).and_then(|()| stored_diagnostic::write(error, out)),
    }
}

fn read_state(input: &mut impl io::Read) -> io::Result<State> {
    match u8::deserialize_reader(input)? {
        0 => Ok(State::Running),
        1 => Ok(State::Ended),
        2 => Ok(State::Failed(Box::new(stored_diagnostic::read(input)?))),
        _ => Err(ErrorKind::InvalidData.into()),
    }
}

impl Console {
    /// The console's whole state, from which [`Self::load_state`] goes on exactly as this console would: in another
    /// process, on another platform or in a later release. It does not hold the cart. Taking it changes nothing.
    pub fn save_state(&self) -> Vec<u8> {
        let mut out = Vec::with_capacity(256 << 10);
        out.resize(HEADER_SIZE, 0);
        self.write(&mut out).expect("writing to memory cannot fail");
        seal(&mut out);
        out
    }

    /// Goes to a state of the same cart, with that state's [`Options`]. It writes nothing to storage. Bytes after the
    /// state's end are ignored, and on an error the console stays as it was.
    pub fn load_state(&mut self, state: &[u8]) -> Result<(), Box<Diagnostic>> {
        self.read(unseal(state).map_err(Diagnostic::new)?).map_err(|problem| Box::new(Diagnostic::new(problem)))
    }

    /// A console for a cart, as from [`Self::load`], in a state that [`Self::save_state`] gave.
    pub fn from_state(name: &str, cart: &[u8], state: &[u8]) -> Result<Self, Box<Diagnostic>> {
        let mut console = Self::load(name, cart, Options::default())?;
        console.load_state(state)?;
        Ok(console)
    }

    /// What has a fixed size comes first, so that two states of one run differ in few places.
    fn write(&self, out: &mut Vec<u8>) -> io::Result<()> {
        let around = &self.around;
        let identity = |game: &Rc<Game>| {
            let is_first = Rc::ptr_eq(game, &around.first);
            (!is_first).then(|| Identity { name: game.name.clone(), fingerprint: game.fingerprint() })
        };
        let frame = Frame {
            picture: Cow::Borrowed(&self.picture),
            loaded_sheet: Cow::Borrowed(&self.loaded_sheet),
            ticks: self.ticks,
            flips: self.flips,
            due: self.due,
        };
        let described = self.system().boxes.described().described();
        let rest = Rest {
            options: self.options.clone(),
            state: self.state.clone(),
            pause: self.pause,
            boxes: described.map(|(sprite, boxes)| (sprite, Cow::Borrowed(boxes))).collect(),
            file: around.first.file_name().to_owned(),
            game: identity(&around.game),
            trail: around.trail.iter().map(|(game, label)| (identity(game), label.clone())).collect(),
            save: around.save.clone(),
            saves: Cow::Borrowed(&around.saves.now),
            stored: Cow::Borrowed(&around.stored.now),
        };
        (around.first.fingerprint(), frame, self.system(), rest).serialize(out)?;
        self.vm.write(out)
    }

    fn read(&mut self, mut input: &[u8]) -> Result<(), String> {
        let damaged = |cause: io::Error| format!("the state is damaged: {cause}");
        let parts = <(Fingerprint, Frame, System, Rest)>::deserialize(&mut input);
        let (fingerprint, frame, mut system, rest) = parts.map_err(damaged)?;
        if fingerprint != self.around.first.fingerprint() {
            let same_name = rest.file == self.around.first.file_name();
            let other = if same_name { "another version of this cart" } else { "another cart" };
            return Err(format!("the state is for {other}: {}", rest.file.escape_debug()));
        }
        if !frame.is_possible() || !system.is_possible() || !rest.is_possible() {
            return Err("the state is damaged: it holds values that no run can give".to_owned());
        }
        let game = self.find_game(rest.game)?;
        let trail = rest.trail.into_iter().map(|(game, label)| Ok((self.find_game(game)?, label)));
        let trail = trail.collect::<Result<_, String>>()?;
        system.boxes = self.boxes_for(rest.boxes, &frame.loaded_sheet);
        let mut vm = self.vm.read(input, system).map_err(damaged)?;

        vm.system_mut().outbox = std::mem::take(&mut self.system_mut().outbox);
        vm.system_mut().outbox.trace.iter_mut().for_each(|trace| *trace = Default::default());
        self.vm = vm;
        self.options = rest.options;
        self.state = rest.state;
        self.pause = rest.pause;
        self.ticks = frame.ticks;
        self.flips = frame.flips;
        self.due = frame.due;
        *self.picture = *frame.picture;
        *self.loaded_sheet = *frame.loaded_sheet;
        self.trace = None;
        self.around.game = game;
        self.around.trail = trail;
        self.around.save = rest.save;
        self.around.saves.now = rest.saves.into_owned();
        self.around.stored.now = rest.stored.into_owned();
        self.around.has_gone_back = true;
        Ok(())
    }

    /// One of the game's carts, which is read again unless it is at hand.
    fn find_game(&mut self, wanted: Option<Identity>) -> Result<Rc<Game>, String> {
        let around = &mut self.around;
        let Some(Identity { name, fingerprint }) = wanted else { return Ok(around.first.clone()) };
        let mut at_hand = around.trail.iter().map(|(game, _)| game).chain([&around.game]);
        let is_it = |game: &&Rc<Game>| game.name == name && game.fingerprint() == fingerprint;
        if let Some(game) = at_hand.find(|game| is_it(game) && !Rc::ptr_eq(game, &around.first)) {
            return Ok(game.clone());
        }
        let shown = name.escape_debug();
        let cart = around.storage.read_cart(&name).map_err(|cause| format!("the state needs `{shown}`: {cause}"))?;
        let game = Game::compile(&name, cart).ok().filter(|game| game.fingerprint() == fingerprint);
        game.map(Rc::new).ok_or_else(|| format!("the state is for another version of `{shown}`"))
    }

    fn boxes_for(&self, described: Vec<(u8, Cow<SpriteBoxes>)>, sheet: &[u8; SCREEN_SIZE]) -> SheetBoxes {
        let mut hitboxes = Hitboxes::default();
        described.into_iter().for_each(|(sprite, boxes)| hitboxes[sprite] = boxes.into_owned());
        let known = &self.system().boxes;
        if *known.described() == hitboxes && *self.loaded_sheet == *sheet {
            return known.clone();
        }
        SheetBoxes::new(hitboxes, Sheet(sheet))
    }
}

impl Possible for Frame<'_> {
    fn is_possible(&self) -> bool {
        usize::from(self.picture.iter().copied().max().unwrap_or(0)) < RGB.len()
            && self.ticks.max(self.flips) < MOST_TICKS
    }
}

impl Possible for Rest<'_> {
    fn is_possible(&self) -> bool {
        self.boxes.iter().all(|(_, boxes)| boxes.is_possible())
            && self.trail.len() <= LONGEST_TRAIL
            && self.saves.len().max(self.stored.len()) <= MOST_ENTRIES
            && self.save.as_ref().is_none_or(|(id, _)| crate::lua::api::is_save_id(id.as_bytes()))
    }
}

/// The picture that a state shows, without loading it.
pub fn picture_in(state: &[u8]) -> Option<&Picture> {
    let picture: &Picture = unseal(state).ok()?.get(size_of::<Fingerprint>()..)?.first_chunk()?;
    picture.iter().all(|&colour| usize::from(colour) < RGB.len()).then_some(picture)
}

/// A state, as long as its header says, and the bytes after it.
pub fn split_state(bytes: &[u8]) -> (&[u8], &[u8]) {
    let length = bytes.get(MAGIC.len() + 4..).and_then(<[u8]>::first_chunk).map(|length| u32::from_le_bytes(*length));
    length.and_then(|it| bytes.split_at_checked(HEADER_SIZE.checked_add(it as usize)?)).unwrap_or((bytes, &[]))
}

/// Fills in the header, for which the bytes have left room.
fn seal(state: &mut [u8]) {
    let (header, body) = state.split_at_mut(HEADER_SIZE);
    let numbers = [VERSION, body.len() as u32, crc32fast::hash(body)].map(u32::to_le_bytes);
    header.copy_from_slice(&[MAGIC, numbers.as_flattened()].concat());
}

/// What comes after the header.
fn unseal(state: &[u8]) -> Result<&[u8], String> {
    if state.is_empty() || !state.starts_with(MAGIC) && !MAGIC.starts_with(state) {
        return Err(format!("this is {} a bonk8 state", if state.is_empty() { "empty, and not" } else { "not" }));
    }
    let cut_off = || format!("the state is cut off after {} bytes", state.len());
    let (header, rest) = state.split_at_checked(HEADER_SIZE).ok_or_else(cut_off)?;
    let [version, length, sum] = borsh::from_slice::<[u32; 3]>(&header[MAGIC.len()..]).map_err(|_| cut_off())?;
    if version > VERSION {
        return Err(format!("the state is of version {version}, from a newer bonk8: this one reads up to {VERSION}"));
    }
    if version == 0 || length as usize > LARGEST_STATE {
        return Err("the state is damaged: its header cannot be right".to_owned());
    }
    let body = rest.get(..length as usize).ok_or_else(cut_off)?;
    if crc32fast::hash(body) != sum {
        return Err("the state is damaged: its checksum is wrong".to_owned());
    }
    Ok(body)
}
