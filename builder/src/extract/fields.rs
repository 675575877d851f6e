//! The named values that owners attach to a page: `meta` to show, `filter` and `sort`.

use super::elements::{self, attribute, owner_attribute};
use super::metadata::Metadata;
use super::{FieldRule, Fields, text};
use scraper::{ElementRef, Html};

/// A named value, or a list of them.
#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub values: Vec<String>,
    pub is_filter: bool,
    pub is_sort: bool,
}

fn select(html: &Html, rule: &FieldRule) -> Field {
    let value = |element: ElementRef| match &rule.attribute {
        Some(name) => attribute(element.value(), name).unwrap_or_default().into(),
        // A machine-readable value beats the text that shows it.
        None => ["content", "datetime"]
            .into_iter()
            .find_map(|name| attribute(element.value(), name))
            .map_or_else(|| visible_text(element), String::from),
    };
    Field {
        name: rule.name.clone(),
        values: html.select(&rule.selector).map(value).collect(),
        is_filter: rule.is_filter,
        is_sort: rule.is_sort,
    }
}

/// Adds to `meta`, and returns the filters and sorts, and the title if a field named so sets it.
pub fn read(
    html: &Html,
    metadata: &Metadata,
    rules: &[FieldRule],
    given: &[Field],
    meta: &mut Vec<(String, String)>,
) -> (Fields, Option<String>) {
    let mut fields = Fields::default();
    for element in metadata.field_elements.iter().filter_map(|&id| ElementRef::wrap(html.tree.get(id)?)) {
        if std::iter::once(*element).chain(element.ancestors()).filter_map(ElementRef::wrap).any(hides_fields) {
            continue;
        }
        for (name, list) in element.value().attrs() {
            let values = match owner_attribute(name) {
                Some("meta") => &mut *meta,
                Some("filter") => &mut fields.filters,
                Some("sort") => &mut fields.sorts,
                _ => continue,
            };
            values.extend(captures(element, list).filter(|(name, value)| !name.is_empty() && !value.is_empty()));
        }
    }
    for Field { name, values, is_filter, is_sort } in
        rules.iter().map(|rule| select(html, rule)).chain(given.iter().cloned())
    {
        let name = text::line([name.as_str()]);
        let values: Vec<_> =
            values.iter().map(|value| text::line([value.as_str()])).filter(|value| !value.is_empty()).collect();
        meta.extend((!values.is_empty()).then(|| (name.clone(), text::line([values.join(", ").as_str()]))));
        fields.sorts.extend(values.first().filter(|_| is_sort).map(|value| (name.clone(), value.clone())));
        fields.filters.extend(values.into_iter().filter(|_| is_filter).map(|value| (name.clone(), value)));
    }
    // The first value of a name stands.
    meta.sort_by(|a, b| a.0.cmp(&b.0));
    meta.dedup_by(|a, b| a.0 == b.0);
    let title = meta.iter().position(|(name, _)| name == "title").map(|at| meta.remove(at).1);
    (fields, title)
}

/// As in Pagefind, a plain `ignore` keeps text out of the index but lets the fields in it stand.
fn hides_fields(element: ElementRef) -> bool {
    element.value().name() == "template"
        || element.value().attrs().any(|(name, value)| owner_attribute(name) == Some("ignore") && value == "all")
}

/// Reads a list such as `author, image[src], kind:News, with commas`: the element's text, an
/// attribute of it, and a value given on the spot, which takes the rest of the list.
fn captures<'a>(element: ElementRef<'a>, mut list: &'a str) -> impl Iterator<Item = (String, String)> {
    std::iter::from_fn(move || {
        let (item, rest) = list.split_once(',').unwrap_or((list, ""));
        let (name, value) = match item.find([':', '[']).map(|at| list.split_at(at)) {
            _ if list.is_empty() => return None,
            Some((name, value)) if value.starts_with(':') => {
                list = "";
                return Some((text::line([name]), text::line([&value[1..]])));
            }
            Some((name, _)) => {
                let wanted = item[name.len() + 1..].trim().trim_end_matches(']');
                (name, text::line(attribute(element.value(), wanted)))
            }
            None => (item, visible_text(element)),
        };
        list = rest;
        Some((text::line([name]), value))
    })
}

fn visible_text(element: ElementRef) -> String {
    let is_left_out =
        |inner: ElementRef| elements::is_opaque(inner.value()) || elements::Attributes::read(inner.value()).is_ignored;
    let texts = element.descendants().filter_map(|node| {
        let mut between =
            node.ancestors().take_while(|ancestor| ancestor.id() != element.id()).filter_map(ElementRef::wrap);
        node.value().as_text().filter(|_| !between.any(is_left_out))
    });
    text::line(texts.map(|text| &**text))
}
