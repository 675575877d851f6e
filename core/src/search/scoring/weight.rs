//! The query's side of the score: how much each clause counts, and the pages that it matches.

use crate::bundle::lexicon::stronger;
use crate::bundle::postings::Posting;
use crate::bundle::ranking::Ranking;
use crate::search::query::{Clause, Decoder, Lookup, Matches, Plan};
use crate::text::Kind;

/// What a stop word counts for, against 1 for another word that is as rare.
const STOP_WORD: f32 = 0.1;

/// All that is known about a query before any page is scored.
pub struct QueryWeight<'a> {
    /// The clauses that some page matches. Wherever a page has a list of postings or impacts, it is in this order.
    pub clauses: Vec<ClauseWeight<'a>>,
    pub slots: Vec<SlotWeight>,
    /// What proximity is measured between.
    pub neighbours: Vec<Neighbours>,
    /// See [`Plan::word_count`].
    pub word_count: usize,
    /// Whether the query is one token, such as an identifier or a pair of characters, and the pieces of that.
    pub is_single_token: bool,
    /// Whether any clause is one of related terms.
    pub has_related: bool,
}

pub struct ClauseWeight<'a> {
    pub clause: &'a Clause,
    /// Its component of the query's vector.
    pub weight: f32,
    pub matches: Matches,
    /// Whether it is one character of a longer Chinese word. Such a character is in many other words too.
    pub is_piece: bool,
    /// How much of its slots a page covers by it, from 0 to 1.
    pub covers: f32,
}

#[derive(Clone, Copy, Default)]
pub struct SlotWeight {
    /// Its share of the query. The shares add up to 1.
    pub share: f32,
    /// Whether a page must cover it to be a complete match. Stop words and words that no page has are not needed.
    pub is_needed: bool,
}

/// Two clauses that follow one another in the query and whose positions were fetched, by their indices.
#[derive(Clone, Copy)]
pub struct Neighbours {
    pub first: usize,
    pub second: usize,
    /// In positions. It is over 1 if words between them were left out.
    pub distance: u32,
}

/// For each clause that has a long list, its matches with that list read from some chunks in place of its champions.
/// It may be empty, when no chunks were read.
pub type FromChunks = [Option<Matches>];

impl<'a> QueryWeight<'a> {
    pub fn new(plan: &'a Plan, decoder: &mut Decoder) -> Self {
        let site = &plan.head.site;
        let mut clauses = Vec::new();
        let mut slots = vec![SlotWeight::default(); plan.slots];
        let (mut total, mut squares) = (0.0, 0.0);
        for clause in &plan.clauses {
            let matches = clause.matches(decoder, clause.position.is_some() && plan.positional_clauses() > 1);
            let idf = site.ranking.idf(
                clause.token().and_then(Lookup::pages).unwrap_or(matches.pages()).min(site.pages as usize),
                site.pages,
            );
            let is_known = matches.pages() > 0;
            if matches!(clause.kind, Kind::Word | Kind::Part | Kind::Char | Kind::Symbol) {
                let factor = match clause.kind {
                    _ if clause.is_stop_word => STOP_WORD,
                    // Its idf is the highest there is, but it may as well be a typo.
                    _ if !is_known => 0.5,
                    Kind::Part => 0.6,
                    _ => 1.0,
                };
                slots[clause.slots.start] =
                    SlotWeight { share: idf * factor, is_needed: is_known && !clause.is_stop_word };
                total += idf * factor;
            }
            // A Chinese stop character has no clause of its own, but its pairs do.
            for slot in
                slots[clause.slots.clone()].iter_mut().filter(|slot| slot.share == 0.0 && clause.kind == Kind::Pair)
            {
                slot.share = STOP_WORD;
                total += STOP_WORD;
            }
            if is_known {
                let weight = idf * clause_boost(plan, clause);
                squares += weight * weight;
                // A character of a longer run says less when it stands apart from its neighbours.
                let covers = if clause.kind == Kind::Char && clause.position.is_none() { 0.8 } else { 1.0 };
                clauses.push(ClauseWeight { clause, weight, matches, is_piece: is_piece(plan, clause), covers });
            }
        }
        slots.iter_mut().for_each(|slot| slot.share /= total);
        // A cosine divides by the length of the query's vector. BM25 is a plain sum.
        let scale = site.weight_scale / if site.ranking == Ranking::Bm25 { 1.0 } else { f32::sqrt(squares) };

        let mut neighbours = Vec::new();
        let mut previous = None;
        for (second, item) in clauses.iter_mut().enumerate() {
            item.weight *= scale;
            if let Some(position) = item.clause.position.filter(|_| !item.matches.occurrences.is_empty())
                && let Some((first, first_position)) = previous.replace((second, position))
            {
                neighbours.push(Neighbours { first, second, distance: position - first_position });
            }
        }
        let is_single_token =
            plan.clauses.iter().any(|clause| clause.position.is_some() && clause.slots.len() == plan.slots);
        let word_count = plan.word_count();
        let mut weight = Self { clauses, slots, neighbours, word_count, is_single_token, has_related: false };
        plan.meaning.inspect(|meaning| meaning.run(|| weight.weigh_related(plan, scale, total)));
        weight
    }

    /// Whether it is one word of two characters or parts. Half of that is another word.
    #[inline(always)]
    pub fn has_two_halves(&self) -> bool {
        self.is_single_token && self.slots.len() == 2
    }

    /// Whether any clause has a long list, of which only the champions have been decoded.
    pub fn has_tails(&self) -> bool {
        self.clauses.iter().any(|item| item.matches.tail.is_some())
    }

    /// Each clause's postings: those from chunks if there are any, and else its own.
    pub fn posting_lists<'b>(&'b self, from_chunks: &'b FromChunks) -> Vec<&'b [Posting]> {
        let of = |(index, item): (usize, &'b ClauseWeight)| {
            from_chunks.get(index).and_then(Option::as_ref).unwrap_or(&item.matches).postings.as_slice()
        };
        self.clauses.iter().enumerate().map(of).collect()
    }

    /// A page's posting for each clause. The chunks that were read may or may not cover the page.
    pub fn postings_of<'b>(&'b self, from_chunks: &'b FromChunks, page: u32) -> Vec<Option<&'b Posting>> {
        let of = |(index, item): (usize, &'b ClauseWeight)| {
            let (own, read) = (item.matches.on(page), from_chunks.get(index).and_then(|read| read.as_ref()?.on(page)));
            // A clause may merge short and long lists. Outside the chunks, what was read has only the short ones.
            if read.is_some_and(|read| own.is_none_or(|own| stronger(*read, *own) == *read)) { read } else { own }
        };
        self.clauses.iter().enumerate().map(of).collect()
    }
}

/// A character is a piece if all of the query is one word, of three characters or more. In other queries it is if it is in a
/// pair that is a word, and is seldom a word by itself.
fn is_piece(plan: &Plan, clause: &Clause) -> bool {
    let probability = |clause: &Clause| clause.token().map_or(0.0, Lookup::word_probability);
    let (mut pairs_in_words, mut is_in_word) = (0, false);
    for pair in plan.clauses.iter().filter(|pair| pair.kind == Kind::Pair && probability(pair) > 0.5) {
        (pairs_in_words, is_in_word) = (pairs_in_words + 1, is_in_word || pair.contains(clause));
    }
    let is_one_word = plan.slots >= 3 && pairs_in_words + 1 == plan.slots;
    clause.kind == Kind::Char && is_in_word && (is_one_word || probability(clause) <= 0.1)
}

/// What a clause's idf is multiplied by. Clauses that overlap share the weight of their text.
fn clause_boost(plan: &Plan, clause: &Clause) -> f32 {
    let Some(lookup) = clause.token() else { return if clause.is_equivalent() { 0.5 } else { 1.0 } };
    let is_known_whole = |other: &Clause| other.contains(clause) && other.token().is_some_and(Lookup::is_known);
    match clause.kind {
        _ if clause.is_stop_word => STOP_WORD,
        Kind::Word | Kind::Identifier | Kind::Symbol => 1.0,
        Kind::Part if plan.clauses.iter().any(is_known_whole) => 0.2,
        Kind::Part | Kind::Compound | Kind::Signed => 0.7,
        Kind::Char if clause.position.is_some() => 1.0,
        Kind::Char => 0.7 + 0.4 * lookup.word_probability(),
        Kind::Pair => 0.1 + 0.5 * lookup.word_probability(),
    }
}
