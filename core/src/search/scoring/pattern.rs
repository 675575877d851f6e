//! The factors that follow from a page's *match pattern*: which clauses it contains, and which of those are in its title
//! or in a heading. They depend on no weight and no position, so pages with the same pattern share them.

use super::raise;
use super::weight::QueryWeight;
use crate::bundle::long_lists::Impact;
use crate::bundle::ranking::{Weights, power};

/// How many times as much a title gains by being the query and nothing else.
const WHOLE_TITLE: f32 = 4.0;
/// Past this many words, coverage matters less and less: no page contains all of a long question.
const SHORT_QUERY: f32 = 3.0;

#[derive(Clone, Copy, Default)]
pub struct PatternFactors {
    /// The share of the query that the page contains, and that its title contains.
    pub coverage: f32,
    pub title_coverage: f32,
    /// Whether it contains every word of the query that any page does. If not, it is a *partial* match.
    pub is_complete: bool,
    /// Whether it contains one of the glossary's equivalents for some part of the query.
    pub by_glossary: bool,
    /// Whether all that it has of the query is [pieces](super::weight::ClauseWeight::is_piece) of words.
    pub has_only_pieces: bool,
    /// At most 1.
    pub coverage_factor: f32,
    /// These two are 1 if no clause is in the title or in a heading.
    pub title_factor: f32,
    pub heading_factor: f32,
}

/// What a page has for one slot of the query.
#[derive(Clone, Copy, Default)]
struct SlotMatch {
    /// From 0 to 1.
    covered: f32,
    /// By the text that was typed, and not through the glossary.
    is_direct: bool,
    /// How much of the title, or of a heading, the slot makes up.
    title_share: f32,
    heading_share: f32,
}

impl PatternFactors {
    #[inline(never)]
    pub fn new(query: &QueryWeight, weights: &Weights, impacts: &[Impact]) -> Self {
        let mut factors = Self { is_complete: true, has_only_pieces: true, ..Self::default() };
        let mut slots = vec![SlotMatch::default(); query.slots.len()];
        let mut has_main_word = false;
        for (item, impact) in query.clauses.iter().zip(impacts) {
            let clause = item.clause;
            if impact.weight == 0.0 {
                factors.is_complete &= !clause.is_needed_whole();
                continue;
            }
            has_main_word |= !clause.is_stop_word;
            factors.has_only_pieces &= clause.is_stop_word || item.is_piece;
            factors.by_glossary |= clause.is_equivalent();
            let share = |ratio: u8| if ratio > 0 { 2.0 / (f32::from(ratio) * clause.slots.len() as f32) } else { 0.0 };
            for slot in &mut slots[clause.slots.clone()] {
                raise(&mut slot.covered, item.covers);
                slot.is_direct |= !clause.is_equivalent();
                raise(&mut slot.title_share, share(impact.title));
                raise(&mut slot.heading_share, share(impact.heading));
            }
        }

        let mut covered_slots = 0;
        let (mut title_share, mut heading_share, mut heading_coverage) = (0f32, 0f32, 0.0);
        for (found, slot) in slots.iter().zip(&query.slots) {
            covered_slots += u32::from(found.covered > 0.0);
            factors.coverage += slot.share * found.covered;
            factors.is_complete &= !slot.is_needed || found.is_direct;
            title_share += found.title_share;
            heading_share += found.heading_share;
            factors.title_coverage += if found.title_share > 0.0 { slot.share } else { 0.0 };
            heading_coverage += if found.heading_share > 0.0 { slot.share } else { 0.0 };
        }
        // Stop words alone match nothing. Nor does half of a word.
        if !has_main_word || (query.has_two_halves() && covered_slots == 1) {
            (factors.coverage, factors.is_complete) = (0.0, false);
        }
        let exponent = weights.coverage * (SHORT_QUERY / query.word_count as f32).min(1.0);
        let exact_title = exactness(title_share, factors.title_coverage);
        factors.coverage_factor = if factors.coverage > 0.9999 { 1.0 } else { power(factors.coverage, exponent) };
        factors.title_factor =
            1.0 + weights.exact_title * exact_title * if exact_title > 0.96 { WHOLE_TITLE } else { 1.0 };
        factors.heading_factor = 1.0 + weights.exact_heading * exactness(heading_share, heading_coverage);
        factors
    }
}

/// How nearly a title or a heading is the query, from 0 to 1. `share` is how much of the line is query, and `coverage` how
/// much of the query is in the line.
fn exactness(share: f32, coverage: f32) -> f32 {
    if share > 1.0 { coverage * coverage } else { share * coverage * coverage }
}
