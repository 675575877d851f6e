//! Widens a query by meaning. Each word gets one more clause, which matches the site's terms that the
//! [table of related terms](crate::bundle::related) has for it. A page scores by the best of them.

mod place;
mod words;

use super::decoder::Decoder;
use super::lookup::Lookup;
use super::matches::Matches;
use super::plan::{Clause, Plan, Subject};
use super::repair::has_unknown_word;
use super::syntax::Query;
use crate::bundle::BlockCache;
use crate::bundle::head::{Head, Site};
use crate::bundle::late::Meaning;
use crate::bundle::ranking::power;
use crate::bundle::related::{self, CHINESE, MAX_TERMS_PER_ROW, Row, script_bit};
use crate::text::Kind;
use place::Place;

/// Further words of a query are not widened.
const MAX_WORDS: usize = 24;
/// Each word's closest term is always fetched. The others are, the closest first, until their leaves take this many bytes. A query
/// in another language has fetched more buckets, and gets less.
const BYTES_PER_QUERY: u32 = 80_000;
const BYTES_PER_FOREIGN_QUERY: u32 = 36_000;
/// The commonest words of a language say little, however rare they or their related terms are on the site. At the first rank,
/// related terms count half. At the second, so does the word itself in a sentence.
const HALF_RANKS: (f32, f32) = (100.0, 400.0);
/// The share of its pages on which a usual word is in the title or a heading, and how many pages it takes to tell another share.
const USUAL_HEADED_SHARE: f32 = 0.2;
const PRIOR_PAGES: f32 = 5.0;

/// The terms that are related to one word of the query.
pub struct Related {
    /// As it was typed.
    pub word: String,
    /// The closest first. A posting of the clause has its term's index in place of a form.
    pub terms: Vec<RelatedTerm>,
    /// Takes the place of the clause's idf.
    pub weight: f32,
    /// What all clauses of the word are multiplied by, the exact ones too.
    pub importance: f32,
    /// The pages that have the word itself, in order. They score by the word alone, so that exact matches keep their order.
    pub own_pages: Vec<u32>,
    meaning: Meaning,
}

pub struct RelatedTerm {
    pub lookup: Lookup,
    /// From 0 to 1.
    pub closeness: f32,
    /// What its postings are multiplied by. At most 1.
    factor: f32,
}

impl Related {
    pub(super) fn lookups(&self) -> Vec<&Lookup> {
        self.meaning.run(|| self.terms.iter().map(|term| &term.lookup).collect())
    }

    pub(super) fn matches(&self, decoder: &mut Decoder) -> Matches {
        self.meaning.run(|| {
            let mut all = Matches::default();
            for (index, term) in self.terms.iter().enumerate() {
                let mut matches = term.lookup.matches(decoder, false).scaled(term.factor);
                matches.postings.retain(|posting| self.own_pages.binary_search(&posting.page).is_err());
                matches.postings.iter_mut().for_each(|posting| posting.form = index as u16);
                all.add(matches);
            }
            all
        })
    }
}

/// Adds the clauses of related terms if the plan asks for them, or if the site lacks a word. So a word is looked up by meaning
/// before it is taken for a typo.
pub(super) fn widen(cache: &mut BlockCache, query: &Query, plan: &mut Plan) {
    // Until the lexicon's leaves have come, the site seems to lack every word.
    let is_needed = plan.must_widen || (cache.has_all() && has_unknown_word(plan));
    // The rows come in one round trip with the module. For a word in a foreign script, that is the very first.
    for lookup in plan.clauses.iter().filter_map(Clause::token) {
        if is_needed || plan.head.site.related.is_foreign(&lookup.form) {
            Meaning::load(cache);
            related::bucket(plan.head, cache, &related::key(&lookup.form));
        }
    }
    if is_needed && let Some(meaning) = Meaning::load(cache) {
        meaning.run(|| add_clauses(meaning, cache, query, plan));
    }
}

/// A word of the query that the table has.
struct Found {
    typed: String,
    row: Row,
    place: Place,
    terms: Vec<RelatedTerm>,
}

fn add_clauses(meaning: Meaning, cache: &mut BlockCache, query: &Query, plan: &mut Plan) {
    let (head, text) = (plan.head, query.text.as_str());
    let (mut found, mut missing) = (Vec::new(), Vec::<String>::new());
    let (mut foreign_words, mut may_have_typo) = (0, false);
    // Quotes and `title:` ask for the very words.
    for item in query.groups.iter().flatten().filter(|item| !item.is_strict()) {
        for word in words::find(head, cache, text, item.range()) {
            let Some(place) = Place::of(plan, cache, &word) else { continue };
            let typed = String::from(text.get(word.range.clone()).unwrap_or_default());
            let (is_foreign, is_chinese) =
                (head.site.related.is_foreign(&word.form), script_bit(&word.form) == CHINESE);
            // Within the site's own Chinese, a character that makes no word with its neighbours may well be a typo.
            let is_stray = is_chinese && !is_foreign && typed.chars().count() == 1 && word.range != item.range;
            let row = word.row.filter(|_| !is_stray && found.len() < MAX_WORDS);
            let has_terms = row.as_ref().is_some_and(|row| !row.terms.is_empty());
            if !place.is_known() && has_terms {
                foreign_words += usize::from(is_foreign);
            } else if !place.is_known() {
                may_have_typo |= !is_foreign;
                missing.extend((!missing.contains(&typed)).then(|| typed.clone()));
            }
            // A clause without terms still keeps a real word from being corrected. But a Chinese typo is often a word too.
            let row = row.filter(|_| has_terms || place.is_known() || !is_chinese);
            found.extend(row.map(|row| Found { typed, row, place, terms: Vec::new() }));
        }
    }
    fetch_terms(head, cache, &mut found, if foreign_words > 0 { BYTES_PER_FOREIGN_QUERY } else { BYTES_PER_QUERY });
    let is_sentence = plan.is_long();
    plan.clauses.extend(found.into_iter().map(|word| word.into_clause(meaning, &head.site, is_sentence)));
    plan.meaning = Some(meaning);
    plan.untranslated = (foreign_words >= missing.len().max(1) && !may_have_typo).then_some(missing);
}

/// All words' first terms, then their second ones, and so on.
fn fetch_terms(head: &Head, cache: &mut BlockCache, words: &mut [Found], mut budget: u32) {
    let mut leaves = Vec::new();
    for at in 0..MAX_TERMS_PER_ROW {
        for word in &mut *words {
            let Some(&(number, closeness)) = word.row.terms.get(at) else { continue };
            let Some(leaf) = related::leaf_of(head, cache, number) else { continue };
            if !leaves.contains(&leaf.address) {
                if at > 0 && leaf.address.length > budget {
                    continue;
                }
                budget = budget.saturating_sub(leaf.address.length);
                leaves.push(leaf.address);
            }
            let lookup = related::term(cache, &leaf, number).map(Lookup::of_term);
            word.terms.extend(lookup.map(|lookup| RelatedTerm { lookup, closeness, factor: 1.0 }));
        }
    }
}

impl Found {
    fn into_clause(self, meaning: Meaning, site: &Site, is_sentence: bool) -> Clause {
        let Self { typed, row, place, mut terms } = self;
        let idf = |pages: usize| site.ranking.idf(pages, site.pages);
        let (closest, mut best) = (terms.first().map_or(1.0, |term| term.closeness), 0.0);
        for term in &mut terms {
            // In place of a word that no page has, the closest term is likely to be the very word that was meant.
            let lead = if place.is_known() { 1.0 } else { term.closeness / closest };
            // A rare term must not count for more than the common word that it stands in for.
            let pages = term.lookup.pages().unwrap_or(0).max(place.pages.len());
            term.factor = power(term.closeness * lead, 2.0) * idf(pages);
            best = term.factor.max(best);
        }
        terms.iter_mut().for_each(|term| term.factor /= best);

        let rank = (1u32 << row.log_rank) as f32;
        // A sentence wraps its subject in words such as "available" and "explain". Those are common, and seldom in a heading.
        let headed =
            (place.headed_pages as f32 / USUAL_HEADED_SHARE + PRIOR_PAGES) / (place.pages.len() as f32 + PRIOR_PAGES);
        let importance =
            if is_sentence && place.is_known() { rank / (rank + HALF_RANKS.1) * power(headed, 0.2) } else { 1.0 };
        let weight = best * rank / (rank + HALF_RANKS.0);
        let related = Related { word: typed, terms, weight, importance, own_pages: place.pages, meaning };
        let subject = Subject::Related(related.into());
        Clause { kind: Kind::Compound, slots: place.slots, position: None, is_stop_word: false, subject }
    }
}
