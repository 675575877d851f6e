//! The first picture of a page's content, which stands in for the image that the page does not declare.

use super::conventions::has_word;
use super::elements::{self, Attributes, attribute};
use super::structured::thumbnail;
use super::text;
use super::visibility::Visibility;
use scraper::ElementRef;

/// The field that says that `image` is such a guess. A picture in an article may be large, so the search box does not load
/// it unasked.
pub const GUESS_MARK: &str = "image_from";
/// A smaller picture is an icon.
const MIN_PIXELS: u32 = 48;
const ICON_WORDS: [&str; 11] =
    ["badge", "caution", "emoji", "icon", "icons", "important", "note", "shields", "spacer", "tip", "warning"];

/// The fields `image`, `image_alt` and [`GUESS_MARK`], or none.
pub fn fields(visibility: &Visibility) -> Vec<(String, String)> {
    let Visibility { html, metadata, .. } = visibility;
    let of_image = |image: ElementRef| {
        let element = image.value();
        let (src, attributes) = (attribute(element, "src")?, Attributes::read(element));
        let is_small =
            |side| attribute(element, side).and_then(|it| it.parse().ok()).is_some_and(|it: u32| it < MIN_PIXELS);
        let is_icon =
            ["width", "height"].into_iter().any(is_small) || attributes.is_decoration || has_word(src, &ICON_WORDS);
        if is_icon || src.len() > text::MAX_LINE_BYTES || !visibility.has_content(image) || visibility.is_private(image)
        {
            return None;
        }
        let address = thumbnail(src, metadata, metadata.canonical.as_ref())?;
        let alt = text::line(elements::image_text(element, &attributes));
        Some([("image", address), ("image_alt", alt), (GUESS_MARK, "content".into())])
    };
    let first = metadata.images.iter().find_map(|&id| of_image(ElementRef::wrap(html.tree.get(id)?)?));
    first
        .into_iter()
        .flatten()
        .filter(|(_, value)| !value.is_empty())
        .map(|(name, value)| (name.into(), value))
        .collect()
}
