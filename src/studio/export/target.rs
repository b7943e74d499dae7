//! Running a game as it is, or as it would be exported.

use std::sync::Arc;

use super::{for_pico8, with_library};
use crate::cart::Cart;
use crate::console::{Diagnostic, Environment, Game, SavedData};
use crate::library::GameCarts;
use crate::spec::source::Source;

/// Which form of a game is run.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Target {
    #[default]
    Native,
    /// What `export` would write, under the limits of stock PICO-8.
    Stock,
}

impl Target {
    pub fn stock_if(is_stock: bool) -> Self {
        if is_stock { Self::Stock } else { Self::Native }
    }

    /// The first cart of a run.
    pub fn compile(self, cart: Cart) -> Result<Game, Box<Diagnostic>> {
        let game = Game::compile("", cart)?;
        if self == Self::Stock { as_exported(game) } else { Ok(game) }
    }

    /// The cart that a file of tests follows. Tests may use more of the library than the game does, and then get it.
    pub fn cart_under_test(self, cart: Cart, tests: &Source) -> Result<Cart, Box<Diagnostic>> {
        if self == Self::Native {
            return Ok(cart);
        }
        let mut with_tests = cart.clone();
        with_tests.code.extend(tests);
        Ok(with_library(cart, &Game::compile("", with_tests)?))
    }

    pub fn environment(self, carts: Arc<GameCarts>, saves: Option<Arc<dyn SavedData>>) -> Environment {
        let environment = Environment::new(carts, saves);
        if self == Self::Stock { environment.on_stock(as_exported) } else { environment }
    }
}

fn as_exported(game: Game) -> Result<Game, Box<Diagnostic>> {
    let exported = for_pico8(&game)?.within_limits().map_err(|mut error| {
        if !game.name.is_empty() {
            error.message = format!("cannot load `{}`: {}", game.name, error.message);
        }
        error
    })?;
    Game::compile(&game.name, exported.cart)
}
