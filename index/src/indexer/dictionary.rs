//! The text that all passages are deflated against. A passage is too short to repeat itself much,
//! but it repeats the site.
//!
//! It is made of phrases that three pages or more have. So it outlasts edits, and with it do the files
//! of the passages.

use crate::corpus::{Corpus, Page, sample};
use crate::storage::cache::BuildCache;
use anyhow::Result;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use std::collections::BinaryHeap;
use std::ops::Range;

/// Every reader downloads it once, which the passages of a few keystrokes pay back.
const DICTIONARY_BYTES: usize = 8_000;
const SAMPLE_PAGES: usize = 500;
const SAMPLE_BYTES: usize = 1200;
/// A phrase is worth what its grams are: its runs of this many bytes.
const GRAM_BYTES: usize = 6;
const MAX_PHRASE_BYTES: usize = 120;
/// The last build's dictionary stays while it is worth this share of a new one.
const MIN_WORTH_KEPT: f32 = 0.85;

pub fn build(corpus: &Corpus, cache: &BuildCache) -> Result<Vec<u8>> {
    let samples = sample(&corpus.pages, SAMPLE_PAGES).into_par_iter().map(|page| sample_text(corpus, page));
    let samples: Vec<Vec<u8>> = samples.collect::<Result<_>>()?;
    let sample = Sample::new(&samples);
    let mut phrases = sample.best_phrases();

    let key = cache.key("dictionary", || ());
    let earlier = key.and_then(|key| cache.get(key));
    if let Some(earlier) = earlier.as_deref().map(postcard::from_bytes::<Vec<&[u8]>>).transpose()?
        && sample.worth(&earlier) >= sample.worth(&phrases) * MIN_WORTH_KEPT
        // Text that has left the site must leave the bundle.
        && earlier.iter().all(|phrase| sample.holds(phrase))
    {
        phrases = earlier;
    }
    if let Some(key) = key {
        cache.put(key, &postcard::to_allocvec(&phrases)?);
    }
    Ok(phrases.concat())
}

/// What each passage starts with, and then text from any part of the page.
fn sample_text(corpus: &Corpus, page: &Page) -> Result<Vec<u8>> {
    let content = corpus.content(page)?;
    let skipped = content.paragraphs.len() * (page.url_hash() % 8) as usize / 10;
    let text =
        content.paragraphs[skipped..].iter().flat_map(|paragraph| content.text_of(paragraph).bytes().chain([b'\n']));
    Ok(page.stored_url().bytes().chain(page.short_title().bytes()).chain(text).take(SAMPLE_BYTES).collect())
}

struct Sample {
    /// The pages' texts, one after the other.
    text: Vec<u8>,
    /// The number of the gram that starts at each byte.
    numbers: Vec<u32>,
    number_of: HashMap<u64, u32>,
    grams: Vec<Gram>,
    /// Runs of the text that two earlier pages have as well.
    phrases: Vec<Range<usize>>,
}

#[derive(Clone, Copy, Default)]
struct Gram {
    pages: u32,
    /// Where it stands in each of the last two pages that have it, the later one first.
    seen_at: [u32; 2],
}

fn grams_of(text: &[u8]) -> impl Iterator<Item = u64> {
    let shift_in = |gram: &mut u64, &byte: &u8| {
        *gram = *gram >> 8 | u64::from(byte) << (8 * (GRAM_BYTES - 1));
        Some(*gram)
    };
    text.iter().scan(0, shift_in).skip(GRAM_BYTES - 1)
}

impl Sample {
    fn new(pages: &[Vec<u8>]) -> Self {
        let text = pages.concat();
        let (mut numbers, mut number_of) = (vec![0; text.len()], HashMap::default());
        let (mut grams, mut phrases, mut start) = (Vec::new(), Vec::<Range<usize>>::new(), 0);
        for page in pages {
            for (at, gram) in (start..).zip(grams_of(page)) {
                numbers[at] = *number_of.entry(gram).or_insert_with(|| {
                    grams.push(Gram::default());
                    grams.len() as u32 - 1
                });
                let gram = &mut grams[numbers[at] as usize];
                if gram.pages > 0 && gram.seen_at[0] as usize >= start {
                    continue;
                }
                if gram.pages >= 2 && phrases.last().is_none_or(|last| at + GRAM_BYTES > last.end) {
                    let here = page[at - start..].iter().take(MAX_PHRASE_BYTES);
                    let shared =
                        |other: u32| here.clone().zip(&text[other as usize..]).take_while(|(a, b)| a == b).count();
                    phrases.push(at..at + shared(gram.seen_at[0]).min(shared(gram.seen_at[1])));
                }
                *gram = Gram { pages: gram.pages + 1, seen_at: [at as u32, gram.seen_at[0]] };
            }
            start += page.len();
        }
        Self { text, numbers, number_of, grams, phrases }
    }

    /// Picks one after the other the phrase whose grams add most for its length. The best comes
    /// last, where it is cheapest to refer to.
    fn best_phrases(&self) -> Vec<&[u8]> {
        let numbers = |phrase: &Range<usize>| &self.numbers[phrase.start..=phrase.end - GRAM_BYTES];
        let merit = |phrase: &Range<usize>, gains: &[u32]| {
            numbers(phrase).iter().map(|&gram| gains[gram as usize]).sum::<u32>() * 256 / (phrase.len() + 4) as u32
        };
        let mut gains: Vec<u32> = self.grams.iter().map(|gram| gram.pages).collect();
        let mut queue: BinaryHeap<_> = self.phrases.iter().map(|phrase| merit(phrase, &gains)).zip(0usize..).collect();
        let (mut best, mut room) = (Vec::new(), DICTIONARY_BYTES.min(self.text.len() / 10));
        // A merit only ever falls, so one that still holds is the highest.
        while let Some((queued, index)) = queue.pop().filter(|&(merit, _)| merit > 0 && room >= GRAM_BYTES) {
            let phrase = &self.phrases[index];
            match merit(phrase, &gains) {
                0 => {}
                now if now < queued => queue.push((now, index)),
                _ => {
                    numbers(phrase).iter().for_each(|&gram| gains[gram as usize] = 0);
                    best.push(&self.text[phrase.start..phrase.end.min(phrase.start + room)]);
                    room = room.saturating_sub(phrase.len());
                }
            }
        }
        best.reverse();
        best
    }

    /// How much of the sample `phrases` cover.
    fn worth(&self, phrases: &[&[u8]]) -> f32 {
        let numbers = phrases.iter().flat_map(|phrase| grams_of(phrase)).filter_map(|gram| self.number_of.get(&gram));
        numbers.collect::<HashSet<_>>().into_iter().map(|&number| self.grams[number as usize].pages).sum::<u32>() as f32
    }

    fn holds(&self, phrase: &[u8]) -> bool {
        memchr::memmem::find(&self.text, phrase).is_some()
    }
}
