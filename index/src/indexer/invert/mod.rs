//! Gathers one thread's occurrences by term, and spills them to disk as sorted runs.

mod known;
mod record;
mod replay;
mod terms;

use crate::storage::spool::{Spool, Stored};
use anyhow::Result;
use findling_core::bundle::passages::POSITIONS_PER_PASSAGE;
use findling_core::bundle::postings::BestField;
use findling_core::text::{Analyzer, Language};
use foldhash::HashMap;
use known::{KnownTokens, TermForm};
use record::push;
pub use record::{RawPosting, read_positions};
pub use replay::Recorded;
use replay::TermSnapshot;
use serde::{Deserialize, Serialize};

/// What all threads together may hold before they spill.
const MEMORY_BYTES: usize = 96 << 20;
/// A run is read back in pieces that take about this much memory. All runs have one loaded at once.
const PIECE_BYTES: usize = 128 << 10;
/// What a term takes beside its list.
const TERM_BYTES: usize = 250;
/// What a list takes for a page, and for each position there.
const RECORD_BYTES: usize = 14;
const POSITION_BYTES: usize = 2;
/// What a token counts for under a term that only hides in it.
const VARIANT_COUNT: f32 = 0.5;
/// Further forms of a term count as its first.
const MAX_FORMS: usize = 250;

#[derive(Clone, Copy, PartialEq)]
pub enum TextField {
    Body,
    Emphasis,
    Heading,
    Title,
    AnchorText,
}

/// One number for each [`TextField`].
pub type PerField<T> = [T; 5];

/// How a token counts where it stands on a page.
#[derive(Clone, Copy)]
pub struct Mention {
    pub field: TextField,
    /// What it adds to the term's frequency.
    pub count: f32,
    pub word_probability: f32,
    pub line_ratio: u8,
    pub position: Option<u32>,
    pub keeps_position: bool,
    /// How well it would show the term in an excerpt. A posting names the passage of its first mention with the most.
    pub passage_merit: u16,
    /// If it is not the page's.
    pub language: Option<Language>,
}

/// The length of each field of a page, and the length of its vector of damped frequencies.
#[derive(Clone, Copy, Default)]
pub struct FieldSizes {
    pub lengths: PerField<f32>,
    pub norms: PerField<f32>,
}

/// 1 + ln tf. Occurrences that count for less than a whole one are not damped.
pub fn damped(frequency: f32) -> f32 {
    if frequency <= 1.0 { frequency } else { 1.0 + libm::logf(frequency) }
}

/// All that one run has for a term.
#[derive(Default, Serialize, Deserialize)]
pub struct RunTerm {
    pub key: String,
    /// Each with how often it occurs.
    pub forms: Vec<(String, u64)>,
    /// Summed over the occurrences, in hundredths: whole numbers add up alike in any order.
    pub word_probability: u64,
    /// How many records the list has.
    pub pages: usize,
    #[serde(with = "serde_bytes")]
    pub list: Vec<u8>,
    /// The term's index in [`Inverter::page`], if the current page has it.
    #[serde(skip)]
    pub(super) on_page: Option<u32>,
}

impl RunTerm {
    /// Only words make a page longer. Symbols, signed names and reversed compounds do not.
    pub fn is_word(&self) -> bool {
        self.key.starts_with(|c: char| c.is_alphanumeric() || c == '_')
    }
}

/// Pieces that each hold a `Vec<RunTerm>`, sorted throughout.
pub type Run = Vec<Stored>;

/// A term of the current page.
#[derive(Default)]
struct PageTerm {
    term: usize,
    frequencies: PerField<f32>,
    form: u8,
    best: BestMention,
    next_position: u32,
}

/// The best that a page has shown of a term so far.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct BestMention {
    best_field: BestField,
    line_ratio: u8,
    passage: u32,
    /// How well that passage shows the term. The higher, the better.
    passage_merit: u16,
    /// The lead of the page's form in a running majority vote.
    form_lead: i32,
}

pub struct Inverter<'a> {
    analyzer: &'a Analyzer,
    terms: Vec<RunTerm>,
    term_by_key: HashMap<String, usize>,
    known: HashMap<Language, KnownTokens>,
    language: Language,
    known_in_language: KnownTokens,
    /// The further terms of the tokens that have any, by their language, own term and form.
    variants: HashMap<(Language, u32, u8), Vec<TermForm>>,
    page: Vec<PageTerm>,
    /// The terms of the page before it.
    last_page: Vec<usize>,
    /// By a hash of a key and a form, the term and form that they replay as.
    replayed: HashMap<u64, TermForm>,
    /// One for each term of the page, while it is being recorded.
    snapshots: Option<Vec<TermSnapshot>>,
    bytes: usize,
}

impl<'a> Inverter<'a> {
    pub fn new(analyzer: &'a Analyzer) -> Self {
        Self {
            analyzer,
            terms: Vec::new(),
            term_by_key: HashMap::default(),
            known: HashMap::default(),
            language: Language::DEFAULT,
            known_in_language: KnownTokens::default(),
            variants: HashMap::default(),
            page: Vec::new(),
            last_page: Vec::new(),
            replayed: HashMap::default(),
            snapshots: None,
            bytes: 0,
        }
    }

    pub fn set_language(&mut self, language: Language) {
        if language != self.language {
            let known = self.known.remove(&language).unwrap_or_default();
            self.known.insert(
                std::mem::replace(&mut self.language, language),
                std::mem::replace(&mut self.known_in_language, known),
            );
        }
    }

    fn learn(&mut self, token: &str) -> Option<TermForm> {
        let filings = terms::filings(self.analyzer, token, self.language);
        let mut filed = filings.iter().map(|filing| {
            let term = self.term_of(&filing.key);
            TermForm { term: term as u32, form: self.form_of(term, &filing.form), has_variants: filings.len() > 1 }
        });
        let (found, variants) = (filed.next()?, filed.collect::<Vec<_>>());
        if found.has_variants {
            self.variants.insert((self.language, found.term, found.form), variants);
        }
        self.known_in_language.insert(token, found);
        self.bytes += 50 + token.len();
        Some(found)
    }

    fn term_of(&mut self, key: &str) -> usize {
        self.term_by_key.get(key).copied().unwrap_or_else(|| {
            self.term_by_key.insert(key.into(), self.terms.len());
            self.terms.push(RunTerm { key: key.into(), forms: Vec::with_capacity(1), ..RunTerm::default() });
            self.bytes += TERM_BYTES + 2 * key.len();
            self.terms.len() - 1
        })
    }

    fn form_of(&mut self, term: usize, form: &str) -> u8 {
        let forms = &mut self.terms[term].forms;
        let index = forms.iter().position(|(known, _)| known == form).unwrap_or(forms.len());
        if index == forms.len() && index < MAX_FORMS {
            forms.push((form.into(), 0));
        }
        (index % MAX_FORMS) as u8
    }

    /// A term, and what the current page has of it.
    #[inline]
    fn on_page(&mut self, index: usize) -> (&mut RunTerm, &mut PageTerm) {
        let term = &mut self.terms[index];
        let at = *term.on_page.get_or_insert(self.page.len() as u32) as usize;
        if at == self.page.len() {
            self.page.push(PageTerm { term: index, ..PageTerm::default() });
            if let Some(snapshots) = &mut self.snapshots {
                let form_counts = term.forms.iter().map(|&(_, count)| count).collect();
                snapshots.push(TermSnapshot {
                    list: term.list.len(),
                    word_probability: term.word_probability,
                    form_counts,
                });
            }
        }
        let here = &mut self.page[at];
        (term, here)
    }

    pub fn add(&mut self, token: &str, mention: &Mention) {
        if let Some(language) = mention.language.filter(|&language| language != self.language) {
            let of_page = self.language;
            self.set_language(language);
            self.add(token, mention);
            return self.set_language(of_page);
        }
        let Some(own) = self.known_in_language.get(token).or_else(|| self.learn(token)) else { return };
        self.add_to(own, mention);
        if own.has_variants {
            let mention = Mention { count: mention.count * VARIANT_COUNT, keeps_position: false, ..*mention };
            // The word is only about half of the token, and so fills less of a title or a heading.
            let mention = Mention { line_ratio: mention.line_ratio.saturating_mul(2), ..mention };
            for index in 0..self.variants[&(self.language, own.term, own.form)].len() {
                self.add_to(self.variants[&(self.language, own.term, own.form)][index], &mention);
            }
        }
    }

    #[inline(always)]
    fn add_to(&mut self, TermForm { term: index, form, .. }: TermForm, mention: &Mention) {
        let (term, here) = self.on_page(index as usize);
        term.forms[usize::from(form)].1 += 1;
        term.word_probability += (mention.word_probability * 100.0) as u64;
        here.frequencies[mention.field as usize] += mention.count;
        if matches!(mention.field, TextField::Emphasis | TextField::Heading) {
            here.frequencies[TextField::Body as usize] += mention.count.max(0.5);
        }

        let (best_field, votes) = match mention.field {
            TextField::Title => (BestField::Title, 1 << 20),
            TextField::Heading => (BestField::Heading, 16),
            _ => (BestField::Body, 1),
        };
        let best = &mut here.best;
        best.form_lead += if here.form == form { votes } else { -votes };
        if best.form_lead < 0 {
            (here.form, best.form_lead) = (form, -best.form_lead);
        }
        if (best_field, !mention.line_ratio) > (best.best_field, !best.line_ratio) {
            (best.best_field, best.line_ratio) = (best_field, mention.line_ratio);
        }

        let Some(position) = mention.position else { return };
        let merit = mention.passage_merit;
        if merit > best.passage_merit {
            (best.passage, best.passage_merit) = (position / POSITIONS_PER_PASSAGE, merit);
        }
        if mention.keeps_position && position >= here.next_position {
            push(&mut term.list, position + 1 - here.next_position);
            here.next_position = position + 1;
            self.bytes += POSITION_BYTES;
        }
    }

    pub fn end_page(&mut self, page: u32) -> FieldSizes {
        let mut sizes = FieldSizes::default();
        self.last_page.clear();
        for here in self.page.drain(..) {
            self.last_page.push(here.term);
            let BestMention { best_field, line_ratio, passage, .. } = here.best;
            let is_word = self.terms[here.term].is_word();
            let mut record = RawPosting { page, sixteenths: [0; 5], best_field, line_ratio, passage, form: here.form };
            for (field, frequency) in here.frequencies.iter().enumerate().filter(|(_, frequency)| **frequency > 0.0) {
                record.sixteenths[field] = (frequency * 16.0).ceil() as u32;
                let frequency = record.sixteenths[field] as f32 / 16.0;
                if is_word {
                    sizes.lengths[field] += frequency;
                    sizes.norms[field] += damped(frequency).powi(2);
                }
            }
            let term = &mut self.terms[here.term];
            (term.on_page, term.pages) = (None, term.pages + 1);
            record.write(&mut term.list);
            self.bytes += RECORD_BYTES;
        }
        FieldSizes { norms: sizes.norms.map(f32::sqrt), ..sizes }
    }

    /// The terms of the page that has just ended, each with its record and positions. All earlier pages must have been forgotten.
    pub fn last_page(&self) -> impl Iterator<Item = (&str, RawPosting, &[u8])> {
        self.last_page.iter().map(|&term| &self.terms[term]).filter_map(|term| {
            RawPosting::read(&mut &term.list[..]).map(|(record, positions)| (term.key.as_str(), record, positions))
        })
    }

    /// If this is done for every page, a run has only the terms' forms and counts.
    pub fn forget_last_page(&mut self) {
        for term in self.last_page.drain(..) {
            let list = &mut self.terms[term].list;
            let positions = list.iter().take_while(|&&byte| byte != 0).filter(|&&byte| byte < 0x80).count();
            self.bytes -= RECORD_BYTES + POSITION_BYTES * positions;
            list.clear();
        }
    }

    pub fn is_full(&self) -> bool {
        self.bytes * rayon::current_num_threads() > MEMORY_BYTES
    }

    /// Writes out what has been gathered, and starts afresh.
    pub fn spill(&mut self, spool: &Spool) -> Result<Run> {
        let mut terms = std::mem::replace(self, Self::new(self.analyzer)).terms;
        terms.sort_unstable_by(|a, b| a.key.cmp(&b.key));
        let mut bytes = 0;
        let ends_piece = |term: &RunTerm| {
            bytes += term.list.len() + TERM_BYTES;
            bytes >= PIECE_BYTES && std::mem::take(&mut bytes) > 0
        };
        terms.split_inclusive(ends_piece).map(|piece| spool.save(&piece)).collect()
    }
}
