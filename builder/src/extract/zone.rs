//! Which parts of a page count as its content.

use super::elements::{self, Attributes};
use super::metadata::Metadata;
use ego_tree::NodeRef;
use html5ever::local_name;
use scraper::Node;
use scraper::node::Element;

#[derive(Clone, Copy, PartialEq)]
pub enum Zone {
    /// Beside the main content: only links count, and only for PageRank.
    Outside,
    /// Nothing counts, not even a `<main>` inside it.
    Ignored,
    Banner,
    /// The body of a page that does not tell where its main content is.
    Body,
    Main,
}

impl Zone {
    /// The zone inside an element that stands in this one.
    pub fn inside(
        self,
        node: NodeRef<Node>,
        element: &Element,
        attributes: &Attributes,
        metadata: &Metadata,
        in_article: bool,
        in_heading: bool,
    ) -> Self {
        if self == Self::Ignored || attributes.is_ignored || metadata.excluded.contains(&node.id()) {
            Self::Ignored
        } else if metadata.main.contains(&node.id()) {
            Self::Main
        } else if self == Self::Outside
            // A page that hides its whole body shows it from a script.
            || attributes.is_out_of_sight() && !matches!(element.name.local, local_name!("html") | local_name!("body"))
            || elements::is_furniture(element, attributes, in_article, in_heading)
        {
            Self::Outside
        } else if elements::is_banner(element, attributes, in_article) && !node.descendants().any(is_h1) {
            Self::Banner
        } else {
            self
        }
    }
}

/// A header with the page's main heading is the top of its content.
fn is_h1(node: NodeRef<Node>) -> bool {
    node.value().as_element().is_some_and(|element| element.name.local == local_name!("h1"))
}
