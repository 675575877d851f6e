//! Reads an item of HTML microdata into the form of JSON-LD: <https://html.spec.whatwg.org/multipage/microdata.html>

use crate::formats::html::elements::attribute;
use crate::formats::html::visibility::Visibility;
use scraper::ElementRef;
use serde_json::{Map, Value};

/// No property that is used lies deeper.
const MAX_DEPTH: usize = 3;
/// The properties that are read. Reading all would let a page with very many take very long.
const PROPERTIES: [&str; 16] = [
    "author",
    "contentUrl",
    "datePublished",
    "headline",
    "image",
    "lowPrice",
    "mainEntity",
    "name",
    "offers",
    "price",
    "priceCurrency",
    "priceSpecification",
    "startDate",
    "thumbnailUrl",
    "uploadDate",
    "url",
];

/// `None` unless `element` starts an item that is no property of another, and is about the page's content.
pub fn top_level_item(element: ElementRef, visibility: &Visibility) -> Option<Value> {
    let has = |name| attribute(element.value(), name).is_some();
    (has("itemscope") && !has("itemprop") && visibility.has_content(element))
        .then(|| item(element, MAX_DEPTH, visibility))
}

/// Of each property, the first value.
fn item(scope: ElementRef, depth: usize, visibility: &Visibility) -> Value {
    let mut properties = Map::new();
    properties.insert("@type".into(), attribute(scope.value(), "itemtype").unwrap_or_default().into());
    let mut pending: Vec<_> = scope.children().rev().filter(|_| depth > 0).collect();
    while let Some(node) = pending.pop() {
        let Some(element) = ElementRef::wrap(node).filter(|&element| !visibility.shuts_out(element)) else { continue };
        let is_item = attribute(element.value(), "itemscope").is_some();
        let names = attribute(element.value(), "itemprop").unwrap_or_default().split_ascii_whitespace();
        let mut value = None;
        for name in names.filter(|name| PROPERTIES.contains(name)) {
            let read = || if is_item { item(element, depth - 1, visibility) } else { text(element, visibility).into() };
            properties.entry(name).or_insert_with(|| value.get_or_insert_with(read).clone());
        }
        if !is_item {
            pending.extend(node.children().rev());
        }
    }
    properties.into()
}

fn text(element: ElementRef, visibility: &Visibility) -> String {
    let given = ["content", "datetime", "src", "value"].into_iter().find_map(|name| attribute(element.value(), name));
    let given = given.or(attribute(element.value(), "href").filter(|_| element.value().name() == "link"));
    given.map_or_else(|| visibility.text(element), String::from)
}
