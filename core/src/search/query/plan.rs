//! Turns a query into clauses: the units that a page is scored for.
//!
//! A query is a row of *slots*: its words, the parts of its identifiers, and its Chinese
//! characters. Each clause covers some slots, and clauses overlap. `maxDelay` has two slots and
//! three clauses, and a page covers it with `maxdelay`, or with both `max` and `delay`.

use super::decoder::Decoder;
use super::glossary;
use super::lookup::{Kinship, Lookup};
use super::matches::Matches;
use super::other_scripts;
use super::phrase::Phrase;
use super::related::{self, Related};
use super::restrictions::Restrictions;
use super::stem_keys;
use super::syntax::{Item, Query};
use crate::bundle::BlockCache;
use crate::bundle::head::Head;
use crate::bundle::late::{Advanced, Meaning};
use crate::text::{Kind, is_han, is_stop_word};
use std::ops::Range;

/// Up to this many words, stop words may be the point: `if let`, `create table as`.
const SHORT_QUERY_WORDS: usize = 4;
/// Past this many words, not counting stop words, a query is a sentence.
const LONG_QUERY_WORDS: usize = 6;
/// Further repeats of a token would add to the work, and tell nothing new.
const MAX_REPEATS: usize = 3;
/// Positions beyond these sizes are not fetched for proximity. Such common terms stand near anything.
const POSITIONS_PER_TERM: u32 = 16_000;
const POSITIONS_PER_QUERY: u32 = 48_000;

pub struct Plan<'a> {
    pub head: &'a Head,
    pub clauses: Vec<Clause>,
    pub slots: usize,
    /// The pages that the owner wants first for this query, in their order.
    pub pinned: Vec<u32>,
    /// Whether it was to be widened by meaning even if the site has all its words.
    pub must_widen: bool,
    /// There once it has been widened.
    pub meaning: Option<Meaning>,
    /// If it is mostly in another language than the site: those of its words that have no related terms.
    pub(super) untranslated: Option<Vec<String>>,
    /// For a lexicon-only index, which cannot tell by itself how many pages have a phrase.
    #[cfg(not(target_arch = "wasm32"))]
    pub count_elsewhere: Option<&'a dyn Fn(&Phrase) -> usize>,
    /// A result contains a phrase of each of these lists, and none of `excluded`.
    pub required: Vec<Vec<Phrase>>,
    pub excluded: Vec<Phrase>,
}

pub struct Clause {
    pub kind: Kind,
    pub slots: Range<usize>,
    /// Where it stands in the query, if it is [positional](Lookup::is_positional).
    pub position: Option<u32>,
    pub is_stop_word: bool,
    pub subject: Subject,
}

pub enum Subject {
    Token(Box<Lookup>),
    /// The sides of an `OR`.
    AnyOf(Vec<Phrase>),
    /// Other ways to write the text in the clause's slots: what the glossary has for it, or one word as two.
    Equivalents(Vec<Phrase>),
    /// Terms that mean much the same as the word in the clause's slots.
    Related(Box<Related>),
}

impl Clause {
    pub(super) fn equivalents(slots: Range<usize>, phrases: Vec<Phrase>) -> Self {
        Self {
            kind: Kind::Compound,
            slots,
            position: None,
            is_stop_word: false,
            subject: Subject::Equivalents(phrases),
        }
    }

    pub fn token(&self) -> Option<&Lookup> {
        if let Subject::Token(lookup) = &self.subject { Some(lookup) } else { None }
    }

    pub fn related(&self) -> Option<&Related> {
        if let Subject::Related(related) = &self.subject { Some(related) } else { None }
    }

    /// Whether it stands in for what was typed.
    pub fn is_equivalent(&self) -> bool {
        matches!(self.subject, Subject::Equivalents(_) | Subject::Related(_))
    }

    /// Whether a page must have it to be a complete match. The parts of an identifier do not make up for the whole, nor do
    /// Chinese characters for their pair, or a name for the same with its sign.
    #[inline(always)]
    pub fn is_needed_whole(&self) -> bool {
        matches!(self.kind, Kind::Pair | Kind::Identifier | Kind::Signed)
    }

    pub fn lookups(&self) -> Vec<&Lookup> {
        match &self.subject {
            Subject::Token(lookup) => vec![lookup],
            Subject::AnyOf(phrases) | Subject::Equivalents(phrases) => {
                phrases.iter().flat_map(|phrase| &phrase.tokens).collect()
            }
            Subject::Related(related) => related.lookups(),
        }
    }

    pub fn matches(&self, decoder: &mut Decoder, with_positions: bool) -> Matches {
        match &self.subject {
            Subject::Token(lookup) => lookup.matches(decoder, with_positions),
            Subject::AnyOf(phrases) | Subject::Equivalents(phrases) => any_of(decoder, phrases),
            Subject::Related(related) => related.matches(decoder),
        }
    }

    /// Whether `self` covers all the slots of `other` and stands for more than it.
    pub fn contains(&self, other: &Self) -> bool {
        let is_wider =
            self.slots.len() > other.slots.len() || (self.kind, other.kind) == (Kind::Identifier, Kind::Part);
        is_wider && !self.is_equivalent() && self.slots.start <= other.slots.start && other.slots.end <= self.slots.end
    }
}

impl<'a> Plan<'a> {
    /// Parses a query, and looks up all that it needs.
    pub fn read(head: &'a Head, cache: &mut BlockCache, text: &str, must_widen: bool) -> (Query, Self) {
        let query = Query::read(head, cache, text);
        let plan = Self::look_up(head, cache, &query, must_widen);
        (query, plan)
    }

    fn look_up(head: &'a Head, cache: &mut BlockCache, query: &Query, must_widen: bool) -> Self {
        let mut plan = Self {
            head,
            clauses: Vec::new(),
            slots: 0,
            must_widen,
            meaning: None,
            untranslated: None,
            #[cfg(not(target_arch = "wasm32"))]
            count_elsewhere: None,
            pinned: Vec::new(),
            required: Vec::new(),
            excluded: Vec::new(),
        };
        let mut position = 0;
        for (at, group) in query.groups.iter().enumerate() {
            if group.len() > 1 || group[0].is_strict() {
                Advanced::with(cache, |cache| plan.add_operators(cache, query, at));
            }
            position += if let [item] = group.as_slice() { plan.add_tokens(query, item, position) } else { 1 };
        }
        if !query.excluded.is_empty() {
            Advanced::with(cache, |cache| plan.excluded = phrases(head, cache, query, &query.excluded, false));
        }
        if head.site.has_glossary {
            Advanced::with(cache, |cache| plan.clauses.extend(glossary::clauses(head, cache, &plan.clauses)));
        }
        if head.site.has_pins {
            Advanced::with(cache, |cache| plan.pinned = stem_keys::pinned_pages(head, cache, query));
        }
        plan.add_joined(query);
        plan.settle_stop_words();

        let positional = plan.positional_clauses() as u32;
        let budget = if positional > 1 { POSITIONS_PER_TERM.min(POSITIONS_PER_QUERY / positional) } else { 0 };
        for clause in &mut plan.clauses {
            if let Subject::Token(lookup) = &mut clause.subject {
                other_scripts::widen(
                    head,
                    cache,
                    lookup,
                    &query.text,
                    lookup.is_typed && lookup.token.end == query.text.len(),
                );
                lookup.fetch(head, cache, if clause.position.is_some() { budget } else { 0 });
            }
        }
        if head.site.related.buckets > 0 {
            related::widen(cache, query, &mut plan);
        }
        plan
    }

    /// Adds what quotes, `title:` and `OR` make of the query's group `at`. A group that the query has had before adds nothing.
    fn add_operators(&mut self, cache: &mut BlockCache, query: &Query, at: usize) {
        let (head, group) = (self.head, &query.groups[at]);
        let is_same = |other: &Vec<Item>| {
            other.len() == group.len() && other.iter().zip(group).all(|(a, b)| query.are_same(a, b))
        };
        if query.groups[..at].iter().any(is_same) {
            return;
        }
        if group.iter().all(Item::is_strict) {
            self.required.push(phrases(head, cache, query, group, true));
        }
        if group.len() > 1 {
            let mut sides = phrases(head, cache, query, group, true);
            for item in group.iter().filter(|_| head.site.has_glossary) {
                sides.extend(glossary::equivalents_of(head, cache, query, item));
            }
            let (slots, subject) = (self.slots..self.slots + 1, Subject::AnyOf(sides));
            self.clauses.push(Clause { kind: Kind::Word, slots, position: None, is_stop_word: false, subject });
            self.slots += 1;
        }
    }

    /// Adds a clause for each token of `item`, and returns how many positions they take.
    fn add_tokens(&mut self, query: &Query, item: &Item, first_position: u32) -> u32 {
        let (first_slot, mut positions) = (self.slots, 0);
        for mut lookup in Lookup::with_symbols(self.head, &query.text, item.range(), &item.symbols) {
            lookup.is_prefix = lookup.is_at_end_of(&query.text);
            lookup.widen_to_relatives();
            let token = lookup.token;
            let start = first_slot + token.slot as usize;
            let slots = start..start + token.slots as usize;
            self.slots = self.slots.max(slots.end);
            positions = positions.max(token.position + 1);
            // 3.15 is one number, and has nothing to do with 3.14. It may be the start of 3.15.1. So is 8,000.
            let mut kind = token.kind;
            if kind == Kind::Compound
                && token.text(&query.text).bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b','))
            {
                self.clauses.retain(|clause| clause.slots.start < slots.start || clause.kind != Kind::Word);
                kind = Kind::Word;
                lookup.add_relatives([&lookup.form, "."].concat(), Kinship::SameStart);
            }
            // A letter of Japanese, Korean or Thai means nothing by itself, as a Chinese character does.
            if kind == Kind::Char && !lookup.is_positional && !lookup.form.chars().all(is_han) {
                continue;
            }
            let is_same = |clause: &&Clause| clause.token().is_some_and(|earlier| earlier.form == lookup.form);
            if self.clauses.iter().filter(is_same).count() >= MAX_REPEATS {
                continue;
            }
            let position = lookup.is_positional.then_some(first_position + token.position);
            // One sign between words is mostly a dash or a slash.
            let is_stop_word = is_stop_word(&lookup.form) || (kind == Kind::Symbol && lookup.form.len() == 1);
            self.clauses.push(Clause { kind, slots, position, is_stop_word, subject: Subject::Token(lookup.into()) });
        }
        positions
    }

    /// `array list` may mean `ArrayList`, and `max delay` `max_delay`.
    fn add_joined(&mut self, query: &Query) {
        let is_plain = |clause: &Clause| clause.kind == Kind::Word && clause.position.is_some();
        if !matches!(self.clauses.len(), 2 | 3)
            || query.groups.len() < 2
            || !self.clauses.iter().all(is_plain)
            || !self.required.is_empty()
        {
            return;
        }
        for joint in ["", "_"] {
            let mut text = String::new();
            for lookup in self.clauses.iter().filter(|clause| is_plain(clause)).filter_map(Clause::token) {
                text.extend([if text.is_empty() { "" } else { joint }, &lookup.form]);
            }
            if let Some(mut lookup) =
                Lookup::tokens(self.head, &text, 0..text.len()).pop().filter(|whole| whole.form == text)
            {
                lookup.is_typed = false;
                self.clauses.push(Clause {
                    kind: Kind::Compound,
                    slots: 0..self.slots,
                    position: None,
                    is_stop_word: false,
                    subject: Subject::Token(lookup.into()),
                });
            }
        }
    }

    /// Stop words count in full when there is nothing else. A long query does without them.
    fn settle_stop_words(&mut self) {
        for index in 0..self.clauses.len() {
            let clause = &self.clauses[index];
            if clause.kind == Kind::Char && self.clauses.iter().any(|pair| pair.is_stop_word && pair.contains(clause)) {
                self.clauses[index].is_stop_word = true;
            }
        }
        if self.clauses.iter().all(|clause| clause.is_stop_word || matches!(clause.kind, Kind::Compound | Kind::Signed))
        {
            self.clauses.iter_mut().for_each(|clause| clause.is_stop_word = false);
        }
        let is_long = self.positional_clauses() > SHORT_QUERY_WORDS;
        self.clauses.retain(|clause| {
            !(clause.is_stop_word && (clause.kind == Kind::Char || clause.kind != Kind::Pair && is_long))
        });
    }

    /// Whether it reads like a sentence. A Chinese word is about two pairs.
    pub fn is_long(&self) -> bool {
        let halves = self
            .clauses
            .iter()
            .filter(|clause| clause.position.is_some())
            .map(|clause| if clause.kind == Kind::Pair { 1 } else { 2 });
        halves.sum::<usize>() > 2 * LONG_QUERY_WORDS
    }

    /// How many words, identifiers and runs of Chinese it has, without stop words.
    pub fn word_count(&self) -> usize {
        let mut words = 0;
        let mut run_end = None;
        for clause in self
            .clauses
            .iter()
            .filter(|clause| clause.position.is_some() || matches!(clause.subject, Subject::AnyOf(_)))
        {
            let is_pair = clause.kind == Kind::Pair;
            words += usize::from(if is_pair { run_end != Some(clause.slots.start + 1) } else { !clause.is_stop_word });
            run_end = is_pair.then_some(clause.slots.end);
        }
        words
    }

    /// The tokens within these bytes of the query.
    pub fn lookups_in(&self, range: Range<usize>) -> Vec<&Lookup> {
        let typed = self.clauses.iter().filter(|clause| !clause.is_equivalent()).flat_map(Clause::lookups);
        typed.filter(|lookup| lookup.is_typed && range.contains(&lookup.token.start)).collect()
    }

    /// Whether some page has the clause's text, or has what stands for all of it: a compound or a pair that it is a part of,
    /// or an equivalent.
    pub(super) fn is_matched(&self, clause: &Clause) -> bool {
        self.clauses.iter().any(|other| {
            let is_piece = other.kind == Kind::Part || (other.kind == Kind::Char && other.position.is_none());
            let covers = other.slots.start <= clause.slots.start && clause.slots.end <= other.slots.end;
            covers && !is_piece && other.lookups().iter().any(|lookup| lookup.is_known())
        })
    }

    /// Or has related terms.
    pub fn is_in_glossary(&self, lookup: &Lookup) -> bool {
        let own = self.clauses.iter().find(|clause| clause.token().is_some_and(|token| std::ptr::eq(token, lookup)));
        own.is_some_and(|own| {
            self.clauses.iter().any(|clause| clause.is_equivalent() && clause.slots.contains(&own.slots.start))
        })
    }

    #[cfg(not(target_arch = "wasm32"))]
    pub(super) fn counting_as(self, other: &Self) -> Self {
        Self { count_elsewhere: other.count_elsewhere, ..self }
    }

    pub(super) fn pages_with(&self, cache: &mut BlockCache, phrase: &Phrase) -> usize {
        #[cfg(not(target_arch = "wasm32"))]
        if let Some(count) = self.count_elsewhere {
            return if phrase.tokens.iter().all(Lookup::is_known) { count(phrase) } else { 0 };
        }
        phrase.matches(&mut Decoder { head: self.head, cache, buckets: &[] }).pages()
    }

    pub fn positional_clauses(&self) -> usize {
        self.clauses.iter().filter(|clause| clause.position.is_some()).count()
    }

    pub fn restrictions(&self, decoder: &mut Decoder) -> Restrictions {
        Restrictions {
            required: self.required.iter().map(|phrases| any_of(decoder, phrases)).collect(),
            excluded: any_of(decoder, &self.excluded),
        }
    }
}

/// Each item as a phrase, without repeats.
fn phrases(head: &Head, cache: &mut BlockCache, query: &Query, items: &[Item], may_be_unfinished: bool) -> Vec<Phrase> {
    let is_first = |&(at, item): &(usize, &Item)| !items[..at].iter().any(|earlier| query.are_same(earlier, item));
    let look_up = |(_, item): (_, &Item)| {
        Phrase::look_up(head, cache, &query.text, item.range(), item.in_title, may_be_unfinished)
    };
    items.iter().enumerate().filter(is_first).filter_map(look_up).collect()
}

fn any_of(decoder: &mut Decoder, phrases: &[Phrase]) -> Matches {
    Matches::union(phrases.iter().map(|phrase| phrase.matches(decoder)).collect())
}
