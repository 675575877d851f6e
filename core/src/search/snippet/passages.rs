//! Picks the passages of a page that are worth fetching, from its postings and positions alone.

use crate::bundle::postings::{BestField, Posting};
use crate::search::scoring::{Neighbours, QueryWeight, proximity};

/// The numbers of from one to `count` passages, the best first. A passage gains each clause's weight once if it contains
/// the clause. It gains more for a title or a heading, and for words that stand side by side as in the query.
pub(super) fn best(query: &QueryWeight, postings: &[Option<&Posting>], page: u32, count: usize) -> Vec<u32> {
    let mut totals: Vec<f32> = vec![0.0];
    let mut add = |passage: u32, amount: f32| {
        let passage = (passage as usize).min(u16::MAX.into());
        totals.resize(totals.len().max(passage + 1), 0.0);
        totals[passage] += amount;
    };
    for (item, posting) in query.clauses.iter().zip(postings) {
        let Some(posting) = posting else { continue };
        // The builder's choice of passage wins ties.
        add(posting.passage, item.weight * if posting.best_field == BestField::Body { 1.01 } else { 1.6 });
        let mut last = posting.passage;
        for passage in item.matches.occurrences_on(page).iter().map(|occurrence| occurrence.passage()) {
            if std::mem::replace(&mut last, passage) != passage && passage != posting.passage {
                add(passage, item.weight);
            }
        }
    }
    for &Neighbours { first, second, distance } in &query.neighbours {
        let (first, second) = (&query.clauses[first], &query.clauses[second]);
        // Only the nearest pair in a passage counts.
        let (mut passage, mut nearest) = (0, 0.0);
        proximity::for_each_slop(
            first.matches.occurrences_on(page),
            second.matches.occurrences_on(page),
            distance,
            &mut |occurrence, slop| {
                if std::mem::replace(&mut passage, occurrence.passage()) != passage {
                    nearest = 0.0;
                }
                let gain = (proximity::nearness(slop) - nearest).max(0.0);
                add(passage, gain * (first.weight + second.weight));
                nearest += gain;
            },
        );
    }
    let mut chosen = Vec::new();
    while chosen.len() < count {
        let best =
            (0..totals.len()).fold(0, |best, passage| if totals[passage] > totals[best] { passage } else { best });
        if std::mem::take(&mut totals[best]) == 0.0 && !chosen.is_empty() {
            break;
        }
        chosen.push(best as u32);
    }
    chosen
}
