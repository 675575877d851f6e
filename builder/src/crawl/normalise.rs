//! One spelling for each URL.

use foldhash::HashSet;
use percent_encoding::percent_decode_str;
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

/// The key under which a URL is known: [`tidy`], with its parameters in the order of their names.
pub fn normalise(url: Url) -> Url {
    let mut url = tidy(url);
    if has_several_parameters(&url) {
        let mut parameters: Vec<&str> = url.query().unwrap_or_default().split('&').collect();
        parameters.sort_by_key(|parameter| name(parameter));
        url.set_query(Some(&parameters.join("&")));
    }
    url
}

/// Only then may a URL be written otherwise than its key.
pub fn has_several_parameters(url: &Url) -> bool {
    url.query().is_some_and(|query| query.contains('&'))
}

/// Takes a URL that `links::resolve` gave, and gives the one to fetch. Its parameters keep their order, as servers and
/// robots rules may depend on that.
pub fn tidy(mut url: Url) -> Url {
    if url.path().contains(['%', ';']) {
        let path = escapes(url.path()).into_owned();
        url.set_path(&path[..path.to_ascii_lowercase().find(";jsessionid=").unwrap_or(path.len())]);
    }
    if let Some(query) = url.query().map(escapes) {
        let query = query.split('&').filter(|parameter| tells_the_page(parameter)).collect::<Vec<_>>().join("&");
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

/// The words and numbers of a URL's path and query, in small letters. Made-up pages often show them.
pub fn words(url: &Url) -> HashSet<String> {
    let text = percent_decode_str(path_and_query(url)).decode_utf8_lossy().to_lowercase();
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(String::from).collect()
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
