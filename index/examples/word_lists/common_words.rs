//! Lists the words that `--semantic` expects readers to type, one a line and the commonest first.
//!
//! Chinese has counts in jieba's dictionary. The English and Russian lists have none, so their words are ranked by how likely the
//! default model's tokenizer finds them.

use super::{Paradigms, stem_of};
use anyhow::Result;
use findling_common::Progress;
use findling_core::text::is_han;
use findling_meaning::{DEFAULT_MODEL, Model};
use flate2::{Compression, write::GzEncoder};
use foldhash::{HashMap, HashSet};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

const WORDS_PER_LIST: usize = 100_000;
/// Words that share a stem mostly mean the same, so the commonest stands for all. Among this many first words they are all kept,
/// as "organ" and "organization" must be.
const ALL_KEPT: usize = 15_000;

pub fn write(
    english: &BTreeSet<String>,
    russian: &Paradigms,
    names: &Paradigms,
    jieba: &Path,
    to: &Path,
) -> Result<()> {
    let pieces = Pieces(Model::open(DEFAULT_MODEL, Progress { is_shown: true })?.pieces()?.into_iter().collect());
    let is_form_of_another = |word: &str| {
        let bases = ["s", "es", "d", "ed", "ing"].into_iter().filter_map(|ending| word.strip_suffix(ending));
        bases.chain([word.to_lowercase().as_str()]).any(|base| {
            base != word
                && base.len() > 2
                && english.contains(base)
                && stem_of(&base.to_lowercase()) == stem_of(&word.to_lowercase())
        })
    };
    let english = english.iter().filter(|word| !is_form_of_another(word));
    write_list(english.map(|word| (word.clone(), pieces.probability(word))).collect(), &to.join("en.txt.gz"))?;

    let names = names.iter().filter(|(name, _)| !russian.contains_key(&name.to_lowercase()));
    let russian =
        russian.iter().map(|(lemma, forms)| (lemma.clone(), forms.iter().map(|form| pieces.probability(form)).sum()));
    let names = names.map(|(name, _)| (name.clone(), pieces.probability(name)));
    write_list(russian.chain(names).collect(), &to.join("ru.txt.gz"))?;

    // jieba's counts are from older newspapers. The tokenizer adds the words of the web.
    let mut chinese: HashMap<String, f64> = HashMap::default();
    for line in fs::read_to_string(jieba)?.lines() {
        if let [word, count, ..] = line.split(' ').collect::<Vec<_>>()[..] {
            chinese.insert(word.into(), count.parse()?);
        }
    }
    let total: f64 = chinese.values().sum();
    for (word, count) in &mut chinese {
        *count += pieces.0.get(word).map_or(0.0, |&score| f64::from(score).exp()) * total * 10.0;
    }
    chinese.retain(|word, _| word.chars().all(is_han) && word.chars().count() <= 6);
    write_list(chinese.into_iter().collect(), &to.join("zh.txt.gz"))
}

fn write_list(mut words: Vec<(String, f64)>, path: &Path) -> Result<()> {
    words.sort_by(|a, b| b.1.total_cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    let mut stems = HashSet::default();
    let kept = words
        .iter()
        .enumerate()
        .filter(|(rank, (word, _))| stems.insert(stem_of(&word.to_lowercase())) || *rank < ALL_KEPT);
    let mut file = GzEncoder::new(File::create(path)?, Compression::best());
    for (_, (word, _)) in kept.take(WORDS_PER_LIST) {
        writeln!(file, "{word}")?;
    }
    file.finish()?;
    Ok(())
}

/// A unigram tokenizer's pieces, with the logarithms of their probabilities.
struct Pieces(HashMap<String, f32>);

impl Pieces {
    /// That of the likeliest way to cut the word, by the Viterbi algorithm.
    fn probability(&self, word: &str) -> f64 {
        let text = format!("▁{word}");
        let mut best = vec![f32::NEG_INFINITY; text.len() + 1];
        best[0] = 0.0;
        for end in 1..=text.len() {
            let with_last_piece = |start| Some(best[start] + self.0.get(text.get(start..end)?)?);
            best[end] = (0..end).filter_map(with_last_piece).fold(f32::NEG_INFINITY, f32::max);
        }
        f64::from(best[text.len()]).exp()
    }
}
