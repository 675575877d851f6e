//! The named values that owners attach to a page: `meta` to show, `filter` and `sort`.

use super::elements::{attribute, owner_attribute};
use super::metadata::Metadata;
use super::technical::{is_technical, suits_a_sort_menu};
use super::visibility::Visibility;
use super::{picture, structured, text};
use crate::page::{Field, Fields, Filter};
use crate::rules::FieldRule;
use crate::web::has_token;
use crate::web::links::{self, FOLDER_ROOT};
use scraper::ElementRef;
use std::cell::LazyCell;

/// Of the values in a page's own attributes.
const MAX_VALUES: usize = 10_000;
/// Each passage of a page holds a copy of its `meta`.
const MAX_META_BYTES: usize = 50_000;

#[derive(Default)]
pub struct ExtractedFields {
    pub meta: Vec<(String, String)>,
    pub fields: Fields,
    /// A field of this name sets the page's title.
    pub title: Option<String>,
    /// See [`ExtractedPage::link`](crate::ExtractedPage::link).
    pub link: Option<String>,
    pub warning: Option<&'static str>,
}

fn select(visibility: &Visibility, rule: &FieldRule) -> Option<Field> {
    let value = |element: ElementRef| match &rule.attribute {
        Some(name) => attribute(element.value(), name).unwrap_or_default().into(),
        // A machine-readable value beats the text that shows it.
        None => ["content", "datetime"]
            .into_iter()
            .find_map(|name| attribute(element.value(), name))
            .map_or_else(|| visibility.text(element), String::from),
    };
    let selected = rule.selector.iter().flat_map(|selector| selector.select(visibility.html));
    rule.has_source().then(|| Field {
        name: rule.name.clone(),
        values: selected.filter(|&element| !is_hidden(element)).map(value).chain(rule.values.clone()).collect(),
        filter: if rule.is_filter == Some(true) { Filter::Facet } else { Filter::No },
        is_sort: rule.is_sort == Some(true),
        is_number: false,
    })
}

fn rule_for<'a>(name: &str, rules: &'a [FieldRule]) -> Option<&'a FieldRule> {
    rules.iter().find(|rule| rule.name.eq_ignore_ascii_case(name.trim()))
}

/// What the page declares in Open Graph or schema.org, where the owner has neither set nor held back that field.
fn declared(visibility: &Visibility, rules: &[FieldRule], is_set: impl Fn(&str) -> bool) -> Vec<Field> {
    let as_ruled = |field: Field| match rule_for(&field.name, rules) {
        _ if is_set(&field.name) || (field.name == "currency" && is_set("price")) => None,
        None => Some(field),
        Some(rule) => (rule.is_published && !rule.has_source()).then(|| Field {
            filter: if rule.is_filter == Some(true) { Filter::Facet } else { Filter::No },
            is_sort: rule.is_sort.unwrap_or(field.is_sort),
            ..field
        }),
    };
    structured::read(visibility).into_iter().filter_map(as_ruled).collect()
}

/// Reads the page's own attributes, then what the `rules` select in it, what was `given` with it, and what it declares.
pub fn read(visibility: &Visibility, rules: &[FieldRule], given: &[Field]) -> ExtractedFields {
    let ExtractedFields { mut meta, mut fields, mut warning, .. } = ExtractedFields::default();
    let Visibility { html, metadata, .. } = visibility;
    let elements = metadata.field_elements.iter().filter_map(|&id| ElementRef::wrap(html.tree.get(id)?));
    let mut captured = elements.filter(|&element| !is_hidden(element)).flat_map(|element| {
        let lists = element.value().attrs().filter_map(|(name, list)| Some((owner_attribute(name)?, list)));
        let lists = lists.filter(|(kind, _)| matches!(*kind, "meta" | "default-meta" | "filter" | "sort"));
        lists.flat_map(move |(kind, list)| captures(element, visibility, list).map(move |pair| (kind, pair)))
    });
    let mut defaults = Vec::new();
    for (kind, (name, value)) in captured.by_ref().take(MAX_VALUES) {
        let values = match kind {
            "meta" => &mut meta,
            "default-meta" => &mut defaults,
            "filter" => &mut fields.facets,
            _ => &mut fields.sorts,
        };
        values.extend((!name.is_empty() && !value.is_empty()).then_some((name, value)));
    }
    if captured.next().is_some() {
        warning = Some("it has more fields than the limit of 10,000, and the rest do not count");
    }
    // As in Pagefind, the last attribute for a name counts. From here on it is the first value that does.
    [&mut meta, &mut defaults, &mut fields.sorts].into_iter().for_each(|values| values.reverse());
    let mut link = None;
    if let Some((_, href)) = meta.iter_mut().chain(&mut defaults).find(|(name, _)| name == "url") {
        link = link_to(metadata, href);
        match &link {
            // Without any password that it had.
            Some(link) if link.contains("://") => href.clone_from(link),
            Some(_) => {}
            None => warning = Some("its field url is no web address, so its hit leads to the page itself"),
        }
    }
    // A hit shows what it was sorted by.
    let is_shown = |name: &str| name != "title" && rule_for(name, rules).is_none_or(|rule| rule.is_published);
    let shown_sorts: Vec<_> = fields.sorts.iter().filter(|(name, _)| is_shown(name)).cloned().collect();
    let is_set = |name: &str| meta.iter().chain(&fields.sorts).any(|(own, _)| own.eq_ignore_ascii_case(name));
    let declared = declared(visibility, rules, is_set);
    for field in rules.iter().filter_map(|rule| select(visibility, rule)).chain(given.iter().cloned()).chain(declared) {
        // Programs can filter and sort by `sku`, but menus offer it only if the owner says so.
        let (rule, is_technical) = (rule_for(&field.name, rules), is_technical(&field));
        let is_listed = rule.and_then(|rule| rule.is_sort).unwrap_or(!is_technical && suits_a_sort_menu(&field));
        let is_counted = rule.and_then(|rule| rule.is_filter).unwrap_or(!is_technical);
        let Field { name, values, filter, is_sort, is_number } = field;
        let name = text::line([name.as_str()]);
        let values: Vec<_> =
            values.iter().map(|value| text::line([value.as_str()])).filter(|value| !value.is_empty()).collect();
        meta.extend((!values.is_empty()).then(|| (name.clone(), text::line([values.join(", ").as_str()]))));
        let sorted =
            values.first().filter(|_| is_sort).map(|value| if is_number { exact(value) } else { value.clone() });
        let sorts = if is_listed { &mut fields.sorts } else { &mut fields.unlisted_sorts };
        sorts.extend(sorted.map(|value| (name.clone(), value)));
        let filters = match filter {
            Filter::No => continue,
            Filter::Facet if is_counted => &mut fields.facets,
            _ => &mut fields.uncounted,
        };
        filters.extend(values.into_iter().map(|value| (name.clone(), value)));
    }
    meta.extend(shown_sorts);
    if rule_for("image", rules).is_none_or(|rule| rule.is_published) && !meta.iter().any(|(name, _)| name == "image") {
        meta.extend(picture::fields(visibility));
    }
    let has_title = !metadata.title.is_empty() || !metadata.top_headings.is_empty();
    meta.extend(defaults.into_iter().filter(|(name, _)| name != "title" || !has_title));
    meta.sort_by(|a, b| a.0.cmp(&b.0));
    meta.dedup_by(|a, b| a.0 == b.0);
    let title = meta.iter().position(|(name, _)| name == "title").map(|at| meta.remove(at).1);
    let mut bytes = 0;
    meta.retain(|(name, value)| {
        bytes += name.len() + value.len();
        bytes <= MAX_META_BYTES
    });
    if bytes > MAX_META_BYTES {
        warning = Some("its meta fields are larger than the limit of 50 kB, and the rest are not shown");
    }
    ExtractedFields { meta, fields, title, link, warning }
}

fn link_to(metadata: &Metadata, href: &str) -> Option<String> {
    let mut url = links::resolve(&metadata.base, href)?;
    url.set_fragment(href.split_once('#').map(|(_, fragment)| fragment));
    let in_folder = url.as_str().strip_prefix(FOLDER_ROOT).map(|path| path.trim_start_matches('/'));
    Some(in_folder.map_or(url.to_string(), |path| [if href.starts_with('/') { "/" } else { "" }, path].concat()))
}

/// Writes a JSON number so that sorting reads it alike in every language: on a German page `1.234` is over a thousand,
/// but `1.234e0` is not.
fn exact(number: &str) -> String {
    if number.contains('.') && !number.contains(['e', 'E']) { format!("{number}e0") } else { number.into() }
}

fn is_hidden(element: ElementRef) -> bool {
    std::iter::once(*element).chain(element.ancestors()).filter_map(ElementRef::wrap).any(hides_fields)
}

/// As in Pagefind, a plain `ignore` keeps text out of the index but lets the fields in it stand.
fn hides_fields(element: ElementRef) -> bool {
    element.value().name() == "template"
        || element
            .value()
            .attrs()
            .any(|(name, value)| owner_attribute(name) == Some("ignore") && has_token(value, "all"))
}

/// Reads a list such as `author, image[src], kind:News, with commas`: the element's text, an
/// attribute of it, and a literal value, which takes the rest of the list.
fn captures<'a>(
    element: ElementRef<'a>,
    visibility: &'a Visibility,
    mut list: &'a str,
) -> impl Iterator<Item = (String, String)> {
    let own_text = LazyCell::new(move || visibility.text(element));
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
            None => (item, own_text.clone()),
        };
        list = rest;
        Some((text::line([name]), value))
    })
}
