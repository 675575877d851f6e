//! The text that all passages are deflated against. A passage is too short to repeat itself much,
//! but it repeats the site.

use crate::corpus::{Corpus, sample};

use anyhow::Result;

pub fn build(corpus: &Corpus) -> Result<Vec<u8>> {
    let size = findling_core::p("dict", 0.0) as usize;
    let mut dictionary = Vec::new();
    for page in sample(&corpus.pages, size / 200) {
        let content = corpus.content(page)?;
        let text = content.text.as_bytes();
        dictionary.extend(text[text.len() / 2..].iter().take(200));
    }
    Ok(dictionary)
}
