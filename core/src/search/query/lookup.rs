//! One token of a query, and what the lexicon has for it.

use super::decoder::{Decoder, StoredList};
use super::matches::Matches;
use crate::bundle::BlockCache;
use crate::bundle::head::Head;
use crate::bundle::lexicon::{self, Completions, Term};
use crate::bundle::long_lists::{ChunkKind, MAX_SHORT};
use crate::bundle::positions::Occurrence;
use crate::text::{Kind, Language, Token, tokenize};
use std::ops::Range;
use std::sync::Arc;

/// Russian words whose stems share this many first letters count as relatives.
const FAMILY_LETTERS: usize = 6;

pub struct Lookup {
    /// Its bytes count from the start of the text that [`Lookup::tokens`] was given.
    pub token: Token,
    pub form: String,
    pub stems: Vec<String>,
    /// Whether it may be the start of a longer word.
    pub is_prefix: bool,
    /// Whether the index has positions for it, so that phrases and proximity can use it. Words, identifiers and pairs of
    /// characters have them. Parts and compounds, which overlap those, do not.
    pub is_positional: bool,
    /// False for a token that the plan made up, such as `arraylist` for `array list`.
    pub is_typed: bool,
    terms: Vec<Term>,
    completions: Option<Completions>,
    /// The start that its relatives share, if they count.
    pub family: String,
    relatives: Option<Completions>,
    outside_positions: Vec<OutsidePositions>,
}

/// The positions of a term that has too many to keep them in the lexicon.
struct OutsidePositions {
    term: Vec<u8>,
    bits: Arc<Vec<u8>>,
}

impl Lookup {
    /// The tokens of a part of `text`, not yet looked up.
    pub fn tokens(head: &Head, text: &str, range: Range<usize>) -> Vec<Self> {
        let mut tokens = Vec::new();
        tokenize(text.get(range.clone()).unwrap_or_default(), &mut tokens);
        let is_paired =
            |char: &Token| tokens.iter().any(|pair| pair.kind == Kind::Pair && char.slot.wrapping_sub(pair.slot) < 2);
        let mut lookups = Vec::new();
        for token in &tokens {
            let is_positional = match token.kind {
                Kind::Word | Kind::Identifier | Kind::Pair => true,
                Kind::Char => !is_paired(token),
                Kind::Part | Kind::Compound => false,
            };
            let token = Token { start: range.start + token.start, end: range.start + token.end, ..*token };
            let mut form = String::new();
            head.analyzer.fold(token.text(text), &mut form);
            let stems = head.analyzer.stems(token.text(text), &form);
            let (terms, outside_positions) = (Vec::new(), Vec::new());
            lookups.push(Self {
                token,
                form,
                stems,
                is_prefix: false,
                is_positional,
                is_typed: true,
                terms,
                completions: None,
                relatives: None,
                family: String::new(),
                outside_positions,
            });
        }
        lookups
    }

    /// Russian makes nouns, verbs and adjectives from one root in more ways than its stemmer undoes:
    /// масштаб, масштабирование, масштабировать. So words that start alike count for half.
    pub fn widen_to_relatives(&mut self) {
        let start = self.stems.first().and_then(|stem| stem.get(..2 * FAMILY_LETTERS));
        if let Some(start) = start.filter(|start| start.chars().all(|c| matches!(c, 'а'..='я'))) {
            self.family = start.into();
        }
    }

    /// Fetches the postings, and positions too unless they take more than `positions_budget` bytes.
    pub fn fetch(&mut self, head: &Head, cache: &mut BlockCache, positions_budget: u32) {
        // A word typed without its accents may stem differently than it does on the page.
        if head.site.stemmers != [Language::DEFAULT] {
            for alias in head.lexicon().term(cache, self.form.as_bytes()).map(|term| term.aliases).unwrap_or_default() {
                self.stems.extend(String::from_utf8(alias).ok().filter(|alias| !self.stems.contains(alias)));
            }
            if !self.stems.contains(&self.form) {
                self.stems.push(self.form.clone());
            }
        }
        let mut keys: Vec<&[u8]> = self.stems.iter().map(String::as_bytes).collect();
        self.terms
            .extend(keys.iter().filter_map(|key| head.lexicon().term(cache, key)).filter(|term| term.pages() > 0));
        // A word on so many pages is finished, and its completions would be a second long list.
        self.is_prefix &= !(self.is_written() && self.pages() > Some(MAX_SHORT));
        if self.is_prefix {
            self.completions = head.lexicon().completions(cache, self.form.as_bytes());
        }
        if !self.family.is_empty() {
            self.relatives = head.lexicon().completions(cache, self.family.as_bytes());
        }
        // Only now is it known whose positions an unfinished word needs, so they cost a round trip.
        if let (true, Some(Completions::Terms(terms))) = (self.terms.is_empty(), &self.completions) {
            keys.extend(terms.iter().map(Term::key));
        }
        for key in keys.into_iter().filter(|_| positions_budget > 0) {
            if let Some(block) =
                head.lexicon().positions(cache, key).filter(|block| block.address.length <= positions_budget)
            {
                self.outside_positions
                    .extend(cache.bits(&block).map(|bits| OutsidePositions { term: block.key, bits }));
            }
        }
    }

    /// Whether the reader may still be typing it. Any run of Chinese is found as it is.
    pub fn is_at_end_of(&self, text: &str) -> bool {
        self.token.end == text.len() && !matches!(self.token.kind, Kind::Char | Kind::Pair)
    }

    /// Whether any page contains it.
    pub fn is_known(&self) -> bool {
        !self.terms.is_empty()
            || self
                .completions
                .as_ref()
                .is_some_and(|completions| !matches!(completions, Completions::Terms(terms) if terms.is_empty()))
    }

    /// Whether a page has it just as it was typed.
    pub fn is_written(&self) -> bool {
        self.terms.iter().any(|term| self.form_in(term).is_some())
    }

    /// How many pages contain it as a whole word, if any do.
    pub fn pages(&self) -> Option<usize> {
        self.terms.iter().map(Term::pages).max()
    }

    pub fn word_probability(&self) -> f32 {
        self.terms.first().map_or(0.0, |term| term.word_probability)
    }

    /// Whether a Chinese character is a word by itself, and not seldom.
    pub fn is_common_word(&self) -> bool {
        self.word_probability() > 0.3
    }

    fn form_in(&self, term: &Term) -> Option<usize> {
        term.forms.iter().position(|form| form == self.form.as_bytes())
    }

    pub fn matches(&self, decoder: &mut Decoder, with_positions: bool) -> Matches {
        let mut lists = Vec::new();
        let mut occurrences = with_positions.then(Vec::new);
        let other_form = 1.0 / (1.0 + decoder.head.site.weights.exact_form);
        for term in &self.terms {
            let mut list = self.read(decoder, term, &mut occurrences);
            let typed = self.form_in(term);
            for posting in list.postings.iter_mut().filter(|posting| Some(posting.form.into()) != typed) {
                posting.weight *= other_form;
            }
            lists.push(list);
        }
        // The positions of a finished word are enough.
        let mut none = None;
        let of_completions = if self.terms.is_empty() { &mut occurrences } else { &mut none };
        // A word that the site has is probably finished.
        let factor = if self.is_written() { 0.25 } else { 1.0 };
        lists.push(self.completed(decoder, &self.completions, &self.form, factor, of_completions));
        lists.push(self.completed(decoder, &self.relatives, &self.family, 0.6, &mut None));

        let mut matches = Matches { occurrences: occurrences.unwrap_or_default(), ..Matches::union(lists) };
        if !matches.occurrences.is_sorted() {
            matches.occurrences.sort_unstable();
        }
        matches
    }

    /// The postings of the other terms that start with `prefix`, with their weights times `factor`.
    fn completed(
        &self,
        decoder: &mut Decoder,
        completions: &Option<Completions>,
        prefix: &str,
        factor: f32,
        occurrences: &mut Option<Vec<Occurrence>>,
    ) -> Matches {
        let (prefix, mut lists) = (prefix.as_bytes(), Vec::new());
        match completions {
            Some(Completions::Merged(list)) => {
                let list = StoredList { kind: ChunkKind::PrefixPostings, name: prefix, postings: list, positions: &[] };
                lists.push(decoder.decode(&list, None).scaled(factor))
            }
            Some(Completions::Terms(terms)) => {
                for term in terms.iter().filter(|term| !self.stems.iter().any(|stem| stem.as_bytes() == term.key())) {
                    let factor = factor * lexicon::completion_factor(prefix, &term.forms);
                    lists.push(self.read(decoder, term, occurrences).scaled(factor));
                }
            }
            None => {}
        }
        Matches::union(lists)
    }

    /// Decodes a term's postings, and adds its positions to `occurrences`. If those are not at hand, it
    /// drops them all: the others alone would reward the pages that lack this term.
    fn read(&self, decoder: &mut Decoder, term: &Term, occurrences: &mut Option<Vec<Occurrence>>) -> Matches {
        let outside = self.outside_positions.iter().find(|outside| outside.term == term.key());
        let positions = outside.map_or(term.inline_positions(), |outside| &outside.bits);
        if if term.pages() > MAX_SHORT { decoder.buckets.is_empty() } else { positions.is_empty() } {
            *occurrences = None;
        }
        let list = StoredList { kind: ChunkKind::Postings, name: term.key(), postings: term.postings(), positions };
        decoder.decode(&list, occurrences.as_mut())
    }
}
