//! Makes the [table of related terms](findling_core::bundle::related) for `--semantic`: a glossary that nobody had to write.
//!
//! | File | Job |
//! |---|---|
//! | `site_words.rs` | the site's words: the *targets* that a row may lead to |
//! | `readers.rs` | the words that readers may type |
//! | `nearest.rs` | each such word's closest targets, by the model |
//! | `translations.rs` | more pairs, from the site's translations of its own pages |
//! | `transliteration.rs` | more pairs, from how a Russian reader may spell the site's Latin words |
//! | `table.rs` | the two sections |

mod nearest;
mod readers;
mod site_words;
mod table;
mod translations;
mod transliteration;

use super::encode::Term;
use super::tables::Form;
use super::word_lists::{Relation, related};
use super::{Blocks, IndexOptions, chinese};
use crate::corpus::Corpus;
use crate::report::Warning;
use crate::storage::cache::BuildCache;
use crate::storage::spool::Spool;
use anyhow::Result;
use findling_common::Progress;
use findling_core::bundle::related::{self as format, Row, TableInfo};
use findling_core::text::{Analyzer, is_han};
use findling_meaning::{DEFAULT_MODEL, Model};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use readers::Reader;
use site_words::{SiteWords, Target};

pub use readers::check_language;

/// A row has up to this many terms in each script that the site is written in. A word of the site has twice as many in its own.
const TERMS_PER_SCRIPT: usize = 8;

/// The settings of `--semantic`.
#[derive(Clone)]
pub struct SemanticOptions {
    /// A folder, or a name on Hugging Face.
    pub model: String,
    /// The codes of the readers' languages. Without them, they are English, Russian, Chinese and the site's own.
    pub languages: Option<Vec<String>>,
    /// How many of each language's commonest words a search understands.
    pub words: usize,
}

impl Default for SemanticOptions {
    fn default() -> Self {
        Self { model: DEFAULT_MODEL.into(), languages: None, words: 100_000 }
    }
}

impl SemanticOptions {
    /// Fails if the model cannot be had or used. A build calls this first, so as not to find out after a long crawl.
    pub fn check(&self, progress: Progress) -> Result<()> {
        Model::open(&self.model, progress).map(drop)
    }
}

#[derive(Default)]
pub struct RelatedTable {
    pub info: TableInfo,
    pub has_cyrillic_words: bool,
    pub words: Blocks,
    pub terms: Blocks,
}

/// What the table needs of the corpus, which is freed before the terms are encoded.
pub struct Gathered<'a> {
    options: &'a SemanticOptions,
    unrelated: &'a [[String; 2]],
    analyzer: &'a Analyzer,
    site_languages: Vec<String>,
    site_words: SiteWords,
}

impl<'a> Gathered<'a> {
    /// `None` without `--semantic`.
    pub fn read(
        corpus: &Corpus,
        options: &'a IndexOptions,
        analyzer: &'a Analyzer,
        segmenter: &chinese::Words,
        warnings: &mut Vec<Warning>,
    ) -> Result<Option<Self>> {
        let Some(semantic) = &options.semantic else {
            let message = "a row with != has no effect without --semantic";
            warnings.extend(options.unrelated.first().map(|_| Warning::new("glossary", message)));
            return Ok(None);
        };
        let (site_languages, site_words) =
            (readers::languages_of(corpus), SiteWords::read(corpus, analyzer, segmenter)?);
        Ok(Some(Self { options: semantic, unrelated: &options.unrelated, analyzer, site_languages, site_words }))
    }

    pub fn into_table(
        self,
        terms: &[Term],
        forms: &[Form],
        cache: &BuildCache,
        spool: &Spool,
        progress: Progress,
    ) -> Result<RelatedTable> {
        let model = Model::open(&self.options.model, progress)?;
        let mut readers = readers::list(self.options, &self.site_languages, &model, self.analyzer)?;
        let (targets, foreign_scripts) = self.site_words.targets(terms, forms, &readers, self.analyzer);
        if targets.is_empty() {
            return Ok(RelatedTable::default());
        }
        let listed = readers.len();
        readers::add_site_words(&mut readers, &targets);
        let nearest::Found { mut lists, points } = nearest::find(&model, &readers, listed, &targets, cache, progress)?;
        translations::add(&self.site_words, &targets, &points, &mut readers, &mut lists);
        if self.options.languages.as_ref().is_none_or(|codes| codes.iter().any(|code| code == "ru")) {
            transliteration::add(&targets, self.analyzer, &mut readers, &mut lists);
        }

        let (term_blocks, numbers) = table::terms(&targets, &points.arrange(), terms, spool)?;
        let rows = self.rows(&readers, &lists, &targets, &numbers);
        let (buckets, bits) = format::write_buckets(&rows);
        Ok(RelatedTable {
            info: TableInfo { buckets, foreign_scripts },
            has_cyrillic_words: rows.iter().any(|(key, _)| format::script_bit(key) == format::CYRILLIC),
            words: table::buckets(bits, spool)?,
            terms: term_blocks,
        })
    }

    /// One row for each key, in order. `lists` has each reader's targets, and `numbers` each target's number in the bundle.
    fn rows(
        &self,
        readers: &[Reader],
        lists: &[Vec<(u32, f32)>],
        targets: &[Target],
        numbers: &[u32],
    ) -> Vec<(String, Row)> {
        let key_of = |word: &String| readers::key_of(word, self.analyzer);
        let forbidden: HashSet<(String, String)> =
            self.unrelated.iter().flat_map(|[a, b]| [(key_of(a), key_of(b)), (key_of(b), key_of(a))]).collect();
        let mut by_key: HashMap<&str, Vec<usize>> = HashMap::default();
        readers.iter().enumerate().for_each(|(index, reader)| by_key.entry(&reader.key).or_default().push(index));

        let site_keys: HashSet<&str> = targets.iter().map(|target| target.key.as_str()).collect();

        let row = |(&key, sharing): (&&str, &Vec<usize>)| {
            let mut found: Vec<(u32, f32)> = sharing.iter().flat_map(|&reader| &lists[reader]).copied().collect();
            found.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
            let rank = sharing.iter().map(|&reader| readers[reader].rank).min().unwrap_or(1);
            let is_on_site = site_keys.contains(key);
            let (mut terms, mut counts) = (Vec::new(), [0; format::SCRIPT_SLOTS]);
            for (index, closeness) in found {
                let (target, number) = (&targets[index as usize], numbers[index as usize]);
                // An ordinary search finds these.
                let is_same = target.key == key || (key.starts_with(is_han) && target.key.contains(key));
                let is_forbidden = !forbidden.is_empty() && forbidden.contains(&(key.into(), target.key.clone()));
                let room = TERMS_PER_SCRIPT * if is_on_site && target.group == format::script_bit(key) { 2 } else { 1 };
                let count = &mut counts[target.group as usize];
                if !is_same && !is_forbidden && *count < room && terms.iter().all(|&(other, _)| other != number) {
                    *count += 1;
                    terms.push((number, closeness.min(1.0)));
                }
            }
            terms.truncate(format::MAX_TERMS_PER_ROW);
            let row = Row { log_rank: rank.ilog2(), terms };
            // The stemmer takes `mice` to another key than `mouse`.
            let forms = related(key, Relation::Form).into_iter().map(|form| format::key(&form));
            let keys: Vec<String> =
                forms.filter(|form| !by_key.contains_key(form.as_str())).chain([key.into()]).collect();
            let is_needed = !row.terms.is_empty() || sharing.iter().any(|&reader| readers[reader].needs_row);
            Vec::from_iter(keys.into_iter().filter(|_| is_needed).map(|own| (own, key.to_owned(), row.clone())))
        };
        let mut rows: Vec<_> = Vec::from_iter(&by_key).into_par_iter().flat_map_iter(row).collect();
        rows.par_sort_unstable_by(|a, b| (&a.0, a.2.log_rank, &a.1).cmp(&(&b.0, b.2.log_rank, &b.1)));
        rows.dedup_by(|a, b| a.0 == b.0);
        rows.into_iter().map(|(key, _, row)| (key, row)).collect()
    }
}
