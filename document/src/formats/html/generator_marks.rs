//! The marks by which site generators and other search tools keep a part of a page out of their search.

use super::elements;
use ego_tree::NodeId;
use foldhash::HashSet;
use scraper::ElementRef;

/// Of MkDocs Material, Elastic's crawler and Swiftype.
pub fn is_excluding(name: &str, value: &str) -> bool {
    matches!((name, value), ("data-search-exclude" | "data-elastic-exclude", _) | ("data-swiftype-index", "false"))
}

/// Sphinx's class. Themes also put it on a layout that lacks a search box, so it counts only within the main content.
pub fn is_excluding_class(class: &str) -> bool {
    class.contains("no-search") && class.split_ascii_whitespace().any(|name| name == "no-search")
}

/// Adds what a marked element keeps out: itself and, as in MkDocs Material, all from a heading up to the next one.
pub fn exclude(marked: ElementRef, excluded: &mut HashSet<NodeId>) {
    excluded.insert(marked.id());
    if elements::is_heading(marked.value()) {
        let section =
            marked.next_siblings().take_while(|node| !node.value().as_element().is_some_and(elements::is_heading));
        excluded.extend(section.map(|node| node.id()));
    }
}
