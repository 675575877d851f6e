//! Turns a corpus into blocks: analyses each page, inverts, weighs and encodes.

mod aliases;
mod analyse;
mod chinese;
mod dictionary;
mod encode;
mod export;
mod invert;
mod lists;
mod mentions;
mod merge;
mod pages;
mod passages;
mod prefixes;
mod related;
mod rows;
mod similarity;
mod tables;
mod weights;
mod word_lists;
mod workers;

use crate::corpus::Corpus;
use crate::report::Report;
use crate::storage::cache::BuildCache;
use crate::storage::spool::{Spool, Stored};
use anyhow::Result;
use export::Export;
use findling_common::Progress;
use findling_core::bundle::head::Site;
use findling_core::bundle::late::Module;
use findling_core::bundle::lexicon::seal_list;
use findling_core::bundle::passages::DICTIONARY_KEY;
use findling_core::bundle::ranking::{Ranking, Weights};
use findling_core::bundle::{Block, PerSection, Section, groups};
use findling_core::text::variants::REVERSED_MARK;
use findling_core::text::{Analyzer, Language, is_han};
use pages::{Analysed, analyse_all};
use rows::{PageRows, glossary, pins, pinyin, sorting, vocabulary};
use std::borrow::Borrow;
use std::collections::BTreeSet;
use std::mem::take;
use weights::{Pivots, Weigher};

pub use export::{Document, DocumentSink, DocumentTerm};
pub use related::{SemanticOptions, check_language};
pub use rows::sorting::{DateOrder, DecimalMark, Notation, SortNames};
pub use rows::topics::{MAX_TOPICS, TopicCount};

/// How a corpus becomes a bundle.
#[derive(Clone, Default)]
pub struct IndexOptions {
    /// Groups of terms that mean the same.
    pub glossary: Vec<Vec<String>>,
    /// Pairs of words that `semantic` must not relate.
    pub unrelated: Vec<[String; 2]>,
    pub semantic: Option<SemanticOptions>,
    /// Chinese words that jieba does not know.
    pub chinese_words: Vec<String>,
    pub notation: Notation,
    pub ranking: Ranking,
    pub weights: Weights,
    /// The most files in the bundle. The data always gets at least one.
    pub max_files: Option<usize>,
    /// Whether to store each page's similar pages.
    pub similar: bool,
    pub topics: TopicCount,
}

/// An encoded block that waits in the spool, and the key to file it under.
pub struct KeyedBlock {
    pub key: Vec<u8>,
    pub bytes: Stored,
}

/// In the order of their keys.
pub type Blocks = Vec<KeyedBlock>;

/// Puts encoded blocks in the spool.
fn keyed(keys: impl IntoIterator<Item = Vec<u8>>, blocks: &[Vec<u8>], spool: &Spool) -> Result<Blocks> {
    Ok(keys.into_iter().zip(spool.put_all(blocks)?).map(|(key, bytes)| KeyedBlock { key, bytes }).collect())
}

pub struct EncodedIndex {
    pub site: Site,
    pub sort_names: SortNames,
    /// For the labels of the search page.
    pub main_language: String,
    pub simplified: Vec<(char, char)>,
    /// Whether a search may have to stem Russian words.
    pub needs_russian: bool,
    pub blocks: PerSection<Blocks>,
}

/// A corpus that is handed over is freed before the terms are encoded, which needs the memory. With a `sink`, the pages
/// go there, and the index is lexicon-only.
pub fn build(
    held: impl Borrow<Corpus>,
    options: &IndexOptions,
    sink: Option<&dyn DocumentSink>,
    cache: &BuildCache,
    spool: &Spool,
    progress: Progress,
    report: &mut Report,
) -> Result<EncodedIndex> {
    let corpus = held.borrow();
    // First, as an ambiguous date stops the build.
    let sorts = sorting::sort(corpus, options.notation)?;
    report.warnings.extend(sorts.warnings);

    let languages =
        distinct(corpus.pages.iter().map(|page| Language::of_page(&page.lang)).chain(corpus.inner_languages()));
    let analyzer = Analyzer { languages, simplified: chinese::simplified_pairs() };
    let words = chinese::Words::new(&options.chinese_words, &analyzer);
    // Both take one thread for a while, and all threads would wait for either.
    let has_chinese = corpus.pages.iter().any(|page| page.lang.starts_with("zh"));
    let dictionary = rayon::join(
        || has_chinese.then(|| words.jieba()),
        || sink.map_or_else(|| dictionary::build(corpus, cache), |_| Ok(Vec::new())),
    )
    .1?;
    let similarity::Compared { mut similar, topics } =
        similarity::compare(corpus, &analyzer, &words, options, spool, progress)?;
    topics.report(options.topics, report);
    let links = options.semantic.as_ref().map(|_| rows::translations::links(corpus)).unwrap_or_default();
    let page_rows = || PageRows::new(corpus, &topics, &analyzer, sorts.rows);
    let (page_rows, analysed) = if let Some(sink) = sink {
        let mut rows = page_rows();
        let sent =
            Export { corpus, options, analyzer: &analyzer, words: &words, sink }.send_all(&mut rows, spool, progress);
        (rows, sent)
    } else {
        // Each step that takes only one thread runs beside one that takes all.
        rayon::join(page_rows, || analyse_all((corpus, &links), &analyzer, &words, &dictionary, cache, spool, progress))
    };
    let Analysed { runs, sizes, mut passages } = analysed?;
    let PageRows { facets: mut special, appendix: page_rows, languages, main_language } = page_rows;

    let weigher = sink.is_none().then(|| Weigher::new(corpus, options, &sizes, &runs, spool)).transpose()?;
    let mut site = Site {
        pages: corpus.pages.len().try_into()?,
        base_url: corpus.base_url.clone(),
        ranking: options.ranking,
        weights: options.weights,
        weight_scale: Pivots::new(options, &sizes).scale(),
        has_filters: !special.is_empty(),
        has_versions: corpus.has_versions,
        copies: corpus.copies.try_into()?,
        has_glossary: !options.glossary.is_empty(),
        has_pins: !corpus.pins.is_empty(),
        related: Default::default(),
        has_cyrillic: false,
        has_chinese: false,
        has_compounds: false,
        stemmers: analyzer.languages.clone(),
        languages,
    };
    special.extend(glossary::rows(&options.glossary, &analyzer));
    special.extend((!corpus.groups.is_empty()).then(|| groups::write(&corpus.groups)));
    special.extend(pins::rows(&corpus.pins, &analyzer, &mut report.warnings));
    let gathered = related::Gathered::read(corpus, options, &analyzer, &words, &mut report.warnings)?;
    drop((held, sizes));

    let mut terms = encode::encode_terms(&runs, weigher.as_ref(), spool, progress)?;
    let has_term_of = |is_wanted: fn(char) -> bool| terms.iter().any(|term| term.key.starts_with(is_wanted));
    let is_cyrillic = |c| matches!(c, '\u{400}'..='\u{52F}');
    // The glossary may be all that lets a Russian query find anything.
    site.has_cyrillic =
        has_term_of(is_cyrillic) || options.glossary.iter().flatten().any(|term| term.contains(is_cyrillic));
    site.has_chinese = has_term_of(is_han);
    site.has_compounds = has_term_of(|c| c == REVERSED_MARK);
    let forms = tables::sorted_forms(&terms);
    let related = gathered.map(|gathered| gathered.into_table(&terms, &forms, cache, spool, progress));
    let mut related = related.transpose()?.unwrap_or_default();
    site.related = related.info;
    let needs_russian = site.has_cyrillic || related.has_cyrillic_words;
    let appendix = || {
        let word_rows = [
            vocabulary::words(&terms, &forms),
            vocabulary::homophones(&terms, &words),
            pinyin::rows(&terms),
            word_lists::real_word_rows(site.has_cyrillic),
        ];
        let mut rows: Vec<_> = [page_rows].into_iter().chain(word_rows).flatten().collect();
        rows.sort_unstable_by(|a, b| a.key.cmp(&b.key));
        tables::seal(&rows, spool)
    };
    let (appendix, lexicon) = rayon::join(appendix, || tables::lexicon(special, &terms, &forms, spool));
    let (mut appendix, mut lexicon) = (appendix?, lexicon?);
    let (mut prefixes, mut prefix_chunks) = match weigher {
        Some(weigher) => prefixes::merge_wide_prefixes(&terms, &forms, weigher.pages(), spool)?,
        None => (prefixes::summarise_wide_prefixes(&terms, &forms, spool)?, Vec::new()),
    };
    let blocks = PerSection::try_from_fn(|section| match section {
        Section::Passages => Ok(take(&mut passages)),
        Section::Lexicon => Ok(take(&mut lexicon)),
        Section::Positions => Ok(tables::positions(&terms)),
        Section::Prefixes => Ok(take(&mut prefixes)),
        Section::Chunks => Ok(tables::chunks(&mut terms, take(&mut prefix_chunks))),
        Section::Appendix => Ok(take(&mut appendix)),
        Section::Similar => Ok(take(&mut similar)),
        Section::RelatedWords => Ok(take(&mut related.words)),
        Section::RelatedTerms => Ok(take(&mut related.terms)),
        Section::Dictionary => {
            keyed([DICTIONARY_KEY.into()], &[Block::seal(DICTIONARY_KEY, &dictionary, &[], &[])], spool)
        }
        Section::LateModules => late_modules(spool),
    })?;
    let has_term = |c: char| terms.binary_search_by(|term| term.key.as_str().cmp(c.encode_utf8(&mut [0; 4]))).is_ok();
    let simplified = analyzer.simplified.into_iter().filter(|&(_, simplified)| has_term(simplified)).collect();
    Ok(EncodedIndex { site, sort_names: sorts.names, main_language, simplified, needs_russian, blocks })
}

fn late_modules(spool: &Spool) -> Result<Blocks> {
    let blocks = Module::ALL.map(|module| seal_list(&module.key(), findling_dist::LATE_MODULES[module as usize]));
    keyed(Module::ALL.map(|module| module.key().into()), &blocks, spool)
}

fn distinct<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.collect::<BTreeSet<_>>().into_iter().collect()
}
