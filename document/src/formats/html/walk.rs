//! Walks a page's tree and gathers its paragraphs, sections and links.

use super::appearance::{self, Appearance, Appearances};
use super::conventions;
use super::elements::{self, Attributes};
use super::layout::{Layout, Placement};
use super::metadata::Metadata;
use super::outline::{Checkpoint, Outline};
use super::outlinks::Outlinks;
use super::seams::Seam;
use super::text::{self, TextBuffer};
use super::visibility::Placements;
use super::{cards, tex};
use crate::page::{LanguageSpan, Link, PageText, Paragraph, Region, Role, Style};
use ego_tree::NodeRef;
use findling_core::text::Language;
use html5ever::local_name;
use scraper::node::Element;
use scraper::{ElementRef, Html, Node};
use std::ops::Range;

pub struct Walked {
    pub content: PageText,
    pub links: Vec<Link>,
    pub first_heading: String,
    /// The start of the text that is hidden.
    pub hidden_text: String,
    pub placements: Placements,
    /// Names a limit that cost a part of the page.
    pub warning: Option<&'static str>,
}

/// What holds for all that lies inside an element.
#[derive(Clone, Copy)]
struct Context {
    placement: Placement,
    in_article: bool,
    role: Role,
    weight: f32,
    container: u32,
    cell: u32,
    list: u32,
    is_emphasis: bool,
    is_link: bool,
    is_button: bool,
    is_code: bool,
    is_preformatted: bool,
    appearance: Appearance,
    /// From the nearest `lang` below `<html>`.
    language: Option<Language>,
    /// From 0 for `<h1>`.
    level: usize,
}

impl Context {
    /// Whether text here stays out of the paragraph around it.
    fn is_apart(&self) -> bool {
        !matches!(self.appearance, Appearance::Text | Appearance::Formula)
    }
}

/// An element that the walk is inside.
struct Open<'a> {
    outer: Context,
    text_start: usize,
    href: Option<&'a str>,
    checkpoint: Checkpoint,
    first_paragraph: usize,
    was_in_teaser: bool,
    separates_words: bool,
    ends_paragraph: bool,
}

struct Walker<'a> {
    metadata: &'a Metadata,
    layout: Layout<'a>,
    placements: Placements,
    appearances: Appearances<'a>,
    context: Context,
    seam: Seam<'a>,
    open: Vec<Open<'a>>,
    buffer: TextBuffer,
    /// See [`elements::is_annotation`]. They become a paragraph after the one that they stand in.
    annotations: TextBuffer,
    hidden: TextBuffer,
    content: PageText,
    outline: Outline<'a>,
    /// How much of the current paragraph is link text, and how many links it has.
    link_bytes: usize,
    link_count: u32,
    /// The last link to another page.
    last_outlink: Option<cards::Outlink>,
    /// Whether the current paragraph has a link such as `#usage`.
    links_within_page: bool,
    starts_row: bool,
    in_teaser: bool,
    /// The last id that was given to a container, a cell or a list.
    last_box_id: u32,
    links: Outlinks<'a>,
}

pub fn walk(html: &Html, metadata: &Metadata) -> Walked {
    let layout = Layout::new(html, metadata);
    let mut walker = Walker {
        metadata,
        context: Context {
            placement: layout.outermost_placement(),
            in_article: false,
            role: Role::Prose,
            weight: 1.0,
            container: 0,
            cell: 0,
            list: 0,
            is_emphasis: false,
            is_link: false,
            is_button: false,
            is_code: false,
            is_preformatted: false,
            appearance: Appearance::Text,
            language: None,
            level: 0,
        },
        layout,
        placements: Placements::default(),
        appearances: Appearances::default(),
        seam: Seam::default(),
        open: Vec::new(),
        buffer: TextBuffer::default(),
        annotations: TextBuffer::default(),
        hidden: TextBuffer::default(),
        content: PageText::default(),
        outline: Outline::new(),
        link_bytes: 0,
        link_count: 0,
        last_outlink: None,
        links_within_page: false,
        starts_row: false,
        in_teaser: false,
        last_box_id: 0,
        links: Outlinks::default(),
    };
    // A loop and not recursion, as the page decides the depth.
    let mut next = html.tree.root().first_child();
    while let Some(mut node) = next {
        let mut is_open = walker.enter(node);
        next = node.first_child().filter(|_| is_open);
        while next.is_none() {
            if let Some(element) = ElementRef::wrap(node).filter(|_| is_open) {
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
            Node::Text(text) if !self.metadata.excluded.contains(&node.id()) => self.add_text(text),
            // The content of a template that is a shadow root.
            Node::Fragment => return true,
            _ => {}
        }
        let element = ElementRef::wrap(node).filter(|element| !elements::is_opaque(element.value()));
        element.inspect(|&element| self.enter_element(element)).is_some()
    }

    fn region(&self) -> Option<Region> {
        self.context.placement.region(self.context.role)
    }

    fn add_text(&mut self, text: &str) {
        if self.region().is_none() {
            if self.context.placement == Placement::Hidden && self.hidden.text.len() < text::MAX_LINE_BYTES {
                self.hidden.push(text);
                self.hidden.separate_words();
            }
            return;
        }
        match self.context.appearance {
            Appearance::NoText => {}
            _ if appearance::is_icon_glyph(text) => self.separate_words(),
            Appearance::Annotation => self.annotations.push(text),
            Appearance::Diagram => self.annotations.push_words(appearance::diagram_labels(text)),
            Appearance::Formula => self.add_prose(text, true),
            Appearance::Text if self.context.is_code || self.region() == Some(Region::Kept) => self.push_text(text),
            Appearance::Text => self.add_prose(text, false),
        }
        self.seam = Seam::default();
    }

    /// Adds text that may start a new word though no space says so, and that may have TeX in it.
    fn add_prose(&mut self, mut text: &str, mut is_formula: bool) {
        if let Some(reading) = self.seam.read(self.buffer.touching(), text) {
            if reading.is_parted {
                self.buffer.separate_words();
            }
            self.annotations.push_words(reading.alternative.as_deref());
        }
        while let Some(tex::Split { before, formula, after }) = tex::split(text, is_formula) {
            self.push_text(before);
            if tex::has_markup(formula) {
                self.push_text("…");
                // Delimiters alone may mislead, and then the reader sees the commands too.
                self.annotations.push_words(tex::words(formula, !is_formula));
            } else {
                self.push_text(formula);
            }
            (text, is_formula) = (after, is_formula && after.contains(['\\', '$']));
        }
        self.push_text(text);
    }

    fn push_text(&mut self, text: &str) {
        let start = self.buffer.text.len();
        self.buffer.push(text);
        let end = self.buffer.text.len();
        if start == end {
            return;
        }
        self.outline.pass_text();
        if self.context.is_link {
            self.link_bytes += end - start;
        }
        let Context { is_emphasis, weight, .. } = self.context;
        if is_emphasis || weight != 1.0 {
            self.content.styles.push(Style { range: start as u32..end as u32, is_emphasis, weight });
        }
        if let Some(language) = self.context.language {
            let is_control = self.context.is_link || self.context.is_button;
            self.content.languages.push(LanguageSpan { range: start as u32..end as u32, language, is_control });
        }
    }

    fn separate_words(&mut self) {
        if self.context.is_apart() { &mut self.annotations } else { &mut self.buffer }.separate_words();
    }

    fn enter_element(&mut self, node: ElementRef<'a>) {
        let element = node.value();
        let attributes = Attributes::read(element);
        let outer = self.context;
        let mut inner = Context {
            placement: self.layout.placement_inside(outer.placement, node, &attributes, outer.in_article),
            weight: attributes.weight.unwrap_or(outer.weight),
            ..outer
        };
        if inner.placement != outer.placement {
            self.placements.insert(node.id(), inner.placement);
        }
        inner.in_article |= inner.placement == Placement::Text(Region::Main) || elements::is_article(element);
        inner.is_emphasis |= elements::is_emphasis(element);
        inner.is_code |= elements::is_code(element);
        inner.is_preformatted |= element.name.local == local_name!("pre");
        inner.is_button |= matches!(element.name.local, local_name!("button") | local_name!("label"));
        // On code, `lang` often names a programming language.
        if !attributes.lang.is_empty() && !inner.is_code && element.name.local != local_name!("html") {
            inner.language = Some(Language::of_page(&attributes.lang.trim().to_ascii_lowercase()));
        }
        // The owner's `keep` overrules every guess.
        if inner.placement == Placement::Text(Region::Kept) {
            inner.appearance = Appearance::Text;
        } else if matches!(outer.appearance, Appearance::Text | Appearance::Annotation) {
            match self.appearances.of(node, &attributes, outer.is_code) {
                Appearance::Text => {}
                Appearance::Formula if outer.is_apart() => {}
                appearance => inner.appearance = appearance,
            }
        }
        if inner.is_apart() && !outer.is_apart() {
            self.annotations.separate_words();
        }
        let href = attributes.href.filter(|_| matches!(element.name.local, local_name!("a") | local_name!("area")));
        // A heading's link to itself leaves it a heading.
        let is_own = |href: &str| {
            href.split_once('#')
                .is_some_and(|(page, id)| page.is_empty() || Some(id) == self.outline.heading_id.or(attributes.id))
        };
        inner.is_link |= href.is_some_and(|href| outer.role == Role::Prose || !is_own(href));

        // A paragraph lies in one region.
        let changes_region = inner.placement != outer.placement && !inner.placement.is_private();
        let ends_paragraph = changes_region || (elements::is_block(element) && !outer.is_apart());
        if ends_paragraph {
            self.end_paragraph();
            self.enter_block(element, &attributes, &mut inner);
        }
        let separates_words = elements::separates_words(element)
            || attributes.is_hidden == Some(true)
            || (inner.is_apart() && elements::is_block(element))
            || (inner.appearance == Appearance::NoText && node.has_children())
            || self.is_footnote_mark(node);
        // Two links in a row are two items of a menu.
        let follows_link = || {
            let before = node.prev_sibling().and_then(ElementRef::wrap);
            before.is_some_and(|before| before.value().name.local == local_name!("a"))
        };
        if separates_words || href.is_some() && follows_link() {
            self.separate_words();
        }

        self.seam.started.get_or_insert(node);

        let is_seen = inner.placement.region(inner.role).is_some() && inner.appearance != Appearance::NoText;
        match elements::image_text(element, &attributes).filter(|_| is_seen) {
            Some(alt) if inner.appearance == Appearance::Formula => self.annotations.push_words(tex::words(alt, false)),
            Some(alt) => self.annotations.push_words([alt]),
            None => {}
        }
        if inner.placement.region(inner.role).is_some() && !attributes.indexed.is_empty() {
            self.annotations.push_words(elements::indexed_values(element, &attributes));
        }
        // The cell beside a gutter holds code, and is not the label of its row.
        self.starts_row &= !(inner.appearance == Appearance::NoText && ends_paragraph);

        let id = attributes.id.filter(|_| !inner.placement.is_private() && !inner.is_apart());
        self.outline.pass_element(id, outer.role, inner.role);
        self.open.push(Open {
            outer,
            text_start: self.buffer.text.len(),
            href: href.filter(|_| !attributes.is_nofollow && !inner.placement.is_private()),
            checkpoint: self.outline.checkpoint(),
            first_paragraph: self.content.paragraphs.len(),
            was_in_teaser: self.in_teaser,
            separates_words,
            ends_paragraph,
        });
        self.link_count += u32::from(href.is_some() && inner.placement.region(inner.role).is_some());
        self.context = inner;
    }

    /// A `<sup>` after a word is a footnote's number, and must not join that word. In `m<sup>2</sup>` it is none.
    fn is_footnote_mark(&self, node: ElementRef) -> bool {
        let follows_word = || self.buffer.text.chars().rev().take(3).filter(|c| c.is_alphabetic()).count() == 3;
        node.value().name.local == local_name!("sup")
            && node.first_child().is_some_and(|child| follows_word() || child.value().is_element())
    }

    fn new_box_id(&mut self) -> u32 {
        self.last_box_id += 1;
        self.last_box_id
    }

    fn enter_block(&mut self, element: &Element, attributes: &Attributes, inner: &mut Context) {
        if elements::is_container(element) {
            (inner.container, inner.cell) = (self.new_box_id(), 0);
        }
        match element.name.local {
            local_name!("dt") | local_name!("summary") => inner.role = Role::Term,
            local_name!("tr") => self.starts_row = true,
            local_name!("td") | local_name!("th") => inner.cell = self.new_box_id(),
            // A section whose name is no part of the text, such as a page of a PDF.
            local_name!("section") if inner.placement.region(inner.role).is_some() => {
                if let Some((name, id)) = elements::attribute(element, "data-findling-section").zip(attributes.id) {
                    self.outline.start_section(text::line([name]), id);
                }
            }
            _ if elements::is_list(element) => inner.list = self.new_box_id(),
            _ if elements::is_heading(element) => {
                inner.role = Role::Heading;
                inner.level = usize::from(element.name.local.as_bytes()[1] - b'1');
            }
            _ => {}
        }
    }

    fn leave(&mut self, node: ElementRef<'a>) {
        let (element, Some(open)) = (node.value(), self.open.pop()) else { return };
        if let Some(href) = open.href {
            self.add_link(href, open.text_start);
        }
        if open.ends_paragraph {
            self.end_paragraph();
        }
        self.context = open.outer;
        if open.separates_words {
            self.separate_words();
        }
        // An element with no text, such as a bare anchor, makes no seam.
        if self.seam.started.is_none() {
            self.seam.ended = Some(node);
        } else if self.seam.started.is_some_and(|started| started.id() == node.id()) {
            self.seam.started = None;
        }
        if self.outline.leave(node, open.checkpoint) || element.name.local == local_name!("article") {
            self.in_teaser = open.was_in_teaser;
        }
        if cards::may_be_card(element) {
            let PageText { cards, paragraphs, .. } = &mut self.content;
            cards::add(cards, element, paragraphs, open.first_paragraph, self.last_outlink);
        } else if element.name.local == local_name!("hr") {
            // What follows a rule stands apart, as if in a container of its own.
            (self.context.container, self.context.cell) = (self.new_box_id(), 0);
        }
    }

    fn add_link(&mut self, href: &'a str, text_start: usize) {
        let text = text_start..self.buffer.text.len();
        // Links may nest, so only the start of each is looked at.
        let has_words =
            self.buffer.text[text.clone()].chars().enumerate().any(|(at, c)| c.is_alphanumeric() || at > 1000);
        if !has_words && href.contains('#') {
            // A permalink sign such as `¶` or `#` beside a heading is no part of the text.
            self.buffer.truncate(text_start);
            let (styles, end) = (&mut self.content.styles, self.buffer.text.len() as u32);
            styles.truncate(styles.partition_point(|style| style.range.start < end));
            let spans = &mut self.content.languages;
            spans.truncate(spans.partition_point(|span| span.range.start < end));
        } else if !href.starts_with('#') {
            let label = &self.buffer.text[text.clone()];
            let asks_for_more = label.len() <= cards::MAX_BYTES_ABOVE && conventions::asks_for_more(label);
            self.last_outlink = Some(cards::Outlink { end: text.end as u32, asks_for_more });
        } else {
            self.links_within_page = href.len() > 1;
        }
        self.links.add(href, has_words.then_some(text));
    }

    fn end_paragraph(&mut self) {
        let Some(region) = self.region() else { return };
        let (link_bytes, links) = (std::mem::take(&mut self.link_bytes), std::mem::take(&mut self.link_count));
        let links_to_own_page = std::mem::take(&mut self.links_within_page);
        if let Some(range) = self.buffer.end_paragraph() {
            let is_links = link_bytes * 4 >= range.len() * 3;
            let role = match region {
                Region::Aside | Region::Frame if is_links => Role::Links,
                Region::Aside | Region::Frame => Role::Prose,
                _ => self.content_role(range.start as usize, region, is_links),
            };
            self.starts_row = false;
            let paragraph = self.paragraph(range, role, region);
            self.content.paragraphs.push(Paragraph { links, links_to_own_page, ..paragraph });
        }
        if !self.annotations.text.is_empty() {
            let annotations = std::mem::take(&mut self.annotations).text;
            if annotations.contains(char::is_alphanumeric) {
                self.buffer.push(&annotations);
            }
            let paragraph = self.buffer.end_paragraph().map(|range| self.paragraph(range, Role::Annotation, region));
            self.content.paragraphs.extend(paragraph.map(|paragraph| Paragraph { is_minor: true, ..paragraph }));
        }
    }

    /// The role of a paragraph in the content, whose text begins at `start`. A heading also starts its section.
    fn content_role(&mut self, start: usize, region: Region, is_links: bool) -> Role {
        let (role, text) = (self.context.role, &self.buffer.text[start..]);
        // A heading that is all link names another page, and what follows is a teaser for that. The first heading is an
        // exception, as it often links to its own page.
        let is_first_heading = role == Role::Heading && self.outline.first_heading.is_empty();
        if role == Role::Heading {
            self.in_teaser = is_links && !is_first_heading;
        }
        self.outline.has_body |= role == Role::Prose;
        match role {
            _ if is_links && !is_first_heading => return Role::Links,
            Role::Heading => {
                let is_lead = region == Region::Body && !self.metadata.main.is_empty();
                self.outline.add_heading(text, self.context.level, is_lead);
            }
            Role::Term => self.outline.add_term(text),
            Role::Prose if self.starts_row => return Role::RowLabel,
            Role::Prose if self.in_teaser => return Role::Teaser,
            Role::Prose if self.context.is_preformatted => return Role::Code,
            _ => {}
        }
        role
    }

    fn paragraph(&self, range: Range<u32>, role: Role, region: Region) -> Paragraph {
        let Context { container, cell, list, .. } = self.context;
        let is_minor = matches!(region, Region::Aside | Region::Frame);
        Paragraph {
            range,
            role,
            region,
            section: if is_minor { 0 } else { self.outline.section },
            is_minor,
            links: 0,
            links_to_own_page: false,
            container,
            cell,
            list,
        }
    }

    fn finish(mut self) -> Walked {
        self.end_paragraph();
        let (sections, first_heading) = self.outline.finish();
        let mut content = PageText { text: self.buffer.text, sections, ..self.content };
        let has_endless_word =
            content.paragraphs.iter().any(|paragraph| text::has_endless_word(content.text_of(paragraph)));
        let warning = self
            .links
            .warning()
            .or(has_endless_word.then_some("a word is longer than the limit of 160 bytes and cannot be found"));
        let links = self.links.resolve(self.metadata, &mut content);
        let hidden_text =
            text::line(Some(self.hidden.text.as_str()).filter(|text| text.contains(char::is_alphanumeric)));
        Walked { links, content, first_heading, hidden_text, placements: self.placements, warning }
    }
}
