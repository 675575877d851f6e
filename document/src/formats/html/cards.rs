//! Finds the boxes that have the shape of a teaser: a title, some text, and a link to another page. Whether the title is
//! another page's can be told only from the whole site.

use crate::page::{Card, Paragraph, Role};
use html5ever::local_name;
use scraper::node::Element;

/// A date or a category may stand above the title, but no more paragraphs than this, and none longer.
const MAX_PARAGRAPHS_ABOVE: usize = 4;
pub const MAX_BYTES_ABOVE: usize = 80;
/// Under a heading that is no link, a longer text is a section that merely ends with a link.
const MAX_SUMMARY_BYTES: u32 = 1500;

/// A link to another page.
#[derive(Clone, Copy)]
pub struct Outlink {
    /// Where its text ends.
    pub end: u32,
    /// Whether it says "Read more" or the like.
    pub asks_for_more: bool,
}

pub fn may_be_card(element: &Element) -> bool {
    matches!(
        element.name.local,
        local_name!("article") | local_name!("li") | local_name!("div") | local_name!("section") | local_name!("a")
    )
}

/// Adds the cards that the `paragraphs` from `first` on may be, one for each possible title. `link` is the last so far.
pub fn add(cards: &mut Vec<Card>, element: &Element, paragraphs: &[Paragraph], first: usize, link: Option<Outlink>) {
    let inside = &paragraphs[first..];
    let ([top, .., last], Some(Outlink { end: link_end, asks_for_more })) = (inside, link) else { return };
    let range = first as u32..paragraphs.len() as u32;
    let is_article = element.name.local == local_name!("article");
    if link_end < top.range.start || (!is_article && cards.last().is_some_and(|card| card.paragraphs == range)) {
        return;
    }
    // A link within a sentence is a reference, and not the way to the rest of the text.
    let ends_in_link =
        last.range.end <= link_end + MAX_BYTES_ABOVE as u32 && (asks_for_more || last.role == Role::Links);
    let leads_on = last.range.end - top.range.start <= MAX_SUMMARY_BYTES && (is_article || ends_in_link);
    for (at, paragraph) in inside.iter().enumerate().take(MAX_PARAGRAPHS_ABOVE + 1) {
        let is_title = match paragraph.role {
            Role::Links => true,
            Role::Heading => leads_on || paragraph.links > 0,
            _ => false,
        };
        let has_text = || inside[at + 1..].iter().take(20).any(Paragraph::is_prose);
        if is_title && !paragraph.is_minor && has_text() {
            cards.push(Card { paragraphs: range.clone(), title: (first + at) as u32, is_article });
        }
        if paragraph.role == Role::Heading || (!paragraph.is_minor && paragraph.range.len() > MAX_BYTES_ABOVE) {
            break;
        }
    }
}
