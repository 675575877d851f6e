//! Resolving links, and the spellings of URLs.

use encoding_rs::{Encoding, UTF_8};
use findling_core::text::platform::compose;
use percent_encoding::percent_decode_str;
use std::borrow::Cow;
use std::fmt::Write;
use url::Url;

/// A folder's pages get URLs under this root while their links are resolved. It never enters a bundle.
pub const FOLDER_ROOT: &str = "https://folder.invalid/";
/// A longer link is not followed.
pub const MAX_URL_BYTES: usize = 4000;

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
    let encode: &dyn Fn(&str) -> Cow<'_, [u8]> = &|query| encoding.encode(query).0;
    let parser = Url::options().base_url(Some(base)).encoding_override((encoding != UTF_8).then_some(encode));
    let mut url = parser.parse(href).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    url.set_fragment(None);
    url.set_username("").and(url.set_password(None)).ok()?;
    Some(url)
}

/// A URL without its percent-encoding. It is in NFC, as links mostly are, while macOS may keep a file's name in NFD.
pub fn decoded(url: &str) -> Cow<'_, str> {
    let text = if url.contains('%') { percent_decode_str(url).decode_utf8_lossy() } else { url.into() };
    if text.is_ascii() { text } else { compose(&text).into() }
}

/// Escapes what a URL cannot hold, unescapes what needs no escape, and writes other escapes in capitals.
pub fn normalise_escapes(text: &str) -> Cow<'_, str> {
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
