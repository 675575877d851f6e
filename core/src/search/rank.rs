//! Scores every page that a clause matches, and decides which are results and which come first.

use super::ranking::Ranking;
use super::score::{Factors, Scorer, raise};
use crate::bundle::postings::Posting;

/// When no more pages than this hold all the words of a query, they come first whatever their
/// score. When many do, some do so by being long, and the score is the better judge.
const FEW_COMPLETE: usize = 2;
/// A result holds at least this much of what the best page holds of the query, and more if some
/// page holds it all.
const MIN_COVERAGE: f32 = 0.2;
const MIN_COVERAGE_BESIDE_COMPLETE: f32 = 0.42;
/// With this many pages that hold an identifier or a run of Chinese, nobody wants those with pieces of it.
const MANY_COMPLETE: usize = 10;

/// A result, packed so that the best sorts first: whether it is behind the pages that hold the
/// whole query, its score, and its page to break ties.
#[derive(Clone, Copy)]
pub(super) struct Ranked(pub u64);

impl Ranked {
    const BEHIND: u64 = 1 << 63;

    pub fn new(page: u32, score: f32) -> Self {
        Self((u64::from(!score.to_bits()) << 32 | u64::from(page)) & !Self::BEHIND)
    }

    pub fn page(self) -> u32 {
        self.0 as u32
    }
}

pub(super) struct Ranks {
    /// In no order.
    pub results: Vec<Ranked>,
    /// Takes the scores of the pages that are behind below those of the others.
    partial_factor: f32,
}

impl Ranks {
    /// Results that no words rank.
    pub fn unscored(pages: impl Iterator<Item = u32>) -> Self {
        Self { results: pages.map(|page| Ranked::new(page, 0.0)).collect(), partial_factor: 1.0 }
    }

    pub fn partial_factor(&self, factors: &Factors) -> f32 {
        if factors.is_complete { 1.0 } else { self.partial_factor }
    }
}

/// The pages that `allows` lets through and that hold enough of the query.
pub(super) fn rank(scorer: &Scorer, allows: &dyn Fn(u32) -> bool) -> Ranks {
    let mut rests: Vec<&[Posting]> = scorer.case.evidence.iter().map(|item| item.matches.postings.as_slice()).collect();
    let (mut held, mut slots) = (vec![None; rests.len()], Vec::new());
    let mut scored = Vec::new();
    let (mut complete, mut best_coverage, mut worst_complete, mut best_partial) = (0, 0.0, f32::MAX, 0.0);
    // The first round holds no page, and only finds the first.
    let mut page = u32::MAX;
    loop {
        let mut next = u32::MAX;
        for index in 0..rests.len() {
            held[index] = None;
            if let [first, rest @ ..] = rests[index]
                && first.page == page
            {
                (held[index], rests[index]) = (Some(first), rest);
            }
            if let [first, ..] = rests[index]
                && first.page < next
            {
                next = first.page;
            }
        }
        if page != u32::MAX && allows(page) {
            let factors = scorer.factors(page, &held, &mut slots);
            let score = scorer.score(&factors);

            raise(&mut best_coverage, factors.coverage);
            if factors.is_complete {
                complete += 1;
                worst_complete = if score < worst_complete { score } else { worst_complete };
            } else {
                raise(&mut best_partial, score);
            }
            scored.push((Ranked::new(page, score), factors.coverage, factors.is_complete, factors.by_glossary));
        }
        if next == u32::MAX {
            break;
        }
        page = next;
    }

    let complete_lead = scorer.case.things == 1 || complete <= FEW_COMPLETE;
    // The longer the query, the smaller the share that any page can be expected to hold.
    let share = if complete > 0 { MIN_COVERAGE_BESIDE_COMPLETE } else { MIN_COVERAGE };
    let enough = (best_coverage * share).max((0.99 / scorer.case.slots.len() as f32).min(MIN_COVERAGE));
    let takes_partial = scorer.case.things != 1 || complete < MANY_COMPLETE;
    let mut results = Vec::with_capacity(scored.len());
    for (ranked, coverage, is_complete, by_glossary) in scored {
        let is_result =
            if is_complete { best_coverage >= enough } else { coverage >= enough && (takes_partial || by_glossary) };
        if is_result {
            results.push(if complete_lead && !is_complete { Ranked(ranked.0 | Ranked::BEHIND) } else { ranked });
        }
    }
    let is_scaled = complete_lead && scorer.site.ranking != Ranking::Classic && best_partial >= worst_complete;
    Ranks { results, partial_factor: if is_scaled { 0.99 * worst_complete / best_partial } else { 1.0 } }
}

/// The `count` smallest of `keys`, in order. Mostly that is ten of thousands, so it keeps the best
/// so far in a buffer that it sorts when full.
pub(super) fn smallest(keys: &[u64], count: usize) -> Vec<u64> {
    let mut best = Vec::new();
    let mut worst = u64::MAX;
    for &key in keys {
        if key <= worst {
            best.push(key);
        }
        if best.len() / 2 > count {
            best.sort_unstable();
            worst = best[count];
            best.truncate(count);
        }
    }
    best.sort_unstable();
    best.truncate(count);
    best
}
