//! How pages name their encoding, for the crawler and the builder alike.

use encoding_rs::Encoding;

pub fn named(label: &str) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes())
}

/// The BOM's, else the header's. Only without either does a `<meta>` count.
pub fn declared(bytes: &[u8], from_header: Option<&'static Encoding>) -> Option<&'static Encoding> {
    Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or(from_header)
}

/// The one in `<?xml version="1.0" encoding="…"?>`. In HTML it counts where no `<meta>` names one.
pub fn in_xml_declaration(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes.trim_ascii_start().strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let value = str::from_utf8(declaration).ok()?.split_once("encoding")?.1;
    named(value.split(['"', '\'']).nth(1)?).map(Encoding::output_encoding)
}

/// The media type and the encoding in a `Content-Type`. Servers and authors write it in more ways than its grammar
/// has.
pub fn content_type(header: &str) -> (String, Option<&'static Encoding>) {
    let header = header.to_ascii_lowercase();
    let charset = || {
        let value = header.split_once("charset")?.1.trim_start().strip_prefix('=')?;
        named(value.split(['"', '\'', ' ', ';', ',']).find(|word| !word.is_empty())?)
    };
    (header.split([';', ',']).next().unwrap_or_default().trim().into(), charset())
}
