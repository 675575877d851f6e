//! The words that readers may type. English, Russian and Chinese have lists in `index/word-lists/`. For any other language, the
//! model's tokenizer has the commonest words, though it cannot tell apart the languages of one script.

use super::SemanticOptions;
use super::site_words::Target;
use crate::corpus::Corpus;
use crate::indexer::rows::languages::language_of;
use anyhow::{Result, bail, ensure};
use findling_core::bundle::related;
use findling_core::text::{Analyzer, is_han};
use findling_meaning::Model;
use flate2::read::GzDecoder;
use foldhash::HashSet;
use itertools::Itertools;
use rayon::prelude::*;
use regex::Regex;

/// One word a line, the commonest first.
const LISTS: [(&str, &[u8]); 3] = [
    ("en", include_bytes!("../../../word-lists/en.txt.gz")),
    ("ru", include_bytes!("../../../word-lists/ru.txt.gz")),
    ("zh", include_bytes!("../../../word-lists/zh.txt.gz")),
];
/// Unicode's scripts, with the languages that are written in them.
const SCRIPTS: [(&str, &str); 8] = [
    (
        "Latin",
        "af az bs ca cs cy da de eo es et eu fi fr ga gl hr hu id is it lt lv ms nb nl nn no pl pt ro sk sl sq sv sw tl tr uz vi",
    ),
    ("Cyrillic", "be bg kk ky mk mn sr uk"),
    ("Greek", "el"),
    ("Arabic", "ar fa ur"),
    ("Hebrew", "he yi"),
    ("Devanagari", "hi mr ne"),
    ("Armenian", "hy"),
    ("Georgian", "ka"),
];
/// A language is one of the site's own if it has one page in this many.
const PAGES_PER_OWN_LANGUAGE: usize = 20;
/// Words up to this rank are common: they count for less in a sentence, and the model knows them well.
pub const COMMON_RANK: u32 = 8192;
/// What a word that no list has is taken for.
pub const RARE_RANK: u32 = 30_000;

pub struct Reader {
    /// As the model is to see it: a name has its capital.
    pub word: String,
    /// What its row is filed under.
    pub key: String,
    /// 1 for the commonest word of its language.
    pub rank: u32,
    /// Whether it needs a row even without terms, to tell a search that it is common, is no typo, or is a place to cut Chinese.
    pub needs_row: bool,
}

impl Reader {
    pub fn new(key: String, word: String, rank: u32) -> Self {
        Self { needs_row: key.starts_with(is_han) || rank < COMMON_RANK, word, key, rank }
    }
}

pub fn key_of(word: &str, analyzer: &Analyzer) -> String {
    let mut form = String::new();
    analyzer.fold(word, &mut form);
    related::key(&form)
}

fn script_of(language: &str) -> Option<&'static str> {
    SCRIPTS.iter().find(|(_, languages)| languages.split(' ').contains(&language)).map(|(script, _)| *script)
}

/// Fails for a code that cannot be a readers' language.
pub fn check_language(code: &str) -> Result<()> {
    if LISTS.iter().all(|(listed, _)| *listed != code) && script_of(code).is_none() {
        let others = SCRIPTS.iter().flat_map(|(_, languages)| languages.split(' ')).sorted().join(", ");
        bail!("there are no words for the language \"{code}\": choose among en, ru, zh, {others}");
    }
    Ok(())
}

pub fn languages_of(corpus: &Corpus) -> Vec<String> {
    let counts = corpus.pages.iter().filter_map(language_of).counts();
    counts
        .into_iter()
        .filter(|(_, pages)| pages * PAGES_PER_OWN_LANGUAGE >= corpus.pages.len())
        .map(|(code, _)| code.into())
        .collect()
}

/// The words of the readers' languages. They do not depend on the site's text.
pub fn list(
    options: &SemanticOptions,
    site_languages: &[String],
    model: &Model,
    analyzer: &Analyzer,
) -> Result<Vec<Reader>> {
    let usual = || LISTS.iter().map(|(code, _)| code.to_string()).chain(site_languages.iter().cloned()).collect();
    let languages: Vec<String> = options.languages.clone().unwrap_or_else(usual);
    let ranked = |words: Vec<&str>| -> Vec<Reader> {
        let reader = |(index, word): (usize, &str)| Reader::new(key_of(word, analyzer), word.into(), index as u32 + 1);
        words.into_par_iter().take(options.words).enumerate().map(reader).collect()
    };
    let mut readers = Vec::new();
    for (_, list) in LISTS.iter().filter(|(code, _)| languages.iter().any(|language| language == code)) {
        readers.extend(ranked(std::io::read_to_string(GzDecoder::new(*list))?.lines().collect()));
    }
    let scripts: Vec<&str> = languages.iter().filter_map(|language| script_of(language)).sorted().dedup().collect();
    if scripts.is_empty() {
        return Ok(readers);
    }
    let mut pieces = model.pieces()?;
    ensure!(
        !pieces.is_empty() || options.languages.is_none(),
        "the model `{}` lists no words, so the readers' languages can only be en, ru and zh",
        options.model
    );
    pieces.sort_by(|a, b| b.1.total_cmp(&a.1));
    let listed: HashSet<String> = readers.iter().map(|reader| reader.key.clone()).collect();
    for script in scripts {
        // Shorter pieces are mostly the starts of words.
        let is_word = Regex::new(&format!(r"^\p{{{script}}}{{4,}}$"))?;
        let words =
            pieces.iter().filter_map(|(piece, _)| piece.strip_prefix('▁')).filter(|word| is_word.is_match(word));
        let unlisted = ranked(words.collect()).into_iter().filter(|reader| !listed.contains(&reader.key));
        readers.extend(unlisted.map(|reader| Reader { needs_row: true, ..reader }));
    }
    Ok(readers)
}

/// Readers also type the site's own words.
pub fn add_site_words(readers: &mut Vec<Reader>, targets: &[Target]) {
    let listed: HashSet<&str> = readers.iter().map(|reader| reader.key.as_str()).collect();
    let own = targets.iter().filter(|target| !listed.contains(target.key.as_str()));
    let own: Vec<_> = own.map(|target| Reader::new(target.key.clone(), target.word.clone(), RARE_RANK)).collect();
    readers.extend(own);
}
