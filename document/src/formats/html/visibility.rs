//! What a reader sees of any one element. Fields ask this, so that they publish no text that the walk has left out.

use super::elements::{self, Attributes};
use super::layout::Placement;
use super::metadata::Metadata;
use super::text;
use crate::page::Region;
use ego_tree::NodeId;
use foldhash::HashMap;
use scraper::{ElementRef, Html};

/// The placement inside each element that has another one than the element around it.
pub type Placements = HashMap<NodeId, Placement>;

pub struct Visibility<'a> {
    pub html: &'a Html,
    pub metadata: &'a Metadata,
    pub placements: Placements,
}

fn self_and_ancestors(element: ElementRef<'_>) -> impl Iterator<Item = ElementRef<'_>> {
    std::iter::once(*element).chain(element.ancestors()).filter_map(ElementRef::wrap)
}

impl Visibility<'_> {
    /// Whether the element itself keeps what is in it out of the bundle.
    pub fn shuts_out(&self, element: ElementRef) -> bool {
        element.value().name() == "template"
            || self.placements.get(&element.id()).is_some_and(|placement| placement.is_private())
            // The walk does not enter `<head>`.
            || self.metadata.excluded.contains(&element.id())
    }

    pub fn is_private(&self, element: ElementRef) -> bool {
        self_and_ancestors(element).any(|element| self.shuts_out(element))
    }

    /// Whether it is a part of the page's content or holds that, unlike a sidebar or a footer.
    pub fn has_content(&self, element: ElementRef) -> bool {
        let mut main = self.metadata.main.iter().filter_map(|&id| ElementRef::wrap(self.html.tree.get(id)?));
        match self_and_ancestors(element).find_map(|element| self.placements.get(&element.id())) {
            Some(Placement::Text(Region::Kept | Region::Main | Region::Body)) => true,
            None if self.metadata.main.is_empty() => true,
            _ => main.next().is_some_and(|main| main.ancestors().any(|ancestor| ancestor.id() == element.id())),
        }
    }

    /// The start of the element's text, without what is hidden or ignored inside it.
    pub fn text(&self, element: ElementRef) -> String {
        let is_left_out = |inner: ElementRef| {
            // Within an element that is left out, the walk has noted nothing more.
            let attributes = Attributes::read(inner.value());
            elements::is_opaque(inner.value())
                || elements::is_annotation(inner.value(), &attributes)
                || attributes.is_ignored
                || attributes.is_hidden == Some(true)
                || self.shuts_out(inner)
        };
        let mut open = vec![element.children()];
        text::line(std::iter::from_fn(|| {
            loop {
                let Some(node) = open.last_mut()?.next() else {
                    open.pop();
                    continue;
                };
                if let Some(text) = node.value().as_text() {
                    return Some(&**text);
                }
                open.extend(ElementRef::wrap(node).filter(|&inner| !is_left_out(inner)).map(|inner| inner.children()));
            }
        }))
    }
}
