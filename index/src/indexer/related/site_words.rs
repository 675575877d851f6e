//! The site's words, as the model needs them and the lexicon lacks them: names with their capitals, and Chinese words whole.

use super::readers::Reader;
use super::translations::{self, Alignment};
use crate::corpus::{Corpus, Page, sample};
use crate::indexer::chinese;
use crate::indexer::encode::Term;
use crate::indexer::tables::Form;
use anyhow::Result;
use findling_core::bundle::long_lists::MAX_SHORT;
use findling_core::bundle::related::{self, CHINESE, CYRILLIC, LATIN, MAX_CHINESE_CHARS, SCRIPT_SLOTS, script_bit};
use findling_core::text::{Analyzer, Kind, is_han, is_stop_word, tokenize};
use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;
use std::cmp::Reverse;

/// Words are gathered from this many pages, and those that the most pages have are kept.
const MAX_PAGES: usize = 20_000;
const MAX_TARGETS: usize = 30_000;
const _: () = assert!(MAX_TARGETS <= related::MAX_TERMS);
const MAX_LETTERS: usize = 30;
/// A Chinese character is a target only if it is this often a word by itself. Otherwise its postings are those of longer words.
const MIN_WORD_PROBABILITY: f32 = 0.2;
/// A script is foreign to a site that has less than this share of its words in it.
const MIN_SHARE_OF_OWN_SCRIPT: f32 = 0.2;

/// A word of the site that a row may lead to.
pub struct Target {
    /// As the model is to see it.
    pub word: String,
    /// What a reader who types it looks up.
    pub key: String,
    /// The index of its term, or for a long Chinese word those of its pairs.
    pub terms: Vec<usize>,
    /// The ways in which the site writes it.
    pub spellings: Vec<String>,
    /// The bit of its script. The words of a foreign script count with those of the site's main one.
    pub group: u32,
}

pub struct SiteWords {
    /// How often each spelling occurs.
    counts: HashMap<String, u32>,
    pub alignments: Vec<Alignment>,
}

/// Gives `visit` the words of a text, without numbers and names from code. A Chinese word is followed or preceded by the words in it.
fn for_each_word(text: &str, analyzer: &Analyzer, segmenter: &chinese::Words, visit: &mut dyn FnMut(&str)) {
    let mut tokens = Vec::new();
    tokenize(text, &mut tokens);
    let words = tokens.iter().filter(|token| token.kind == Kind::Word).map(|token| token.text(text));
    words
        .filter(|word| (2..=MAX_LETTERS).contains(&word.chars().count()) && !word.contains(char::is_numeric))
        .for_each(&mut *visit);
    for run in text.split(|c| !is_han(c)).filter(|run| !run.is_empty()) {
        let run: String = run.chars().map(|c| analyzer.simplify(c)).collect();
        let words = segmenter.jieba().cut_for_search(&run, true);
        words.iter().filter(|token| token.end - token.start <= MAX_CHINESE_CHARS).for_each(|token| visit(token.word));
    }
}

impl SiteWords {
    pub fn read(corpus: &Corpus, analyzer: &Analyzer, segmenter: &chinese::Words) -> Result<Self> {
        let count = |mut counts: HashMap<String, u32>, page: &Page| {
            for text in [page.own_title(), &corpus.content(page)?.text] {
                for_each_word(text, analyzer, segmenter, &mut |word| match counts.get_mut(word) {
                    Some(count) => *count += 1,
                    None => _ = counts.insert(word.into(), 1),
                });
            }
            anyhow::Ok(counts)
        };
        let merge = |mut all: HashMap<String, u32>, more: HashMap<String, u32>| {
            more.into_iter().for_each(|(word, count)| *all.entry(word).or_default() += count);
            Ok(all)
        };
        let pages = sample(&corpus.pages, MAX_PAGES).into_par_iter();
        let counts = pages.try_fold(HashMap::default, count).try_reduce(HashMap::default, merge)?;
        let words_of = |text: &str| {
            let mut words = Vec::new();
            for_each_word(text, analyzer, segmenter, &mut |word| words.push(word.to_owned()));
            words
        };
        Ok(Self { counts, alignments: translations::align(corpus, &words_of)? })
    }

    /// The targets in the order of their words, and the bits of the scripts that are foreign to the site.
    pub fn targets(
        &self,
        terms: &[Term],
        forms: &[Form],
        readers: &[Reader],
        analyzer: &Analyzer,
    ) -> (Vec<Target>, u32) {
        let (mut by_terms, mut by_script) = (HashMap::<_, Vec<_>>::default(), [0u64; SCRIPT_SLOTS]);
        for (spelling, &count) in &self.counts {
            let mut form = String::new();
            analyzer.fold(spelling, &mut form);
            by_script[script_bit(&form) as usize] += u64::from(count);
            if let Some(indices) = terms_of(&form, terms, forms).filter(|_| !is_stop_word(&form)) {
                by_terms.entry(indices).or_default().push((spelling, form, count));
            }
        }
        let is_foreign = |bit: u32| {
            (by_script[bit as usize] as f32) < MIN_SHARE_OF_OWN_SCRIPT * by_script.iter().sum::<u64>() as f32
        };
        let main_script = (0..SCRIPT_SLOTS as u32).max_by_key(|&bit| by_script[bit as usize]).unwrap_or(0);

        let listed = readers.iter().map(|reader| (reader.key.as_str(), &reader.word)).into_group_map();
        let target = |(indices, spellings): (Vec<usize>, Vec<(&String, String, u32)>)| {
            // A word that is ever written in small letters is no name.
            let merit = |it: &&(&String, _, u32)| (!it.0.starts_with(char::is_uppercase), it.2, it.0.clone());
            let (spelling, form, _) = spellings.iter().max_by_key(merit)?;
            let key = related::key(form);
            // The list's word for this stem has a vector already, and is the dictionary's form.
            let shared = |word: &str| word.to_lowercase().chars().zip(form.chars()).take_while(|(a, b)| a == b).count();
            let lemma =
                listed.get(key.as_str()).into_iter().flatten().min_by_key(|word| (Reverse(shared(word)), word.len()));
            let group = Some(script_bit(form)).filter(|&bit| !is_foreign(bit)).unwrap_or(main_script);
            let word = lemma.unwrap_or(spelling).to_string();
            Some(Target {
                word,
                key,
                terms: indices,
                spellings: spellings.iter().map(|it| it.0.clone()).collect(),
                group,
            })
        };
        let mut targets: Vec<Target> = by_terms.into_iter().filter_map(target).collect();
        targets
            .sort_by_cached_key(|it| (Reverse(it.terms.iter().map(|&term| terms[term].pages).min()), it.terms.clone()));
        targets.truncate(MAX_TARGETS);
        targets.sort_by(|a, b| (&a.word, &a.terms).cmp(&(&b.word, &b.terms)));
        (targets, [LATIN, CYRILLIC, CHINESE].into_iter().filter(|&bit| is_foreign(bit)).sum())
    }
}

/// See [`Target::terms`].
fn terms_of(form: &str, terms: &[Term], forms: &[Form]) -> Option<Vec<usize>> {
    let term_with = |form: &str| {
        let having = forms[forms.partition_point(|it| it.0 < form)..].iter().take_while(|it| it.0 == form);
        having.map(|it| it.1).max_by_key(|&term| terms[term].pages)
    };
    let chars: Vec<char> = form.chars().collect();
    match chars[..] {
        [only] if is_han(only) => {
            term_with(form).filter(|&term| terms[term].word_probability > MIN_WORD_PROBABILITY).map(|term| vec![term])
        }
        // Long lists cannot be intersected without their chunks.
        [first, _, _, ..] if is_han(first) => chars
            .windows(2)
            .map(|pair| term_with(&String::from_iter(pair)).filter(|&term| terms[term].pages <= MAX_SHORT))
            .collect(),
        _ => term_with(form).map(|term| vec![term]),
    }
}
