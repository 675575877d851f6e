//! Gathers one thread's occurrences by term, and spills them to disk as sorted runs.

use crate::spool::{Spool, Stored};
use anyhow::Result;
use findling_core::bundle::passages::POSITIONS_PER_PASSAGE;
use findling_core::bundle::postings::Place;
use findling_core::text::{Analyzer, Language, stem};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

/// What all threads together may hold before they spill.
const MEMORY_BYTES: usize = 96 << 20;
/// A run is read back in pieces of about this size.
const PIECE_BYTES: usize = 64 << 10;
/// Further forms of a term count as its first.
const MAX_FORMS: usize = 250;

#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    Body,
    Emphasis,
    Heading,
    Title,
    AnchorText,
}

/// One number for each [`Field`].
pub type PerField<T> = [T; 5];

#[derive(Clone, Copy)]
pub struct Occurrence {
    pub field: Field,
    /// What it adds to the term's frequency.
    pub count: f32,
    pub wordness: f32,
    pub line: u8,
    pub position: Option<u32>,
    pub keeps_position: bool,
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

/// A term on one page. In a list, its positions come before it: each gap plus one, then a zero.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Record {
    pub page: u32,
    /// In sixteenths.
    sixteenths: PerField<u32>,
    place: u8,
    pub line: u8,
    pub passage: u32,
    /// An index into the run's forms of the term.
    pub form: u8,
}

impl Record {
    pub fn frequencies(&self) -> PerField<f32> {
        self.sixteenths.map(|sixteenths| sixteenths as f32 / 16.0)
    }

    pub fn place(&self) -> Place {
        [Place::Body, Place::Heading, Place::Title][usize::from(self.place)]
    }

    /// Reads the next record of a list, and appends its positions.
    pub fn read(list: &mut &[u8], positions: &mut Vec<u32>) -> postcard::Result<Self> {
        let mut next = 0;
        loop {
            let step: u32;
            (step, *list) = postcard::take_from_bytes(list)?;
            if step == 0 {
                let record;
                (record, *list) = postcard::take_from_bytes(list)?;
                return Ok(record);
            }
            next += step;
            positions.push(next - 1);
        }
    }
}

/// All that one run has for a term.
#[derive(Default, Serialize, Deserialize)]
pub struct RunTerm {
    pub key: String,
    /// Each with how often it occurs.
    pub forms: Vec<(String, u64)>,
    /// Summed over the occurrences, in hundredths: whole numbers add up alike in any order.
    pub wordness: u64,
    #[serde(with = "serde_bytes")]
    pub list: Vec<u8>,
    /// Where the current page has the term, plus one.
    #[serde(skip)]
    on_page: usize,
}

/// Pieces that each hold a `Vec<RunTerm>`, sorted throughout.
pub type Run = Vec<Stored>;

/// A term of the current page.
#[derive(Default)]
struct PageTerm {
    term: usize,
    frequencies: PerField<f32>,
    record: Record,
    next_position: u32,
    /// How good a sight of the term `record.passage` gives.
    passage_merit: u16,
    /// The lead of `record.form` in a running majority vote.
    form_lead: i32,
}

pub struct Inverter<'a> {
    analyzer: &'a Analyzer,
    terms: Vec<RunTerm>,
    term_by_key: HashMap<String, usize>,
    /// From a token as written to its term and form, so that each is folded and stemmed once.
    known: HashMap<Language, HashMap<Box<str>, (u32, u8)>>,
    language: Language,
    known_in_language: HashMap<Box<str>, (u32, u8)>,
    page: Vec<PageTerm>,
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
            known_in_language: HashMap::default(),
            page: Vec::new(),
            bytes: 0,
        }
    }

    pub fn start_page(&mut self, language: Language) {
        if language != self.language {
            let known = self.known.remove(&language).unwrap_or_default();
            self.known.insert(
                std::mem::replace(&mut self.language, language),
                std::mem::replace(&mut self.known_in_language, known),
            );
        }
    }

    fn learn(&mut self, token: &str) -> Option<(u32, u8)> {
        let mut form = String::new();
        self.analyzer.fold(token, &mut form);
        // Folding can empty a token, or lengthen it past what a key may be.
        if form.is_empty() || form.len() > 200 {
            return None;
        }
        let term = *self.term_by_key.entry(stem(token, &form, self.language)).or_insert_with_key(|key| {
            self.terms.push(RunTerm { key: key.clone(), ..RunTerm::default() });
            self.terms.len() - 1
        });
        let forms = &mut self.terms[term].forms;
        let index = forms.iter().position(|(known, _)| *known == form).unwrap_or(forms.len());
        if index == forms.len() && index < MAX_FORMS {
            forms.push((form, 0));
        }
        let found = (term as u32, (index % MAX_FORMS) as u8);
        self.known_in_language.insert(token.into(), found);
        self.bytes += 250 + 4 * token.len();
        Some(found)
    }

    pub fn add(&mut self, token: &str, occurrence: &Occurrence) {
        let Some((index, form)) = self.known_in_language.get(token).copied().or_else(|| self.learn(token)) else {
            return;
        };
        let term = &mut self.terms[index as usize];
        if term.on_page == 0 {
            self.page.push(PageTerm { term: index as usize, ..PageTerm::default() });
            term.on_page = self.page.len();
        }
        let here = &mut self.page[term.on_page - 1];
        term.forms[usize::from(form)].1 += 1;
        term.wordness += (occurrence.wordness * 100.0) as u64;
        here.frequencies[occurrence.field as usize] += occurrence.count;
        if matches!(occurrence.field, Field::Emphasis | Field::Heading) {
            here.frequencies[Field::Body as usize] += occurrence.count.max(0.5);
        }

        let (place, votes) = match occurrence.field {
            Field::Title => (Place::Title, 1 << 20),
            Field::Heading => (Place::Heading, 16),
            _ => (Place::Body, 1),
        };
        here.form_lead += if here.record.form == form { votes } else { -votes };
        if here.form_lead < 0 {
            (here.record.form, here.form_lead) = (form, -here.form_lead);
        }
        if (place as u8, !occurrence.line) > (here.record.place, !here.record.line) {
            (here.record.place, here.record.line) = (place as u8, occurrence.line);
        }

        let Some(position) = occurrence.position else { return };
        // The heading that the term fills most shows it best, and else its first mention.
        let merit = match occurrence.field {
            Field::Heading => 1000 - u16::from(occurrence.line),
            Field::Title => 0,
            _ => 1 + u16::from(occurrence.count >= 1.0),
        };
        if merit > here.passage_merit {
            (here.record.passage, here.passage_merit) = (position / POSITIONS_PER_PASSAGE, merit);
        }
        if occurrence.keeps_position && position >= here.next_position {
            push(&mut term.list, &(position + 1 - here.next_position));
            here.next_position = position + 1;
            self.bytes += 2;
        }
    }

    pub fn end_page(&mut self, page: u32) -> FieldSizes {
        let mut sizes = FieldSizes::default();
        for here in self.page.drain(..) {
            let record = Record {
                page,
                sixteenths: here.frequencies.map(|frequency| (frequency * 16.0).ceil() as u32),
                ..here.record
            };
            for (field, frequency) in
                record.frequencies().into_iter().enumerate().filter(|(_, frequency)| *frequency > 0.0)
            {
                sizes.lengths[field] += frequency;
                sizes.norms[field] += damped(frequency).powi(2);
            }
            let term = &mut self.terms[here.term];
            term.on_page = 0;
            push(&mut term.list, &(0u32, record));
            self.bytes += 20;
        }
        FieldSizes { norms: sizes.norms.map(f32::sqrt), ..sizes }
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
            bytes += term.list.len() + 2 * term.key.len();
            bytes >= PIECE_BYTES && std::mem::take(&mut bytes) > 0
        };
        terms.split_inclusive(ends_piece).map(|piece| spool.save(&piece)).collect()
    }
}

#[inline]
fn push(list: &mut Vec<u8>, value: &impl Serialize) {
    list.extend_from_slice(postcard::to_slice(value, &mut [0; 48]).expect("a record is shorter than the buffer"));
}
