//! The text that all passages are deflated against. A passage is too short to repeat itself much,
//! but it repeats the site.

use crate::corpus::{Corpus, sample};
use anyhow::Result;
use rayon::prelude::*;

/// Every reader downloads it once, which the passages of a few keystrokes pay back.
const DICTIONARY_BYTES: usize = 8_000;
const SAMPLE_PAGES: usize = 200;
const SAMPLE_BYTES: usize = 1200;

pub fn build(corpus: &Corpus) -> Result<Vec<u8>> {
    let pages: Vec<_> = sample(&corpus.pages, SAMPLE_PAGES).enumerate().collect();
    let samples = pages.into_par_iter().map(|(index, page)| {
        let content = corpus.content(page)?;
        // From all parts of the pages, and after what each passage starts with.
        let skipped = content.paragraphs.len() * (index % 8) / 10;
        let text = content.paragraphs[skipped..]
            .iter()
            .flat_map(|paragraph| content.text_of(paragraph).bytes().chain([b'\n']));
        Ok(page.url().bytes().chain(page.short_title().bytes()).chain(text).take(SAMPLE_BYTES).collect())
    });
    let samples: Vec<Vec<u8>> = samples.collect::<Result<_>>()?;
    let size = DICTIONARY_BYTES.min(samples.iter().map(Vec::len).sum::<usize>() / 10);
    // zstd's dictionaries are a short header and then plain text, which suits deflate as well.
    // The trainer refuses a site that is too small to need one.
    Ok(zstd::dict::from_samples(&samples, size).unwrap_or_default())
}
