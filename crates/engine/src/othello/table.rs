//! The transposition table: what earlier searches found out about a position.

use rules::othello::{Position, Square};

use super::search::INFINITY;

/// With fewer empty squares than this, waiting for memory costs as much as searching again. Those
/// positions keep to as many buckets as fit the processor's cache.
const NEAR_THE_END: usize = 10;
const CACHED: usize = 8192;

/// The whole position is the key, so an exact value never rests on a hash.
#[derive(Clone, Copy)]
pub struct Entry {
    position: Position,
    lower: i16,
    upper: i16,
    /// How far the search looked, as in `Horizon::draft`.
    draft: u8,
    age: u8,
    pub best: Option<Square>,
}

impl Entry {
    /// How many moves deep its search went, as a measure of what losing it would cost.
    #[inline(always)]
    fn work(&self) -> usize {
        self.position.empty().len().min(self.draft.into())
    }

    /// The bound that answers a search of this draft and window, if it has one.
    #[inline(always)]
    pub fn settles(&self, draft: u8, alpha: i32, beta: i32) -> Option<i32> {
        let (lower, upper) = (i32::from(self.lower), i32::from(self.upper));
        if self.draft < draft {
            None
        } else if lower >= beta || lower == upper {
            Some(lower)
        } else {
            (upper <= alpha).then_some(upper)
        }
    }
}

/// One cache line. The first entry is kept for the deepest search, and the second takes the rest.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Bucket([Entry; 2]);

pub struct Table {
    buckets: Vec<Bucket>,
    age: u8,
}

impl Table {
    pub fn new(kilobytes: usize) -> Table {
        let position = Position { mover: 0, opponent: 0 };
        let unused = Entry { position, lower: 0, upper: 0, draft: 0, age: 0, best: None };
        Table { buckets: vec![Bucket([unused; 2]); (kilobytes * 16).max(1)], age: 0 }
    }

    /// Begins a new question. Earlier entries still count, but give way to any new one.
    pub fn grow_older(&mut self) {
        self.age = self.age.wrapping_add(1);
    }

    #[inline(always)]
    fn index(&self, position: Position) -> usize {
        let fold = |bits: u64, odd: u64| (bits ^ bits >> 29).wrapping_mul(odd);
        let hash = fold(position.mover, 0x9e37_79b9_7f4a_7c15)
            ^ fold(position.opponent, 0xc2b2_ae3d_27d4_eb4f);
        let room = if position.empty().len() < NEAR_THE_END { CACHED } else { usize::MAX };
        ((hash >> 32).wrapping_mul(self.buckets.len().min(room) as u64) >> 32) as usize
    }

    /// Starts to load the position's bucket, which is seldom in the cache.
    #[inline(always)]
    pub fn prefetch(&self, position: Position) {
        let _bucket = self.buckets.as_ptr().wrapping_add(self.index(position));
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has the instruction, and it cannot fault.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_bucket.cast());
        }
    }

    #[inline(always)]
    pub fn get(&self, position: Position) -> Option<&Entry> {
        self.buckets[self.index(position)].0.iter().find(|entry| entry.position == position)
    }

    /// Notes that a search between `alpha` and `beta` gave `value`, by the move `best`.
    #[inline(always)]
    pub fn put(&mut self, position: Position, draft: u8, window: [i32; 2], found: (i32, Square)) {
        let ([alpha, beta], (value, best)) = (window, found);
        let mut new = Entry {
            position,
            lower: if value > alpha { value } else { -INFINITY } as i16,
            upper: if value < beta { value } else { INFINITY } as i16,
            draft,
            age: self.age,
            // When every move fails, the least bad bound says little about which is best.
            best: (value > alpha).then_some(best),
        };
        let index = self.index(position);
        let entries = &mut self.buckets[index].0;
        if let Some(old) = entries.iter_mut().find(|entry| entry.position == position) {
            // Selective searches can contradict each other, and then the later one stands.
            if old.draft == draft && old.lower <= new.upper && new.lower <= old.upper {
                (new.lower, new.upper) = (new.lower.max(old.lower), new.upper.min(old.upper));
            }
            if old.draft <= draft {
                *old = Entry { best: new.best.or(old.best), ..new };
            }
        } else if entries[0].age != new.age || entries[0].work() <= new.work() {
            *entries = [new, entries[0]];
        } else {
            entries[1] = new;
        }
    }
}
