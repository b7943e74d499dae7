//! Making a cart that runs on stock PICO-8: Lua versions of the collision functions that it uses, and its boxes.

pub mod comparison;
mod inference;
mod library;
mod parts;
mod target;
mod writes;

use inference::{Inference, Value};
use parts::Parts;
pub use target::Target;
use writes::Writes;

use crate::cart::{Cart, MAX_CHARACTERS, MAX_COMPRESSED_SIZE};
use crate::compiler::Tree;
use crate::console::{Diagnostic, Game};
use crate::lua::api;
use crate::spec::memory::{MAP, SHEET};

pub const MAX_TOKENS: usize = 8192;
/// The file that messages say the library's lines are in.
const LIBRARY_FILE: &str = "(collision, from bonk8)";

pub struct Exported {
    /// Its code still knows the author's files and lines.
    pub cart: Cart,
    /// The functions that it now has in Lua.
    pub functions: Vec<&'static str>,
    pub counts: [Count; 3],
    /// The library's share of the tokens.
    pub library_tokens: usize,
}

/// How much of one of PICO-8's limits a cart takes.
pub struct Count {
    pub unit: &'static str,
    pub used: usize,
    pub limit: usize,
}

impl std::fmt::Display for Count {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { unit, used, limit } = self;
        write!(f, "{used:>6} of {limit:>5} {unit} ({}%)", 100 * used / limit)
    }
}

pub fn counts(cart: &Cart, tokens: usize, compressed_size: usize) -> [Count; 3] {
    [
        Count { unit: "tokens", used: tokens, limit: MAX_TOKENS },
        Count { unit: "characters", used: cart.code.text().len(), limit: MAX_CHARACTERS },
        Count { unit: "compressed bytes", used: compressed_size, limit: MAX_COMPRESSED_SIZE },
    ]
}

/// A game that uses none of bonk8's own functions keeps its code as it is.
pub fn for_pico8(game: &Game) -> Result<Exported, Box<Diagnostic>> {
    let (cart, functions) = (with_library(game.cart.clone(), game), our_functions(game));
    let tokens =
        if functions.is_empty() { game.program.tokens } else { Game::compile("", cart.clone())?.program.tokens };
    let counts = counts(&cart, tokens, cart.compressed_size());
    Ok(Exported { cart, functions, counts, library_tokens: tokens - game.program.tokens })
}

impl Exported {
    /// Fails if PICO-8 would not take the cart.
    pub fn within_limits(self) -> Result<Self, Box<Diagnostic>> {
        let Some(Count { unit, used, limit }) = self.counts.iter().find(|count| count.used > count.limit) else {
            return Ok(self);
        };
        Err(Box::new(Diagnostic::new(format!("the cart has {used} {unit}, and PICO-8 takes {limit}"))))
    }
}

/// Whether a game may load another cart, or read or write one's data.
pub fn opens_carts(game: &Game) -> bool {
    let tree = Tree::parse(game.cart.code.text());
    let inference = Inference::of(&tree);
    let names_cart = |function| inference.use_of(function).arguments.get(3).may_be(Value::STRING);
    inference.use_of("load").is_called() || names_cart("reload") || names_cart("cstore")
}

/// A way in which the export of a game may differ from it, if the code allows one.
pub fn doubt(game: &Game) -> Option<&'static str> {
    let (tree, functions) = (Tree::parse(game.cart.code.text()), our_functions(game));
    if functions.is_empty() {
        return None;
    }
    let inference = Inference::of(&tree);
    let parts = Parts::of(&game.cart, &inference, &functions);
    ((parts.has("sprites") || parts.has("masks")) && Writes::of(&inference).may_store(SHEET..MAP)).then_some(
        "the game may `cstore` over its sprites: boxes and masks that come from their pixels follow that in bonk8, \
         and in the export stay as they are now",
    )
}

fn our_functions(game: &Game) -> Vec<&'static str> {
    let is_wanted =
        |function: &&api::Function| function.is_ours() && game.wants(function.name(), function.availability);
    api::functions().filter(is_wanted).map(api::Function::name).collect()
}

/// `cart` with the library that `user` needs, which is that cart itself, or that cart and its tests.
fn with_library(mut cart: Cart, user: &Game) -> Cart {
    let functions = our_functions(user);
    if functions.is_empty() {
        return cart;
    }
    let tree = Tree::parse(user.cart.code.text());
    let tab = library::tab(user, &Inference::of(&tree), &functions);
    cart.code.insert(title_length(cart.code.text()), LIBRARY_FILE, tab.as_bytes());
    cart
}

/// PICO-8 takes a cart's title from comments on its first two lines, so those must stay first.
fn title_length(code: &[u8]) -> usize {
    let is_title = |line: &&[u8]| line.starts_with(b"--") && !line.starts_with(b"--[") && line.ends_with(b"\n");
    code.split_inclusive(|&byte| byte == b'\n').take(2).take_while(is_title).map(<[u8]>::len).sum()
}
