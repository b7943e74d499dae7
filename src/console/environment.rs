//! What a cart can learn from outside the console: its saves, the other carts and the listings of their folders.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Diagnostic, Game};
use crate::cart::{self, Cart};
use crate::library::{GameCarts, MissingCart};
use crate::lua::SaveName;

/// So that a cart that makes up names without end does not fill the memory.
const MOST_FINDINGS: usize = 1024;

/// Where a run reads its saves. It writes none: its changes come out as [`crate::Event::Saved`].
pub trait SavedData: Send + Sync {
    /// The bytes under a name, which comes from a cart and so must not be trusted.
    fn read(&self, name: &SaveName) -> Option<Vec<u8>>;
}

/// The answer that a run got the first time that it asked a question of its [`Environment`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Finding {
    Save {
        name: SaveName,
        bytes: Option<Vec<u8>>,
    },
    /// The file that a name given to `load` or `reload` led to, from the first cart's folder.
    Cart {
        name: String,
        file: Option<String>,
    },
    /// What `ls` gave.
    Listing {
        folder: String,
        names: Vec<String>,
    },
}

/// Makes a game into the one that stock PICO-8 would be given, or says why it cannot.
pub(crate) type Export = fn(Game) -> Result<Game, Box<Diagnostic>>;

/// All that a run reads from outside. Each question is answered once and for all, so a step that is run again, or run
/// in a fork, finds what it found before. The default has no saves and no other carts.
#[derive(Default)]
pub struct Environment {
    carts: Option<Arc<GameCarts>>,
    saves: Option<Arc<dyn SavedData>>,
    findings: Mutex<Vec<Finding>>,
    export: Option<Export>,
    /// The run is compared with another build of the same game.
    pub(super) is_compared: bool,
    /// It has no saves for now, as other machines have the same run.
    pub(super) is_sealed: AtomicBool,
}

impl Environment {
    pub fn new(carts: Arc<GameCarts>, saves: Option<Arc<dyn SavedData>>) -> Self {
        Self { carts: Some(carts), saves, ..Self::default() }
    }

    /// Holds the run to the limits of stock PICO-8. Each cart that it loads goes through `export`, as its first must have.
    #[cfg(feature = "cli")]
    pub(crate) fn on_stock(self, export: Export) -> Self {
        Self { export: Some(export), ..self }
    }

    /// For both sides of a comparison of a game with its export.
    #[cfg(feature = "cli")]
    pub(crate) fn compared(self) -> Self {
        Self { is_compared: true, ..self }
    }

    pub(super) fn is_stock(&self) -> bool {
        self.export.is_some()
    }

    /// Compiles a cart that the run has loaded.
    pub(super) fn compile(&self, name: &str, cart: Cart) -> Result<Game, Box<Diagnostic>> {
        Game::compile(name, cart).and_then(self.export.unwrap_or(Ok))
    }

    pub(crate) fn has_saves(&self) -> bool {
        self.saves.is_some()
    }

    /// Puts an earlier run's answers before any others.
    pub(crate) fn with_findings(self, findings: Vec<Finding>) -> Self {
        Self { findings: Mutex::new(findings), ..self }
    }

    /// The answers so far, which are only ever added to.
    pub(crate) fn findings(&self) -> MutexGuard<'_, Vec<Finding>> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What `recall` takes from an earlier finding, or else from the one that `ask` makes.
    fn answer<T>(&self, recall: impl Fn(&Finding) -> Option<T>, ask: impl FnOnce() -> Finding) -> T {
        let mut findings = self.findings();
        if let Some(answer) = findings.iter().rev().find_map(&recall) {
            return answer;
        }
        let finding = ask();
        let answer = recall(&finding).expect("a finding answers its own question");
        if findings.len() < MOST_FINDINGS {
            findings.push(finding);
        }
        answer
    }

    pub(super) fn cartdata(&self, id: &str) -> Option<Vec<u8>> {
        let name = SaveName::CartData(id.to_owned());
        self.save(&name, &name)
    }

    /// What `cstore` had left for the cart that a game calls `spelled`.
    pub(super) fn stored(&self, spelled: &str) -> Option<Vec<u8>> {
        // Replays of versions 2 and 3 name a cart as the game spelled it.
        self.save(&SaveName::Stored(self.stored_name(spelled)), &SaveName::Stored(cart::stem(spelled).to_owned()))
    }

    fn save(&self, wanted: &SaveName, alias: &SaveName) -> Option<Vec<u8>> {
        if self.is_sealed.load(Ordering::Relaxed) {
            return None;
        }
        let recall = |finding: &Finding| match finding {
            Finding::Save { name, bytes } if name == wanted || name == alias => Some(bytes.clone()),
            _ => None,
        };
        let read = || self.saves.as_ref().and_then(|saves| saves.read(wanted));
        self.answer(recall, || Finding::Save { name: wanted.clone(), bytes: read() })
    }

    /// One name for all the ways in which a game may spell a cart's. The first cart's is empty, so that its data and
    /// its states outlast a new name for its file.
    pub(super) fn stored_name(&self, spelled: &str) -> String {
        let Some(carts) = &self.carts else { return spelled.to_owned() };
        let name = carts.usual_name(spelled);
        if name == carts.usual_name("") { String::new() } else { name }
    }

    /// The cart that `load` or `reload` means by `wanted`. A BBS name keeps its `#`.
    pub(super) fn cart(&self, wanted: &str) -> Result<Cart, MissingCart> {
        let carts = self.carts.as_ref().ok_or(MissingCart::NoFolder)?;
        let recall = |finding: &Finding| match finding {
            Finding::Cart { name, file } if name == wanted => Some(file.clone()),
            _ => None,
        };
        let file = self.answer(recall, || Finding::Cart { name: wanted.to_owned(), file: carts.file_of(wanted) });
        match carts.cart(&file.ok_or(MissingCart::NotFound)?) {
            // A replay may be watched by someone whose copy of the cart has another file name.
            Err(MissingCart::NotFound) => carts.cart(wanted),
            found => found,
        }
    }

    pub(super) fn list(&self, wanted: &str) -> Vec<String> {
        let recall = |finding: &Finding| match finding {
            Finding::Listing { folder, names } if folder == wanted => Some(names.clone()),
            _ => None,
        };
        let list = || self.carts.as_ref().map(|carts| carts.list(wanted)).unwrap_or_default();
        self.answer(recall, || Finding::Listing { folder: wanted.to_owned(), names: list() })
    }
}
