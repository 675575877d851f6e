//! Any bytes give a page whose parts fit its text, or a reason to skip them.
#![no_main]

use findling_document::{Format, RawPage, Rules, extract};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let url = "https://example.org/docs/page.html".parse().unwrap();
    let raw =
        RawPage { url, format: Format::Html, bytes: bytes.into(), charset: None, category: None, fields: Vec::new() };
    let Ok(page) = extract(&raw, &Rules::default()) else { return };
    let content = &page.content;
    let paragraphs: String = content.paragraphs.iter().map(|paragraph| content.text_of(paragraph)).collect();
    assert_eq!(paragraphs, content.text);
    assert!(!content.text.contains(char::is_control) && !page.title.contains(char::is_control));
    assert!(content.paragraphs.iter().all(|paragraph| (paragraph.section as usize) < content.sections.len()));
    let styled = || content.styles.iter().flat_map(|style| [style.range.start as usize, style.range.end as usize]);
    assert!(styled().is_sorted() && styled().all(|at| content.text.is_char_boundary(at)));
    assert!(page.links.iter().all(|link| link.target.starts_with("http")));
});
