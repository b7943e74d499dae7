//! What the packages in `ports/` are built on. It is no part of the library's interface, and promises nothing.
//!
//! ```
//! use bonk8::front_end::{Cart, Key, MemoryStorage, Player, Playthrough, Replay, Setup, Signal, Source, Start};
//!
//! struct Hello;
//!
//! impl Source for Hello {
//!     fn name(&self) -> String {
//!         "hello".into()
//!     }
//!
//!     fn start(&mut self, _: Option<Replay>) -> Result<Playthrough, Box<bonk8::Diagnostic>> {
//!         let cart = Cart::read_alone("hello.lua", b"function _draw() cls(btn(5) and 8 or 1) end");
//!         let cart = cart.map_err(bonk8::Diagnostic::from)?;
//!         Playthrough::new(cart, Start::default(), Box::<MemoryStorage>::default(), None)
//!     }
//! }
//!
//! let mut player = Player::new(Setup::default(), <_>::default());
//! player.play(Box::new(Hello));
//! player.send(Signal::key(Key::X, true));
//! assert_eq!(player.tick().picture[0], 8);
//! ```

pub use crate::cart::{Art, Cart, CartError, File, Files, Original, Problem};
pub use crate::console::{MemoryStorage, Save, Storage};
pub use crate::machine::audio::SAMPLE_RATE;
pub use crate::machine::video::Picture;
pub use crate::player::camera::Capture;
pub use crate::player::frame_hash::FrameHasher;
pub use crate::player::input::{Bindings, Key, MouseButton, PadAxis, PadButton, PadChange, Signal, Stick};
pub use crate::player::library::names::is_game;
pub use crate::player::library::{GameCarts, MAX_ARCHIVE_SIZE, MemoryTree, Tree};
pub use crate::player::playthrough::Playthrough;
pub use crate::player::port::{Locker, PortGame};
pub use crate::player::replay::{Replay, Start};
pub use crate::player::{Errand, Folders, Frame, Mark, Player, Reloading, Settings, Setup, Source, Tape, Title};
pub use crate::spec::memory::Rom;
#[cfg(not(target_family = "wasm"))]
pub use crate::studio::editor;
