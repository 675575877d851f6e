//! Rewrites XHTML so that an HTML parser finds in it what a browser's XML parser does.

use crate::web::encoding;
use encoding_rs::{Encoding, UTF_8};
use regex::bytes::{Captures, Regex};
use std::sync::LazyLock;

/// A comment, a CDATA section or an empty-element tag. No tag holds a `<`, which keeps the search linear.
static XML_ONLY: LazyLock<Regex> = LazyLock::new(|| {
    let empty_tag = r#"(?<start><(?<name>[\w:.-]+)(?:\s(?:[^<>"']|"[^<"]*"|'[^<']*')*)?)/>"#;
    Regex::new(&format!(r"(?s-u)<!--.*?(?:-->|\z)|<!\[CDATA\[(?<text>.*?)(?:\]\]>|\z)|{empty_tag}"))
        .expect("the pattern is valid")
});

pub struct EncodedHtml {
    pub bytes: Vec<u8>,
    /// `None` leaves it to the HTML to declare one.
    pub encoding: Option<&'static Encoding>,
}

/// `charset` is the encoding that the page's `Content-Type` header names.
pub fn to_html(bytes: &[u8], charset: Option<&'static Encoding>) -> EncodedHtml {
    // XML is UTF-8 unless it says otherwise. Where that cannot be, a `<meta>` may still tell.
    let declared = encoding::declared(bytes, charset).or_else(|| encoding::in_xml_declaration(bytes));
    match declared.or_else(|| str::from_utf8(bytes).is_ok().then_some(UTF_8)) {
        Some(other) if !other.is_ascii_compatible() => to_html(other.decode(bytes).0.as_bytes(), Some(UTF_8)),
        encoding => EncodedHtml { bytes: XML_ONLY.replace_all(bytes, rewrite).into_owned(), encoding },
    }
}

fn rewrite(found: &Captures) -> Vec<u8> {
    match (found.name("text"), found.name("name")) {
        (Some(text), _) => htmlize::escape_text_bytes(text.as_bytes()).into_owned(),
        (_, Some(name)) => [&found["start"], b"></", name.as_bytes(), b">"].concat(),
        _ => found[0].into(),
    }
}
