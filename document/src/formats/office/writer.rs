//! Writes a word processor's paragraphs as HTML.

use super::styles::{Formatting, Language, Role};
use crate::formats::Document;
use crate::formats::document::{first_line, is_meaningful};
use foldhash::HashMap;
use htmlize::escape_text;
use std::cmp::Reverse;

#[derive(Default)]
pub struct Writer<'a> {
    body: String,
    /// The innermost is last. A text box or a note puts paragraphs inside a paragraph.
    open: Vec<Paragraph>,
    /// The first paragraph in the style for titles.
    title: Option<String>,
    /// How many bytes of text have each language, by its place in [`Formatting::languages`].
    languages: HashMap<(usize, Language<'a>), usize>,
}

#[derive(Default)]
struct Paragraph {
    text: String,
    html: String,
    is_in_emphasis: bool,
    /// The blocks within it. They go after it, so as not to cut its sentences.
    inner: String,
}

impl<'a> Writer<'a> {
    /// Adds the tag of a block, such as `<table>`.
    pub fn block(&mut self, html: &str) {
        self.open.last_mut().map_or(&mut self.body, |paragraph| &mut paragraph.inner).push_str(html);
    }

    /// Adds a tag within a paragraph, such as `<br>`.
    pub fn inline(&mut self, html: &str) {
        if let Some(paragraph) = self.open.last_mut() {
            paragraph.set_emphasis(false);
            paragraph.html.push_str(html);
            paragraph.text.push(' ');
        }
    }

    /// Text outside a paragraph is not shown, and so is dropped.
    pub fn text(&mut self, text: &str, formatting: Formatting<'a>) {
        let Some(paragraph) = self.open.last_mut().filter(|_| !formatting.hides()) else { return };
        paragraph.set_emphasis(formatting.is_bold == Some(true) || formatting.is_italic == Some(true));
        paragraph.html.push_str(&escape_text(text));
        paragraph.text.push_str(text);
        for (place, language) in formatting.languages.into_iter().enumerate() {
            language.into_iter().for_each(|it| *self.languages.entry((place, it)).or_default() += text.len());
        }
    }

    pub fn start_paragraph(&mut self) {
        self.open.push(Paragraph::default());
    }

    pub fn end_paragraph(&mut self, role: Option<Role>) {
        let Some(mut paragraph) = self.open.pop() else { return };
        paragraph.set_emphasis(false);
        let Paragraph { text, html, inner, .. } = paragraph;
        if role == Some(Role::Title) && self.title.is_none() {
            self.title = first_line([text.as_str()].into_iter());
        }
        self.block(&match role.unwrap_or(Role::Text) {
            _ if text.trim().is_empty() => String::new(),
            Role::Text => format!("<p>{html}</p>"),
            Role::Title => format!("<h1>{html}</h1>"),
            Role::Heading(level) => format!("<h{0}>{html}</h{0}>", level.clamp(1, 5) + 1),
            // As a link it counts for less than the heading that it lists.
            Role::Contents => format!("<p><a href=#contents>{html}</a></p>"),
        });
        self.block(&inner);
    }

    /// `title` is the one in the file's properties. A document that was made from another often still has that one's,
    /// so the title that readers see comes first.
    pub fn finish(self, title: Option<String>, authors: Vec<String>) -> Document {
        let mut languages = Vec::from_iter(self.languages);
        languages.sort_unstable_by_key(|&((place, language), bytes)| (place, Reverse(bytes), language));
        let tag = |Language { tag, country }| country.map_or(tag.into(), |country| format!("{tag}-{country}"));
        Document {
            title: self.title.or(title.filter(|title| is_meaningful(title))),
            authors,
            languages: languages.into_iter().map(|((_, language), _)| tag(language)).collect(),
            date: None,
            body: self.body,
        }
    }
}

impl Paragraph {
    /// Word processors cut text into runs anywhere, even within a word. Runs that look alike share one element.
    fn set_emphasis(&mut self, is_on: bool) {
        if std::mem::replace(&mut self.is_in_emphasis, is_on) != is_on {
            self.html.push_str(if is_on { "<b>" } else { "</b>" });
        }
    }
}
