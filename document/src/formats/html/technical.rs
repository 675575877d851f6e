//! Tells the fields of a record that serve programs, such as `sku` or `image`, from those that a reader chooses by.

use super::conventions::has_word;
use crate::page::Field;

/// A field whose name ends in one of these words identifies something, or says where it is.
const LAST_WORDS: [&str; 27] = [
    "asin",
    "barcode",
    "doi",
    "ean",
    "gtin",
    "guid",
    "handle",
    "hash",
    "href",
    "icon",
    "id",
    "image",
    "images",
    "img",
    "isbn",
    "issn",
    "link",
    "mpn",
    "permalink",
    "photo",
    "sku",
    "slug",
    "src",
    "thumbnail",
    "upc",
    "url",
    "uuid",
];
const WHOLE_NAMES: [&str; 6] = ["артикул", "штрихкод", "фото", "货号", "编号", "图片"];
/// A longer value is prose, which nobody sorts by.
const MAX_SORTED_BYTES: usize = 100;

pub fn is_technical(field: &Field) -> bool {
    let name = field.name.trim_end_matches(|c: char| !c.is_alphabetic());
    let mut words = name.as_bytes().chunk_by(|a, b| {
        a.is_ascii_alphabetic() && b.is_ascii_alphabetic() && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    });
    let last_word = str::from_utf8(words.next_back().unwrap_or_default()).unwrap_or_default();
    has_word(last_word, &LAST_WORDS)
        || WHOLE_NAMES.contains(&name.to_lowercase().as_str())
        || field.values.iter().any(|value| is_address(value))
}

/// Whether a reader may want results in the order of a field that is not technical.
pub fn suits_a_sort_menu(field: &Field) -> bool {
    field.values.iter().all(|value| value.len() <= MAX_SORTED_BYTES && !matches!(value.as_str(), "true" | "false"))
}

fn is_address(text: &str) -> bool {
    let ending = text.rsplit_once('.').map_or("", |(_, ending)| ending);
    let is_image = has_word(ending, &["avif", "gif", "jpeg", "jpg", "png", "svg", "webp"]);
    !text.contains(' ') && (is_image || text.starts_with('/') || text.contains("://") || text.starts_with("data:"))
}
