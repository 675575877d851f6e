//! Any bytes give a document or a reason to skip them, in every format.
#![no_main]

use findling_document::{Format, RawPage, Rules, extract};
use std::io::{Cursor, Write};

/// Changes to an archive mostly fail its checksums, so the bytes are also tried as the main part of a sound one.
fn packed(main_part: &[u8]) -> Vec<u8> {
    let parts = [
        ("word/document.xml", main_part),
        ("content.xml", main_part),
        ("chapter.xhtml", main_part),
        ("META-INF/container.xml", b"<rootfile full-path='book.opf'/>"),
        ("book.opf", b"<package><item id='c' href='chapter.xhtml'/><itemref idref='c'/></package>"),
    ];
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, bytes) in parts {
        archive.start_file(name, options).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn check(format: Format, bytes: &[u8]) {
    let raw = RawPage::new("https://example.org/file".parse().unwrap(), format, bytes.into(), None);
    let (Ok(document), rules) = (raw.read_document(), Rules::default()) else { return };
    if let Ok(page) = extract(&raw.with_document(&document, &rules), &rules) {
        assert!(!page.title.is_empty() && !page.title.contains(char::is_control));
        assert!(!page.content.text.contains(char::is_control));
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let archives = [Format::Docx, Format::Odt, Format::Epub];
    match bytes {
        [b'%', ..] => check(Format::Pdf, bytes),
        [b'P', b'K', ..] => archives.into_iter().for_each(|format| check(format, bytes)),
        [b'<', ..] => archives.into_iter().for_each(|format| check(format, &packed(bytes))),
        _ => [Format::Markdown, Format::Text].into_iter().for_each(|format| check(format, bytes)),
    }
});
