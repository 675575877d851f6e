//! The order of results.

use crate::search::scoring::ScoredPage;

/// A result's sort key: the smaller, the better. Results that are not demoted come first, then those with the higher
/// score, then those with the lower page number. It is packed into one number, as thousands are compared for a keystroke.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank(u64);

/// A score is never negative, so this takes the place of its sign.
const DEMOTED: u64 = 1 << 63;

impl Rank {
    pub(super) const FIRST: Self = Self(0);
    pub(super) const LAST: Self = Self(u64::MAX);

    #[inline(always)]
    pub(super) fn new(page: &ScoredPage) -> Self {
        Self((u64::from(!page.score.to_bits()) << 32 | u64::from(page.page)) & !DEMOTED)
    }

    /// Behind all results that are not demoted, whatever their scores.
    #[inline(always)]
    pub(super) fn demoted(self) -> Self {
        Self(self.0 | DEMOTED)
    }

    pub fn is_demoted(self) -> bool {
        self.0 & DEMOTED != 0
    }

    #[inline(always)]
    pub fn page(self) -> u32 {
        self.0 as u32
    }

    /// A page that scores less than this cannot come before this rank.
    pub(super) fn score_to_beat(self) -> f32 {
        if self.0 & DEMOTED == 0 { f32::from_bits(!((self.0 | DEMOTED) >> 32) as u32) } else { 0.0 }
    }
}

/// The `count` smallest of `keys`, in order. Mostly that is ten of thousands, so it keeps the smallest so far in a buffer,
/// which it sorts and cuts whenever it is twice too long.
pub fn smallest<T: Ord + Copy>(keys: &[T], count: usize) -> Vec<T> {
    let mut best = Vec::new();
    let mut too_large = None;
    for &key in keys {
        if too_large.is_none_or(|too_large| key <= too_large) {
            best.push(key);
            if best.len() / 2 > count {
                best.sort_unstable();
                too_large = Some(best[count]);
                best.truncate(count);
            }
        }
    }
    best.sort_unstable();
    best.truncate(count);
    best
}
