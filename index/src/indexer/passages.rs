//! Cuts a page's text into passages, at paragraph ends where it can, and gives out positions.

use super::{Blocks, keyed};
use crate::corpus::Page;
use crate::storage::cache::BuildCache;
use crate::storage::spool::Spool;
use anyhow::Result;
use findling_core::bundle::passages::{self, POSITIONS_PER_PASSAGE, PageSection, Passage, line_kind};
use findling_core::text::{Language, Token, tokenize};
use findling_document::{PageText, Paragraph, Role};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use xxhash_rust::xxh3::xxh3_128;

/// A passage ends at the next paragraph's start once it is this long.
const PASSAGE_BYTES: usize = 3200;
/// Text that takes no positions, such as one endless word, is cut to keep within these.
const MAX_WORD_BYTES: usize = 3000;
const MAX_PASSAGE_BYTES: usize = 16_000;
/// A paragraph that must be cut goes on this far, so that a match at the cut keeps its context.
const OVERLAP_POSITIONS: u32 = 8;
/// Smaller passages share a block.
const MIN_BLOCK_BYTES: usize = 1600;

const UNSAFE_IN_FRAGMENT: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`').add(b'%').add(b'#').add(b'\'');

pub struct Cutter<'a> {
    content: &'a PageText,
    current: Passage,
    section: Option<u32>,
    next_position: u32,
    is_after_heading: bool,
}

impl<'a> Cutter<'a> {
    pub fn new(number: u32, page: &Page, content: &'a PageText, language: Language, first_position: u32) -> Self {
        let current = Passage {
            page: number,
            number: 0,
            url: page.stored_url(),
            title: page.shown_title(),
            language,
            meta: content.meta.clone(),
            sections: Vec::new(),
            starts_mid_paragraph: false,
            ends_mid_paragraph: false,
            text: String::new(),
            line_kinds: String::new(),
            minor_bytes: 0,
        };
        Self { content, current, section: None, next_position: first_position, is_after_heading: false }
    }

    /// Adds a paragraph that takes this many positions, with its tokens if they are at hand. Returns its first position.
    pub fn add(
        &mut self,
        paragraph: &Paragraph,
        tokens: Option<&[Token]>,
        positions: u32,
        out: &mut Vec<Passage>,
    ) -> u32 {
        let room = self.end_position().saturating_sub(self.next_position);
        // A heading belongs with the text after it: it starts a passage sooner, and never ends one.
        let is_heading = matches!(paragraph.role, Role::Heading | Role::Term);
        let (wanted, bytes) = if is_heading {
            (positions + POSITIONS_PER_PASSAGE / 12, self.current.text.len() * 5 / 4)
        } else {
            (positions, self.current.text.len())
        };
        let is_full = bytes >= PASSAGE_BYTES || (wanted > room && room < POSITIONS_PER_PASSAGE / 4);
        let follows_heading = std::mem::replace(&mut self.is_after_heading, is_heading) && !is_heading;
        if is_full && !follows_heading && !self.current.text.is_empty() {
            self.next_position = self.end_position();
            self.start_next(out);
        }

        let first = self.next_position;
        let text = self.content.text_of(paragraph);
        let mut own_tokens = Vec::new();
        if tokens.is_none() && first + positions > self.end_position() {
            tokenize(text, &mut own_tokens);
        }
        let (mut start, mut rest) = (0, tokens.unwrap_or(&own_tokens));
        while first + positions > self.end_position() {
            let fitting = self.end_position().saturating_sub(first);
            rest = &rest[rest.iter().take_while(|token| token.position < fitting).count()..];
            let start_of =
                |position| rest.iter().find(|token| token.position >= position).map_or(text.len(), |token| token.start);
            let end = start_of(fitting + OVERLAP_POSITIONS);
            self.push_text(paragraph, text[start..end.max(start)].trim_end());
            self.current.ends_mid_paragraph = end < text.len();
            self.start_next(out);
            start = start_of(fitting).max(start);
            self.current.starts_mid_paragraph = start > 0;
        }
        self.push_text(paragraph, &text[start..]);
        // One position stays free, so that no phrase reaches from one paragraph into the next.
        self.next_position = first + positions + 1;
        first
    }

    fn end_position(&self) -> u32 {
        (self.current.number + 1) * POSITIONS_PER_PASSAGE
    }

    fn push_text(&mut self, paragraph: &Paragraph, text: &str) {
        let before = self.current.text.len();
        self.append(paragraph, text);
        if paragraph.is_minor {
            self.current.minor_bytes += (self.current.text.len() - before) as u32;
        }
    }

    fn append(&mut self, paragraph: &Paragraph, text: &str) {
        let passage = &mut self.current;
        if !passage.text.is_empty() {
            passage.text.push('\n');
        }
        if self.section.replace(paragraph.section) != Some(paragraph.section) {
            let section = &self.content.sections[paragraph.section as usize];
            // The heading that repeats the title is the top of the page.
            let mut earlier = self.content.sections[..paragraph.section as usize].iter();
            let is_top = earlier.all(|section| section.heading.is_empty()) && passage.title.contains(&section.heading);
            let (heading, anchor) = if is_top { ("", "") } else { (section.heading.as_str(), section.anchor.as_str()) };
            let anchor = utf8_percent_encode(anchor, UNSAFE_IN_FRAGMENT).to_string();
            passage.sections.push(PageSection { start: passage.text.len() as u32, heading: heading.into(), anchor });
        }
        passage.line_kinds.push(char::from(match paragraph.role {
            Role::Heading | Role::Term => line_kind::HEADING,
            Role::Code | Role::Links => line_kind::SECONDARY,
            _ => line_kind::PROSE,
        }));
        if text.len() <= MAX_WORD_BYTES && passage.text.len() < MAX_PASSAGE_BYTES {
            return passage.text.push_str(text);
        }
        for word in text.split_inclusive(' ') {
            let kept =
                word.floor_char_boundary(MAX_WORD_BYTES.min(MAX_PASSAGE_BYTES.saturating_sub(passage.text.len())));
            passage.text.push_str(&word[..kept]);
            if kept < word.len() && kept > 0 {
                passage.text.push_str("… ");
            }
        }
    }

    fn start_next(&mut self, out: &mut Vec<Passage>) {
        let (text, sections) = (std::mem::take(&mut self.current.text), std::mem::take(&mut self.current.sections));
        out.push(Passage { text, sections, ..self.current.clone() });
        self.current.number += 1;
        (self.current.starts_mid_paragraph, self.current.ends_mid_paragraph) = (false, false);
        self.current.minor_bytes = 0;
        self.current.line_kinds.clear();
        self.section = None;
    }

    pub fn finish(self, out: &mut Vec<Passage>) {
        out.push(self.current);
    }
}

pub fn seal(mut rest: &[Passage], dictionary: &[u8], cache: &BuildCache, spool: &Spool) -> Result<Blocks> {
    let dictionary_hash = xxh3_128(dictionary);
    let (mut keys, mut blocks) = (Vec::new(), Vec::new());
    while let [first, others @ ..] = rest {
        let mut bytes = first.text.len();
        let joining = others.iter().take_while(|next| {
            let is_small = bytes.min(next.text.len()) < MIN_BLOCK_BYTES;
            bytes += next.text.len() + next.title.len();
            is_small && bytes <= PASSAGE_BYTES
        });
        let (together, after) = rest.split_at(1 + joining.count());
        let (key, plain) = passages::encode(together);
        keys.push(key);
        blocks
            .push(cache.remember("passages", (dictionary_hash, &plain), || Ok(passages::deflate(&plain, dictionary)))?);
        rest = after;
    }
    keyed(keys, &blocks, spool)
}
