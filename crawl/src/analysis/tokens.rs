//! Goes through a page's tags and text as HTML's tokenizer reads them. It keeps no open elements, so nesting costs
//! nothing.

use html5gum::{Emitter, State, Tokenizer};
use std::convert::Infallible;

/// The elements that can lead somewhere, or say how a page's links are meant.
const TAGS: [&str; 7] = ["a", "area", "base", "frame", "iframe", "link", "meta"];

pub enum Token<'a> {
    /// The start of one of [`TAGS`], if it has attributes.
    Tag(&'a Tag),
    /// A run of what a reader sees, or the title.
    Text { text: &'a [u8], is_title: bool },
}

#[derive(Default)]
pub struct Tag {
    pub name: &'static str,
    attributes: Vec<AttributeSpan>,
    /// The names and values of the attributes, one after the other.
    bytes: Vec<u8>,
}

/// Where an attribute lies in [`Tag::bytes`]. Its name ends where its value starts.
struct AttributeSpan {
    name_start: usize,
    value_start: usize,
    end: usize,
}

impl Tag {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        let span =
            self.attributes.iter().find(|span| &self.bytes[span.name_start..span.value_start] == name.as_bytes())?;
        std::str::from_utf8(&self.bytes[span.value_start..span.end]).ok()
    }

    fn start_attribute(&mut self) {
        let end = self.bytes.len();
        self.attributes.push(AttributeSpan { name_start: end, value_start: end, end });
    }

    /// Adds to the last attribute, and returns that. A tag that is not one of [`TAGS`] has none, and keeps nothing.
    fn push(&mut self, part: &[u8]) -> Option<&mut AttributeSpan> {
        let span = self.attributes.last_mut()?;
        self.bytes.extend_from_slice(part);
        span.end = self.bytes.len();
        Some(span)
    }
}

pub fn for_each(html: &str, wants_text: bool, visit: impl FnMut(Token)) {
    let reader = Reader { visit, wants_text, current: Current::default() };
    let Ok(()) = Tokenizer::new_with_emitter(html, reader).finish();
}

struct Reader<F> {
    visit: F,
    wants_text: bool,
    current: Current,
}

#[derive(Default)]
struct Current {
    name: Vec<u8>,
    is_start_tag: bool,
    is_self_closing: bool,
    tag: Tag,
    text: Vec<u8>,
    /// The open element whose content is no markup, and how that is read.
    raw: Option<(Vec<u8>, State)>,
}

impl<F: FnMut(Token)> Reader<F> {
    fn init_tag(&mut self, is_start_tag: bool) {
        let current = &mut self.current;
        (current.is_start_tag, current.is_self_closing) = (is_start_tag, false);
        current.name.clear();
        current.tag.bytes.clear();
        current.tag.attributes.clear();
    }

    fn end_text(&mut self) {
        if !self.current.text.is_empty() {
            (self.visit)(Token::Text { text: &self.current.text, is_title: self.current.raw.is_some() });
            self.current.text.clear();
        }
    }
}

impl<F: FnMut(Token)> Emitter for Reader<F> {
    type Token = Infallible;

    fn init_start_tag(&mut self) {
        self.init_tag(true);
    }

    fn init_end_tag(&mut self) {
        self.init_tag(false);
    }

    fn push_tag_name(&mut self, part: &[u8]) {
        self.current.name.extend_from_slice(part);
    }

    fn set_self_closing(&mut self) {
        self.current.is_self_closing = true;
    }

    fn init_attribute(&mut self) {
        let current = &mut self.current;
        if let Some(name) = TAGS.into_iter().find(|known| current.is_start_tag && known.as_bytes() == current.name) {
            current.tag.name = name;
            current.tag.start_attribute();
        }
    }

    fn push_attribute_name(&mut self, part: &[u8]) {
        if let Some(span) = self.current.tag.push(part) {
            span.value_start = span.end;
        }
    }

    fn push_attribute_value(&mut self, part: &[u8]) {
        self.current.tag.push(part);
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        self.end_text();
        let current = &mut self.current;
        if !current.tag.attributes.is_empty() {
            (self.visit)(Token::Tag(&current.tag));
        }
        // An SVG icon may have `<title/>`, which must not turn the rest of the page into a title.
        let has_content = current.is_start_tag && !current.is_self_closing;
        let state = html5gum::naive_next_state(&current.name).filter(|_| has_content);
        current.raw = state.map(|state| (current.name.clone(), state));
        state
    }

    fn current_is_appropriate_end_tag_token(&mut self) -> bool {
        self.current.raw.as_ref().is_some_and(|(name, _)| *name == self.current.name)
    }

    fn emit_string(&mut self, part: &[u8]) {
        if self.wants_text && matches!(self.current.raw, None | Some((_, State::RcData))) {
            self.current.text.extend_from_slice(part);
        }
    }

    fn emit_eof(&mut self) {
        self.end_text();
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }

    fn pop_token(&mut self) -> Option<Infallible> {
        None
    }

    // Errors, comments, doctypes and processing instructions tell nothing of links.
    fn emit_error(&mut self, _: html5gum::Error) {}
    fn set_last_start_tag(&mut self, _: Option<&[u8]>) {}
    fn init_comment(&mut self) {}
    fn push_comment(&mut self, _: &[u8]) {}
    fn emit_current_comment(&mut self) {}
    fn init_doctype(&mut self) {}
    fn set_force_quirks(&mut self) {}
    fn push_doctype_name(&mut self, _: &[u8]) {}
    fn set_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn set_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn emit_current_doctype(&mut self) {}
    fn init_processing_instruction(&mut self) {}
    fn push_processing_instruction_target(&mut self, _: &[u8]) {}
    fn push_processing_instruction_data(&mut self, _: &[u8]) {}
    fn emit_current_processing_instruction(&mut self) {}
}
