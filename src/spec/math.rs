//! Roots, powers, shifts and trigonometry, bit for bit as PICO-8 has them.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use super::fix::Fix;

/// Steps in a quarter of a turn.
const QUARTER: usize = 4096;

static QUARTER_SINE: LazyLock<Vec<i32>> = LazyLock::new(|| {
    (0..=QUARTER).map(|step| (65536.0 * (TAU * step as f64 / (4 * QUARTER) as f64).sin()).round() as i32).collect()
});

static ARCTANGENT: LazyLock<Vec<i32>> = LazyLock::new(|| {
    (0..=2048).map(|step| (65536.0 * (f64::from(step) / 2048.0).atan() / TAU).round() as i32).collect()
});

impl Fix {
    /// Zero below zero. [math/sqrt]
    pub fn sqrt(self) -> Self {
        // A double holds these 47 bits exactly, and its root never rounds up to a whole number.
        Self((f64::from(self.0.max(0)) * 65536.0).sqrt() as i32)
    }

    /// By squaring for the exponent's whole bits, and by roots for the rest.
    /// [numbers/power_integer, numbers/power_fraction]
    pub fn pow(self, exponent: Self) -> Self {
        let base = if exponent < Self::ZERO { Self::ONE / self } else { self };
        let (mut whole, mut fraction) = (exponent.0.unsigned_abs() >> 16, exponent.0.unsigned_abs() as u16);
        let (mut result, mut square, mut root) = (Self::ONE, base, base);
        while whole != 0 {
            if whole & 1 != 0 {
                result = result * square;
            }
            square = square * square;
            whole >>= 1;
        }
        while fraction != 0 {
            root = root.sqrt();
            if fraction & 0x8000 != 0 {
                result = result * root;
            }
            fraction <<= 1;
        }
        result
    }

    /// Of a share of a turn, and upside down. [math/sin]
    pub fn sin(self) -> Self {
        let step = (usize::from(self.fraction()) + 2) >> 2;
        let in_half = step % (2 * QUARTER);
        let size = QUARTER_SINE[in_half.min(2 * QUARTER - in_half)];
        Self(if step & (2 * QUARTER) == 0 { -size } else { size })
    }

    pub fn cos(self) -> Self {
        -(self + Self(0x4000)).sin()
    }

    /// The direction of `x,y` as a share of a turn. Only `y` saturates at the lowest number.
    /// [math/atan2, math/atan2_extremes]
    pub fn atan2(x: Self, y: Self) -> Self {
        let (across, up) = (u64::from(x.0.unsigned_abs()), y.abs().0 as u64);
        let divide = |a: u64, b: u64| (a << 16) / b;
        let mut angle = match across {
            0 => 0x4000,
            _ if up <= across => ARCTANGENT[divide(up, across) as usize >> 5],
            // The slope is truncated before it is turned over. [math/atan2_steep]
            _ => 0x4000 - ARCTANGENT[divide(1 << 16, divide(up, across)) as usize >> 5],
        };
        if x < Self::ZERO {
            angle = 0x8000 - angle;
        }
        Self(if y > Self::ZERO { -angle } else { angle } & 0xffff)
    }

    /// A negative count turns a shift round. [numbers/shift_operators]
    pub fn shift_left(self, count: i32) -> Self {
        let bits = self.0 as u32;
        Self(if count < 0 { bits.unbounded_shr(count.unsigned_abs()) } else { bits.unbounded_shl(count as u32) } as i32)
    }

    /// Keeps the sign.
    pub fn shift_right(self, count: i32) -> Self {
        if count < 0 { self.shift_left(-count) } else { Self(self.0 >> count.min(31)) }
    }

    pub fn rotate_left(self, count: i32) -> Self {
        Self(self.0.rotate_left(count as u32 & 31))
    }
}
