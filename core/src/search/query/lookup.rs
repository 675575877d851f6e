//! One token of a query, and what the lexicon has for it.

use super::decoder::{Decoder, StoredList};
use super::matches::Matches;
use crate::bundle::BlockCache;
use crate::bundle::head::Head;
use crate::bundle::lexicon::{self, Completions, Term};
use crate::bundle::long_lists::{ChunkKind, MAX_SHORT};
use crate::bundle::positions::Occurrence;
#[cfg(not(target_arch = "wasm32"))]
use crate::bundle::summary;
use crate::bundle::{real_words, related};
use crate::text::variants::{VARIANT_MARK, without_dots};
use crate::text::{Kind, Language, Token, spelling, stem, tokenize};
use std::ops::Range;
use std::sync::Arc;

/// Russian words whose stems share this many first letters count as relatives.
const FAMILY_LETTERS: usize = 6;
/// What a relative, a variant or a compound counts for, against the word itself.
const RELATED: f32 = 0.6;
/// What a word counts for whose accents are not those that were typed, if some page has it as it was typed.
const OTHER_ACCENTS: f32 = 0.5;

pub struct Lookup {
    /// Its bytes count from the start of the text that [`Lookup::tokens`] was given.
    pub token: Token,
    pub form: String,
    /// The form with its accents, if it was typed with any.
    spelling: Option<String>,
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
    related: Vec<Related>,
    outside_positions: Vec<OutsidePositions>,
}

/// How other words belong with a token.
#[derive(PartialEq)]
pub(super) enum Kinship {
    /// They only start alike. The token may as well be a typo of one of them.
    SameStart,
    /// They are compounds that start with it.
    FirstPart,
    /// They are compounds that end in it, and so have this stem in them. Their keys are reversed.
    LastPart(String),
    /// They are what it may be with other letters in front, or when it is finished.
    Variant,
}

/// Other words that count for a token, though for less.
struct Related {
    /// What their keys start with. It is empty if they were looked up one by one.
    prefix: String,
    kinship: Kinship,
    /// `None` until they are fetched.
    terms: Option<Completions>,
}

/// The positions of a term that has too many to keep them in the lexicon.
struct OutsidePositions {
    term: Vec<u8>,
    bits: Arc<Vec<u8>>,
}

impl Lookup {
    /// The tokens of a part of `text`, not yet looked up.
    pub fn tokens(head: &Head, text: &str, range: Range<usize>) -> Vec<Self> {
        Self::with_symbols(head, text, range, &[])
    }

    /// The same for a part that may have these `symbols`, and then has no word.
    pub(super) fn with_symbols(head: &Head, text: &str, range: Range<usize>, symbols: &[Range<usize>]) -> Vec<Self> {
        let mut tokens = Vec::new();
        tokenize(text.get(range.clone()).unwrap_or_default(), &mut tokens);
        for &Range { start, end } in symbols {
            let slot = tokens.len() as u32;
            tokens.push(Token { kind: Kind::Symbol, start, end, position: slot, slot, slots: 1 });
        }
        let is_paired =
            |char: &Token| tokens.iter().any(|pair| pair.kind == Kind::Pair && char.slot.wrapping_sub(pair.slot) < 2);
        let mut lookups = Vec::new();
        for token in &tokens {
            let is_positional = match token.kind {
                Kind::Word | Kind::Identifier | Kind::Pair | Kind::Symbol => true,
                Kind::Char => !is_paired(token),
                Kind::Part | Kind::Compound | Kind::Signed => false,
            };
            let token = Token { start: range.start + token.start, end: range.start + token.end, ..*token };
            let mut form = String::new();
            head.analyzer.fold(token.text(text), &mut form);
            let mut stems = head.analyzer.stems(token.text(text), &form);
            stems.extend(
                without_dots(&form)
                    .filter(|_| token.kind == Kind::Compound)
                    .map(|word| stem(&word, &word, Language::DEFAULT)),
            );
            let (terms, outside_positions) = (Vec::new(), Vec::new());
            lookups.push(Self {
                token,
                spelling: spelling(token.text(text), &form),
                form,
                stems,
                is_prefix: false,
                is_positional,
                is_typed: true,
                terms,
                completions: None,
                related: Vec::new(),
                outside_positions,
            });
        }
        lookups
    }

    /// A lookup that matches one term, whose form is how the site mostly writes that.
    pub(super) fn of_term(term: Term) -> Self {
        Self {
            token: Token { kind: Kind::Word, start: 0, end: 0, position: 0, slot: 0, slots: 1 },
            form: related::written_form(&term).into(),
            spelling: None,
            stems: Vec::new(),
            is_prefix: false,
            is_positional: false,
            is_typed: false,
            terms: vec![term],
            completions: None,
            related: Vec::new(),
            outside_positions: Vec::new(),
        }
    }

    /// Russian makes nouns, verbs and adjectives from one root in more ways than its stemmer undoes:
    /// масштаб, масштабирование, масштабировать. So words that start alike count for half.
    pub fn widen_to_relatives(&mut self) {
        let start = self.stems.first().and_then(|stem| stem.get(..2 * FAMILY_LETTERS));
        if let Some(start) = start.filter(|start| start.chars().all(|c| matches!(c, 'а'..='я'))) {
            self.add_relatives(start.into(), Kinship::SameStart);
        }
    }

    /// Lets it match the terms that start with `prefix`.
    pub(super) fn add_relatives(&mut self, prefix: String, kinship: Kinship) {
        self.related.push(Related { prefix, kinship, terms: None });
    }

    /// Lets it match these terms.
    pub(super) fn add_variants(&mut self, mut terms: Vec<Term>) {
        terms.retain(|term| term.pages() > 0);
        self.related.push(Related {
            prefix: String::new(),
            kinship: Kinship::Variant,
            terms: Some(Completions::Terms(terms)),
        });
    }

    /// Fetches the postings, and positions too unless they take more than `positions_budget` bytes.
    pub fn fetch(&mut self, head: &Head, cache: &mut BlockCache, positions_budget: u32) {
        // A word may not have the term that its stem suggests: it may be irregular, or have been typed without its accents.
        // Then the entry of its form names the term. So does that of its stem, if no page has the stem itself.
        for index in 0..=self.stems.len() {
            let key = index.checked_sub(1).map_or(&self.form, |index| &self.stems[index]);
            let entry = head.lexicon().term(cache, key.as_bytes()).filter(|entry| index == 0 || entry.pages() == 0);
            for alias in entry.map(|entry| entry.aliases).unwrap_or_default() {
                self.stems.extend(String::from_utf8(alias).ok().filter(|alias| !self.stems.contains(alias)));
            }
        }
        if head.site.stemmers != [Language::DEFAULT] && !self.stems.contains(&self.form) {
            self.stems.push(self.form.clone());
        }
        let mut keys: Vec<&[u8]> = self.stems.iter().map(String::as_bytes).collect();
        self.terms
            .extend(keys.iter().filter_map(|key| head.lexicon().term(cache, key)).filter(|term| term.pages() > 0));
        // A word on so many pages is finished, and its completions would be a second long list.
        self.is_prefix &= !(self.is_written() && self.pages() > Some(MAX_SHORT));
        if self.is_prefix {
            self.completions = head.lexicon().completions(cache, self.form.as_bytes());
        }
        for related in self.related.iter_mut().filter(|related| !related.prefix.is_empty()) {
            related.terms = head.lexicon().completions(cache, related.prefix.as_bytes());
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
        let has_any = |completions: &Option<Completions>| {
            completions
                .as_ref()
                .is_some_and(|completions| !matches!(completions, Completions::Terms(terms) if terms.is_empty()))
        };
        let is_found = |related: &Related| related.kinship != Kinship::SameStart && has_any(&related.terms);
        !self.terms.is_empty() || has_any(&self.completions) || self.related.iter().any(is_found)
    }

    /// Whether it is a word of English or Russian, whatever the site has.
    pub fn is_real_word(&self, head: &Head, cache: &mut BlockCache) -> bool {
        real_words::contains(head.appendix(), cache, &stem(&self.form, &self.form, Language::DEFAULT))
    }

    /// Whether it matches a token of a page's text that has this form. The lexicon lists every form that a term has on the
    /// site, so this needs no stemming.
    pub fn matches_form(&self, form: &[u8]) -> bool {
        let is_listed = |terms: &[Term]| {
            let is_form = |listed: &Vec<u8>| listed.strip_prefix(&[VARIANT_MARK as u8]).unwrap_or(listed) == form;
            terms.iter().any(|term| term.forms.iter().any(is_form))
        };
        let is_related = |related: &Related| match (&related.kinship, &related.terms) {
            (Kinship::Variant, Some(Completions::Terms(terms))) => is_listed(terms),
            (Kinship::LastPart(stem), _) => (2..form.len()).any(|at| form[at..].starts_with(stem.as_bytes())),
            _ => form.starts_with(related.prefix.as_bytes()),
        };
        is_listed(&self.terms)
            || (self.is_prefix && form.starts_with(self.form.as_bytes()))
            || self.related.iter().any(is_related)
    }

    /// Whether a page has it just as it was typed.
    pub fn is_written(&self) -> bool {
        self.terms.iter().any(|term| term.forms.iter().any(|form| form == self.form.as_bytes()))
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

    /// What a posting counts for, by each form of its term that the page may use most.
    fn form_factors(&self, term: &Term, other_form: f32) -> Vec<f32> {
        let typed = self.spelling.as_ref().unwrap_or(&self.form).as_bytes();
        let accents_choose = self.spelling.is_some() && term.spellings.iter().any(|spelling| spelling == typed);
        let factor = |(spelling, form): (&Vec<u8>, &Vec<u8>)| match spelling == typed {
            true => 1.0,
            false if accents_choose && form == self.form.as_bytes() => OTHER_ACCENTS,
            false => other_form,
        };
        term.spellings.iter().zip(&term.forms).map(factor).collect()
    }

    pub fn matches(&self, decoder: &mut Decoder, with_positions: bool) -> Matches {
        let mut lists = Vec::new();
        let mut occurrences = with_positions.then(Vec::new);
        let other_form = 1.0 / (1.0 + decoder.head.site.weights.exact_form);
        for term in &self.terms {
            let mut list = self.read(decoder, term, &mut occurrences);
            let factors = self.form_factors(term, other_form);
            for posting in &mut list.postings {
                posting.weight *= factors.get(usize::from(posting.form)).unwrap_or(&other_form);
            }
            lists.push(list);
        }
        // The positions of a finished word are enough.
        let mut none = None;
        let of_completions = if self.terms.is_empty() { &mut occurrences } else { &mut none };
        lists.push(self.completed(decoder, &self.completions, &self.form, self.completions_factor(), of_completions));
        for related in &self.related {
            lists.push(self.completed(decoder, &related.terms, &related.prefix, RELATED, &mut None));
        }

        let mut matches = Matches { occurrences: occurrences.unwrap_or_default(), ..Matches::union(lists) };
        if !matches.occurrences.is_sorted() {
            matches.occurrences.sort_unstable();
        }
        matches
    }

    /// A word that the site has is probably finished.
    fn completions_factor(&self) -> f32 {
        if self.is_written() { 0.25 } else { 1.0 }
    }

    /// In a lexicon-only index: the terms that it matches, each with what it counts for. Of many completions, the commonest.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn weighted_terms(&self) -> Vec<(String, f32)> {
        let key = |term: &Term| String::from_utf8_lossy(term.key()).into_owned();
        let mut weighted: Vec<_> = self.terms.iter().map(|term| (key(term), 1.0)).collect();
        let related = self.related.iter().map(|related| (&related.terms, &related.prefix, RELATED));
        for (completions, prefix, factor) in related.chain([(&self.completions, &self.form, self.completions_factor())])
        {
            for (term, share) in completions.iter().flat_map(|it| summary::commonest(it, prefix.as_bytes())) {
                match weighted.iter_mut().find(|(known, _)| *known == term) {
                    Some((_, known)) => *known = f32::max(*known, factor * share),
                    None => weighted.push((term, factor * share)),
                }
            }
        }
        weighted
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
