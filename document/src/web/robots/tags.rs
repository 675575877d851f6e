//! The directives of `<meta name="robots">` and of the `X-Robots-Tag` header.

use super::AGENT;
use crate::web::has_token;
use std::ops::BitOrAssign;

/// What a page forbids Findling. The default forbids nothing, and `|=` forbids what either side does.
#[derive(Clone, Copy, Default)]
pub struct RobotsDirectives {
    pub noindex: bool,
    pub nofollow: bool,
}

impl RobotsDirectives {
    /// Reads the value of an `X-Robots-Tag`, in which `name:` makes what follows hold for one crawler only.
    pub fn from_header(value: &str) -> Self {
        let (mut found, mut is_for_us) = (Self::default(), true);
        let is_agent = |name: &str| !name.contains(' ') && !name.starts_with("max-") && name != "unavailable_after";
        for item in value.split(',') {
            let named = item.split_once(':').filter(|(name, _)| is_agent(&name.trim().to_ascii_lowercase()));
            is_for_us = named.map_or(is_for_us, |(name, _)| addresses_us(name));
            if is_for_us {
                found |= Self::parse(named.map_or(item, |(_, directives)| directives));
            }
        }
        found
    }

    /// The same for a response that may have the header several times.
    pub fn from_headers(values: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut found = Self::default();
        values.into_iter().for_each(|value| found |= Self::from_header(value.as_ref()));
        found
    }

    /// Reads a `<meta>`, whose attributes `get` gives. Authors put `robots` and `X-Robots-Tag` in any of three.
    pub(crate) fn from_meta<'a>(get: &impl Fn(&'static str) -> &'a str) -> Self {
        let is_for_us = |name: &str| addresses_us(name) || has_token(name, "x-robots-tag");
        if ["name", "http-equiv", "property"].into_iter().map(get).any(is_for_us) {
            Self::from_headers(["content", "value"].map(get))
        } else {
            Self::default()
        }
    }

    /// Reads directives that name no crawler, also where they are misspelt as `no-index` or `no index`.
    fn parse(directives: &str) -> Self {
        let directives =
            ["no-", "no_", "no "].iter().fold(directives.to_lowercase(), |text, no| text.replace(no, "no"));
        // `none` forbids both, but in `max-image-preview: none` it is only a value.
        let forbids = |what| {
            let mut items = directives.split([',', ';', '，']);
            items.any(|item| has_token(item, what) || (!item.contains(':') && has_token(item, "none")))
        };
        Self { noindex: forbids("noindex"), nofollow: forbids("nofollow") }
    }
}

impl BitOrAssign for RobotsDirectives {
    fn bitor_assign(&mut self, other: Self) {
        self.noindex |= other.noindex;
        self.nofollow |= other.nofollow;
    }
}

fn addresses_us(names: &str) -> bool {
    has_token(names, "robots") || has_token(names, AGENT)
}
