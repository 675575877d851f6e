//! Documents in formats that Findling does not read. They are counted, so that their owner knows what is missing.

use crate::skip::Skip;

const ENDINGS: &str = "azw3 chm djv djvu doc dot dotx fb2 fodt mobi numbers odp ods pages pps ppsx ppt pptx ps rtf wpd \
    wps xls xlsb xlsm xlsx xps";
const MEDIA_TYPE_STARTS: [&str; 10] = [
    "application/msword",
    "application/postscript",
    "application/rtf",
    "application/vnd.ms-excel",
    "application/vnd.ms-powerpoint",
    "application/vnd.oasis.opendocument.",
    "application/vnd.openxmlformats-officedocument.",
    "application/x-mobipocket-ebook",
    "image/vnd.djvu",
    "text/rtf",
];

/// Why a file with this name, or a URL with this path, is left out. `None` if it is no such document.
pub fn by_name(name: &str) -> Option<Skip> {
    let (_, ending) = name.rsplit_once('.')?;
    let is_in = |endings: &str| endings.split(' ').any(|known| known.eq_ignore_ascii_case(ending));
    is_in(ENDINGS).then_some(Skip::UnreadFormat).or(is_in("csv tsv").then_some(Skip::Table))
}

/// The same for a response that has no [`Format`](super::Format).
pub fn by_response(media_type: &str, path: &str) -> Option<Skip> {
    by_name(path).or(MEDIA_TYPE_STARTS.iter().any(|start| media_type.starts_with(start)).then_some(Skip::UnreadFormat))
}
