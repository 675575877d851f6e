//! Which scored pages are results. A page need not contain every word of the query, and how much it must contain depends
//! on how well the best pages do. `docs/ranking.md` has the rules in words.

use super::rank::Rank;
use crate::bundle::ranking::Ranking;
use crate::search::scoring::{Factors, QueryWeight, ScoredPage, Scorer, raise};

/// When no more pages than this are complete matches, they come first whatever their score. When many are, some are
/// complete only by being long, and the score is the better judge.
const FEW_COMPLETE: usize = 2;
/// When this many pages have an identifier or a run of Chinese whole, nobody wants those with only pieces of it.
pub const MANY_COMPLETE: usize = 10;
/// A result covers at least this share of what the best page covers of the query. It must cover the second share if some
/// page is a complete match.
const MIN_COVERAGE: f32 = 0.2;
const MIN_COVERAGE_BESIDE_COMPLETE: f32 = 0.42;

#[derive(Clone, Copy)]
pub struct Threshold {
    complete_pages: usize,
    best_coverage: f32,
    is_single_word: bool,
    has_related: bool,
    /// If partial matches must have every word, through the glossary: the share of the query that they then cover.
    whole_coverage: Option<f32>,
    /// The coverage that a complete match needs, and that a partial one does. A match can be complete and still cover
    /// little, if no page has most of the query's words.
    min_complete_coverage: f32,
    min_partial_coverage: f32,
    /// When partial matches are demoted, this takes their scores below those of the complete ones.
    partial_factor: f32,
}

impl Threshold {
    /// With `prefers_complete`, there are no partial matches if any match is complete.
    pub fn new(scorer: &Scorer, pages: &[ScoredPage], prefers_complete: bool) -> Self {
        let QueryWeight { slots, word_count, has_related, .. } = scorer.query;
        let (mut complete_pages, mut best_coverage, mut worst_complete, mut best_partial) = (0, 0.0, f32::MAX, 0.0);
        for page in pages {
            raise(&mut best_coverage, page.coverage);
            if page.is_complete {
                complete_pages += 1;
                worst_complete = if page.score < worst_complete { page.score } else { worst_complete };
            } else {
                raise(&mut best_partial, page.score);
            }
        }
        // The longer the query, the smaller the share that any page can be expected to cover.
        let min_complete_coverage = (0.99 / slots.len() as f32).min(MIN_COVERAGE);
        let needed: f32 = slots.iter().filter(|slot| slot.is_needed).map(|slot| slot.share).sum();
        let beside_best =
            if complete_pages > 0 { needed * MIN_COVERAGE_BESIDE_COMPLETE } else { best_coverage * MIN_COVERAGE };
        let mut threshold = Self {
            complete_pages,
            best_coverage,
            is_single_word: *word_count == 1,
            has_related: *has_related,
            whole_coverage: (prefers_complete && complete_pages > 0).then_some(0.999 * needed),
            min_complete_coverage,
            min_partial_coverage: beside_best.max(min_complete_coverage),
            partial_factor: 1.0,
        };
        if threshold.demotes_partial() && scorer.site.ranking != Ranking::Classic && best_partial >= worst_complete {
            threshold.partial_factor = 0.99 * worst_complete / best_partial;
        }
        threshold
    }

    /// Exact matches stay in front of those by meaning.
    pub fn demotes_partial(&self) -> bool {
        self.is_single_word || self.complete_pages <= FEW_COMPLETE || self.has_related
    }

    /// Whether so few pages are complete matches that each further one matters. Then more are worth looking for by meaning.
    pub fn has_few_complete(&self) -> bool {
        self.complete_pages < if self.is_single_word { MANY_COMPLETE } else { FEW_COMPLETE + 1 }
    }

    /// The page's rank, if it is a result.
    #[inline(always)]
    pub fn admit(&self, page: &ScoredPage) -> Option<Rank> {
        let rank = Rank::new(page);
        if page.is_complete {
            return (page.coverage >= self.min_complete_coverage).then_some(rank);
        }
        let takes_partial = match self.whole_coverage {
            Some(whole) => page.by_glossary && page.coverage >= whole,
            None if page.has_only_pieces => self.complete_pages == 0,
            None => !self.is_single_word || self.complete_pages < MANY_COMPLETE || page.by_glossary,
        };
        let rank = if self.demotes_partial() { rank.demoted() } else { rank };
        (page.coverage >= self.min_partial_coverage && takes_partial).then_some(rank)
    }

    /// Whether it might admit or demote other pages if it had been made with this page too.
    pub(super) fn may_change_for(&self, page: &ScoredPage) -> bool {
        (page.is_complete && self.has_few_complete())
            || (self.complete_pages == 0 && page.coverage > self.best_coverage)
    }

    /// What a hit's score is multiplied by, so that the scores shown fall in the order of the ranks.
    pub fn partial_factor(&self, factors: &Factors) -> f32 {
        if factors.pattern.is_complete { 1.0 } else { self.partial_factor }
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl Threshold {
    pub fn min_partial_coverage(&self) -> f32 {
        self.whole_coverage.unwrap_or(self.min_partial_coverage)
    }
}
