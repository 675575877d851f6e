//! One spelling for each URL.

use std::borrow::Cow;
use std::fmt::Write;
use url::{Position, Url};

/// Parameters that name the visitor or the campaign and never the page, beside all of `utm_…`.
const TRACKING: &[&str] = &[
    "_ga",
    "_gl",
    "_hsenc",
    "_hsmi",
    "_openstat",
    "dclid",
    "fbclid",
    "gbraid",
    "gclid",
    "igshid",
    "jsessionid",
    "mc_cid",
    "mc_eid",
    "mkt_tok",
    "msclkid",
    "mtm_campaign",
    "phpsessid",
    "pk_campaign",
    "spm",
    "wbraid",
    "yclid",
];

/// Takes a URL that `links::resolve` gave.
pub fn normalise(mut url: Url) -> Url {
    if url.path().contains(['%', ';']) {
        let path = escapes(url.path()).into_owned();
        url.set_path(&path[..path.to_ascii_lowercase().find(";jsessionid=").unwrap_or(path.len())]);
    }
    if let Some(query) = url.query().map(escapes) {
        let mut parameters: Vec<&str> = query.split('&').filter(|parameter| tells_the_page(parameter)).collect();
        parameters.sort_by_key(|parameter| name(parameter));
        let query = parameters.join("&");
        url.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
    }
    url
}

fn name(parameter: &str) -> &str {
    parameter.split_once('=').map_or(parameter, |(name, _)| name)
}

fn tells_the_page(parameter: &str) -> bool {
    let name = name(parameter).to_ascii_lowercase();
    !(parameter.is_empty() || name.starts_with("utm_") || TRACKING.contains(&name.as_str()))
}

/// Escapes what a URL cannot hold, unescapes what needs no escape, and writes other escapes in capitals.
pub fn escapes(text: &str) -> Cow<'_, str> {
    let is_plain = |byte: u8| byte.is_ascii_graphic() && !b"\"<>`{}".contains(&byte);
    if text.bytes().all(|byte| is_plain(byte) && byte != b'%') {
        return text.into();
    }
    let (mut spelled, mut rest) = (String::new(), text.as_bytes());
    while let [first, after @ ..] = rest {
        let digit = |at: usize| char::from(*after.get(at)?).to_digit(16).filter(|_| *first == b'%');
        let escaped = digit(0).zip(digit(1)).map(|(high, low)| (high * 16 + low) as u8);
        let byte = escaped.unwrap_or(*first);
        if byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) || (escaped.is_none() && is_plain(byte)) {
            spelled.push(byte.into());
        } else {
            write!(spelled, "%{byte:02X}").expect("a string takes any text");
        }
        rest = &after[if escaped.is_some() { 2 } else { 0 }..];
    }
    spelled.into()
}

/// `https://example.org`
pub fn origin(url: &Url) -> &str {
    &url[..Position::BeforePath]
}

/// `example.org`, or `example.org:8080`
pub fn host(url: &Url) -> &str {
    &url[Position::BeforeHost..Position::AfterPort]
}

/// `/docs/?page=2`
pub fn path_and_query(url: &Url) -> &str {
    &url[Position::BeforePath..]
}
