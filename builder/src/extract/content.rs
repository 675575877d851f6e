//! Walks a page's tree and gathers its paragraphs, sections and links.

use super::elements::{self, Attributes};
use super::metadata::Metadata;
use super::outlinks::Outlinks;
use super::text::{self, TextBuffer};
use super::zone::Zone;
use super::{Content, Link, Paragraph, Role, Section, Style};
use ego_tree::NodeRef;
use html5ever::local_name;
use scraper::node::Element;
use scraper::{Html, Node};
use xxhash_rust::xxh32::xxh32;

const MAX_HEADING_BYTES: usize = 120;

pub struct Walked {
    pub content: Content,
    pub links: Vec<Link>,
    pub first_heading: String,
    /// Names a limit that cost a part of the page.
    pub warning: Option<&'static str>,
}

/// What holds for all that lies inside an element.
#[derive(Clone, Copy)]
struct Context {
    zone: Zone,
    in_article: bool,
    role: Role,
    weight: f32,
    /// Hashes of the block's own name and class, and of those with its parent block's.
    look: u32,
    shape: u32,
    list: u32,
    is_emphasis: bool,
    is_link: bool,
    in_cell: bool,
    /// From 0 for `<h1>`.
    level: usize,
}

/// An element that the walk is inside.
struct Open<'a> {
    outer: Context,
    text_start: usize,
    href: Option<&'a str>,
    section: u32,
    parts_words: bool,
    is_block: bool,
}

struct Walker<'a> {
    metadata: &'a Metadata,
    context: Context,
    open: Vec<Open<'a>>,
    buffer: TextBuffer,
    content: Content,
    first_heading: String,
    section: u32,
    /// The last `id` since the last text: what a heading without one of its own is reached by.
    nearest_id: Option<&'a str>,
    heading_id: Option<&'a str>,
    link_bytes: usize,
    starts_row: bool,
    follows_rule: bool,
    /// For each level of heading, the anchor of the latest one at or above it.
    anchors: [&'a str; 6],
    in_teaser: bool,
    lists: u32,
    links: Outlinks<'a>,
}

pub fn walk(html: &Html, metadata: &Metadata) -> Walked {
    let zone = if metadata.main.is_empty() { Zone::Body } else { Zone::Outside };
    let mut walker = Walker {
        metadata,
        context: Context {
            zone,
            in_article: false,
            role: Role::Prose,
            weight: 1.0,
            look: 0,
            shape: 0,
            list: 0,
            is_emphasis: false,
            is_link: false,
            in_cell: false,
            level: 0,
        },
        open: Vec::new(),
        buffer: TextBuffer::default(),
        content: Content { sections: vec![Section::default()], ..Content::default() },
        first_heading: String::new(),
        section: 0,
        nearest_id: None,
        heading_id: None,
        link_bytes: 0,
        starts_row: false,
        follows_rule: false,
        anchors: [""; 6],
        in_teaser: false,
        lists: 0,
        links: Outlinks::default(),
    };
    // A loop and not recursion, as the page decides the depth.
    let mut next = html.tree.root().first_child();
    while let Some(mut node) = next {
        let mut is_open = walker.enter(node);
        next = node.first_child().filter(|_| is_open);
        while next.is_none() {
            if let Some(element) = node.value().as_element().filter(|_| is_open) {
                walker.leave(element);
            }
            next = node.next_sibling();
            let Some(parent) = node.parent() else { break };
            (node, is_open) = (parent, true);
        }
    }
    walker.finish()
}

impl<'a> Walker<'a> {
    /// Returns whether the node is an element whose children are to be walked.
    fn enter(&mut self, node: NodeRef<'a, Node>) -> bool {
        match node.value() {
            Node::Text(text) => self.add_text(text),
            Node::Element(element) if !elements::is_opaque(element) => {
                self.enter_element(node, element);
                return true;
            }
            Node::Element(element) if elements::parts_words(element) => self.buffer.part_words(),
            _ => {}
        }
        false
    }

    fn takes_text(&self) -> bool {
        matches!(self.context.zone, Zone::Body | Zone::Main)
            || (self.context.zone, self.context.role) == (Zone::Banner, Role::Heading)
    }

    fn add_text(&mut self, text: &str) {
        if !self.takes_text() {
            return;
        }
        let start = self.buffer.text.len();
        self.buffer.push(text);
        let end = self.buffer.text.len();
        if start == end {
            return;
        }
        self.nearest_id = None;
        if self.context.is_link {
            self.link_bytes += end - start;
        }
        let Context { is_emphasis, weight, .. } = self.context;
        if is_emphasis || weight != 1.0 {
            self.content.styles.push(Style { range: start as u32..end as u32, is_emphasis, weight });
        }
    }

    fn enter_element(&mut self, node: NodeRef<'a, Node>, element: &'a Element) {
        let attributes = Attributes::read(element);
        let outer = self.context;
        let mut inner = Context {
            zone: outer.zone.inside(
                node,
                element,
                &attributes,
                self.metadata,
                outer.in_article,
                outer.role != Role::Prose,
            ),
            weight: attributes.weight.unwrap_or(outer.weight),
            ..outer
        };
        inner.in_article |= inner.zone == Zone::Main || elements::is_article(element);
        inner.is_emphasis |= elements::is_emphasis(element);
        let href = attributes.href.filter(|_| matches!(element.name.local, local_name!("a") | local_name!("area")));
        // A heading's link to itself leaves it a heading.
        let is_own = |href: &str| {
            href.split_once('#')
                .is_some_and(|(page, id)| page.is_empty() || Some(id) == self.heading_id.or(attributes.id))
        };
        inner.is_link |= href.is_some_and(|href| outer.role == Role::Prose || !is_own(href));

        let is_block = elements::is_block(element);
        if is_block {
            self.enter_block(element, &attributes, &mut inner);
        }
        // Two links in a row are two items of a menu, and what is raised after a word is a footnote's number.
        let previous_is = |name| {
            node.prev_sibling()
                .and_then(|before| before.value().as_element())
                .is_some_and(|before| before.name.local == name)
        };
        let is_footnote = || {
            element.name.local == local_name!("sup") && {
                let follows_word = self.buffer.text.chars().rev().take(3).filter(|c| c.is_alphabetic()).count() == 3;
                node.first_child().is_some_and(|child| follows_word || child.value().is_element())
            }
        };
        let parts_words = elements::parts_words(element) || attributes.is_hidden() || is_footnote();
        if parts_words || href.is_some() && previous_is(local_name!("a")) {
            self.buffer.part_words();
        }

        let id = attributes.id.filter(|_| inner.zone != Zone::Ignored);
        self.nearest_id = id.or(self.nearest_id);
        if inner.role != outer.role {
            self.heading_id = if inner.role == Role::Heading { self.nearest_id } else { id };
        } else if inner.role != Role::Prose {
            self.heading_id = self.heading_id.or(attributes.id);
        }
        let href = href.filter(|_| !attributes.is_nofollow && inner.zone != Zone::Ignored);
        self.open.push(Open {
            outer,
            text_start: self.buffer.text.len(),
            href,
            section: self.section,
            parts_words,
            is_block,
        });
        self.context = inner;
    }

    fn enter_block(&mut self, element: &Element, attributes: &Attributes, inner: &mut Context) {
        self.end_paragraph();
        inner.look = xxh32(attributes.class.as_bytes(), xxh32(element.name.local.as_bytes(), 0));
        inner.shape = inner.look ^ self.context.look.rotate_left(7);
        match element.name.local {
            // Themes put each page's own classes on its body.
            local_name!("body") => (inner.look, inner.shape) = (0, 0),
            local_name!("dt") | local_name!("summary") => inner.role = Role::Term,
            local_name!("tr") => self.starts_row = true,
            local_name!("hr") => self.follows_rule = true,
            local_name!("td") => inner.in_cell = true,
            // A section whose name is no part of the text, such as a page of a PDF.
            local_name!("section") if inner.zone != Zone::Ignored => {
                if let Some((name, id)) = elements::attribute(element, "data-findling-section").zip(attributes.id) {
                    self.start_section(text::line([name]), id);
                }
            }
            _ if elements::is_list(element) => {
                self.lists += 1;
                inner.list = self.lists;
            }
            _ if elements::is_heading(element) => {
                inner.role = Role::Heading;
                inner.level = usize::from(element.name.local.as_bytes()[1] - b'1');
            }
            _ => {}
        }
    }

    fn start_section(&mut self, heading: String, anchor: &str) {
        self.section = self.content.sections.len() as u32;
        self.content.sections.push(Section { heading, anchor: anchor.into() });
    }

    fn leave(&mut self, element: &Element) {
        let Some(open) = self.open.pop() else { return };
        if let Some(href) = open.href {
            self.add_link(href, open.text_start);
        }
        if open.is_block || self.context.zone == Zone::Main && open.outer.zone != Zone::Main {
            self.end_paragraph();
        }
        if open.parts_words {
            self.buffer.part_words();
        }
        // The terms of a list head their own definitions only.
        if matches!(element.name.local, local_name!("dl") | local_name!("details")) {
            self.section = open.section;
        }
        self.context = open.outer;
    }

    fn add_link(&mut self, href: &'a str, text_start: usize) {
        let text = text_start..self.buffer.text.len();
        // Links may nest, so only the start of each is looked at.
        let is_wordy =
            self.buffer.text[text.clone()].chars().enumerate().any(|(at, c)| c.is_alphanumeric() || at > 1000);
        if !is_wordy && href.contains('#') {
            // The `¶` or `#` that links to a heading.
            self.buffer.truncate(text_start);
            let (styles, end) = (&mut self.content.styles, self.buffer.text.len() as u32);
            styles.truncate(styles.partition_point(|style| style.range.start < end));
        }
        self.links.add(href, is_wordy.then_some(text));
    }

    fn end_paragraph(&mut self) {
        let link_bytes = std::mem::take(&mut self.link_bytes);
        let Some(range) = self.buffer.end_paragraph() else { return };
        let Context { mut role, shape, list, zone, .. } = self.context;
        let text = &self.buffer.text[range.start as usize..];
        // A heading that links to another page is that page's name. The first often links to its own.
        let is_links = link_bytes * 4 >= text.len() * 3;
        if role == Role::Heading {
            self.in_teaser = is_links && !self.first_heading.is_empty();
        }
        if is_links && !(role == Role::Heading && self.first_heading.is_empty()) {
            role = Role::Links;
        }
        let looks_like_furniture = zone != Zone::Main
            && (std::mem::take(&mut self.follows_rule)
                || link_bytes > 0
                || self.context.in_cell
                || text::is_copyright(text));
        if role == Role::Heading || role == Role::Term && self.heading_id.is_some() {
            if role == Role::Heading && self.first_heading.is_empty() {
                self.first_heading = text::line([text]);
            }
            let heading = match text.floor_char_boundary(MAX_HEADING_BYTES) {
                end if end < text.len() => format!("{}…", &text[..end]),
                _ => text.into(),
            };
            // A heading that cannot be linked to is reached through the one above it.
            let level = self.context.level;
            let anchor =
                self.heading_id.take().unwrap_or_else(|| level.checked_sub(1).map_or("", |above| self.anchors[above]));
            if role == Role::Heading {
                self.anchors[level..].fill(if level == 0 { "" } else { anchor });
            }
            self.start_section(heading, anchor);
        } else if role == Role::Prose && self.starts_row {
            role = Role::RowLabel;
        } else if role == Role::Prose && self.in_teaser {
            role = Role::Teaser;
        }
        self.starts_row = false;
        self.content.paragraphs.push(Paragraph {
            range,
            role,
            section: self.section,
            is_main: zone == Zone::Main,
            looks_like_furniture,
            shape,
            list,
        });
    }

    fn finish(mut self) -> Walked {
        self.end_paragraph();
        let content = Content { text: self.buffer.text, ..self.content };
        let has_endless_word =
            content.paragraphs.iter().any(|paragraph| text::has_endless_word(content.text_of(paragraph)));
        let warning = self
            .links
            .warning()
            .or(has_endless_word.then_some("a word is longer than the limit of 160 bytes and cannot be found"));
        let links = self.links.resolve(self.metadata, &content);
        Walked { links, content, first_heading: self.first_heading, warning }
    }
}
