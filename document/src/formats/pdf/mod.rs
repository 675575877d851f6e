//! Reads a PDF: `glyphs` finds what each page draws, `layout` makes text of that, and `contents` makes HTML of the text.

mod contents;
mod glyphs;
mod layout;

use super::document::{first_line, is_meaningful};
use super::{Document, Input};
use anyhow::{Result, bail, ensure};
use contents::Contents;
use glyphs::text_string;
use hayro_interpret::InterpreterCache;
use hayro_interpret::hayro_syntax::object::{Dict, String as PdfString};
use hayro_interpret::hayro_syntax::{LoadPdfError, Pdf};

/// Each page becomes a section, whose anchor makes a PDF viewer open that page.
pub fn read(input: Input) -> Result<Document> {
    let pdf = match Pdf::new(input.bytes.to_vec()) {
        Ok(pdf) => pdf,
        Err(LoadPdfError::Decryption(_)) => bail!("an encrypted PDF"),
        Err(LoadPdfError::Invalid) => bail!("a damaged PDF"),
    };
    let cache = InterpreterCache::new();
    let mut has_glyphs = false;
    let glyphs = pdf.pages().iter().map(|page| glyphs::of_page(page, &cache));
    let texts: Vec<String> = glyphs.inspect(|glyphs| has_glyphs |= !glyphs.is_empty()).map(layout::text).collect();
    let pages: Vec<&str> = texts.iter().map(String::as_str).collect();
    ensure!(has_glyphs, "a PDF without text: scanned pages need OCR first");
    let has_text = pages.iter().any(|page| page.contains(char::is_alphanumeric));
    ensure!(has_text, "a PDF whose fonts do not tell their characters: it needs OCR first");

    let (contents, mut body) = (Contents::find(&pages), String::new());
    for (index, page) in pages.iter().enumerate() {
        let number = index + 1;
        body += &format!("<section id=\"page={number}\" data-findling-section=\"Page {number}\">");
        body.extend([&contents.page_to_html(index, page), "</section>"]);
    }
    let title = pdf.metadata().title.as_deref().map(text_string).filter(|title| is_meaningful(title));
    let catalog = pdf.xref().get::<Dict>(pdf.xref().root_id());
    Ok(Document {
        title: title.or_else(|| first_line(pages.iter().flat_map(|page| page.lines()))),
        authors: Vec::from_iter(pdf.metadata().author.as_deref().map(text_string)),
        languages: Vec::from_iter(catalog.and_then(|it| it.get::<PdfString>("Lang")).map(|tag| text_string(&tag))),
        date: None,
        body,
    })
}
