//! Reads an item of HTML microdata into the form of JSON-LD: <https://html.spec.whatwg.org/multipage/microdata.html>

use crate::formats::html::elements::{Attributes, attribute};
use scraper::ElementRef;
use serde_json::{Map, Value};

/// No property that is used lies deeper, or is longer.
const MAX_DEPTH: usize = 3;
const MAX_TEXT_CHARS: usize = 300;

/// `None` unless `element` starts an item that is no property of another.
pub fn top_level_item(element: ElementRef, is_left_out: fn(ElementRef) -> bool) -> Option<Value> {
    let has = |name| attribute(element.value(), name).is_some();
    (has("itemscope") && !has("itemprop")).then(|| item(element, MAX_DEPTH, is_left_out))
}

/// Of each property, the first value.
fn item(scope: ElementRef, depth: usize, is_left_out: fn(ElementRef) -> bool) -> Value {
    let mut properties = Map::new();
    properties.insert("@type".into(), attribute(scope.value(), "itemtype").unwrap_or_default().into());
    let mut pending: Vec<_> = scope.children().rev().filter(|_| depth > 0).collect();
    while let Some(node) = pending.pop() {
        let Some(element) = ElementRef::wrap(node) else { continue };
        let is_item = attribute(element.value(), "itemscope").is_some();
        for name in attribute(element.value(), "itemprop").unwrap_or_default().split_ascii_whitespace() {
            if !properties.contains_key(name) && !is_left_out(element) {
                let value = if is_item { item(element, depth - 1, is_left_out) } else { text(element).into() };
                properties.insert(name.into(), value);
            }
        }
        if !is_item {
            pending.extend(node.children().rev());
        }
    }
    properties.into()
}

fn text(element: ElementRef) -> String {
    let given = ["content", "datetime", "src", "value"].into_iter().find_map(|name| attribute(element.value(), name));
    let given = given.or(attribute(element.value(), "href").filter(|_| element.value().name() == "link"));
    let is_shown = |element: ElementRef| Attributes::read(element.value()).is_hidden != Some(true);
    let shown = || element.text().flat_map(str::chars).take(MAX_TEXT_CHARS).filter(|_| is_shown(element)).collect();
    given.map_or_else(shown, String::from)
}
