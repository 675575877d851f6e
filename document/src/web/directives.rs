//! What a page's `<base>` and `<meta>` tags say: its base URL, where it redirects, and what robots may do.
//!
//! The tags are handed over one by one, so it makes no difference whether they come from a tree, as in extraction, or
//! straight from a tokenizer, as in the crawler.

use super::links::resolve_link;
use super::robots::RobotsDirectives;
use encoding_rs::UTF_8;
use url::Url;

#[derive(Default)]
pub struct PageDirectives {
    base_href: Option<String>,
    /// The first that redirects.
    pub refresh: Option<Refresh>,
    pub robots: RobotsDirectives,
}

/// A `<meta http-equiv="refresh">` that leads to an address within a few seconds.
pub struct Refresh {
    href: String,
}

impl PageDirectives {
    /// Takes the `href` of a `<base>`. The first one counts.
    pub fn add_base(&mut self, href: Option<&str>) {
        self.base_href = self.base_href.take().or_else(|| href.map(String::from));
    }

    /// Takes a `<meta>`, whose attributes `get` gives, with an empty text for one that is missing. `is_live` tells
    /// whether a browser acts on the tag, which it does not inside a `<template>`. Robots directives count even there.
    pub fn add_meta<'a>(&mut self, get: impl Fn(&'static str) -> &'a str, is_live: impl FnOnce() -> bool) {
        self.robots |= RobotsDirectives::from_meta(&get);
        if self.refresh.is_none() && get("http-equiv").eq_ignore_ascii_case("refresh") && is_live() {
            self.refresh = refresh_href(get("content")).map(|href| Refresh { href: href.into() });
        }
    }

    /// What the links of the page at `url` are resolved against.
    pub fn base_url(&self, url: &Url) -> Url {
        self.base_href.as_deref().and_then(|href| resolve_link(url, href, UTF_8)).unwrap_or_else(|| url.clone())
    }
}

impl Refresh {
    /// Where it leads from the page at `url`, whose links `resolve` resolves. A page that refreshes to itself is still
    /// a page, and gives `None`.
    pub fn target(&self, url: &Url, resolve: impl FnOnce(&str) -> Option<Url>) -> Option<Url> {
        resolve(&self.href).filter(|target| target != url)
    }
}

/// The address in the `content` of `<meta http-equiv="refresh">`, if it is followed so soon that
/// the page is only a redirect.
fn refresh_href(content: &str) -> Option<&str> {
    const MAX_DELAY_SECONDS: f32 = 10.0;
    let (delay, rest) = content.trim().split_once([';', ',', ' '])?;
    let rest = rest.trim_start_matches([';', ',', ' ']);
    let named = rest.split_once('=').filter(|(name, _)| name.trim().eq_ignore_ascii_case("url"));
    let target = named.map_or(rest, |(_, target)| target).trim().trim_matches(['\'', '"']);
    (delay.parse::<f32>().ok()? <= MAX_DELAY_SECONDS && !target.is_empty()).then_some(target)
}
