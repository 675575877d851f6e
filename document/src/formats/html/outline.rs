//! A page's sections: the heading of each, and the anchor that leads there.

use super::text;
use crate::page::{Role, Section};
use foldhash::HashSet;

const MAX_HEADING_BYTES: usize = 120;

#[derive(Default)]
pub struct Outline<'a> {
    sections: Vec<Section>,
    /// The one that text now goes to.
    pub section: u32,
    pub first_heading: String,
    /// A heading above `<main>`, which may be the site's name.
    lead_heading: String,
    seen_ids: HashSet<&'a str>,
    /// The last `id` since the last text: what a heading without one of its own is reached by.
    nearest_id: Option<&'a str>,
    /// Of the heading or term that is under way.
    pub heading_id: Option<&'a str>,
    /// Whether `heading_id` is that of an earlier element. Until the heading's text starts, an id inside it replaces
    /// that.
    is_id_borrowed: bool,
    /// For each level of heading, the anchor of the latest one at or above it.
    anchors: [&'a str; 6],
}

impl<'a> Outline<'a> {
    pub fn new() -> Self {
        Self { sections: vec![Section::default()], ..Self::default() }
    }

    pub fn pass_text(&mut self) {
        (self.nearest_id, self.is_id_borrowed) = (None, false);
    }

    /// Notes the `id` of an element in which text has the role `inner`.
    pub fn pass_element(&mut self, id: Option<&'a str>, outer: Role, inner: Role) {
        // A link leads to the first element with an id. HTML does not close XHTML's `<a id="x"/>`, and so repeats it in
        // later blocks.
        let id = id.filter(|id| self.seen_ids.insert(id));
        self.nearest_id = id.or(self.nearest_id);
        if inner != outer {
            self.heading_id = if inner == Role::Heading { self.nearest_id } else { id };
            self.is_id_borrowed = inner == Role::Heading && id.is_none();
        } else if id.is_some() && std::mem::take(&mut self.is_id_borrowed) {
            self.heading_id = id;
        } else if inner != Role::Prose {
            self.heading_id = self.heading_id.or(id);
        }
    }

    /// `level` is 0 for `<h1>`.
    pub fn add_heading(&mut self, text: &str, level: usize, is_lead: bool) {
        let first = if is_lead { &mut self.lead_heading } else { &mut self.first_heading };
        if first.is_empty() {
            *first = text::line([text]);
        }
        // A heading that cannot be linked to is reached through the one above it.
        let above = level.checked_sub(1).map_or("", |above| self.anchors[above]);
        let anchor = self.heading_id.take().unwrap_or(above);
        self.anchors[level..].fill(if level == 0 { "" } else { anchor });
        self.start_section(shortened(text), anchor);
    }

    /// A term heads a section only if it can be linked to.
    pub fn add_term(&mut self, text: &str) {
        if let Some(anchor) = self.heading_id.take() {
            self.start_section(shortened(text), anchor);
        }
    }

    pub fn start_section(&mut self, heading: String, anchor: &str) {
        self.section = self.sections.len() as u32;
        self.sections.push(Section { heading, anchor: anchor.into() });
    }

    /// The sections and the first heading.
    pub fn finish(self) -> (Vec<Section>, String) {
        (self.sections, if self.first_heading.is_empty() { self.lead_heading } else { self.first_heading })
    }
}

fn shortened(heading: &str) -> String {
    match heading.floor_char_boundary(MAX_HEADING_BYTES) {
        end if end < heading.len() => format!("{}…", &heading[..end]),
        _ => heading.into(),
    }
}
