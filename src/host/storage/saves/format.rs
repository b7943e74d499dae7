//! The two kinds of file that hold what a cart has saved.

use super::{Area, p8d};
use crate::cart::Cart;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Save,
    StoredCart,
}

impl Format {
    pub fn area(self) -> Area {
        match self {
            Self::Save => Area::CartData,
            Self::StoredCart => Area::StoredCarts,
        }
    }

    /// The bytes that change together.
    pub fn unit(self) -> usize {
        match self {
            Self::Save => size_of::<u32>(),
            Self::StoredCart => 1,
        }
    }

    pub fn encode(self, data: &[u8]) -> Vec<u8> {
        match self {
            Self::Save => p8d::write(data.try_into().expect("it is a save")).into_bytes(),
            Self::StoredCart => {
                let cart = Cart { rom: Box::new(data.try_into().expect("it is a cart's data")), ..Cart::default() };
                cart.to_p8().expect("a cart with no code is written")
            }
        }
    }

    /// The error says how the file is damaged.
    pub fn decode(self, file: &[u8]) -> Result<Vec<u8>, String> {
        match self {
            Self::Save => p8d::read(file).map(Vec::from),
            Self::StoredCart => {
                Cart::read_alone("", file).map(|it| it.rom.to_vec()).map_err(|it| it.problem.to_string())
            }
        }
    }
}
