//! Goes through one page: hands each token to the inverter, and the text to the passage cutter.

use super::chinese::{Segmenter, Words};
use super::invert::{FieldSizes, Inverter, Mention, Recorded, TextField};
use super::mentions;
use super::passages::Cutter;
use super::rows::translations::Links;
use crate::corpus::{AnchorText, Corpus};
use crate::storage::cache::BuildCache;
use anyhow::Result;
use findling_core::bundle::passages::Passage;
use findling_core::text::{Analyzer, Language, Token, tokenize};
use findling_document::{PageText, Paragraph, Role};
use serde::Serialize;
use std::ops::Range;
use xxhash_rust::xxh3::xxh3_128;

/// A longer start of a table row is a sentence, not a label.
const MAX_ROW_LABEL_SLOTS: u32 = 8;
/// What a word counts for in a paragraph that is likely no part of the content.
const MINOR_COUNT: f32 = 0.2;
/// The [`Mention::passage_merit`] of a heading, less the heading's length in relation to the term.
const HEADING_MERIT: u16 = 1000;
/// The same for an abbreviation where it is introduced. Only a heading of up to two words shows it better.
const DEFINITION_MERIT: u16 = HEADING_MERIT - 5;

pub struct PageAnalyser<'a> {
    analyzer: &'a Analyzer,
    cache: &'a BuildCache,
    /// A hash of the owner's Chinese words.
    own_words: u128,
    pub inverter: Inverter<'a>,
    segmenter: Segmenter<'a>,
    tokens: Vec<Token>,
}

/// All of a page that its analysis depends on.
#[derive(Serialize)]
struct Text<'a> {
    language: Language,
    /// Those of the page's inner languages that the site has a stemmer for.
    inner_languages: Vec<Language>,
    title: &'a str,
    rest_of_title: [&'a str; 2],
    content: &'a PageText,
}

impl Text<'_> {
    fn encode(&self) -> Vec<u8> {
        postcard::to_extend(self, Vec::with_capacity(2 * self.content.text.len())).expect("text serialises")
    }
}

impl<'a> PageAnalyser<'a> {
    pub fn new(analyzer: &'a Analyzer, words: &'a Words, cache: &'a BuildCache) -> Self {
        Self {
            analyzer,
            cache,
            own_words: xxh3_128(words.own.join("\n").as_bytes()),
            inverter: Inverter::new(analyzer),
            segmenter: Segmenter::new(words),
            tokens: Vec::new(),
        }
    }

    pub fn analyse(
        &mut self,
        corpus: &Corpus,
        links: &Links,
        number: u32,
        passages: &mut Vec<Passage>,
    ) -> Result<FieldSizes> {
        let page = &corpus.pages[number as usize];
        let mut content = corpus.content(page)?;
        content.meta.extend(links.get(&number).into_iter().flatten().cloned());
        let (language, content) = (Language::of_page(&page.lang), &content);
        let is_used = |language: &Language| content.languages.iter().any(|span| span.language == *language);
        let inner_languages = self.analyzer.languages.iter().copied().filter(is_used).collect();
        let text =
            Text { language, inner_languages, title: page.own_title(), rest_of_title: page.rest_of_title(), content };
        self.inverter.set_language(language);
        let (_, title_slots) = tokenize(text.title, &mut self.tokens);
        let mut cutter = Cutter::new(number, page, content, language, title_slots + 2);

        match self.cache.key("analysis", || (self.own_words, text.encode())) {
            None => _ = self.add_text(&text, &mut cutter, passages),
            Some(key) if let Some(analysis) = self.cache.get(key) => {
                let (lengths, terms): (Vec<u32>, Vec<Recorded>) = postcard::from_bytes(&analysis)?;
                self.inverter.replay(&terms);
                for (paragraph, positions) in content.paragraphs.iter().zip(lengths) {
                    cutter.add(paragraph, None, positions, passages);
                }
            }
            Some(key) => {
                self.inverter.start_recording();
                let lengths = self.add_text(&text, &mut cutter, passages);
                self.cache.put(key, &postcard::to_allocvec(&(lengths, self.inverter.stop_recording()))?);
            }
        }
        cutter.finish(passages);

        for AnchorText { text, pages, .. } in corpus.anchor_texts(number) {
            let (_, slots) = self.scan(text);
            // A link that is just the term names the page. A longer one only mentions it.
            self.add(text, |token, mention| {
                let share = (token.slots as f32 / slots as f32).sqrt();
                Mention { field: TextField::AnchorText, count: mention.count * *pages as f32 * share, ..mention }
            });
        }
        Ok(self.inverter.end_page(number))
    }

    /// Returns how many positions each paragraph takes.
    fn add_text(&mut self, text: &Text, cutter: &mut Cutter, passages: &mut Vec<Passage>) -> Vec<u32> {
        let Text { title, rest_of_title, content, .. } = *text;
        let (_, title_slots) = self.scan(title);
        self.add(title, |token, mention| Mention {
            field: TextField::Title,
            position: Some(token.position),
            line_ratio: line_ratio(token, title_slots),
            ..mention
        });

        for rest in rest_of_title {
            self.scan(rest);
            self.add(rest, |_, mention| Mention { count: mention.count / 2.0, ..mention });
        }

        let add_paragraph = |paragraph| {
            let text = content.text_of(paragraph);
            let (positions, _) = self.scan(text);
            let first = cutter.add(paragraph, Some(&self.tokens), positions, passages);
            self.add_paragraph(text, paragraph, first, content);
            positions
        };
        content.paragraphs.iter().map(add_paragraph).collect()
    }

    /// Tokenises `text`, and returns how many positions and slots it takes.
    fn scan(&mut self, text: &str) -> (u32, u32) {
        let (positions, slots) = tokenize(text, &mut self.tokens);
        self.segmenter.segment(text, &self.tokens, slots, self.analyzer);
        (positions, slots)
    }

    fn add_paragraph(&mut self, text: &str, paragraph: &Paragraph, first_position: u32, content: &PageText) {
        // In `connect(host, port)` or `timeout (integer)`, the name comes before the bracket.
        let name_end = match paragraph.role {
            Role::Heading | Role::Term | Role::RowLabel => text.find('(').filter(|&at| at > 0).unwrap_or(text.len()),
            Role::Prose | Role::Links | Role::Teaser | Role::Code | Role::Annotation => 0,
        };
        let name_slots =
            self.tokens.iter().take_while(|token| token.end <= name_end).map(|token| token.slot + token.slots).max();
        let name_slots = name_slots.filter(|&slots| paragraph.role != Role::RowLabel || slots <= MAX_ROW_LABEL_SLOTS);

        let styles = overlapping(&content.styles, &paragraph.range, |style| &style.range);
        let spans = overlapping(&content.languages, &paragraph.range, |span| &span.range);
        let stemmers = &self.analyzer.languages;
        self.add(text, |token, mut mention| {
            mention.position = Some(first_position + token.position);
            let at = paragraph.range.start + token.end as u32 - 1;
            if let Some(span) = covering(spans, at, |span| &span.range) {
                mention.language = Some(span.language).filter(|language| stemmers.contains(language));
            }
            if let Some(style) = covering(styles, at, |style| &style.range) {
                mention.count *= style.weight * style.weight;
                mention.field = if style.is_emphasis { TextField::Emphasis } else { TextField::Body };
            }
            if let Some(slots) = name_slots.filter(|_| token.end <= name_end) {
                (mention.field, mention.line_ratio) = (TextField::Heading, line_ratio(token, slots));
            } else if matches!(paragraph.role, Role::Links | Role::Teaser) {
                // Such text is about the page that it leads to.
                mention.count *= 0.4;
            }
            if paragraph.is_minor {
                (mention.field, mention.count) = (TextField::Body, mention.count * MINOR_COUNT);
            }
            mention.passage_merit = passage_merit(&mention, paragraph, text, token);
            mention
        });
    }

    /// Adds the tokens that were scanned last. `locate` says where each stands.
    fn add(&mut self, text: &str, locate: impl Fn(&Token, Mention) -> Mention) {
        mentions::add(text, &self.tokens, &self.segmenter, &mut self.inverter, locate);
    }
}

/// The heading that a term fills most shows it best. Then come prose, samples of code, lists of links and minor text.
fn passage_merit(mention: &Mention, paragraph: &Paragraph, text: &str, token: &Token) -> u16 {
    match paragraph.role {
        _ if mention.field == TextField::Heading => HEADING_MERIT - u16::from(mention.line_ratio),
        _ if paragraph.is_minor => 1,
        Role::Links | Role::Teaser => 2,
        Role::Code => 3 + u16::from(mention.count >= 1.0),
        _ if mention.count < 1.0 => 3,
        _ if introduces_abbreviation(text, token) => DEFINITION_MERIT,
        _ => 5,
    }
}

/// Whether a token stands as `WAL` does in "write-ahead log (WAL)": in brackets, after words with its initials.
fn introduces_abbreviation(text: &str, token: &Token) -> bool {
    if text.as_bytes().get(token.end) != Some(&b')') {
        return false;
    }
    let (Some(before), letters) = (text[..token.start].strip_suffix(" ("), token.text(text)) else { return false };
    let count = letters.chars().count();
    // Small words such as "of" may stand between those that give a letter.
    let mut initials = before.rsplit([' ', '-']).take(2 * count).filter_map(|word| word.chars().next());
    count > 1 && letters.chars().rev().all(|letter| initials.any(|initial| initial.to_uppercase().eq([letter])))
}

/// Those of the ordered `items` that overlap `range`.
fn overlapping<'a, T>(items: &'a [T], range: &Range<u32>, range_of: impl Fn(&T) -> &Range<u32>) -> &'a [T] {
    let items = &items[items.partition_point(|item| range_of(item).end <= range.start)..];
    &items[..items.partition_point(|item| range_of(item).start < range.end)]
}

/// The one of the ordered `items` that has the byte `at`.
fn covering<T>(items: &[T], at: u32, range_of: impl Fn(&T) -> &Range<u32>) -> Option<&T> {
    items.get(items.partition_point(|item| range_of(item).end <= at)).filter(|item| range_of(item).start <= at)
}

/// See [`findling_core::bundle::postings::Posting::line_ratio`].
fn line_ratio(token: &Token, line_slots: u32) -> u8 {
    ((2 * line_slots + token.slots / 2) / token.slots).min(255) as u8
}
