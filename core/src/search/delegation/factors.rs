//! The factors of the score, for an engine that can only multiply by a constant where a page meets a predicate. Each is
//! worked out for a few typical pages, so it goes in steps where a bundle's is smooth.

use super::matching::{covers_slot, in_a_row, terms_of};
use super::task::Predicate;
use crate::bundle::long_lists::Impact;
use crate::bundle::postings::BestField;
use crate::bundle::ranking::{Weights, power};
use crate::search::query::Clause;
use crate::search::scoring::{PatternFactors, QueryWeight};
use crate::text::Kind;

/// A longer query is hardly a title or a phrase, and engines limit the size of a query.
const MAX_SLOTS: usize = 14;
/// The usual closeness of two words that a page has side by side, and of two that are only near.
const ADJACENT: f32 = 0.75;
const NEAR: f32 = 0.35;
const NEAR_SLOP: u32 = 3;

type Factors = Vec<(Predicate, f32)>;

pub(super) fn all(query: &QueryWeight, weights: &Weights) -> Factors {
    if query.slots.len() > MAX_SLOTS {
        return Vec::new();
    }
    let lines = [BestField::Title, BestField::Heading].map(|field| exact_line(query, weights, field));
    lines.into_iter().chain([coverage(query, weights), proximity(query, weights)]).flatten().collect()
}

/// The factors of a page that has each clause with this impact.
pub(super) fn pattern(query: &QueryWeight, weights: &Weights, impact: impl Fn(&Clause) -> Impact) -> PatternFactors {
    PatternFactors::new(query, weights, &Vec::from_iter(query.clauses.iter().map(|item| impact(item.clause))))
}

fn needed_slots(query: &QueryWeight) -> impl Iterator<Item = usize> {
    (0..query.slots.len()).filter(|&slot| query.slots[slot].is_needed)
}

/// What a page loses for each word that it lacks.
fn coverage(query: &QueryWeight, weights: &Weights) -> Factors {
    let without = |slot: usize| {
        let impact = |clause: &Clause| Impact { weight: f32::from(!clause.slots.contains(&slot)), ..Impact::default() };
        pattern(query, weights, impact).coverage_factor
    };
    let with_all = without(query.slots.len());
    let losses = needed_slots(query).map(|slot| (covers_slot(query, slot).inverse(), without(slot) / with_all));
    losses.filter(|&(_, factor)| factor > 0.0).collect()
}

/// What a page gains whose title or heading has all the words. Each shorter length of that line adds a factor.
fn exact_line(query: &QueryWeight, weights: &Weights, field: BestField) -> Factors {
    let narrowest = |slot| {
        let tokens = query.clauses.iter().map(|item| item.clause).filter(|clause| clause.token().is_some());
        tokens.filter(|clause| clause.slots.contains(&slot)).min_by_key(|clause| clause.slots.len())
    };
    let Some(words) = needed_slots(query).map(narrowest).collect::<Option<Vec<_>>>() else { return Vec::new() };
    let (slots, mut gained) = (query.slots.len(), 1.0);
    let lengths = [4 * slots + 6, 2 * slots + 3, slots + 2, slots + 1, slots];
    let step = |(at, length): (usize, usize)| {
        let ratio = |clause: &Clause| (2 * length).div_ceil(clause.slots.len()) as u8;
        let factor = match field {
            BestField::Title => {
                pattern(query, weights, |clause| Impact { weight: 1.0, title: ratio(clause), heading: 0 }).title_factor
            }
            _ => {
                pattern(query, weights, |clause| Impact { weight: 1.0, title: 0, heading: ratio(clause) })
                    .heading_factor
            }
        };
        let in_line = |word: &&Clause| Predicate::InLine {
            field,
            terms: word.token().map(terms_of).unwrap_or_default(),
            max_ratio: if at == 0 { u8::MAX } else { ratio(word) },
        };
        (Predicate::All(words.iter().map(in_line).collect()), factor / std::mem::replace(&mut gained, factor))
    };
    lengths.into_iter().enumerate().map(step).collect()
}

/// What a page gains for each two neighbours of the query that it has near one another.
fn proximity(query: &QueryWeight, weights: &Weights) -> Factors {
    let words: Vec<_> = query.clauses.iter().filter_map(|item| item.clause.position.zip(item.clause.token())).collect();
    let share = |closeness: f32| power(1.0 + weights.proximity * closeness, 1.0 / (words.len() - 1) as f32);
    let mut factors = Vec::new();
    for &[(start, first), (end, second)] in words.array_windows().filter(|[first, second]| first.0 < second.0) {
        let adjacent = in_a_row([(start, first), (end, second)], false);
        if first.token.kind == Kind::Pair && second.token.kind == Kind::Pair {
            factors.push((adjacent, share(ADJACENT)));
        } else {
            let near = Predicate::Near { words: [first, second].map(terms_of), slop: NEAR_SLOP + end - start };
            factors.extend([(near, share(NEAR)), (adjacent, share(ADJACENT) / share(NEAR))]);
        }
    }
    factors
}
