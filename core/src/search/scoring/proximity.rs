//! How near the words of a query stand on a page.

use super::weight::{Neighbours, QueryWeight};
use crate::bundle::positions::Occurrence;
use crate::text::Kind;

/// How well two words keep the `distance` that they have in the query, from 0 to 1. One occurrence at just that
/// distance gives most of it. More of them, and near misses, give the rest.
pub(super) fn closeness(first: &[Occurrence], second: &[Occurrence], distance: u32) -> f32 {
    let mut sum = 0.0;
    for_each_slop(first, second, distance, &mut |_, slop| sum += nearness(slop));
    sum / (sum + 0.7)
}

/// What an occurrence counts for, from 0 to 1, when the next word is `slop` positions from where the query has it.
pub fn nearness(slop: u64) -> f32 {
    if slop == 0 { 1.0 } else { 1.0 / (1.5 + 0.05 * (slop as f32) * (slop as f32)) }
}

/// Gives `visit` each occurrence of `first` with its *slop*: by how many positions the nearest of `second` misses the
/// position that is `distance` further on.
pub fn for_each_slop(
    first: &[Occurrence],
    mut second: &[Occurrence],
    distance: u32,
    visit: &mut dyn FnMut(Occurrence, u64),
) {
    for &occurrence in first {
        let expected = occurrence.after(distance);
        while let [_, next, ..] = second
            && *next <= expected
        {
            second = &second[1..];
        }
        match *second {
            [] => return,
            [only] => visit(occurrence, only.distance(expected)),
            [near, next, ..] => visit(occurrence, near.distance(expected).min(next.distance(expected))),
        }
    }
}

/// Whether the page has each run of Chinese in the query in one piece, and not only its pairs here and there.
pub(super) fn has_whole_runs(query: &QueryWeight, page: u32) -> bool {
    // Where the run's latest pair stands, for each place that has all of the run so far.
    let mut ends: Option<Vec<Occurrence>> = None;
    for &Neighbours { first, second, distance } in &query.neighbours {
        let (first, second) = (&query.clauses[first], &query.clauses[second]);
        if (first.clause.kind, second.clause.kind, distance) != (Kind::Pair, Kind::Pair, 1) {
            ends = None;
            continue;
        }
        let mut next = Vec::new();
        let before = ends.as_deref().unwrap_or(first.matches.occurrences_on(page));
        for_each_slop(before, second.matches.occurrences_on(page), 1, &mut |occurrence, slop| {
            next.extend((slop == 0).then_some(occurrence.after(1)))
        });
        if next.is_empty() {
            return false;
        }
        ends = Some(next);
    }
    true
}
