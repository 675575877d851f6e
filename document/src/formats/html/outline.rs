//! A page's sections: the heading of each, and the anchor that leads there.

use super::elements::{self, attribute};
use super::{conventions, text};
use crate::page::{PageSection, Role};
use foldhash::HashSet;
use html5ever::local_name;
use scraper::ElementRef;

const MAX_HEADING_BYTES: usize = 120;

#[derive(Default)]
pub struct Outline<'a> {
    sections: Vec<PageSection>,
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
    /// One for each section.
    origins: Vec<Origin<'a>>,
    /// Whether the current section has text below its heading.
    pub has_body: bool,
}

/// How a section began.
#[derive(Clone, Copy, Default)]
struct Origin<'a> {
    /// [`Outline::anchors`] just before it.
    earlier_anchors: [&'a str; 6],
    /// That of its heading, where 0 is for `<h1>`.
    level: Option<usize>,
    has_own_anchor: bool,
}

/// Where the outline stood when an element began.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    section: u32,
    next_section: u32,
}

impl<'a> Outline<'a> {
    pub fn new() -> Self {
        Self { sections: vec![PageSection::default()], origins: vec![Origin::default()], ..Self::default() }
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
        let own = self.heading_id.take();
        let anchor = own.unwrap_or(above);
        self.start_section(shortened(text), anchor);
        let origin = &mut self.origins[self.section as usize];
        (origin.level, origin.has_own_anchor) = (Some(level), own.is_some());
        self.anchors[level..].fill(if level == 0 { "" } else { anchor });
    }

    /// A term heads a section only if it can be linked to.
    pub fn add_term(&mut self, text: &str) {
        if let Some(anchor) = self.heading_id.take() {
            self.start_section(shortened(text), anchor);
        }
    }

    pub fn start_section(&mut self, heading: String, anchor: &str) {
        self.section = self.sections.len() as u32;
        self.sections.push(PageSection { heading, anchor: anchor.into() });
        self.origins.push(Origin { earlier_anchors: self.anchors, level: None, has_own_anchor: true });
        self.has_body = false;
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { section: self.section, next_section: self.sections.len() as u32 }
    }

    /// Ends the sections that began within an element, if they are its own, as a note's is. Returns whether it did.
    pub fn leave(&mut self, node: ElementRef, start: Checkpoint) -> bool {
        let first = start.next_section as usize;
        let Some(&origin) = self.origins.get(first).filter(|_| self.section != start.section) else { return false };
        // The terms of a list head their own definitions only.
        let has_terms = matches!(node.value().name.local, local_name!("dl") | local_name!("details"));
        let around = self.origins[start.section as usize].level;
        let is_subsection = origin.level.zip(around).is_none_or(|(level, around)| level > around);
        if !has_terms && (!self.has_body || origin.level == Some(0) || !is_self_contained(node, is_subsection)) {
            return false;
        }
        // The section that a note interrupts is nearer to it than the heading one level up.
        let around = &self.sections[start.section as usize].anchor;
        if !origin.has_own_anchor && !around.is_empty() && is_inset(node) {
            self.sections[first].anchor = around.clone();
        }
        (self.section, self.anchors, self.has_body) = (start.section, origin.earlier_anchors, true);
        true
    }

    /// The sections and the first heading.
    pub fn finish(self) -> (Vec<PageSection>, String) {
        (self.sections, if self.first_heading.is_empty() { self.lead_heading } else { self.first_heading })
    }
}

/// Whether a heading within an element says nothing about the text after the element. A plain box must hold a
/// subsection for that: one with a heading of the same level wraps the start of the next section.
fn is_self_contained(node: ElementRef, is_subsection: bool) -> bool {
    let element = node.value();
    let interrupts_text = || {
        let before = node.prev_siblings().find_map(ElementRef::wrap).map(|before| before.value());
        before.is_some_and(|it| {
            it.name() == "p" || it.name() == "pre" || elements::is_list(it) || elements::is_heading(it)
        })
    };
    let is_header = || attribute(element, "class").is_some_and(conventions::names_a_header);
    match element.name.local {
        local_name!("header") | local_name!("hgroup") => false,
        local_name!("div") | local_name!("table") => {
            (is_inset(node) || (is_subsection && interrupts_text())) && !is_header()
        }
        local_name!("section") => !is_header(),
        local_name!("ul") | local_name!("ol") | local_name!("fieldset") => true,
        _ => elements::is_article(element) || is_inset(node),
    }
}

fn is_inset(node: ElementRef) -> bool {
    let element = node.value();
    matches!(element.name.local, local_name!("aside") | local_name!("blockquote"))
        || matches!(attribute(element, "role"), Some("note" | "alert" | "doc-tip" | "doc-notice" | "doc-example"))
        || attribute(element, "class").is_some_and(conventions::names_an_inset)
}

fn shortened(heading: &str) -> String {
    match heading.floor_char_boundary(MAX_HEADING_BYTES) {
        end if end < heading.len() => format!("{}…", &heading[..end]),
        _ => heading.into(),
    }
}
