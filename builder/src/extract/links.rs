//! The rules for links, which the crawler and the builder share.

use encoding_rs::{Encoding, UTF_8};
use url::Url;

/// The name by which robots rules address Findling.
pub const AGENT: &str = "findling";

/// A longer link is not followed.
pub const MAX_URL_BYTES: usize = 4000;

/// What the links of the page at `url` are resolved against, given the `href` of its `<base>`.
pub fn base(url: &Url, href: Option<&str>) -> Url {
    href.and_then(|href| resolve_link(url, href, UTF_8)).unwrap_or_else(|| url.clone())
}

/// Where `href` leads from a page whose base URL is `base`: a web address without fragment or
/// credentials, or `None` for any other kind of link.
pub fn resolve(base: &Url, href: &str) -> Option<Url> {
    resolve_in(base, href, UTF_8)
}

/// The same for a link in a page, whose encoding is the one that a browser writes the query in.
pub fn resolve_link(base: &Url, href: &str, encoding: &'static Encoding) -> Option<Url> {
    resolve_in(base, href, encoding).filter(|url| url.as_str().len() <= MAX_URL_BYTES)
}

fn resolve_in(base: &Url, href: &str, encoding: &'static Encoding) -> Option<Url> {
    let encode: &dyn Fn(&str) -> std::borrow::Cow<'_, [u8]> = &|query| encoding.encode(query).0;
    let parser = Url::options().base_url(Some(base)).encoding_override((encoding != UTF_8).then_some(encode));
    let mut url = parser.parse(href).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    url.set_fragment(None);
    url.set_username("").and(url.set_password(None)).ok()?;
    Some(url)
}

/// Whether a list such as `rel` or a robots directive holds `word`.
pub fn lists(list: &str, word: &str) -> bool {
    list.split(|c: char| c == ',' || c == ';' || c.is_whitespace()).any(|item| item.eq_ignore_ascii_case(word))
}

/// Whether robots directives hold `what`, which is `noindex` or `nofollow`.
fn forbids(directives: &str, what: &str) -> bool {
    let directives = ["no-", "no_", "no "].iter().fold(directives.to_lowercase(), |text, no| text.replace(no, "no"));
    // In `max-image-preview: none`, the last word is no directive.
    let mut plain = directives.split([',', ';', '，']).map(|item| (item, item.contains(':')));
    plain.any(|(item, has_value)| lists(item, what) || (!has_value && lists(item, "none")))
}

/// The same for an `X-Robots-Tag`, in which `name:` makes what follows hold for one crawler only.
pub fn header_forbids(header: &str, what: &str) -> bool {
    let mut is_for_us = true;
    header.split(',').any(|item| {
        let is_agent = |name: &str| !name.contains(' ') && !name.starts_with("max-") && name != "unavailable_after";
        let named = item.split_once(':').filter(|(name, _)| is_agent(&name.trim().to_ascii_lowercase()));
        is_for_us = named.map_or(is_for_us, |(name, _)| addresses_us(name));
        is_for_us && forbids(named.map_or(item, |(_, directive)| directive), what)
    })
}

/// The same for a `<meta>`, whose attributes `get` gives. Authors put `robots` and `X-Robots-Tag` in any of three.
pub fn meta_forbids(get: impl Fn(&'static str) -> String, what: &str) -> bool {
    let is_for_us = |name: String| addresses_us(&name) || lists(&name, "x-robots-tag");
    ["name", "http-equiv", "property"].into_iter().map(&get).any(is_for_us)
        && ["content", "value"].into_iter().any(|name| header_forbids(&get(name), what))
}

fn addresses_us(names: &str) -> bool {
    lists(names, "robots") || lists(names, AGENT)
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
