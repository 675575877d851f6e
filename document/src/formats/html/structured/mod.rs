//! The fields that a page declares for previews and search engines, in schema.org's vocabulary or in Open Graph.
//! Only the few that a hit shows are taken, as the rest of such data is not written for readers.

mod microdata;
mod schema;

use super::conventions::has_word;
use super::elements::attribute;
use super::metadata::Metadata;
use super::text;
use super::visibility::Visibility;
use crate::page::{Field, Filter};
use crate::web::links::{self, FOLDER_ROOT};
use regex::Regex;
use scraper::ElementRef;
use std::sync::LazyLock;
use url::{Position, Url};

/// The names of the fields that a page can get with no settings.
pub const DECLARED_FIELDS: [&str; 5] = ["author", "currency", "date", "image", "price"];
const MAX_VALUE_BYTES: usize = 1000;

/// Both vocabularies ask for these forms. Anything else would be a guess, which could stop a build as ambiguous.
static ISO_DATE: LazyLock<Regex> = LazyLock::new(|| {
    let time = r"([T ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9](\.[0-9]+)?)? ?(Z|[+-][0-9]{2}:?[0-9]{2})?)?";
    Regex::new(&format!("^[12][0-9]{{3}}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01]){time}"))
        .expect("the pattern is valid")
});
static DECIMAL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[0-9]+([.,][0-9]{1,2}|\.[0-9]+)?$").expect("it is valid"));

pub fn read(visibility: &Visibility) -> Vec<Field> {
    let Visibility { html, metadata, .. } = visibility;
    let elements = metadata.declaring_elements.iter().filter_map(|&id| ElementRef::wrap(html.tree.get(id)?));
    let elements: Vec<_> = elements.filter(|&element| !visibility.is_private(element)).collect();
    if elements.is_empty() {
        return Vec::new();
    }
    let open_graph = |name: &str| {
        let is_named = |element: &&ElementRef| {
            ["property", "name"].iter().any(|key| attribute(element.value(), key).is_some_and(|own| own == name))
        };
        attribute(elements.iter().find(is_named)?.value(), "content").map(String::from)
    };
    let scripts = elements.iter().filter(|element| element.value().name() == "script");
    let json_ld = scripts.filter_map(|script| serde_json::from_str(&String::from_iter(script.text())).ok());
    let items = elements.iter().filter_map(|&element| microdata::top_level_item(element, visibility));
    let graphs = [schema::Graph::new(json_ld), schema::Graph::new(items)];
    // Open Graph comes first, as it is always about the page itself.
    let candidates = |properties: &[&str], paths: &[&[&str]]| {
        let in_schema = graphs.iter().flat_map(|graph| paths.iter().filter_map(|path| graph.text_at(path)));
        let all = properties.iter().filter_map(|name| open_graph(name)).chain(in_schema);
        let all = all.filter(|value| value.len() <= MAX_VALUE_BYTES).map(|value| text::line([value.as_str()]));
        Vec::from_iter(all.filter(|value| !value.is_empty())).into_iter()
    };

    let own_address = metadata.canonical.clone().or_else(|| Url::parse(&open_graph("og:url")?).ok());
    let image = candidates(&["og:image", "og:image:url"], &[&["image"], &["thumbnailUrl"]])
        .find_map(|href| thumbnail(&href, metadata, own_address.as_ref()));
    let date = candidates(&["article:published_time"], &[&["datePublished"], &["startDate"], &["uploadDate"]])
        .find_map(|value| Some(ISO_DATE.find(&value)?.as_str().to_owned()));
    // In Open Graph an author is mostly the address of a profile.
    let author = candidates(&["article:author"], &[&["author"]]).find(|name| !name.contains(['/', '@']));
    let prices: [&[&str]; 3] =
        [&["offers", "price"], &["offers", "lowPrice"], &["offers", "priceSpecification", "price"]];
    let price = candidates(&["product:price:amount", "og:price:amount"], &prices)
        .find(|value| DECIMAL.is_match(value))
        .map(|value| value.replace(',', "."));
    let currencies: [&[&str]; 2] = [&["offers", "priceCurrency"], &["offers", "priceSpecification", "priceCurrency"]];
    let currency = candidates(&["product:price:currency", "og:price:currency"], &currencies)
        .find(|code| price.is_some() && code.len() == 3 && code.bytes().all(|byte| byte.is_ascii_alphabetic()));

    let field = |(name, value): (&str, Option<String>)| {
        let (is_sort, is_number) = (matches!(name, "date" | "price"), name == "price");
        Some(Field { name: name.into(), values: vec![value?], filter: Filter::No, is_sort, is_number })
    };
    DECLARED_FIELDS.into_iter().zip([author, currency, date, image, price]).filter_map(field).collect()
}

/// An image's address as a hit gives it: whole, or relative to the hit's own.
pub fn thumbnail(href: &str, metadata: &Metadata, own_address: Option<&Url>) -> Option<String> {
    let url = links::resolve(&metadata.base, href)?;
    // Themes fall back on the site's logo, which tells nothing about a page.
    if has_word(url.path_segments()?.next_back()?, &["avatar", "default", "favicon", "icon", "logo"]) {
        return None;
    }
    let is_in_folder = |url: &Url| url.as_str().starts_with(FOLDER_ROOT);
    Some(if is_in_folder(&url) && !href.starts_with('/') {
        metadata.url.make_relative(&url)?
    } else if is_in_folder(&url)
        || (is_in_folder(&metadata.url) && own_address.is_some_and(|own| own.origin() == url.origin()))
    {
        // Without its host, it also works in a preview and on a mirror.
        url[Position::BeforePath..].into()
    } else {
        url.into()
    })
}
