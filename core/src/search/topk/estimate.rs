//! Estimates how many results the pruner has not looked at, as if terms fell on pages independently.

use super::threshold::Threshold;
use crate::bundle::long_lists::Impact;
use crate::search::scoring::{QueryWeight, Scorer};

/// Every subset of the long lists is tried. With more lists than this, bounds are too loose to skip anything either.
const MAX_LONG_LISTS: usize = 8;

pub(super) fn is_possible(query: &QueryWeight) -> bool {
    query.clauses.iter().filter(|item| item.matches.tail.is_some()).count() <= MAX_LONG_LISTS
}

pub(super) struct Chances {
    /// That a page which is in no short list and no champion list is a result.
    pub of_result: f32,
    /// That a page is in the tail of at least one long list.
    pub of_any_tail: f32,
}

pub(super) fn chances(scorer: &mut Scorer, threshold: &Threshold) -> Chances {
    let (clauses, pages) = (&scorer.query.clauses, scorer.site.pages as usize);
    // For each long list: its clause, and the chance that a page which is no champion is in its tail.
    let mut densities = Vec::new();
    for (index, item) in clauses.iter().enumerate() {
        let others = pages.saturating_sub(item.matches.postings.len()).max(1) as f32;
        densities.extend(item.matches.tail.map(|tail| (index, (tail.pages as f32 / others).min(1.0))));
    }
    densities.truncate(MAX_LONG_LISTS);
    let mut impacts = vec![Impact::default(); clauses.len()];
    let mut of_result = 0.0;
    for subset in 1..1u32 << densities.len() {
        let mut chance = 1.0;
        for (bit, &(index, density)) in densities.iter().enumerate() {
            let is_in_tail = subset >> bit & 1 == 1;
            impacts[index].weight = f32::from(is_in_tail);
            chance *= if is_in_tail { density } else { 1.0 - density };
        }
        of_result += threshold.admit(&scorer.tail_bound(&impacts)).map_or(0.0, |_| chance);
    }
    Chances { of_result, of_any_tail: 1.0 - densities.iter().map(|(_, density)| 1.0 - density).product::<f32>() }
}
