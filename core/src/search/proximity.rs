//! How near the words of a query stand on a page.

/// How well two words keep the distance that they have in the query, from 0 to 1. One occurrence
/// side by side gives most of it; more of them, and nearer misses, give the rest.
pub(super) fn closeness(first: &[u64], second: &[u64], distance: u32) -> f32 {
    let mut sum = 0.0;
    for_each_miss(first, second, distance, &mut |_, miss| sum += nearness(miss));
    sum / (sum + crate::p("psat", 0.5))
}

pub(super) fn nearness(miss: u64) -> f32 {
    1.0 / (1.0
        + (miss as f32) * (miss as f32) * crate::p("pfall", 0.25)
        + (miss.min(1) as f32) * crate::p("pstep", 0.5))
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
        let misses = second.iter().take(2).map(|other| other.abs_diff(place));
        if let Some(miss) = misses.min() {
            visit(spot, miss);
        }
    }
}
