//! Estimates how many results a pruned search has not looked at, as if terms fell on pages independently.

use super::evidence::Case;
use super::rank::Bar;
use super::score::Scorer;
use crate::bundle::long_lists::Sight;

/// Each way to hold some of them is tried. With more, bounds are too loose to spare anything either.
const MAX_LONG_LISTS: usize = 8;

pub(super) fn is_possible(case: &Case) -> bool {
    case.evidence.iter().filter(|item| item.matches.rest.is_some()).count() <= MAX_LONG_LISTS
}

/// The share of results among the pages that no front holds, and among those that lack only a long list's word.
pub(super) fn share_of_results(scorer: &mut Scorer, bar: Bar) -> (f32, f32) {
    let (evidence, pages) = (&scorer.case.evidence, scorer.site.pages as usize);
    let mut densities = Vec::new();
    for (index, item) in evidence.iter().enumerate() {
        let beyond_front = pages.saturating_sub(item.matches.postings.len()).max(1) as f32;
        densities.extend(item.matches.rest.map(|rest| (index, (rest.pages as f32 / beyond_front).min(1.0))));
    }
    densities.truncate(MAX_LONG_LISTS);
    let mut sights = vec![Sight::default(); evidence.len()];
    let mut share = 0.0;
    for holds in 1..1u32 << densities.len() {
        let mut chance = 1.0;
        for (bit, &(index, density)) in densities.iter().enumerate() {
            sights[index].weight = (holds >> bit & 1) as f32;
            chance *= if holds >> bit & 1 == 1 { density } else { 1.0 - density };
        }
        share += bar.admit(&scorer.score(u32::MAX, &sights)).map_or(0.0, |_| chance);
    }
    (share, 1.0 - densities.iter().map(|(_, density)| 1.0 - density).product::<f32>())
}
