//! Turns a query into clauses: the things that a page scores for.
//!
//! A query is a row of *slots*: its words, the parts of its identifiers, and its Chinese
//! characters. Each clause covers some slots, and clauses overlap. `maxDelay` has two slots and
//! three clauses, and a page covers it with `maxdelay`, or with both `max` and `delay`.

use super::glossary;
use super::lookup::Lookup;
use super::matches::{Decoder, Matches};
use super::query::{Item, Query};
use super::span::Span;
use crate::bundle::Cache;
use crate::bundle::head::Head;
use crate::text::{Kind, is_han, is_stop_word};
use std::ops::Range;

/// Up to this many words, stop words may be the point: `if let`, `create table as`.
const SHORT_QUERY_WORDS: usize = 4;
/// Past this many words, not counting stop words, a query is a sentence.
const LONG_QUERY_WORDS: usize = 6;
/// Positions beyond these sizes are not fetched for proximity. Such common terms stand near anything.
const POSITIONS_PER_TERM: u32 = 16_000;
const POSITIONS_PER_QUERY: u32 = 48_000;

pub(super) struct Plan<'a> {
    pub head: &'a Head,
    pub clauses: Vec<Clause>,
    pub slots: usize,
    /// A result holds a span of each of these lists, and none of `excluded`.
    required: Vec<Vec<Span>>,
    excluded: Vec<Span>,
}

pub(super) struct Clause {
    pub kind: Kind,
    pub slots: Range<usize>,
    /// The position of a step in the query, for proximity.
    pub step: Option<u32>,
    pub is_stop_word: bool,
    pub subject: Subject,
}

pub(super) enum Subject {
    Token(Lookup),
    /// The sides of an `OR`.
    AnyOf(Vec<Span>),
    /// What the glossary has for the text in the clause's slots.
    Equivalents(Vec<Span>),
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
            Subject::AnyOf(spans) | Subject::Equivalents(spans) => spans.iter().flat_map(|span| &span.steps).collect(),
        }
    }

    pub fn matches(&self, decoder: &mut Decoder, with_positions: bool) -> Matches {
        match &self.subject {
            Subject::Token(lookup) => lookup.matches(decoder, with_positions),
            Subject::AnyOf(spans) | Subject::Equivalents(spans) => any_of(decoder, spans),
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
    pub fn look_up(head: &'a Head, cache: &mut Cache, query: &Query) -> Self {
        let mut plan = Self { head, clauses: Vec::new(), slots: 0, required: Vec::new(), excluded: Vec::new() };
        let mut position = 0;
        for group in &query.groups {
            let mut spans = || {
                group
                    .iter()
                    .filter_map(|item| Span::look_up(head, cache, &query.text, item.range.clone(), item.in_title, true))
                    .collect()
            };
            if group.iter().all(Item::is_strict) {
                plan.required.push(spans());
            }
            if let [item] = group.as_slice() {
                position += plan.add_tokens(query, item, position);
            } else {
                let (slots, subject) = (plan.slots..plan.slots + 1, Subject::AnyOf(spans()));
                plan.clauses.push(Clause { kind: Kind::Word, slots, step: None, is_stop_word: false, subject });
                plan.slots += 1;
                position += 1;
            }
        }
        plan.excluded.extend(
            query
                .excluded
                .iter()
                .filter_map(|item| Span::look_up(head, cache, &query.text, item.range.clone(), item.in_title, false)),
        );
        if head.site.has_glossary {
            cache.with_extras(|cache| plan.clauses.extend(glossary::clauses(head, cache, &plan.clauses)));
        }
        plan.add_joined(query);
        plan.settle_stop_words();

        let steps = plan.steps() as u32;
        let budget = if steps > 1 { POSITIONS_PER_TERM.min(POSITIONS_PER_QUERY / steps) } else { 0 };
        for clause in &mut plan.clauses {
            if let Subject::Token(lookup) = &mut clause.subject {
                lookup.fetch(head, cache, if clause.step.is_some() { budget } else { 0 });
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
            if kind == Kind::Char && !lookup.is_step && !lookup.form.chars().all(is_han) {
                continue;
            }
            let step = lookup.is_step.then_some(first_position + token.position);
            let is_stop_word = is_stop_word(&lookup.form);
            self.clauses.push(Clause { kind, slots, step, is_stop_word, subject: Subject::Token(lookup) });
        }
        positions
    }

    /// `array list` may mean `ArrayList`, and `max delay` `max_delay`.
    fn add_joined(&mut self, query: &Query) {
        let is_plain = |clause: &Clause| clause.kind == Kind::Word && clause.step.is_some();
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
            // No bytes of the query are its own, so no correction touches it.
            if let Some(mut lookup) =
                Lookup::tokens(self.head, &text, 0..text.len()).pop().filter(|whole| whole.form == text)
            {
                lookup.token.start = usize::MAX;
                self.clauses.push(Clause {
                    kind: Kind::Compound,
                    slots: 0..self.slots,
                    step: None,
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
        let is_long = self.steps() > SHORT_QUERY_WORDS;
        self.clauses.retain(|clause| {
            !(clause.is_stop_word && (clause.kind == Kind::Char || clause.kind != Kind::Pair && is_long))
        });
    }

    /// Whether it reads like a sentence. A Chinese word is about two steps.
    pub fn is_long(&self) -> bool {
        let halves = self
            .clauses
            .iter()
            .filter(|clause| clause.step.is_some())
            .map(|clause| if clause.kind == Kind::Pair { 1 } else { 2 });
        halves.sum::<usize>() > 2 * LONG_QUERY_WORDS
    }

    /// How many words, identifiers and runs of Chinese it has, without stop words.
    pub fn things(&self) -> usize {
        let mut things = 0;
        let mut run_end = None;
        for clause in
            self.clauses.iter().filter(|clause| clause.step.is_some() || matches!(clause.subject, Subject::AnyOf(_)))
        {
            let is_pair = clause.kind == Kind::Pair;
            things += usize::from(if is_pair { run_end != Some(clause.slots.start + 1) } else { !clause.is_stop_word });
            run_end = is_pair.then_some(clause.slots.end);
        }
        things
    }

    /// The tokens within these bytes of the query.
    pub fn lookups_in(&self, range: Range<usize>) -> Vec<&Lookup> {
        let typed = self.clauses.iter().filter(|clause| !clause.is_equivalent()).flat_map(Clause::lookups);
        typed.filter(|lookup| range.contains(&lookup.token.start)).collect()
    }

    pub fn is_in_glossary(&self, lookup: &Lookup) -> bool {
        let own = self.clauses.iter().find(|clause| clause.token().is_some_and(|token| std::ptr::eq(token, lookup)));
        own.is_some_and(|own| {
            self.clauses.iter().any(|clause| clause.is_equivalent() && clause.slots.contains(&own.slots.start))
        })
    }

    pub fn steps(&self) -> usize {
        self.clauses.iter().filter(|clause| clause.step.is_some()).count()
    }

    pub fn restrictions(&self, decoder: &mut Decoder) -> Restrictions {
        Restrictions {
            required: self.required.iter().map(|spans| any_of(decoder, spans)).collect(),
            excluded: any_of(decoder, &self.excluded),
        }
    }
}

fn any_of(decoder: &mut Decoder, spans: &[Span]) -> Matches {
    Matches::union(spans.iter().map(|span| span.matches(decoder)).collect())
}

/// The pages that phrases, `title:` and exclusions leave.
pub(super) struct Restrictions {
    required: Vec<Matches>,
    excluded: Matches,
}

impl Restrictions {
    pub fn have_rest(&self) -> bool {
        self.excluded.rest.is_some() || self.required.iter().any(|matches| matches.rest.is_some())
    }

    /// Whether the page is surely allowed, and whether it may be. The two differ beyond the front of a long list.
    #[inline(always)]
    pub fn allow(&self, page: u32) -> (bool, bool) {
        let mut may_be = self.excluded.postings.is_empty() || self.excluded.on(page).is_none();
        let mut is_sure = self.excluded.rest.is_none();
        for matches in &self.required {
            if matches.on(page).is_none() {
                (is_sure, may_be) = (false, may_be && matches.rest.is_some());
            }
        }
        (is_sure && may_be, may_be)
    }
}
