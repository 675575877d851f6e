//! Scores every page that a clause matches, and puts the pages in order.

use super::lookup::{Lookup, Matches};
use super::plan::{Clause, Plan};
use super::proximity;
use super::ranking::Ranking;
use crate::bundle::head::Site;
use crate::bundle::keys;
use crate::bundle::postings::{Place, Posting};
use crate::bundle::table::Entry;
use crate::p;
use crate::text::Kind;

/// A page in the results, packed so that the best sorts first: whether it lacks a part of the
/// query, its score, and its number to break ties.
#[derive(Clone, Copy)]
pub(super) struct Ranked(pub u64);

impl Ranked {
    pub fn new(page: u32, is_complete: bool, score: f32) -> Self {
        Self(u64::from(!(u32::from(is_complete) << 31 | score.to_bits() & !(1 << 31))) << 32 | u64::from(page))
    }

    pub fn page(self) -> u32 {
        self.0 as u32
    }
}

/// A clause, with how much it counts and the pages that it matches.
pub(super) struct Evidence<'a> {
    pub clause: &'a Clause,
    pub importance: f32,
    pub matches: Matches,
}

/// What the score of one page is made of.
#[derive(Default)]
pub(super) struct Factors {
    /// The cosine or BM25 sum, with the prior in it.
    pub similarity: f32,
    /// The share of the query that the page holds, and that its title holds.
    pub coverage: f32,
    pub title_coverage: f32,
    pub is_complete: bool,
    /// From 0 to 1.
    pub exact_title: f32,
    pub exact_heading: f32,
    pub proximity: f32,
    pub pagerank: f32,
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
    site: &'a Site,
    pub evidence: Vec<Evidence<'a>>,
    /// Indices of steps that follow one another and have positions, with their distance.
    pub neighbours: Vec<(usize, usize, u32)>,
    /// Each slot's share of the query, and whether a complete match must cover it.
    slots: Vec<(f32, bool)>,
    pageranks: Option<Entry>,
    /// Takes the scores of partial matches below those of complete ones.
    partial_factor: f32,
}

impl<'a> Scorer<'a> {
    pub fn new(site: &'a Site, plan: &'a Plan, pageranks: Option<Entry>) -> Self {
        let mut evidence = Vec::new();
        let mut slots = vec![(0.0, false); plan.slots];
        for clause in &plan.clauses {
            let matches = plan.matches(clause);
            let whole_word_pages = clause.token().and_then(Lookup::pages);
            let idf = site.ranking.idf(whole_word_pages.unwrap_or(matches.postings.len()), site.pages);
            let is_known = !matches.postings.is_empty();
            if matches!(clause.kind, Kind::Word | Kind::Part | Kind::Char) {
                let weight = if clause.is_stop_word {
                    p("stop", 0.1)
                } else if is_known {
                    1.0
                } else {
                    0.5
                };
                slots[clause.slots.start].0 =
                    idf * weight * if clause.kind == Kind::Part { p("partslot", 0.6) } else { 1.0 };
            }
            if is_known {
                clause.slots.clone().for_each(|slot| slots[slot].1 |= !clause.is_stop_word && (slots[slot].0 > 0.0));
                let importance = libm::powf(idf, p("idfpow", 1.0)) * emphasis(plan, clause);
                evidence.push(Evidence { clause, importance, matches });
            }
        }
        for stop_word in plan.clauses.iter().filter(|clause| clause.is_stop_word) {
            slots[stop_word.slots.start].1 = false;
        }
        let total: f32 = slots.iter().map(|slot| slot.0).sum();
        slots.iter_mut().for_each(|slot| slot.0 /= total.max(f32::MIN_POSITIVE));
        // The query's side of the cosine. BM25 is a plain sum.
        let norm = libm::sqrtf(evidence.iter().map(|item| item.importance * item.importance).sum());
        let scale = site.weight_scale / if site.ranking == Ranking::Bm25 { 1.0 } else { norm };
        evidence.iter_mut().for_each(|item| item.importance *= scale);

        let mut neighbours = Vec::new();
        let mut previous = None;
        for (index, item) in evidence.iter().enumerate().filter(|(_, item)| !item.matches.spots.is_empty()) {
            let Some(position) = item.clause.step else { continue };
            neighbours.extend(previous.replace((index, position)).map(|(before, at)| (before, index, position - at)));
        }
        Self { site, evidence, neighbours, slots, pageranks, partial_factor: 1.0 }
    }

    /// The pages that `allows` lets through and that hold enough of the query, in no order.
    pub fn rank(&mut self, allows: &dyn Fn(u32) -> bool) -> Vec<Ranked> {
        let mut rests: Vec<&[Posting]> = self.evidence.iter().map(|item| item.matches.postings.as_slice()).collect();
        let mut held = vec![None; rests.len()];
        let mut slots = vec![SlotMatch::default(); self.slots.len()];
        let mut scored = Vec::new();
        let (mut best_coverage, mut worst_complete, mut best_partial) = (0f32, f32::MAX, 0f32);
        while let Some(page) = rests.iter().filter_map(|rest| Some(rest.first()?.page)).min() {
            for (rest, held) in rests.iter_mut().zip(&mut held) {
                *held = rest.first().filter(|posting| posting.page == page);
                *rest = &rest[held.iter().count()..];
            }
            if !allows(page) {
                continue;
            }
            let factors = self.factors(page, &held, &mut slots);
            let score = self.score(&factors);
            best_coverage = best_coverage.max(factors.coverage);
            if factors.is_complete {
                worst_complete = worst_complete.min(score)
            } else {
                best_partial = best_partial.max(score)
            }
            scored.push((Ranked::new(page, factors.is_complete, score), factors.coverage));
        }
        if self.site.ranking != Ranking::Classic {
            self.partial_factor = (0.99 * worst_complete / best_partial).min(1.0);
        }
        // The longer the query, the smaller the share that any page can be expected to hold.
        let enough = (best_coverage * p("rel", 0.4)).max((1.0 / self.slots.len() as f32).min(p("abs", 0.2)));
        scored.iter().filter(|(_, coverage)| *coverage >= enough).map(|(ranked, _)| *ranked).collect()
    }

    /// The factors and the final score of one page, after [`Self::rank`].
    pub fn assess(&self, page: u32) -> (Factors, f32) {
        let held: Vec<_> = self.evidence.iter().map(|item| item.matches.on(page)).collect();
        let factors = self.factors(page, &held, &mut vec![SlotMatch::default(); self.slots.len()]);
        let score = self.score(&factors) * self.partial_factor(&factors);
        (factors, score)
    }

    fn partial_factor(&self, factors: &Factors) -> f32 {
        if factors.is_complete { 1.0 } else { self.partial_factor }
    }

    fn factors(&self, page: u32, held: &[Option<&Posting>], slots: &mut [SlotMatch]) -> Factors {
        let mut factors = Factors { is_complete: true, ..Factors::default() };
        slots.fill(SlotMatch::default());
        let mut heading_passage = None;
        for (item, posting) in self.evidence.iter().zip(held) {
            let clause = item.clause;
            let Some(posting) = posting else {
                // Chinese is held as a whole when each of its pairs is.
                factors.is_complete &= clause.kind != Kind::Pair;
                continue;
            };
            factors.similarity += item.importance * posting.weight;
            // A character of a longer run says little when it stands apart from its neighbours.
            let covered = if clause.kind == Kind::Char && clause.step.is_none() { p("charcov", 0.5) } else { 1.0 };
            let share = 2.0 / (f32::from(posting.line.max(2)) * clause.slots.len() as f32);
            for slot in &mut slots[clause.slots.clone()] {
                slot.covered = slot.covered.max(covered);
                slot.is_direct |= !clause.is_equivalent();
                if posting.place == Place::Title {
                    slot.title_share = slot.title_share.max(share);
                } else if posting.place == Place::Heading
                    && *heading_passage.get_or_insert(posting.passage) == posting.passage
                {
                    slot.heading_share = slot.heading_share.max(share);
                }
            }
        }

        let (mut title_share, mut heading_share, mut heading_coverage) = (0.0, 0.0, 0.0);
        for (slot, &(weight, is_needed)) in slots.iter().zip(&self.slots) {
            factors.coverage += weight * slot.covered;
            factors.is_complete &= !is_needed || slot.is_direct;
            title_share += slot.title_share;
            heading_share += slot.heading_share;
            factors.title_coverage += if slot.title_share > 0.0 { weight } else { 0.0 };
            heading_coverage += if slot.heading_share > 0.0 { weight } else { 0.0 };
        }
        factors.exact_title =
            libm::powf(title_share.min(1.0), p("tpow", 2.0)) * libm::powf(factors.title_coverage, p("tqpow", 2.0));
        factors.exact_heading =
            libm::powf(heading_share.min(1.0), p("hpow", 1.0)) * libm::powf(heading_coverage, p("hqpow", 2.0));

        for &(first, second, distance) in &self.neighbours {
            if held[first].is_some() && held[second].is_some() {
                let spots = |index: usize| self.evidence[index].matches.spots_on(page);
                factors.proximity +=
                    proximity::closeness(spots(first), spots(second), distance) / self.neighbours.len() as f32;
            }
        }
        factors.pagerank =
            self.pageranks.as_ref().map_or(0.0, |entry| f32::from_bits(keys::read_column(entry.bits(), page)));
        factors
    }

    /// What the similarity is multiplied by.
    fn boosts(&self, factors: &Factors) -> [(&'static str, f32); 4] {
        let weights = &self.site.weights;
        [
            ("coverage", libm::powf(factors.coverage, weights.coverage)),
            ("exactTitle", 1.0 + weights.exact_title * factors.exact_title),
            ("exactHeading", 1.0 + weights.exact_heading * factors.exact_heading),
            ("proximity", 1.0 + weights.proximity * factors.proximity),
        ]
    }

    fn score(&self, factors: &Factors) -> f32 {
        match self.site.ranking {
            Ranking::Classic => Ranking::classic_score(factors.similarity, factors.pagerank),
            Ranking::Cosine | Ranking::Bm25 => {
                self.boosts(factors).iter().fold(factors.similarity, |score, boost| score * boost.1)
            }
        }
    }

    /// The factors of a score by name.
    pub fn explain(&self, factors: &Factors) -> Vec<(&'static str, f32)> {
        if self.site.ranking == Ranking::Classic {
            return vec![("cosine", factors.similarity), ("pagerank", factors.pagerank)];
        }
        let prior = self.site.weights.prior(factors.pagerank, self.site.pages);
        let name = if self.site.ranking == Ranking::Bm25 { "bm25" } else { "cosine" };
        let mut named = vec![(name, factors.similarity / prior), ("pagerank", factors.pagerank), ("prior", prior)];
        named.extend(self.boosts(factors));
        named.push(("partial", self.partial_factor(factors)));
        named
    }
}

/// How much a clause counts beside its rarity. Overlapping clauses share the weight of their text.
fn emphasis(plan: &Plan, clause: &Clause) -> f32 {
    let Some(lookup) = clause.token() else { return if clause.is_equivalent() { 0.5 } else { 1.0 } };
    let is_known_whole =
        |other: &Clause| other.contains(clause) && other.lookups().iter().all(|lookup| lookup.is_known());
    match clause.kind {
        _ if clause.is_stop_word => p("stop", 0.1),
        Kind::Word | Kind::Identifier => 1.0,
        Kind::Part if plan.clauses.iter().any(is_known_whole) => p("part", 0.2),
        Kind::Part => p("part2", 0.7),
        Kind::Compound => p("compound", 0.7),
        Kind::Char if clause.step.is_some() => 1.0,
        Kind::Char => p("char0", 0.3) + p("char1", 0.4) * lookup.wordness(),
        Kind::Pair => p("pair0", 0.2) + p("pair1", 0.8) * lookup.wordness(),
    }
}
