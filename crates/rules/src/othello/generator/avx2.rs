use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, Not, Shl, Shr};

use super::{Generator, Lanes};

/// The path for x86-64 processors with AVX2 and the bit instructions that came with it.
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    #[inline]
    pub fn detect() -> Option<Avx2> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Avx2(()))
    }
}

impl Generator for Avx2 {
    type Lanes = Vector;

    #[inline(always)]
    fn lanes(self, values: [u64; 4]) -> Vector {
        // SAFETY: `self` proves AVX2, and the array is the 32 bytes that the load reads.
        Vector(unsafe { _mm256_loadu_si256(values.as_ptr().cast()) })
    }

    #[inline(always)]
    fn enter<T>(self, work: impl FnOnce() -> T) -> T {
        #[inline]
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `self` comes from `detect`, which found these features.
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn apart<T>(self, work: impl FnOnce() -> T) -> T {
        #[inline(never)]
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: as in `enter`.
        unsafe { enabled(work) }
    }
}

/// Only an [`Avx2`] makes one, so holding it also proves that the processor has AVX2.
#[derive(Clone, Copy)]
pub struct Vector(__m256i);

macro_rules! operator {
    ($name:ident, $method:ident, $instruction:ident) => {
        impl $name for Vector {
            type Output = Vector;

            #[inline(always)]
            fn $method(self, other: Vector) -> Vector {
                // SAFETY: a `Vector` proves AVX2.
                Vector(unsafe { $instruction(self.0, other.0) })
            }
        }
    };
}

operator!(BitAnd, bitand, _mm256_and_si256);
operator!(BitOr, bitor, _mm256_or_si256);
operator!(Shl, shl, _mm256_sllv_epi64);
operator!(Shr, shr, _mm256_srlv_epi64);

impl Not for Vector {
    type Output = Vector;

    #[inline(always)]
    fn not(self) -> Vector {
        // SAFETY: a `Vector` proves AVX2.
        Vector(unsafe { _mm256_xor_si256(self.0, _mm256_set1_epi64x(-1)) })
    }
}

impl Lanes for Vector {
    #[inline(always)]
    fn decrement(self) -> Vector {
        // SAFETY: a `Vector` proves AVX2.
        Vector(unsafe { _mm256_add_epi64(self.0, _mm256_set1_epi64x(-1)) })
    }

    #[inline(always)]
    fn union(self) -> u64 {
        // SAFETY: a `Vector` proves AVX2.
        unsafe {
            let high = _mm256_extracti128_si256::<1>(self.0);
            let two = _mm_or_si128(_mm256_castsi256_si128(self.0), high);
            _mm_cvtsi128_si64(_mm_or_si128(two, _mm_unpackhi_epi64(two, two))) as u64
        }
    }
}
