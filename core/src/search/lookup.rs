//! One token of a query, and what the lexicon has for it.

use crate::bundle::head::Head;
use crate::bundle::lexicon::{self, Completions, Term};
use crate::bundle::passages::POSITIONS_PER_PASSAGE;
use crate::bundle::postings::{self, Posting};
use crate::bundle::{Cache, positions};
use crate::text::{Kind, Language, Token, tokenize};
use std::ops::Range;
use std::sync::Arc;

const FAMILY_LETTERS: usize = 6;

pub(super) struct Lookup {
    /// Its bytes count from the start of the text that [`Lookup::tokens`] was given.
    pub token: Token,
    pub form: String,
    pub stems: Vec<String>,
    /// Whether it may be the start of a longer word.
    pub is_prefix: bool,
    /// Whether it is a step in the text's sequence: the level at which phrases and proximity work.
    pub is_step: bool,
    terms: Vec<Term>,
    completions: Option<Completions>,
    /// The start that its relatives share, if they count.
    pub family: String,
    relatives: Option<Completions>,
    /// Positions that lie outside the lexicon, by term.
    outside_positions: Vec<(Vec<u8>, Arc<Vec<u8>>)>,
}

/// The pages that hold something, and where.
#[derive(Default)]
pub(super) struct Matches {
    pub postings: Vec<Posting>,
    /// Sorted [`positions::spot`]s. Empty when positions were not fetched.
    pub spots: Vec<u64>,
}

impl Matches {
    pub fn on(&self, page: u32) -> Option<&Posting> {
        self.postings.get(self.postings.binary_search_by_key(&page, |posting| posting.page).ok()?)
    }

    pub fn spots_on(&self, page: u32) -> &[u64] {
        let rest = &self.spots[self.spots.partition_point(|&spot| spot < positions::spot(page, 0))..];
        &rest[..rest.iter().take_while(|&&spot| spot <= positions::spot(page, u32::MAX)).count()]
    }

    pub fn passage(spot: u64) -> u32 {
        spot as u32 / POSITIONS_PER_PASSAGE
    }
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
            let is_step = match token.kind {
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
                is_step,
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
    pub fn fetch(&mut self, head: &Head, cache: &mut Cache, positions_budget: u32) {
        // A word typed without its accents may stem differently than it does on the page.
        if head.site.stemmers != [Language::DEFAULT] {
            for alias in head.lexicon.term(cache, self.form.as_bytes()).map(|term| term.aliases).unwrap_or_default() {
                self.stems.extend(String::from_utf8(alias).ok().filter(|alias| !self.stems.contains(alias)));
            }
            if !self.stems.contains(&self.form) {
                self.stems.push(self.form.clone());
            }
        }
        let mut keys: Vec<&[u8]> = self.stems.iter().map(String::as_bytes).collect();
        self.terms.extend(keys.iter().filter_map(|key| head.lexicon.term(cache, key)).filter(|term| term.pages() > 0));
        if self.is_prefix {
            self.completions = head.lexicon.completions(cache, self.form.as_bytes());
        }
        if !self.family.is_empty() {
            self.relatives = head.lexicon.completions(cache, self.family.as_bytes());
        }
        // Only now is it known whose positions an unfinished word needs, so they cost a round trip.
        if let (true, Some(Completions::Terms(terms))) = (self.terms.is_empty(), &self.completions) {
            keys.extend(terms.iter().map(Term::key));
        }
        for key in keys.into_iter().filter(|_| positions_budget > 0) {
            if let Some(link) =
                head.lexicon.positions(cache, key).filter(|link| link.address.length <= positions_budget)
            {
                self.outside_positions.extend(lexicon::read_list(cache, &link).map(|list| (link.key, list)));
            }
        }
    }

    /// Whether the reader may still be typing it. Any run of Chinese is found as it is.
    pub fn is_at_end_of(&self, text: &str) -> bool {
        self.token.end == text.len() && !matches!(self.token.kind, Kind::Char | Kind::Pair)
    }

    /// Whether any page holds it.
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

    /// How many pages hold it as a whole word, if any do.
    pub fn pages(&self) -> Option<usize> {
        self.terms.iter().map(Term::pages).max()
    }

    pub fn wordness(&self) -> f32 {
        self.terms.first().map_or(0.0, |term| term.wordness)
    }

    /// Whether a Chinese character is a word by itself, and not seldom.
    pub fn is_common_word(&self) -> bool {
        self.wordness() > 0.3
    }

    fn form_in(&self, term: &Term) -> Option<usize> {
        term.forms.iter().position(|form| form == self.form.as_bytes())
    }

    pub fn matches(&self, head: &Head, with_positions: bool) -> Matches {
        let mut matches = Matches::default();
        let mut spots = with_positions.then(Vec::new);
        let other_form = 1.0 / (1.0 + head.site.weights.exact_form);
        for term in &self.terms {
            let mut list = self.read(term, &mut spots);
            let typed = self.form_in(term);
            for posting in list.iter_mut().filter(|posting| Some(posting.form.into()) != typed) {
                posting.weight *= other_form;
            }
            lexicon::merge(&mut matches.postings, list, 1.0);
        }
        // The positions of a finished word are enough.
        let mut none = None;
        let completed =
            self.merged(&self.completions, &self.form, if self.terms.is_empty() { &mut spots } else { &mut none });
        // A word that the site has is probably finished.
        lexicon::merge(&mut matches.postings, completed, if self.is_written() { 0.25 } else { 1.0 });
        lexicon::merge(&mut matches.postings, self.merged(&self.relatives, &self.family, &mut None), 0.6);

        matches.spots = spots.unwrap_or_default();
        if !matches.spots.is_sorted() {
            matches.spots.sort_unstable();
        }
        matches
    }

    /// The postings of the other terms that start with `prefix`.
    fn merged(&self, completions: &Option<Completions>, prefix: &str, spots: &mut Option<Vec<u64>>) -> Vec<Posting> {
        let mut merged = Vec::new();
        match completions {
            Some(Completions::Merged(bytes)) => merged = postings::read(bytes),
            Some(Completions::Terms(terms)) => {
                for term in terms.iter().filter(|term| !self.stems.iter().any(|stem| stem.as_bytes() == term.key())) {
                    lexicon::merge(
                        &mut merged,
                        self.read(term, spots),
                        lexicon::completion_factor(prefix.as_bytes(), &term.forms),
                    );
                }
            }
            None => {}
        }
        merged
    }

    /// Decodes a term's postings, and adds its positions to `spots`. If those were not fetched, it
    /// drops them all: the others alone would reward the pages that lack this term.
    fn read(&self, term: &Term, spots: &mut Option<Vec<u64>>) -> Vec<Posting> {
        let list = postings::read(term.postings());
        let outside = self.outside_positions.iter().find(|(key, _)| key == term.key());
        match (outside.map_or(term.inline_positions(), |(_, bytes)| bytes), &mut *spots) {
            ([], _) => *spots = None,
            (bytes, Some(spots)) => positions::read(bytes, &list, spots),
            _ => {}
        }
        list
    }
}
