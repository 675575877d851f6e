//! Where a term stands on each page of its postings, for phrases and proximity.

use super::passages::POSITIONS_PER_PASSAGE;
use super::postings::Posting;
use crate::gamma::{BitReader, BitWriter, best_split};

/// A page and a position on it. It is one number, with the page in its high half, so that it sorts by both and is
/// quick to compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Occurrence(u64);

// The engine is optimised for size, so it would call these in its inner loops.
impl Occurrence {
    #[inline(always)]
    pub fn new(page: u32, position: u32) -> Self {
        Self(u64::from(page) << 32 | u64::from(position))
    }

    #[inline(always)]
    pub fn page(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline(always)]
    pub fn position(self) -> u32 {
        self.0 as u32
    }

    /// The number of the passage that it is in.
    #[inline(always)]
    pub fn passage(self) -> u32 {
        self.position() / POSITIONS_PER_PASSAGE
    }

    /// The occurrence that is `distance` positions further on.
    #[inline(always)]
    pub fn after(self, distance: u32) -> Self {
        Self(self.0.wrapping_add(distance.into()))
    }

    /// For two occurrences on one page.
    #[inline(always)]
    pub fn distance(self, other: Self) -> u64 {
        self.0.abs_diff(other.0)
    }
}

/// Encodes one ascending list of positions for each posting. A list is empty when the page has the
/// term only through the text of links to it.
pub fn write<'a>(lists: impl Iterator<Item = &'a [u32]> + Clone) -> Vec<u8> {
    let low = best_split(lists.clone().flat_map(gaps));
    let mut bits = BitWriter::default();
    bits.bits(low, 4);
    for list in lists {
        // One position is by far the most common count, so it swaps codes with none.
        bits.gamma(swap_zero_and_one(list.len() as u32) + 1);
        gaps(list).for_each(|gap| bits.split_gamma(gap, low));
    }
    bits.finish()
}

fn swap_zero_and_one(count: u32) -> u32 {
    if count < 2 { 1 - count } else { count }
}

fn gaps(list: &[u32]) -> impl Iterator<Item = u32> {
    list.iter().scan(0, |next, &position| Some(position - std::mem::replace(next, position + 1)))
}

/// Appends each occurrence, in order.
pub fn read(bytes: &[u8], postings: &[Posting], occurrences: &mut Vec<Occurrence>) {
    if bytes.is_empty() {
        return;
    }
    let mut bits = BitReader::new(bytes);
    let low = bits.field(4);
    for posting in postings {
        let mut position = u32::MAX;
        let count = swap_zero_and_one(bits.split_gamma(0));
        for _ in 0..bits.bounded(count) {
            position = position.wrapping_add(bits.split_gamma(low)).wrapping_add(1);
            occurrences.push(Occurrence::new(posting.page, position));
        }
    }
}
