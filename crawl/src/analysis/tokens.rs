//! Goes through a page's tags and text as HTML's tokenizer reads them. It keeps no open elements, so nesting costs nothing.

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
    /// Where each name starts in `bytes`, where its value starts, and where that ends.
    attributes: Vec<[usize; 3]>,
    bytes: Vec<u8>,
}

impl Tag {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        let &[_, start, end] = self.attributes.iter().find(|it| &self.bytes[it[0]..it[1]] == name.as_bytes())?;
        std::str::from_utf8(&self.bytes[start..end]).ok()
    }

    /// Adds to the last attribute, and moves its places from `first_place` on.
    fn push(&mut self, part: &[u8], first_place: usize) {
        if let Some(places) = self.attributes.last_mut() {
            self.bytes.extend_from_slice(part);
            places[first_place..].fill(self.bytes.len());
        }
    }
}

pub fn for_each(html: &str, wants_text: bool, visit: impl FnMut(Token)) {
    let reader = Reader { visit, wants_text, now: Reading::default() };
    let Ok(()) = Tokenizer::new_with_emitter(html, reader).finish();
}

struct Reader<F> {
    visit: F,
    wants_text: bool,
    now: Reading,
}

#[derive(Default)]
struct Reading {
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
        let now = &mut self.now;
        (now.is_start_tag, now.is_self_closing) = (is_start_tag, false);
        now.name.clear();
        now.tag.bytes.clear();
        now.tag.attributes.clear();
    }

    fn end_text(&mut self) {
        if !self.now.text.is_empty() {
            (self.visit)(Token::Text { text: &self.now.text, is_title: self.now.raw.is_some() });
            self.now.text.clear();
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
        self.now.name.extend_from_slice(part);
    }

    fn set_self_closing(&mut self) {
        self.now.is_self_closing = true;
    }

    fn init_attribute(&mut self) {
        let now = &mut self.now;
        if let Some(name) = TAGS.into_iter().find(|known| now.is_start_tag && known.as_bytes() == now.name) {
            now.tag.name = name;
            now.tag.attributes.push([now.tag.bytes.len(); 3]);
        }
    }

    fn push_attribute_name(&mut self, part: &[u8]) {
        self.now.tag.push(part, 1);
    }

    fn push_attribute_value(&mut self, part: &[u8]) {
        self.now.tag.push(part, 2);
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        self.end_text();
        let now = &mut self.now;
        if !now.tag.attributes.is_empty() {
            (self.visit)(Token::Tag(&now.tag));
        }
        // In an SVG icon, `<title/>` is whole.
        let has_content = now.is_start_tag && !now.is_self_closing;
        let state = html5gum::naive_next_state(&now.name).filter(|_| has_content);
        now.raw = state.map(|state| (now.name.clone(), state));
        state
    }

    fn current_is_appropriate_end_tag_token(&mut self) -> bool {
        self.now.raw.as_ref().is_some_and(|(name, _)| *name == self.now.name)
    }

    fn emit_string(&mut self, part: &[u8]) {
        if self.wants_text && matches!(self.now.raw, None | Some((_, State::RcData))) {
            self.now.text.extend_from_slice(part);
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
