//! The score of one page.

use super::evidence::Case;
use super::proximity;
use super::rank::Scored;
use super::ranking::{Ranking, power};
use crate::bundle::head::Site;
use crate::bundle::keys;
use crate::bundle::long_lists::Sight;
use crate::bundle::postings::Posting;
use crate::bundle::table::Entry;
use crate::text::Kind;

/// How many times as much a title gains by being the query and nothing else.
const WHOLE_TITLE: f32 = 4.0;
/// Past this many words, coverage matters less and less: no page holds all of a long question.
const SHORT_QUERY: f32 = 3.0;

/// Most pages hold a query in one of a few ways, so each way is worked out once.
const KNOWN_SHAPES: usize = 128;

/// What the score of one page is made of.
#[derive(Clone, Copy, Default)]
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

    /// What coverage, title and heading multiply the similarity by.
    boosts: [f32; 3],
    /// From 0 to 1.
    proximity: f32,
    pagerank: f32,
}

/// What a page has for one slot.
#[derive(Clone, Copy, Default)]
struct SlotMatch {
    covered: f32,
    /// By the text that was typed, and not through the glossary.
    is_direct: bool,
    /// How much of the title, or of a heading, the slot makes up.
    title_share: f32,
    heading_share: f32,
}

pub(super) struct Scorer<'a> {
    pub site: &'a Site,
    pub case: &'a Case<'a>,
    pageranks: Option<Entry>,
    /// Factors that follow from where the terms stand, by a hash of that.
    shapes: Vec<(u64, Factors)>,
    sights: Vec<Sight>,
}

impl<'a> Scorer<'a> {
    pub fn new(site: &'a Site, case: &'a Case<'a>, pageranks: Option<Entry>) -> Self {
        let (shapes, sights) = (vec![Default::default(); KNOWN_SHAPES], vec![Sight::default(); case.evidence.len()]);
        Self { site, case, pageranks, shapes, sights }
    }

    /// `held` is the page's posting for each piece of evidence.
    pub fn factors_held(&mut self, page: u32, held: &[Option<&Posting>]) -> Factors {
        let mut sights = std::mem::take(&mut self.sights);
        let mut heading_passage = None;
        for index in 0..held.len() {
            sights[index] = Sight::default();
            let Some(posting) = held[index] else { continue };
            sights[index] = Sight::of(posting);
            // Words in two headings are not in one.
            if sights[index].heading > 0 && *heading_passage.get_or_insert(posting.passage) != posting.passage {
                sights[index].heading = 0;
            }
        }
        let factors = self.factors(page, &sights);
        self.sights = sights;
        factors
    }

    pub fn score_held(&mut self, page: u32, held: &[Option<&Posting>]) -> Scored {
        let factors = self.factors_held(page, held);
        self.scored(page, &factors)
    }

    /// Better sights never give a lower score, so ceilings give a bound.
    pub fn score(&mut self, page: u32, sights: &[Sight]) -> Scored {
        let factors = self.factors(page, sights);
        self.scored(page, &factors)
    }

    #[inline(always)]
    fn factors(&mut self, page: u32, sights: &[Sight]) -> Factors {
        let (mut similarity, mut hash) = (0.0, 1u64);
        // Iterators are calls in a wasm that is optimised for size.
        #[expect(clippy::needless_range_loop)]
        for index in 0..sights.len() {
            let Sight { weight, title, heading } = sights[index];
            similarity += self.case.evidence[index].importance * weight;
            let place = u64::from(weight > 0.0) | u64::from(title) << 1 | u64::from(heading) << 9;
            hash = (hash.rotate_left(23) ^ place).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        }
        let slot = (hash >> 48) as usize % KNOWN_SHAPES;
        if self.shapes[slot].0 != hash {
            self.shapes[slot] = (hash, self.shape(sights));
        }
        let mut factors = Factors { similarity, ..self.shapes[slot].1 };

        for &(first, second, distance) in &self.case.neighbours {
            if sights[first].weight > 0.0 && sights[second].weight > 0.0 {
                let spots = |index: usize| self.case.evidence[index].matches.spots_on(page);
                factors.proximity +=
                    proximity::closeness(spots(first), spots(second), distance) / self.case.neighbours.len() as f32;
            }
        }
        factors.is_complete =
            factors.is_complete && (self.case.neighbours.is_empty() || proximity::holds_runs(self.case, page));
        if let Some(pageranks) = &self.pageranks {
            factors.pagerank = f32::from_bits(keys::read_column(pageranks.bits(), page));
        }
        factors
    }

    /// The factors that do not depend on weights or positions.
    #[inline(never)]
    fn shape(&self, sights: &[Sight]) -> Factors {
        let mut factors = Factors { is_complete: true, ..Factors::default() };
        let mut slots = vec![SlotMatch::default(); self.case.slots.len()];
        let mut has_main_word = false;
        for (item, sight) in self.case.evidence.iter().zip(sights) {
            let clause = item.clause;
            if sight.weight == 0.0 {
                // An identifier is not held by holding its parts, nor Chinese by its characters.
                factors.is_complete &= !matches!(clause.kind, Kind::Pair | Kind::Identifier);
                continue;
            }
            has_main_word |= !clause.is_stop_word;
            factors.by_glossary |= clause.is_equivalent();
            // A character of a longer run says less when it stands apart from its neighbours.
            let covered = if clause.kind == Kind::Char && clause.step.is_none() { 0.8 } else { 1.0 };
            let share = |line: u8| if line > 0 { 2.0 / (f32::from(line) * clause.slots.len() as f32) } else { 0.0 };
            for slot in &mut slots[clause.slots.clone()] {
                raise(&mut slot.covered, covered);
                slot.is_direct |= !clause.is_equivalent();
                raise(&mut slot.title_share, share(sight.title));
                raise(&mut slot.heading_share, share(sight.heading));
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
        let exact_title = exactness(title_share, factors.title_coverage);
        let weights = &self.site.weights;
        let exponent = weights.coverage * (SHORT_QUERY / self.case.things as f32).min(1.0);
        factors.boosts = [
            if factors.coverage > 0.9999 { 1.0 } else { power(factors.coverage, exponent) },
            1.0 + weights.exact_title * exact_title * if exact_title > 0.96 { WHOLE_TITLE } else { 1.0 },
            1.0 + weights.exact_heading * exactness(heading_share, heading_coverage),
        ];
        factors
    }

    #[inline(always)]
    fn proximity_boost(&self, factors: &Factors) -> f32 {
        1.0 + self.site.weights.proximity * factors.proximity
    }

    #[inline(always)]
    pub fn scored(&self, page: u32, factors: &Factors) -> Scored {
        let Factors { similarity, coverage, is_complete, by_glossary, boosts, pagerank, .. } = *factors;
        let score = match self.site.ranking {
            Ranking::Classic => Ranking::classic_score(similarity, pagerank),
            _ => similarity * boosts[0] * boosts[1] * boosts[2] * self.proximity_boost(factors),
        };
        Scored { page, score, coverage, is_complete, by_glossary }
    }

    /// The factors of a score by name. `partial` is what ranking multiplied it by.
    pub fn explain(&self, factors: &Factors, partial: f32) -> Vec<(&'static str, f32)> {
        if self.site.ranking == Ranking::Classic {
            return vec![("cosine", factors.similarity), ("pagerank", factors.pagerank)];
        }
        let prior = self.site.weights.prior(factors.pagerank, self.site.pages);
        let [coverage, title, heading] = factors.boosts;
        vec![
            (if self.site.ranking == Ranking::Bm25 { "bm25" } else { "cosine" }, factors.similarity / prior),
            ("pagerank", factors.pagerank),
            ("prior", prior),
            ("coverage", coverage),
            ("exactTitle", title),
            ("exactHeading", heading),
            ("proximity", self.proximity_boost(factors)),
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
