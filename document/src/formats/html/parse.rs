//! Decodes and parses a page as a browser does.

use super::limits::LimitedSink;
use crate::web::encoding;
use encoding_rs::{Encoding, UTF_8};
use html5ever::TokenizerResult;
use html5ever::tendril::StrTendril;
use html5ever::tokenizer::{BufferQueue, Tokenizer};
use scraper::Html;

const BYTES_BETWEEN_CHECKS: usize = 32 << 10;

pub struct Parsed {
    pub html: Html,
    pub encoding: &'static Encoding,
    /// Tells that some bytes could not be decoded.
    pub warning: Option<String>,
}

/// The encoding is the BOM's, else the header's, else that of a `<meta>` or an XML declaration, else UTF-8.
/// The error is the cause, for the owner.
pub fn parse(bytes: &[u8], charset: Option<&str>) -> Result<Parsed, String> {
    let mut declared = encoding::declared(bytes, charset.and_then(encoding::named));
    let in_xml = encoding::in_xml_declaration(bytes);
    loop {
        let encoding = declared.or(in_xml).unwrap_or(UTF_8);
        let (text, has_errors) = encoding.decode_with_bom_removal(bytes);
        let Some(html) = parse_text(&text, encoding, &mut declared)? else { continue };
        if !has_errors {
            return Ok(Parsed { html, encoding, warning: None });
        }
        let fault = match declared.or(in_xml) {
            Some(encoding) => format!("not valid {}, the encoding that it declares", encoding.name()),
            None => "not valid UTF-8, and no <meta charset> names another encoding".into(),
        };
        let is_garbled = text.matches('\u{FFFD}').count() * 10 > text.chars().count();
        return if is_garbled { Err(fault) } else { Ok(Parsed { html, encoding, warning: Some(fault) }) };
    }
}

/// Returns `None` when a `<meta>` is the first to declare an encoding, and it is not the `assumed` one.
fn parse_text(
    mut text: &str,
    assumed: &'static Encoding,
    declared: &mut Option<&'static Encoding>,
) -> Result<Option<Html>, String> {
    let input = BufferQueue::default();
    let tokenizer = Tokenizer::new(LimitedSink::new(&input, text.len()), Default::default());
    while !text.is_empty() {
        let (chunk, rest) = text.split_at(text.floor_char_boundary(BYTES_BETWEEN_CHECKS));
        text = rest;
        input.push_back(StrTendril::from_slice(chunk));
        loop {
            match tokenizer.feed(&input) {
                TokenizerResult::Done => break,
                TokenizerResult::EncodingIndicator(label) if declared.is_none() => {
                    // A `<meta>` that could be read as ASCII cannot be in UTF-16, whatever it says.
                    *declared = encoding::named(&label).map(Encoding::output_encoding);
                    if declared.is_some_and(|encoding| encoding != assumed) {
                        return Ok(None);
                    }
                }
                _ => {}
            }
        }
        tokenizer.sink.check(chunk)?;
    }
    tokenizer.end();
    Ok(Some(tokenizer.sink.into_tree()))
}
