//! The score of one page.

use super::evidence::Case;
use super::proximity;
use super::ranking::{Ranking, power};
use crate::bundle::head::Site;
use crate::bundle::keys;
use crate::bundle::postings::{Place, Posting};
use crate::bundle::table::Entry;
use crate::text::Kind;

/// How many times as much a title gains by being the query and nothing else.
const WHOLE_TITLE: f32 = 4.0;
/// Past this many words, coverage matters less and less: no page holds all of a long question.
const SHORT_QUERY: f32 = 3.0;

/// What the score of one page is made of.
#[derive(Default)]
pub(super) struct Factors {
    /// The cosine or BM25 sum, with the prior in it.
    similarity: f32,
    /// The share of the query that the page holds, and that its title holds.
    pub coverage: f32,
    pub title_coverage: f32,
    /// Whether it holds all of the query that any page does.
    pub is_complete: bool,
    /// Whether it holds an equivalent of some part.
    pub by_glossary: bool,

    /// From 0 to 1.
    exact_title: f32,
    exact_heading: f32,
    proximity: f32,
    pagerank: f32,
}

/// What a page has for one slot.
#[derive(Clone, Copy, Default)]
pub(super) struct SlotMatch {
    covered: f32,
    /// By the text that was typed, and not through the glossary.
    is_direct: bool,
    /// How much of the title, or of a heading, the slot makes up.
    title_share: f32,
    heading_share: f32,
}

pub(super) struct Scorer<'a> {
    pub site: &'a Site,
    pub case: Case<'a>,
    pub pageranks: Option<Entry>,
}

impl Scorer<'_> {
    pub fn factors_of(&self, page: u32) -> Factors {
        let held: Vec<_> = self.case.evidence.iter().map(|item| item.matches.on(page)).collect();
        self.factors(page, &held, &mut Vec::new())
    }

    /// `held` is the page's posting for each piece of evidence, and `slots` is scratch space.
    pub fn factors(&self, page: u32, held: &[Option<&Posting>], slots: &mut Vec<SlotMatch>) -> Factors {
        let mut factors = Factors { is_complete: true, ..Factors::default() };
        slots.clear();
        slots.resize(self.case.slots.len(), SlotMatch::default());
        let (mut heading_passage, mut has_main_word) = (None, false);
        for (item, posting) in self.case.evidence.iter().zip(held) {
            let clause = item.clause;
            let Some(posting) = posting else {
                // An identifier is not held by holding its parts, nor Chinese by its characters.
                factors.is_complete &= !matches!(clause.kind, Kind::Pair | Kind::Identifier);
                continue;
            };
            has_main_word |= !clause.is_stop_word;
            factors.by_glossary |= clause.is_equivalent();
            factors.similarity += item.importance * posting.weight;
            // A character of a longer run says less when it stands apart from its neighbours.
            let covered = if clause.kind == Kind::Char && clause.step.is_none() { 0.8 } else { 1.0 };
            let share = 2.0 / (f32::from(posting.line.max(2)) * clause.slots.len() as f32);
            let in_heading =
                posting.place == Place::Heading && *heading_passage.get_or_insert(posting.passage) == posting.passage;
            for slot in &mut slots[clause.slots.clone()] {
                raise(&mut slot.covered, covered);
                slot.is_direct |= !clause.is_equivalent();
                raise(&mut slot.title_share, if posting.place == Place::Title { share } else { 0.0 });
                raise(&mut slot.heading_share, if in_heading { share } else { 0.0 });
            }
        }

        let mut covered_slots = 0;
        let (mut title_share, mut heading_share, mut heading_coverage) = (0f32, 0f32, 0.0);
        for (found, slot) in slots.iter().zip(&self.case.slots) {
            covered_slots += u32::from(found.covered > 0.0);
            factors.coverage += slot.weight * found.covered;
            factors.is_complete &= !slot.is_needed || found.is_direct;
            title_share += found.title_share;
            heading_share += found.heading_share;
            factors.title_coverage += if found.title_share > 0.0 { slot.weight } else { 0.0 };
            heading_coverage += if found.heading_share > 0.0 { slot.weight } else { 0.0 };
        }
        // Stop words alone are nothing, and half of a word of two characters or parts is another word.
        if !has_main_word || (self.case.is_one_word && (covered_slots, slots.len()) == (1, 2)) {
            (factors.coverage, factors.is_complete) = (0.0, false);
        }
        // How much of the line is query, and how much of the query is in the line.
        let exactness =
            |share: f32, coverage: f32| if share > 1.0 { coverage * coverage } else { share * coverage * coverage };
        factors.exact_title = exactness(title_share, factors.title_coverage);
        factors.exact_title *= if factors.exact_title > 0.96 { WHOLE_TITLE } else { 1.0 };
        factors.exact_heading = exactness(heading_share, heading_coverage);

        for &(first, second, distance) in &self.case.neighbours {
            if held[first].is_some() && held[second].is_some() {
                let spots = |index: usize| self.case.evidence[index].matches.spots_on(page);
                factors.proximity +=
                    proximity::closeness(spots(first), spots(second), distance) / self.case.neighbours.len() as f32;
            }
        }
        factors.is_complete = factors.is_complete && proximity::holds_runs(&self.case, page);
        if let Some(pageranks) = &self.pageranks {
            factors.pagerank = f32::from_bits(keys::read_column(pageranks.bits(), page));
        }
        factors
    }

    /// What the similarity is multiplied by.
    fn boosts(&self, factors: &Factors) -> [f32; 4] {
        let weights = &self.site.weights;
        [
            if factors.coverage > 0.9999 {
                1.0
            } else {
                power(factors.coverage, weights.coverage * (SHORT_QUERY / self.case.things as f32).min(1.0))
            },
            1.0 + weights.exact_title * factors.exact_title,
            1.0 + weights.exact_heading * factors.exact_heading,
            1.0 + weights.proximity * factors.proximity,
        ]
    }

    pub fn score(&self, factors: &Factors) -> f32 {
        if self.site.ranking == Ranking::Classic {
            return Ranking::classic_score(factors.similarity, factors.pagerank);
        }
        let [coverage, title, heading, proximity] = self.boosts(factors);
        factors.similarity * coverage * title * heading * proximity
    }

    /// The factors of a score by name. `partial` is what ranking multiplied it by.
    pub fn explain(&self, factors: &Factors, partial: f32) -> Vec<(&'static str, f32)> {
        if self.site.ranking == Ranking::Classic {
            return vec![("cosine", factors.similarity), ("pagerank", factors.pagerank)];
        }
        let prior = self.site.weights.prior(factors.pagerank, self.site.pages);
        let [coverage, title, heading, proximity] = self.boosts(factors);
        vec![
            (if self.site.ranking == Ranking::Bm25 { "bm25" } else { "cosine" }, factors.similarity / prior),
            ("pagerank", factors.pagerank),
            ("prior", prior),
            ("coverage", coverage),
            ("exactTitle", title),
            ("exactHeading", heading),
            ("proximity", proximity),
            ("partial", partial),
        ]
    }
}

/// `f32::max` minds NaN, which makes it a call in wasm.
#[inline(always)]
pub(super) fn raise(value: &mut f32, other: f32) {
    if other > *value {
        *value = other;
    }
}
