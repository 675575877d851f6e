//! Weighs the clauses of a query against one another, and decodes the pages that each matches.

use super::lookup::Lookup;
use super::matches::{Decoder, Matches};
use super::plan::{Clause, Plan};
use super::ranking::Ranking;
use crate::bundle::lexicon::stronger;
use crate::bundle::postings::Posting;
use crate::text::Kind;

const STOP_WORD: f32 = 0.1;

/// A clause that some page matches.
pub(super) struct Evidence<'a> {
    pub clause: &'a Clause,
    /// The query's side of the cosine.
    pub importance: f32,
    pub matches: Matches,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    /// Its share of the query.
    pub weight: f32,
    /// Whether a page must cover it to hold the whole query.
    pub is_needed: bool,
}

/// All that is known about a query before any page is scored.
pub(super) struct Case<'a> {
    pub evidence: Vec<Evidence<'a>>,
    pub slots: Vec<Slot>,
    /// Steps that follow one another and have positions: their indices in `evidence`, and their distance.
    pub neighbours: Vec<(usize, usize, u32)>,
    /// How many words, identifiers and runs of Chinese it has.
    pub things: usize,
    /// Whether it is a single token, and the pieces of that.
    pub is_one_word: bool,
}

impl<'a> Case<'a> {
    pub fn new(plan: &'a Plan, decoder: &mut Decoder) -> Self {
        let site = &plan.head.site;
        let mut evidence = Vec::new();
        let mut slots = vec![Slot::default(); plan.slots];
        let (mut total, mut squares) = (0.0, 0.0);
        for clause in &plan.clauses {
            let matches = clause.matches(decoder, clause.step.is_some() && plan.steps() > 1);
            let idf = site.ranking.idf(
                clause.token().and_then(Lookup::pages).unwrap_or(matches.pages()).min(site.pages as usize),
                site.pages,
            );
            let is_known = matches.pages() > 0;
            if matches!(clause.kind, Kind::Word | Kind::Part | Kind::Char) {
                let share = match clause.kind {
                    _ if clause.is_stop_word => STOP_WORD,
                    // Its idf is the highest there is, but it may as well be a slip.
                    _ if !is_known => 0.5,
                    Kind::Part => 0.6,
                    _ => 1.0,
                };
                slots[clause.slots.start] = Slot { weight: idf * share, is_needed: is_known && !clause.is_stop_word };
                total += idf * share;
            }
            // A stop character has no clause of its own, but its pairs do.
            for slot in
                slots[clause.slots.clone()].iter_mut().filter(|slot| slot.weight == 0.0 && clause.kind == Kind::Pair)
            {
                slot.weight = STOP_WORD;
                total += STOP_WORD;
            }
            if is_known {
                let importance = idf * emphasis(plan, clause);
                squares += importance * importance;
                evidence.push(Evidence { clause, importance, matches });
            }
        }
        slots.iter_mut().for_each(|slot| slot.weight /= total);
        // BM25 is a plain sum.
        let scale = site.weight_scale / if site.ranking == Ranking::Bm25 { 1.0 } else { libm::sqrtf(squares) };

        let mut neighbours = Vec::new();
        let mut previous = None;
        for (index, item) in evidence.iter_mut().enumerate() {
            item.importance *= scale;
            if let Some(position) = item.clause.step.filter(|_| !item.matches.spots.is_empty()) {
                neighbours
                    .extend(previous.replace((index, position)).map(|(before, at)| (before, index, position - at)));
            }
        }
        let is_one_word = plan.clauses.iter().any(|clause| clause.step.is_some() && clause.slots.len() == plan.slots);
        Self { evidence, slots, neighbours, things: plan.things(), is_one_word }
    }

    pub fn has_rest(&self) -> bool {
        self.evidence.iter().any(|item| item.matches.rest.is_some())
    }

    /// Each piece of evidence's postings, or what `decoded` has in the place of its front.
    pub fn postings<'b>(&'b self, decoded: &'b [Option<Matches>]) -> Vec<&'b [Posting]> {
        let of =
            |(index, item): (usize, &'b Evidence)| decoded.get(index).and_then(Option::as_ref).unwrap_or(&item.matches);
        self.evidence.iter().enumerate().map(|item| of(item).postings.as_slice()).collect()
    }

    /// The page's posting for each piece of evidence. `decoded` may or may not cover the page.
    pub fn held<'b>(&'b self, decoded: &'b [Option<Matches>], page: u32) -> Vec<Option<&'b Posting>> {
        let held = |(index, item): (usize, &'b Evidence)| {
            let (front, read) = (item.matches.on(page), decoded.get(index).and_then(|read| read.as_ref()?.on(page)));
            // What was decoded has the short lists on all pages, and the long ones only in its zones.
            if read.is_some_and(|read| front.is_none_or(|front| stronger(*read, *front) == *read)) {
                read
            } else {
                front
            }
        };
        self.evidence.iter().enumerate().map(held).collect()
    }
}

/// How much a clause counts beside its rarity. Overlapping clauses share the weight of their text.
fn emphasis(plan: &Plan, clause: &Clause) -> f32 {
    let Some(lookup) = clause.token() else { return if clause.is_equivalent() { 0.5 } else { 1.0 } };
    let is_known_whole = |other: &Clause| other.contains(clause) && other.token().is_some_and(Lookup::is_known);
    match clause.kind {
        _ if clause.is_stop_word => STOP_WORD,
        Kind::Word | Kind::Identifier => 1.0,
        Kind::Part if plan.clauses.iter().any(is_known_whole) => 0.2,
        Kind::Part | Kind::Compound => 0.7,
        Kind::Char if clause.step.is_some() => 1.0,
        Kind::Char => 0.5 + 0.4 * lookup.wordness(),
        Kind::Pair => 0.1 + 0.8 * lookup.wordness(),
    }
}
