//! Turns a query into clauses: the units that a page is scored for.
//!
//! A query is a row of *slots*: its words, the parts of its identifiers, and its Chinese
//! characters. Each clause covers some slots, and clauses overlap. `maxDelay` has two slots and
//! three clauses, and a page covers it with `maxdelay`, or with both `max` and `delay`.

use super::decoder::Decoder;
use super::glossary;
use super::lookup::Lookup;
use super::matches::Matches;
use super::phrase::Phrase;
use super::restrictions::Restrictions;
use super::syntax::{Item, Query};
use crate::bundle::BlockCache;
use crate::bundle::head::Head;
use crate::bundle::late::Advanced;
use crate::text::{Kind, is_han, is_stop_word};
use std::ops::Range;

/// Up to this many words, stop words may be the point: `if let`, `create table as`.
const SHORT_QUERY_WORDS: usize = 4;
/// Past this many words, not counting stop words, a query is a sentence.
const LONG_QUERY_WORDS: usize = 6;
/// Positions beyond these sizes are not fetched for proximity. Such common terms stand near anything.
const POSITIONS_PER_TERM: u32 = 16_000;
const POSITIONS_PER_QUERY: u32 = 48_000;

pub struct Plan<'a> {
    pub head: &'a Head,
    pub clauses: Vec<Clause>,
    pub slots: usize,
    /// A result contains a phrase of each of these lists, and none of `excluded`.
    required: Vec<Vec<Phrase>>,
    excluded: Vec<Phrase>,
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
    Token(Lookup),
    /// The sides of an `OR`.
    AnyOf(Vec<Phrase>),
    /// What the glossary has for the text in the clause's slots.
    Equivalents(Vec<Phrase>),
}

impl Clause {
    pub fn token(&self) -> Option<&Lookup> {
        if let Subject::Token(lookup) = &self.subject { Some(lookup) } else { None }
    }

    pub fn is_equivalent(&self) -> bool {
        matches!(self.subject, Subject::Equivalents(_))
    }

    pub fn lookups(&self) -> Vec<&Lookup> {
        match &self.subject {
            Subject::Token(lookup) => vec![lookup],
            Subject::AnyOf(phrases) | Subject::Equivalents(phrases) => {
                phrases.iter().flat_map(|phrase| &phrase.tokens).collect()
            }
        }
    }

    pub fn matches(&self, decoder: &mut Decoder, with_positions: bool) -> Matches {
        match &self.subject {
            Subject::Token(lookup) => lookup.matches(decoder, with_positions),
            Subject::AnyOf(phrases) | Subject::Equivalents(phrases) => any_of(decoder, phrases),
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
    pub fn look_up(head: &'a Head, cache: &mut BlockCache, query: &Query) -> Self {
        let mut plan = Self { head, clauses: Vec::new(), slots: 0, required: Vec::new(), excluded: Vec::new() };
        let mut position = 0;
        for group in &query.groups {
            let mut phrases = || {
                group
                    .iter()
                    .filter_map(|item| {
                        Phrase::look_up(head, cache, &query.text, item.range.clone(), item.in_title, true)
                    })
                    .collect()
            };
            if group.iter().all(Item::is_strict) {
                plan.required.push(phrases());
            }
            if let [item] = group.as_slice() {
                position += plan.add_tokens(query, item, position);
            } else {
                let (slots, subject) = (plan.slots..plan.slots + 1, Subject::AnyOf(phrases()));
                plan.clauses.push(Clause { kind: Kind::Word, slots, position: None, is_stop_word: false, subject });
                plan.slots += 1;
                position += 1;
            }
        }
        plan.excluded.extend(
            query
                .excluded
                .iter()
                .filter_map(|item| Phrase::look_up(head, cache, &query.text, item.range.clone(), item.in_title, false)),
        );
        if head.site.has_glossary {
            Advanced::with(cache, |cache| plan.clauses.extend(glossary::clauses(head, cache, &plan.clauses)));
        }
        plan.add_joined(query);
        plan.settle_stop_words();

        let positional = plan.positional_clauses() as u32;
        let budget = if positional > 1 { POSITIONS_PER_TERM.min(POSITIONS_PER_QUERY / positional) } else { 0 };
        for clause in &mut plan.clauses {
            if let Subject::Token(lookup) = &mut clause.subject {
                lookup.fetch(head, cache, if clause.position.is_some() { budget } else { 0 });
            }
        }
        plan
    }

    /// Adds a clause for each token of `item`, and returns how many positions they take.
    fn add_tokens(&mut self, query: &Query, item: &Item, first_position: u32) -> u32 {
        let (first_slot, mut positions) = (self.slots, 0);
        for mut lookup in Lookup::tokens(self.head, &query.text, item.range.clone()) {
            lookup.is_prefix = lookup.is_at_end_of(&query.text);
            lookup.widen_to_relatives();
            let token = lookup.token;
            let start = first_slot + token.slot as usize;
            let slots = start..start + token.slots as usize;
            self.slots = self.slots.max(slots.end);
            positions = positions.max(token.position + 1);
            // 3.15 is one number, and has nothing to do with 3.14. It may be the start of 3.15.1.
            let mut kind = token.kind;
            if kind == Kind::Compound && lookup.form.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.')) {
                self.clauses.retain(|clause| clause.slots.start < slots.start || clause.kind != Kind::Word);
                (kind, lookup.family) = (Kind::Word, [&lookup.form, "."].concat());
            }
            // A letter of Japanese, Korean or Thai means nothing by itself, as a Chinese character does.
            if kind == Kind::Char && !lookup.is_positional && !lookup.form.chars().all(is_han) {
                continue;
            }
            let position = lookup.is_positional.then_some(first_position + token.position);
            let is_stop_word = is_stop_word(&lookup.form);
            self.clauses.push(Clause { kind, slots, position, is_stop_word, subject: Subject::Token(lookup) });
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
                    subject: Subject::Token(lookup),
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
        if self.clauses.iter().all(|clause| clause.is_stop_word || clause.kind == Kind::Compound) {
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

    pub fn is_in_glossary(&self, lookup: &Lookup) -> bool {
        let own = self.clauses.iter().find(|clause| clause.token().is_some_and(|token| std::ptr::eq(token, lookup)));
        own.is_some_and(|own| {
            self.clauses.iter().any(|clause| clause.is_equivalent() && clause.slots.contains(&own.slots.start))
        })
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

fn any_of(decoder: &mut Decoder, phrases: &[Phrase]) -> Matches {
    Matches::union(phrases.iter().map(|phrase| phrase.matches(decoder)).collect())
}
