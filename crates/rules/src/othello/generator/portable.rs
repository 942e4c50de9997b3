use std::ops::{BitAnd, BitOr, Not, Shl, Shr};

use super::{Generator, Lanes};

/// The path that runs everywhere: plain 64-bit arithmetic.
#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Generator for Portable {
    type Lanes = Words;

    #[inline(always)]
    fn lanes(self, values: [u64; 4]) -> Words {
        Words(values)
    }

    #[inline]
    fn enter<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(never)]
    fn apart<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

#[derive(Clone, Copy)]
pub struct Words([u64; 4]);

macro_rules! operator {
    ($name:ident, $method:ident) => {
        impl $name for Words {
            type Output = Words;

            #[inline(always)]
            fn $method(self, other: Words) -> Words {
                let (Words([a, b, c, d]), Words([e, f, g, h])) = (self, other);
                Words([a.$method(e), b.$method(f), c.$method(g), d.$method(h)])
            }
        }
    };
}

operator!(BitAnd, bitand);
operator!(BitOr, bitor);
operator!(Shl, shl);
operator!(Shr, shr);

impl Not for Words {
    type Output = Words;

    #[inline(always)]
    fn not(self) -> Words {
        let Words([a, b, c, d]) = self;
        Words([!a, !b, !c, !d])
    }
}

impl Lanes for Words {
    #[inline(always)]
    fn decrement(self) -> Words {
        let Words([a, b, c, d]) = self;
        Words([a.wrapping_sub(1), b.wrapping_sub(1), c.wrapping_sub(1), d.wrapping_sub(1)])
    }

    #[inline(always)]
    fn union(self) -> u64 {
        let Words([a, b, c, d]) = self;
        a | b | c | d
    }
}
