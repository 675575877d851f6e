//! Scores. A [`QueryWeight`] is what is known before any page is seen, and a [`Scorer`] scores pages with it.
//! `docs/ranking.md` gives the formula. The page's side of it is worked out by the builder, and stored in the postings.

mod pattern;
pub(super) mod proximity;
mod related;
mod scorer;
mod weight;

#[cfg(not(target_arch = "wasm32"))]
pub(super) use pattern::PatternFactors;
pub(super) use scorer::{Factors, PageRanks, ScoredPage, Scorer};
pub(super) use weight::{ClauseWeight, FromChunks, Neighbours, QueryWeight};

/// Sets `value` to the larger of the two. `f32::max` minds NaN, which makes it a call in wasm.
#[inline(always)]
pub(super) fn raise(value: &mut f32, other: f32) {
    if other > *value {
        *value = other;
    }
}
