//! The rules for links, which the crawler and the builder share.

use url::Url;

/// Where `href` leads from a page whose base URL is `base`: a web address without fragment or
/// credentials, or `None` for any other kind of link.
pub fn resolve(base: &Url, href: &str) -> Option<Url> {
    let mut url = base.join(href).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    url.set_fragment(None);
    url.set_username("").and(url.set_password(None)).ok()?;
    Some(url)
}

/// Whether a list such as `rel` or a robots directive holds `word`.
pub fn lists(list: &str, word: &str) -> bool {
    list.split(|c: char| c == ',' || c == ';' || c.is_whitespace()).any(|item| item.eq_ignore_ascii_case(word))
}

/// Whether a `<meta>` of this name holds directives for Findling.
pub fn addresses_us(name: &str) -> bool {
    ["robots", "findling"].iter().any(|ours| name.trim().eq_ignore_ascii_case(ours))
}

/// The address in the `content` of `<meta http-equiv="refresh">`, if it is followed so soon that
/// the page is only a signpost.
pub fn refresh_target(content: &str) -> Option<&str> {
    const MAX_DELAY_SECONDS: f32 = 10.0;
    let (delay, rest) = content.trim().split_once([';', ',', ' '])?;
    let rest = rest.trim_start_matches([';', ',', ' ']);
    let named = rest.split_once('=').filter(|(name, _)| name.trim().eq_ignore_ascii_case("url"));
    let target = named.map_or(rest, |(_, target)| target).trim().trim_matches(['\'', '"']);
    (delay.parse::<f32>().ok()? <= MAX_DELAY_SECONDS && !target.is_empty()).then_some(target)
}
