//! Learns a site's own terms from its translations of its pages: two words translate one another if they mostly occur in matching
//! paragraphs. A model knows that "table" is "стол". Only the manual can tell that here it is "таблица".

use super::nearest::Lists;
use super::readers::{RARE_RANK, Reader};
use super::site_words::{SiteWords, Target};
use crate::corpus::{Corpus, Page};
use crate::indexer::rows::translations;
use anyhow::Result;
use findling_meaning::Points;
use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;

/// Enough to learn a site's terms from.
const MAX_PAGE_PAIRS: usize = 3000;
/// In a longer text, too many words meet by chance.
const MAX_WORDS: usize = 120;
/// Two words must meet in this many alignments, and have this Dice coefficient.
const MIN_MEETINGS: u32 = 3;
const MIN_DICE: f32 = 0.3;
/// A word keeps the partners that have this share of its best one's merit.
const MIN_SHARE_OF_BEST: f32 = 0.8;

/// The words of a text and of its translation.
pub struct Alignment {
    /// Numbers the pair of languages.
    languages: usize,
    sides: [Vec<String>; 2],
}

/// Matches the titles and paragraphs of pages that translate one another.
pub fn align(corpus: &Corpus, words_of: &(dyn Fn(&str) -> Vec<String> + Sync)) -> Result<Vec<Alignment>> {
    let groups = translations::groups(corpus);
    let mut pairs: Vec<(&Page, &Page)> = groups
        .iter()
        .flat_map(|group| group.iter().map(|&page| &corpus.pages[page]).array_combinations().map(|[a, b]| (a, b)))
        .collect();
    pairs.sort_by_key(|(a, b)| (a.url_hash(), b.url_hash()));
    pairs.truncate(MAX_PAGE_PAIRS);
    let languages: Vec<_> = pairs.iter().map(|(a, b)| (&a.lang, &b.lang)).unique().collect();
    let align_pages = |&(a, b): &(&Page, &Page)| {
        let (first, second) = (corpus.content(a)?, corpus.content(b)?);
        let mut texts = vec![[a.own_title(), b.own_title()]];
        // Translators keep a page's structure. So a section with as many paragraphs as its counterpart has them in the same order.
        let sections =
            [&first, &second].map(|content| content.paragraphs.chunk_by(|a, b| a.section == b.section).collect_vec());
        if sections[0].len() == sections[1].len() {
            let paragraphs = sections[0]
                .iter()
                .zip(&sections[1])
                .filter(|(a, b)| a.len() == b.len())
                .flat_map(|(a, b)| a.iter().zip(*b));
            texts.extend(paragraphs.map(|(a, b)| [first.text_of(a), second.text_of(b)]));
        }
        let languages = languages.iter().position(|pair| *pair == (&a.lang, &b.lang)).unwrap_or(0);
        // Code, and text that was left untranslated, teach nothing.
        let alignments =
            texts.into_iter().filter(|[a, b]| a != b).map(|sides| Alignment { languages, sides: sides.map(words_of) });
        Ok(alignments.filter(|it| it.sides.iter().all(|words| words.len() <= MAX_WORDS)).collect_vec())
    };
    Ok(pairs.par_iter().map(align_pages).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// Adds a reader's word for each target that has translations, with those as its list. They outrank what the model finds.
pub fn add(site: &SiteWords, targets: &[Target], points: &Points, readers: &mut Vec<Reader>, lists: &mut Lists) {
    let target_of: HashMap<&str, u32> = targets
        .iter()
        .zip(0..)
        .flat_map(|(target, index)| target.spellings.iter().map(move |spelling| (spelling.as_str(), index)))
        .collect();
    for (_, alignments) in
        site.alignments.iter().into_group_map_by(|it| it.languages).into_iter().sorted_by_key(|it| it.0)
    {
        let numbered = |words: &Vec<String>| {
            words.iter().filter_map(|word| target_of.get(word.as_str()).copied()).sorted().dedup().collect_vec()
        };
        let texts: Vec<[Vec<u32>; 2]> = alignments.par_iter().map(|it| it.sides.each_ref().map(numbered)).collect();
        for (word, partners) in [0, 1].into_iter().flat_map(|side| partners(&texts, side, targets.len(), points)) {
            readers.push(Reader::new(targets[word].key.clone(), targets[word].word.clone(), RARE_RANK));
            lists.push(partners);
        }
    }
}

/// The words on one `side` of the texts that have partners on the other, with those.
fn partners(texts: &[[Vec<u32>; 2]], side: usize, words: usize, points: &Points) -> Vec<(usize, Vec<(u32, f32)>)> {
    let (mut texts_with, mut counts) = (vec![Vec::new(); words], vec![0u32; words]);
    for sides in texts {
        sides[side].iter().for_each(|&word| texts_with[word as usize].push(&sides[1 - side]));
        sides[1 - side].iter().for_each(|&word| counts[word as usize] += 1);
    }
    let of_word = |(word, others): (usize, &Vec<&Vec<u32>>)| {
        let mut met: Vec<u32> = others.iter().copied().flatten().copied().collect();
        met.sort_unstable();
        let merit = |same: &[u32]| {
            let (meetings, other) = (same.len() as u32, same[0] as usize);
            let dice = 2.0 * meetings as f32 / (others.len() as u32 + counts[other]) as f32;
            // The words of a fixed phrase all meet equally often. The model then tells which is which.
            (meetings >= MIN_MEETINGS && dice >= MIN_DICE).then(|| (same[0], dice + points.cosine(word, other) / 2.0))
        };
        let found: Vec<(u32, f32)> = met.chunk_by(|a, b| a == b).filter_map(merit).collect();
        let best = found.iter().map(|it| it.1).reduce(f32::max).filter(|best| *best > 0.0)?;
        let kept = found.into_iter().map(|(other, merit)| (other, merit / best)).filter(|it| it.1 >= MIN_SHARE_OF_BEST);
        Some((word, kept.collect()))
    };
    texts_with.par_iter().enumerate().filter_map(of_word).collect()
}
