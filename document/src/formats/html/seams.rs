//! Decides whether letters that touch across the edge of an element are one word, as after a drop cap, or two, as in a
//! row of tags. Only the style sheet knows. So where the markup leaves a doubt, the other reading is kept as well.

use super::elements::{self, attribute};
use super::{conventions, css};
use findling_core::text::{Class, class};
use html5ever::local_name;
use scraper::ElementRef;

/// A shorter piece is likely an initial or an ending.
const MIN_WORD_CHARS: usize = 3;
const MAX_WORD_BYTES: usize = 160;
/// A parent's style is read at each seam.
const MAX_STYLE_BYTES: usize = 400;

/// The outermost elements that have ended and started since the last text.
#[derive(Default)]
pub struct Seam<'a> {
    pub ended: Option<ElementRef<'a>>,
    pub started: Option<ElementRef<'a>>,
}

pub struct Reading {
    pub is_parted: bool,
    /// The words as they would be if that is wrong.
    pub alternative: Option<String>,
}

impl Seam<'_> {
    /// How to read the text `after` the seam, which touches the text `before` it. `None` if there is nothing to decide.
    pub fn read(&self, before: &str, after: &str) -> Option<Reading> {
        if !before.ends_with(char::is_alphanumeric) || !after.starts_with(char::is_alphanumeric) {
            return None;
        }
        let sides = || self.ended.into_iter().chain(self.started);
        let is_in_word = |c: char| c.is_alphanumeric() && class(c) != Class::Unspaced;
        let before = &before[before.ceil_char_boundary(before.len().saturating_sub(MAX_WORD_BYTES))..];
        let left = &before[before.trim_end_matches(is_in_word).len()..];
        let right = &after[..after.len() - after.trim_start_matches(is_in_word).len()];
        let shortest = left.chars().count().min(right.chars().count());

        let is_initial = left.chars().count() == 1 && right.starts_with(char::is_lowercase);
        let has_class = |side: ElementRef| attribute(side.value(), "class").is_some();
        let is_parted = if sides().any(is_box) {
            !is_initial
        } else if sides().all(is_text_style) {
            return None;
        } else {
            let starts_anew = left.ends_with(char::is_lowercase) && right.starts_with(char::is_uppercase);
            let stands_apart = starts_anew || sides().count() == 2 || self.started.is_some_and(ends_heading);
            shortest >= MIN_WORD_CHARS && sides().all(has_class) && stands_apart
        };
        let is_in_doubt = (shortest > 1 || (is_parted && shortest > 0)) && !sides().any(is_badge);
        let alternative = is_in_doubt.then(|| [left, if is_parted { "" } else { " " }, right].concat());
        Some(Reading { is_parted, alternative })
    }
}

fn is_badge(node: ElementRef) -> bool {
    attribute(node.value(), "class").is_some_and(conventions::names_a_badge)
}

/// A badge's usual place.
fn ends_heading(node: ElementRef) -> bool {
    let is_heading = |parent: ElementRef| elements::is_heading(parent.value());
    node.parent().and_then(ElementRef::wrap).is_some_and(is_heading)
        && node.next_sibling().is_none_or(|next| next.value().as_text().is_none_or(|text| text.trim().is_empty()))
}

/// Whether an element is likely drawn as a box of its own.
fn is_box(node: ElementRef) -> bool {
    let display = |node: ElementRef| {
        let style = attribute(node.value(), "style")?;
        Some(css::value_of(&style[..style.floor_char_boundary(MAX_STYLE_BYTES)], "display")?.to_owned())
    };
    let is_row = |parent: ElementRef| {
        attribute(parent.value(), "class").is_some_and(conventions::names_a_row)
            || display(parent).is_some_and(|display| display.ends_with("flex") || display.ends_with("grid"))
    };
    let is_in_word = matches!(node.value().name(), "b" | "em" | "i" | "mark" | "strong" | "sub" | "sup" | "u");
    matches!(node.value().name.local, local_name!("small") | local_name!("time") | local_name!("kbd"))
        || is_badge(node)
        || attribute(node.value(), "class").is_some_and(conventions::names_a_box)
        || display(node).is_some_and(|display| display != "inline")
        || (!is_in_word && node.parent().and_then(ElementRef::wrap).is_some_and(is_row))
}

/// Elements that only change the look of letters, and so may stand anywhere in a word.
fn is_text_style(node: ElementRef) -> bool {
    elements::is_emphasis(node.value())
        || !matches!(node.value().name.local, local_name!("span") | local_name!("a") | local_name!("data"))
}
