//! How near the words of a query stand on a page.

use super::evidence::Case;
use crate::text::Kind;

/// How well two words keep the distance that they have in the query, from 0 to 1. One occurrence
/// side by side gives most of it; more of them, and nearer misses, give the rest.
pub(super) fn closeness(first: &[u64], second: &[u64], distance: u32) -> f32 {
    let mut sum = 0.0;
    for_each_miss(first, second, distance, &mut |_, miss| sum += nearness(miss));
    sum / (sum + 0.7)
}

/// What an occurrence counts that misses its place by so many positions.
pub(super) fn nearness(miss: u64) -> f32 {
    if miss == 0 { 1.0 } else { 1.0 / (1.5 + 0.05 * (miss as f32) * (miss as f32)) }
}

/// For each spot of `first`, tells by how many positions the nearest of `second` misses its place.
pub(super) fn for_each_miss(first: &[u64], mut second: &[u64], distance: u32, visit: &mut dyn FnMut(u64, u64)) {
    for &spot in first {
        let place = spot + u64::from(distance);
        while let [_, next, ..] = second
            && *next <= place
        {
            second = &second[1..];
        }
        match *second {
            [] => return,
            [only] => visit(spot, only.abs_diff(place)),
            [near, next, ..] => visit(spot, near.abs_diff(place).min(next - place)),
        }
    }
}

/// Whether the page has each run of Chinese in the query as a run, and not only its pairs.
pub(super) fn holds_runs(case: &Case, page: u32) -> bool {
    // Where the run that has been followed so far would have its latest pair.
    let mut ends: Option<Vec<u64>> = None;
    for &(first, second, distance) in &case.neighbours {
        let (first, second) = (&case.evidence[first], &case.evidence[second]);
        if (first.clause.kind, second.clause.kind, distance) != (Kind::Pair, Kind::Pair, 1) {
            ends = None;
            continue;
        }
        let mut next = Vec::new();
        let before = ends.as_deref().unwrap_or(first.matches.spots_on(page));
        for_each_miss(before, second.matches.spots_on(page), 1, &mut |spot, miss| {
            next.extend((miss == 0).then_some(spot + 1))
        });
        if next.is_empty() {
            return false;
        }
        ends = Some(next);
    }
    true
}
