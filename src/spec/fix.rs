//! PICO-8's only number: 16.16 fixed point. The operators here match the ones in `vm/numbers.h`.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use borsh::{BorshDeserialize, BorshSerialize};

/// A signed number with 16 whole and 16 fraction bits. Arithmetic wraps.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, BorshSerialize, BorshDeserialize)]
#[repr(transparent)]
pub struct Fix(pub i32);

impl Fix {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1 << 16);

    /// A whole number, wrapped to 16 bits.
    pub const fn from_int(whole: i32) -> Self {
        Self(whole << 16)
    }

    /// `numerator / denominator`, truncated, and held within the range.
    pub fn ratio(numerator: i64, denominator: i64) -> Self {
        Self(((numerator << 16) / denominator).clamp(-i64::from(i32::MAX), i64::from(i32::MAX)) as i32)
    }

    /// The whole part, rounded down.
    pub const fn int(self) -> i32 {
        self.0 >> 16
    }

    pub const fn fraction(self) -> u16 {
        self.0 as u16
    }

    pub const fn floor(self) -> Self {
        Self(self.0 & !0xffff)
    }

    /// Saturates: the lowest number has no opposite. [math/abs_sgn]
    pub const fn abs(self) -> Self {
        Self(self.0.saturating_abs())
    }
}

impl Add for Fix {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Sub for Fix {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

impl AddAssign for Fix {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Fix {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Neg for Fix {
    type Output = Self;
    fn neg(self) -> Self {
        Self(self.0.wrapping_neg())
    }
}

impl Mul for Fix {
    type Output = Self;
    /// Floors, then wraps. [numbers/multiply]
    fn mul(self, other: Self) -> Self {
        Self(((i64::from(self.0) * i64::from(other.0)) >> 16) as i32)
    }
}

impl Div for Fix {
    type Output = Self;
    /// Truncates and saturates, also for a divisor of 0. [numbers/divide, numbers/divide_by_zero]
    fn div(self, other: Self) -> Self {
        match other {
            Self::ZERO => Self(if self.0 < 0 { -i32::MAX } else { i32::MAX }),
            Self::ONE => self,
            _ => Self::ratio(self.0.into(), other.0.into()),
        }
    }
}
