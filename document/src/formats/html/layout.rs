//! Divides a page by its markup into the main content, what stands around it, and what must stay out.

use super::conventions;
use super::elements::{self, Attributes};
use super::metadata::Metadata;
use super::openers::{Openers, is_private};
use crate::page::{Region, Role};
use ego_tree::NodeId;
use foldhash::HashSet;
use html5ever::local_name;
use scraper::{ElementRef, Html};
use std::cell::OnceCell;

/// Where the text inside an element goes: into a [`Region`] of the page, or for some reason nowhere.
#[derive(Clone, Copy, PartialEq)]
pub enum Placement {
    Text(Region),
    /// The site's header on a page without `<main>`. Its text is frame, but its headings may be the page's own.
    Banner,
    /// Outside the content that the owner has chosen. Only its links count, for PageRank.
    Unchosen,
    /// Hidden from readers, and nothing on the page opens it.
    Hidden,
    /// Excluded by the owner. Nothing counts, not even a `<main>` inside it.
    Ignored,
}

impl Placement {
    /// The region of a paragraph with this role. `None` where no text is taken.
    pub fn region(self, role: Role) -> Option<Region> {
        match self {
            Self::Text(region) => Some(region),
            Self::Banner => Some(if role == Role::Heading { Region::Body } else { Region::Frame }),
            Self::Unchosen | Self::Hidden | Self::Ignored => None,
        }
    }

    /// Whether its links and ids must stay out of the bundle, as its text must.
    pub fn is_private(self) -> bool {
        matches!(self, Self::Hidden | Self::Ignored)
    }
}

pub struct Layout<'a> {
    html: &'a Html,
    metadata: &'a Metadata,
    /// The elements that are or hold an `<h1>`, and the same for the main content.
    with_h1: HashSet<NodeId>,
    with_main: HashSet<NodeId>,
    /// A page's heading and introduction, where they stand above its `<main>`.
    lead: HashSet<NodeId>,
    /// Found when the first hidden element is met.
    openers: OnceCell<Openers<'a>>,
}

impl<'a> Layout<'a> {
    pub fn new(html: &'a Html, metadata: &'a Metadata) -> Self {
        let with_h1 = with_ancestors(html, &metadata.top_headings);
        let with_main = with_ancestors(html, &metadata.main);
        let mut lead = HashSet::default();
        if !metadata.main.is_empty() && metadata.main.is_disjoint(&with_h1) {
            let heading = metadata.top_headings.last().and_then(|&id| html.tree.get(id));
            let chain = heading.into_iter().flat_map(|heading| std::iter::once(heading).chain(heading.ancestors()));
            let outermost = chain.take_while(|node| !with_main.contains(&node.id())).last();
            let run = outermost.into_iter().flat_map(|first| std::iter::once(first).chain(first.next_siblings()));
            lead.extend(run.map(|node| node.id()).take_while(|id| !with_main.contains(id)));
        }
        Self { html, metadata, with_h1, with_main, lead, openers: OnceCell::new() }
    }

    pub fn outermost_placement(&self) -> Placement {
        match self.metadata.main.is_empty() {
            true => Placement::Text(Region::Body),
            false if self.metadata.is_main_chosen => Placement::Unchosen,
            false => Placement::Text(Region::Aside),
        }
    }

    /// The placement inside an element that stands in `outer`.
    pub fn placement_inside(
        &self,
        outer: Placement,
        node: ElementRef,
        attributes: &Attributes,
        in_article: bool,
    ) -> Placement {
        let (id, element, metadata) = (node.id(), node.value(), self.metadata);
        let is_main = metadata.main.contains(&id);
        if outer == Placement::Ignored || attributes.is_ignored || metadata.excluded.contains(&id) {
            return Placement::Ignored;
        } else if metadata.kept.contains(&id) {
            return Placement::Text(Region::Kept);
        } else if is_main && metadata.is_main_chosen {
            return Placement::Text(Region::Main);
        } else if outer == Placement::Hidden || self.is_hidden_for_good(node, attributes) {
            return Placement::Hidden;
        }
        let region = match outer {
            Placement::Unchosen | Placement::Text(Region::Kept) => return outer,
            _ if is_main => Region::Main,
            Placement::Text(Region::Frame) => Region::Frame,
            _ if elements::is_landmark(element, attributes, in_article) => Region::Frame,
            _ if elements::is_aside(element, attributes, in_article) => Region::Aside,
            _ if self.lead.contains(&id) && (self.with_h1.contains(&id) || !is_banner(node, attributes)) => {
                Region::Body
            }
            // A header that holds the page's main heading is the top of its content.
            Placement::Text(Region::Body)
                if !in_article && is_banner(node, attributes) && !self.with_h1.contains(&id) =>
            {
                return Placement::Banner;
            }
            Placement::Text(Region::Aside) if !in_article && is_banner(node, attributes) => Region::Frame,
            Placement::Text(Region::Body) if element.name.local == local_name!("article") => Region::Main,
            _ => return outer,
        };
        Placement::Text(region)
    }

    fn is_hidden_for_good(&self, node: ElementRef, attributes: &Attributes) -> bool {
        let element = node.value();
        let by_class = || conventions::is_hiding(attributes.class) || self.metadata.style_sheet.hides(node);
        // `aria-hidden` hides only from screen readers, but a dialog or a members' block that has it is hidden by CSS
        // too.
        let by_aria =
            || attributes.is_decoration && (attributes.role.ends_with("dialog") || is_private(node, attributes));
        let holds_main = || self.with_main.contains(&node.id()) && self.metadata.main.len() == 1;
        (attributes.is_hidden.unwrap_or_else(by_class) || by_aria())
            && !matches!(element.name.local, local_name!("html") | local_name!("body"))
            && !self.openers.get_or_init(|| Openers::find(self.html)).opens(node, holds_main())
    }
}

fn is_banner(node: ElementRef, attributes: &Attributes) -> bool {
    node.value().name.local == local_name!("header") || attributes.role == "banner"
}

fn with_ancestors<'a>(html: &Html, ids: impl IntoIterator<Item = &'a NodeId>) -> HashSet<NodeId> {
    let mut all = HashSet::default();
    for node in ids.into_iter().filter_map(|&id| html.tree.get(id)) {
        std::iter::once(node).chain(node.ancestors()).take_while(|node| all.insert(node.id())).for_each(drop);
    }
    all
}
