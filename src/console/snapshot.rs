//! A console's whole state as bytes. `docs/formats.md` describes them.

use std::borrow::Cow;
use std::io::{self, ErrorKind};
use std::sync::Arc;

use borsh::{BorshDeserialize, BorshSerialize};

use super::diagnostic::stored_diagnostic;
use super::game::Fingerprint;
use super::ledger::{Entries, Ledger, Listings, MOST_ENTRIES};
use super::migration::{self, VERSION};
use super::pause_button::PauseLatch;
use super::running::LONGEST_TRAIL;
use super::{Console, Diagnostic, Game, Options, SaveName, State, stored_options};
use crate::collision::{Sheet, SheetBoxes};
use crate::library::{MOST_LISTED, MissingCart};
use crate::lua::{Save, System, Vm};
use crate::machine::video::Picture;
use crate::spec::hitbox::{Hitboxes, SpriteBoxes};
use crate::spec::memory::{CART_DATA_SIZE, ROM_SIZE, SCREEN_SIZE};
use crate::spec::palette::RGB;
use crate::spec::stored::{self, Possible};

const MAGIC: &[u8; 12] = b"bonk8 state\n";
/// The magic, the version, and the length and CRC-32 of the rest.
const HEADER_SIZE: usize = 24;
/// More than a cart at all of its limits can need.
pub const LARGEST_STATE: usize = 160 << 20;
/// Thousands of years.
const MOST_TICKS: u64 = 1 << 44;

/// Why a state cannot be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StateError {
    #[error("this is empty, and not a bonk8 state")]
    Empty,
    #[error("this is not a bonk8 state")]
    Foreign,
    #[error("the state is cut off after {0} bytes")]
    CutOff(usize),
    #[error("the state is of version {0}, from a newer bonk8: this one reads up to {VERSION}")]
    Newer(u32),
    #[error("the state is damaged: {0}")]
    Damaged(#[from] io::Error),
    #[error("the state is for another cart: {}", .0.escape_debug())]
    OtherCart(String),
    #[error("the state is for another version of this cart: {}", .0.escape_debug())]
    OtherVersion(String),
    #[error("the state needs `{}`: {}", .0.escape_debug(), .1)]
    MissingCart(String, MissingCart),
    #[error("the state is for another version of `{}`", .0.escape_debug())]
    ChangedCart(String),
}

impl StateError {
    pub(crate) fn damaged(cause: &str) -> Self {
        Self::Damaged(io::Error::new(ErrorKind::InvalidData, cause))
    }
}

impl From<StateError> for Box<Diagnostic> {
    fn from(error: StateError) -> Self {
        Box::new(Diagnostic::new(error.to_string()))
    }
}

/// A cart, as a snapshot names it.
#[derive(BorshSerialize, BorshDeserialize)]
struct Identity {
    name: String,
    fingerprint: Fingerprint,
}

/// The console's own parts of a fixed size.
#[derive(BorshSerialize, BorshDeserialize)]
struct Frame {
    #[borsh(deserialize_with = "stored::read_boxed")]
    picture: Box<Picture>,
    #[borsh(deserialize_with = "stored::read_boxed")]
    loaded_sheet: Box<[u8; SCREEN_SIZE]>,
    ticks: u64,
    flips: u64,
    due: u64,
}

/// The console's own parts whose size varies.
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
    /// process, on another platform or in a later release. It needs the cart to be loaded again, but it
    /// holds the code and the memory, so share it only as you would the game. Taking it changes nothing.
    pub fn save_state(&self) -> Vec<u8> {
        let mut out = Vec::with_capacity(256 << 10);
        out.resize(HEADER_SIZE, 0);
        self.write(&mut out).expect("writing to memory cannot fail");
        seal(&mut out);
        out
    }

    /// Goes to a state of the same cart, with that state's [`Options`]. It changes no save. Bytes after the
    /// state's end are ignored, and on an error the console stays as it was.
    pub fn load_state(&mut self, state: &[u8]) -> Result<(), Box<Diagnostic>> {
        Ok(self.restore(state)?)
    }

    /// A console for a cart, as from [`Self::load`], in a state that [`Self::save_state`] gave.
    pub fn from_state(name: &str, cart: &[u8], state: &[u8]) -> Result<Self, Box<Diagnostic>> {
        let mut console = Self::load(name, cart, Options::default())?;
        console.load_state(state)?;
        Ok(console)
    }

    /// What has a fixed size comes first, so that two states of one run differ in few places.
    fn write(&self, out: &mut Vec<u8>) -> io::Result<()> {
        let services = &self.services;
        let identity = |game: &Arc<Game>| {
            let is_first = Arc::ptr_eq(game, &services.first);
            (!is_first).then(|| Identity { name: game.name.clone(), fingerprint: game.fingerprint() })
        };
        let frame = Frame {
            picture: Box::new(*self.picture()),
            loaded_sheet: Box::new(*self.loaded_sheet),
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
            file: services.first.file_name().to_owned(),
            game: identity(&services.game),
            trail: services.trail.iter().map(|(game, label)| (identity(game), label.clone())).collect(),
            save: services.open_save.clone(),
            saves: Cow::Borrowed(&services.ledger.cartdata),
            stored: Cow::Borrowed(&services.ledger.stored),
        };
        (services.first.fingerprint(), frame, self.system(), rest).serialize(out)?;
        self.vm.write(out)?;
        let listings = borsh::to_vec(&services.ledger.listings)?;
        out.extend(&listings);
        (listings.len() as u32).serialize(out)
    }

    /// Lets states of another version of one of the game's carts be loaded.
    pub(crate) fn add_version(&mut self, game: Arc<Game>) {
        let versions = &mut self.services.versions;
        if !versions.iter().any(|known| known.name == game.name && known.fingerprint() == game.fingerprint()) {
            versions.push(game);
        }
    }

    /// The versions that [`Self::add_version`] has made known.
    pub(crate) fn versions(&self) -> &[Arc<Game>] {
        &self.services.versions
    }

    /// [`Self::load_state`], with the cause of a failure as a value.
    pub(crate) fn restore(&mut self, state: &[u8]) -> Result<(), StateError> {
        let body = unseal(state)?;
        let Parts { fingerprint, frame, mut system, rest, vm, listings } = Parts::read(&body)?;
        let first = match self.at_hand("", fingerprint) {
            Some(first) => first,
            None if rest.file == self.services.first.file_name() => return Err(StateError::OtherVersion(rest.file)),
            None => return Err(StateError::OtherCart(rest.file)),
        };
        let find = |wanted: Option<Identity>| wanted.map_or(Ok(first.clone()), |wanted| self.find_game(wanted));
        let game = find(rest.game)?;
        let trail = rest.trail.into_iter().map(|(game, label)| Ok((find(game)?, label)));
        let trail = trail.collect::<Result<_, StateError>>()?;
        system.boxes = self.boxes_for(rest.boxes, &frame.loaded_sheet);
        self.take_up(self.vm.read(vm, system)?);
        self.options = rest.options;
        self.state = rest.state;
        self.pause = rest.pause;
        self.ticks = frame.ticks;
        self.flips = frame.flips;
        self.due = frame.due;
        self.shown.set_picture(frame.picture);
        self.has_new_picture = false;
        self.loaded_sheet = frame.loaded_sheet.into();
        self.trace = None;
        self.samples.clear();
        if !Arc::ptr_eq(&first, &self.services.first) {
            // The way back to this version must stay open.
            let previous = std::mem::replace(&mut self.services.first, first);
            self.add_version(previous);
        }
        self.services.game = game;
        self.services.trail = trail;
        self.services.open_save = rest.save;
        self.services.ledger = Ledger { cartdata: rest.saves.into_owned(), stored: rest.stored.into_owned(), listings };
        Ok(())
    }

    /// Goes on with a VM that has been read back.
    pub(super) fn take_up(&mut self, mut vm: Vm) {
        vm.system_mut().outbox = std::mem::take(&mut self.system_mut().outbox);
        vm.system_mut().outbox.trace.iter_mut().for_each(|trace| *trace = Default::default());
        vm.set_stock(self.services.environment.is_stock());
        self.vm = vm;
    }

    fn at_hand(&self, name: &str, fingerprint: Fingerprint) -> Option<Arc<Game>> {
        let mut games = self.carts().chain(self.versions());
        games.find(|game| game.name == name && game.fingerprint() == fingerprint).cloned()
    }

    /// One of the game's later carts, which is read again unless it is at hand.
    fn find_game(&self, Identity { name, fingerprint }: Identity) -> Result<Arc<Game>, StateError> {
        if let Some(game) = self.at_hand(&name, fingerprint).filter(|game| !Arc::ptr_eq(game, &self.services.first)) {
            return Ok(game);
        }
        let cart =
            self.services.environment.cart(&name).map_err(|cause| StateError::MissingCart(name.clone(), cause))?;
        let game = self.services.environment.compile(&name, cart).ok().filter(|game| game.fingerprint() == fingerprint);
        game.map(Arc::new).ok_or(StateError::ChangedCart(name))
    }

    fn boxes_for(&self, described: Vec<(u8, Cow<SpriteBoxes>)>, sheet: &[u8; SCREEN_SIZE]) -> SheetBoxes {
        let known = &self.system().boxes;
        let are_known = known.described().described().eq(described.iter().map(|(sprite, boxes)| (*sprite, &**boxes)));
        if are_known && *self.loaded_sheet == *sheet {
            return known.clone();
        }
        let mut hitboxes = Hitboxes::default();
        described.into_iter().for_each(|(sprite, boxes)| hitboxes[sprite] = boxes.into_owned());
        SheetBoxes::new(hitboxes, Sheet(sheet))
    }
}

impl Possible for Frame {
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

/// The body of a state, with all but its VM read and checked.
struct Parts<'a> {
    fingerprint: Fingerprint,
    frame: Frame,
    system: System,
    rest: Rest<'a>,
    vm: &'a [u8],
    listings: Listings,
}

impl<'a> Parts<'a> {
    fn read(body: &'a [u8]) -> Result<Self, StateError> {
        let ends = body.split_last_chunk().and_then(|(body, length)| {
            body.split_at_checked(body.len().checked_sub(u32::from_le_bytes(*length) as usize)?)
        });
        let (mut input, listings) = ends.ok_or_else(|| StateError::damaged("its last part cannot be right"))?;
        let (fingerprint, frame, system, rest) = <(Fingerprint, Frame, System, Rest)>::deserialize(&mut input)?;
        let listings: Listings = borsh::from_slice(listings)?;
        let is_possible = frame.is_possible() && system.is_possible() && rest.is_possible();
        if !is_possible || listings.len() > MOST_ENTRIES || listings.values().any(|names| names.len() > MOST_LISTED) {
            return Err(StateError::damaged("it holds values that no run can give"));
        }
        Ok(Self { fingerprint, frame, system, rest, vm: input, listings })
    }
}

/// What can be told of a state without loading it.
pub struct Summary {
    pub picture: Box<Picture>,
    /// The carts that it needs, by their names in the run. The first cart comes first, and has no name.
    pub carts: Vec<(String, Fingerprint)>,
    /// The saves as the game knew them.
    pub saves: Vec<(SaveName, Option<Vec<u8>>)>,
}

impl Summary {
    pub fn of(state: &[u8]) -> Result<Self, StateError> {
        let body = unseal(state)?;
        let Parts { fingerprint, frame, rest, listings, .. } = Parts::read(&body)?;
        let mut carts = vec![(String::new(), fingerprint)];
        let later = rest.trail.into_iter().map(|(game, _)| game).chain([rest.game]).flatten();
        carts.extend(later.map(|Identity { name, fingerprint }| (name, fingerprint)));
        let ledger = Ledger { cartdata: rest.saves.into_owned(), stored: rest.stored.into_owned(), listings };
        Ok(Self { picture: frame.picture, carts, saves: ledger.saves() })
    }
}

/// The checksum that a state's header gives, by which it can be told from others.
pub fn checksum_in(state: &[u8]) -> u32 {
    state.get(..HEADER_SIZE).and_then(<[u8]>::last_chunk).map_or(0, |sum| u32::from_le_bytes(*sum))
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

/// What comes after the header, in the current version.
fn unseal(state: &[u8]) -> Result<Cow<'_, [u8]>, StateError> {
    if state.is_empty() {
        return Err(StateError::Empty);
    } else if !state.starts_with(MAGIC) && !MAGIC.starts_with(state) {
        return Err(StateError::Foreign);
    }
    let (header, rest) = state.split_at_checked(HEADER_SIZE).ok_or(StateError::CutOff(state.len()))?;
    let [version, length, sum] = borsh::from_slice::<[u32; 3]>(&header[MAGIC.len()..])?;
    if version > VERSION {
        return Err(StateError::Newer(version));
    }
    if version == 0 || length as usize > LARGEST_STATE {
        return Err(StateError::damaged("its header cannot be right"));
    }
    let body = rest.get(..length as usize).ok_or(StateError::CutOff(state.len()))?;
    if crc32fast::hash(body) != sum {
        return Err(StateError::damaged("its checksum is wrong"));
    }
    Ok(migration::upgrade(version, body))
}
