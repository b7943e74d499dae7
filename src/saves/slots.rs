//! The states that a player keeps of a game, each with the version of the game that it needs.

use std::fmt;
use std::sync::Arc;

use borsh::{BorshDeserialize, BorshSerialize};

use super::format::carried_over;
use super::game::Known;
use super::queue::{Change, Job};
use super::{GameSaves, Reason, SaveError, copies, locked};
use crate::cart::Cart;
use crate::console::{self, Fingerprint, Game, SaveName, Summary};
use crate::machine::video::Picture;
use crate::session::{self, Action, PackedState, Session};
use crate::spec::source::Source;

/// The numbered slots of a game.
pub const SLOTS: usize = 4;
const VERSION_HEADING: &[u8] = b"bonk8 cart version 1\n";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// From 0.
    Numbered(usize),
    /// Where a game from the shelf was left.
    Left,
}

impl Slot {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..SLOTS).map(Self::Numbered).chain([Self::Left])
    }

    /// What its file's name ends in.
    pub(super) fn word(self) -> String {
        match self {
            Self::Numbered(index) => (index + 1).to_string(),
            Self::Left => "left".to_owned(),
        }
    }

    pub(super) fn key(self, game: &str) -> String {
        format!("states/{game}-{}.state", self.word())
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Numbered(index) => write!(out, "slot {}", index + 1),
            Self::Left => out.write_str("place"),
        }
    }
}

/// What a menu shows of a slot that is in use.
#[non_exhaustive]
pub struct SlotView {
    /// It is blank if the state cannot be read.
    pub picture: Box<Picture>,
    pub is_of_other_version: bool,
    /// The game has saved since, so going on from here would take its save back.
    pub is_behind_save: bool,
}

/// The way back from a load, or from a save over a slot that was in use.
pub struct Undo(Undoing);

enum Undoing {
    Load { state: Vec<u8>, saves: Vec<Known> },
    Save { slot: Slot, state: Vec<u8> },
}

impl Undo {
    /// Whether it undoes a load, and not a save.
    pub fn is_of_load(&self) -> bool {
        matches!(self.0, Undoing::Load { .. })
    }
}

/// A cart as a slot needs it. Code does not always survive being a .p8 file, so it stands apart.
#[derive(BorshSerialize, BorshDeserialize)]
struct Version {
    file: String,
    code: Vec<u8>,
    /// A .p8 file with the data and the hitboxes.
    rest: Vec<u8>,
}

impl GameSaves {
    /// There is none of a slot that is empty.
    pub fn view(&self, slot: Slot) -> Option<SlotView> {
        let state = self.saves.get(&slot.key(&self.id())).transpose()?.unwrap_or_default();
        let Ok(Summary { picture, carts, saves }) = Summary::of(&state) else {
            return Some(SlotView { picture: Box::new([0; _]), is_of_other_version: false, is_behind_save: false });
        };
        let is_current = |(name, wanted): &(String, Fingerprint)| {
            self.cart(name).is_some_and(|cart| console::fingerprint(&cart) == *wanted)
        };
        let is_outdated = |(name, then): (SaveName, Option<Vec<u8>>)| {
            let (blank, Some(now)) = (self.format(&name).blank(), self.stored(&name)) else { return false };
            let is_its_cart = |(cart, _): &&(String, Fingerprint)| match &name {
                SaveName::Stored(stored) => self.carts.usual_name(stored) == self.carts.usual_name(cart),
                SaveName::CartData(_) => false,
            };
            let version =
                carts.iter().find(is_its_cart).and_then(|(_, version)| self.read_version(&self.id(), *version));
            now != match (then, version) {
                (Some(then), Some(version)) => carried_over(&version.rom[..], &then, &blank),
                (then, _) => then.unwrap_or(blank),
            }
        };
        let is_behind_save = saves.into_iter().any(is_outdated);
        Some(SlotView { picture, is_of_other_version: !carts.iter().all(is_current), is_behind_save })
    }

    /// Keeps the session's state in a slot, and what was there as a copy. If the store cannot take it now, it is
    /// tried again as any save is.
    pub fn save_slot(&self, slot: Slot, session: &Session) -> Option<Undo> {
        self.write_record();
        let (key, state) = (slot.key(&self.id()), session.console().save_state());
        let previous = self.saves.get(&key).ok().flatten();
        // To go on from where a game was left, and leave it again, is ordinary play.
        let own_place = match slot {
            Slot::Left => locked(&self.state).own_place.replace(console::checksum_in(&state)),
            Slot::Numbered(_) => None,
        };
        let is_ordinary = own_place.is_some() && own_place == previous.as_deref().map(console::checksum_in);
        let mut has_new_version = false;
        for game in session.console().carts() {
            has_new_version |= self.keep_version(&game.cart);
        }
        self.saves.add(Job::new(&key, Change::Replace(state), (!is_ordinary).then_some(Reason::Replaced)));
        self.saves.flush();
        if has_new_version && self.saves.failures().is_empty() {
            self.drop_unused_versions();
        }
        previous.map(|state| Undo(Undoing::Save { slot, state }))
    }

    /// Goes to a slot's state, as a step in the session's timeline. No save changes until the game writes to it.
    pub fn load_slot(&self, slot: Slot, session: &mut Session) -> Result<Undo, SaveError> {
        let state = self.prepare(slot, session)?;
        self.load_state(&state, session)
    }

    /// Begins the session where the game was left.
    pub fn continue_game(&self, session: &mut Session) -> Result<(), SaveError> {
        let state = self.prepare(Slot::Left, session)?;
        session.begin_at(&state)?;
        locked(&self.state).own_place = Some(console::checksum_in(&state));
        Ok(())
    }

    /// Takes back a load, with all that the game has saved since, or a save over a slot. Gives the way to undo that.
    pub fn undo(&self, Undo(undoing): &Undo, session: &mut Session) -> Result<Undo, SaveError> {
        match undoing {
            Undoing::Load { state, saves } => {
                let redo = self.load_state(state, session)?;
                self.revert(saves);
                Ok(redo)
            }
            &Undoing::Save { slot, ref state } => {
                let key = slot.key(&self.id());
                let newer = self.saves.get(&key)?.ok_or(SaveError::Empty)?;
                self.saves.add(Job::new(&key, Change::Replace(state.clone()), Some(Reason::Replaced)));
                self.saves.flush();
                Ok(Undo(Undoing::Save { slot, state: newer }))
            }
        }
    }

    /// Goes to a state from anywhere, as a step in the session's timeline.
    pub fn load_state(&self, state: &[u8], session: &mut Session) -> Result<Undo, SaveError> {
        let undo = Undoing::Load { state: session.console().save_state(), saves: locked(&self.state).known.clone() };
        session.act(Action::Load(PackedState::new(state)))?;
        Ok(Undo(undo))
    }

    /// Gives a slot's state, once the session has the versions of the carts that it needs.
    fn prepare(&self, slot: Slot, session: &mut Session) -> Result<Vec<u8>, SaveError> {
        let state = self.saves.get(&slot.key(&self.id()))?.ok_or(SaveError::Empty)?;
        for (name, version) in Summary::of(&state)?.carts {
            let is_current = self.cart(&name).is_some_and(|cart| console::fingerprint(&cart) == version);
            if !is_current
                && let Some(cart) = self.read_version(&self.id(), version)
                && let Ok(game) = Game::compile(&name, cart)
            {
                session.console_mut().add_version(Arc::new(game));
            }
        }
        Ok(state)
    }

    /// Tells whether it was not kept already.
    pub(super) fn keep_version(&self, cart: &Cart) -> bool {
        let key = version_key(&self.id(), console::fingerprint(cart));
        if self.saves.store().about(&key).is_some() {
            return false;
        }
        let rest = Cart { rom: cart.rom.clone(), hitboxes: cart.hitboxes.clone(), ..Cart::default() };
        let version = Version {
            file: cart.code.locate(0).file.rsplit(['/', '\\']).next().unwrap_or_default().to_owned(),
            code: cart.code.text().to_vec(),
            rest: rest.to_p8().expect("a cart with no code is written"),
        };
        let packed = lz4_flex::compress_prepend_size(&borsh::to_vec(&version).expect("memory takes any cart"));
        self.saves.add(Job::new(&key, Change::Replace([VERSION_HEADING, &packed].concat()), None));
        true
    }

    pub(super) fn read_version(&self, game: &str, version: Fingerprint) -> Option<Cart> {
        let file = self.saves.get(&version_key(game, version)).ok()??;
        let Version { file, code, rest } =
            borsh::from_slice(&session::unpack(file.strip_prefix(VERSION_HEADING)?)?).ok()?;
        // Its lines are no longer those of the author's files.
        let code = Source::new(&format!("{file} (another version)"), &code);
        Some(Cart { code, ..Cart::read_alone("", &rest).ok()? })
    }

    /// Removes the versions that no slot and no kept copy of one needs. If any of those cannot be read, all stay.
    fn drop_unused_versions(&self) -> Option<()> {
        let store = self.saves.store();
        let _lock = store.lock();
        let folder = format!("versions/{}/", self.id());
        let mut unused: Vec<String> = store.list(&folder).iter().map(|name| format!("{folder}{name}")).collect();
        for key in Slot::all().map(|slot| slot.key(&self.id())) {
            for key in copies::list(store, &key).into_iter().map(|copy| copy.key).chain([key.clone()]) {
                let Some(state) = store.get(&key).ok()? else { continue };
                for (_, version) in Summary::of(&state).ok()?.carts {
                    unused.retain(|key| *key != version_key(&self.id(), version));
                }
            }
        }
        unused.iter().try_for_each(|key| store.remove(key)).ok()
    }
}

fn version_key(game: &str, version: Fingerprint) -> String {
    format!("versions/{game}/{}", hex::encode(version))
}
