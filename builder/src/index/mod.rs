//! Turns a corpus into blocks: analyses each page, inverts, weighs and encodes.

mod analyse;
mod appendix;
mod catalogue;
mod chinese;
mod dictionary;
mod encode;
mod glossary;
mod invert;
mod lists;
mod merge;
mod passages;
mod prefixes;
mod tables;
mod vocabulary;
mod weights;

use crate::build::BuildOptions;
use crate::corpus::Corpus;
use crate::progress::Progress;
use crate::spool::{Spool, Stored};
use analyse::PageAnalyser;
use anyhow::Result;
use findling_core::Module;
use findling_core::bundle::head::{Directories, Site};
use findling_core::bundle::lexicon::seal_list;
use findling_core::bundle::table::Row;
use findling_core::text::{Analyzer, Language};
use invert::{FieldSizes, Run};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Small pages of one batch share blocks, so its size is fixed: the bytes of a bundle must not
/// depend on the number of threads.
const PAGES_PER_BATCH: usize = 16;

/// Encoded blocks in the order of their keys.
pub type Blocks = Vec<(Vec<u8>, Stored)>;

pub struct Index {
    pub site: Site,
    pub simplified: Vec<(char, char)>,
    pub dictionary: Vec<u8>,
    pub blocks: Directories<Blocks>,
}

pub fn build(corpus: &Corpus, options: &BuildOptions, spool: &Spool) -> Result<Index> {
    let progress = options.progress();
    let languages = distinct(corpus.pages.iter().map(|page| Language::of_page(&page.lang)));
    let analyzer = Analyzer { languages, simplified: chinese::simplified_pairs() };
    let words = chinese::Words::new(&options.dictionary, &analyzer);
    // Both take one thread for a while, and all threads would wait for either.
    let has_chinese = corpus.pages.iter().any(|page| page.lang.starts_with("zh"));
    let dictionary = rayon::join(|| has_chinese.then(|| words.jieba()), || dictionary::build(corpus)).1?;
    let Analysed { runs, sizes, passages } = analyse_all(corpus, &analyzer, &words, &dictionary, spool, progress)?;

    let weigher = weights::Weigher::new(corpus, options, &sizes, &runs, spool)?;
    let mut terms = encode::encode_terms(&runs, &weigher, spool, progress)?;
    let forms = tables::sorted_forms(&terms);
    let mut special = appendix::filters(corpus);
    let site = Site {
        pages: corpus.pages.len().try_into()?,
        base_url: options.base_url.clone(),
        ranking: options.ranking,
        weights: options.weights,
        weight_scale: weigher.scale(),
        has_filters: !special.is_empty(),
        has_glossary: !options.glossary.is_empty(),
        stemmers: analyzer.languages.clone(),
        languages: names(corpus.pages.iter().filter_map(appendix::language_of)),
        sorts: names(corpus.pages.iter().flat_map(|page| &page.fields.sorts).map(|(name, _)| name.as_str())),
    };
    special.extend(glossary::rows(&options.glossary, &analyzer));
    let appendix_parts: [&(dyn Fn() -> Vec<Row> + Sync); 4] = [
        &|| appendix::rows(corpus, options.base_url.as_deref()),
        &|| catalogue::rows(corpus, &analyzer),
        &|| vocabulary::words(&terms, &forms),
        &|| vocabulary::sounds(&terms, &words),
    ];
    let mut appendix: Vec<Row> = appendix_parts.par_iter().flat_map(|rows| rows()).collect();
    appendix.sort_unstable_by(|a, b| a.key.cmp(&b.key));
    let lexicon = tables::lexicon(special, &terms, &forms, spool)?;
    let (prefixes, prefix_chunks) = prefixes::merge_wide_prefixes(&terms, &forms, corpus.pages.len(), spool)?;
    let code = |module: Module, wasm| anyhow::Ok((vec![module as u8], spool.put(&seal_list(&[module as u8], wasm))?));
    let blocks = Directories {
        lexicon,
        positions: tables::positions(&terms),
        prefixes,
        chunks: tables::chunks(&mut terms, prefix_chunks),
        appendix: tables::seal(&appendix, spool)?,
        passages,
        later: vec![code(Module::HitCode, findling_dist::HIT_CODE)?, code(Module::Extras, findling_dist::EXTRAS)?],
    };
    let has_term = |c: char| terms.binary_search_by(|term| term.key.as_str().cmp(c.encode_utf8(&mut [0; 4]))).is_ok();
    let simplified = analyzer.simplified.into_iter().filter(|&(_, simplified)| has_term(simplified)).collect();
    Ok(Index { site, simplified, dictionary, blocks })
}

fn distinct<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.collect::<BTreeSet<_>>().into_iter().collect()
}

/// Names for the head, which must stay small whatever the pages say.
fn names<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    distinct(names).into_iter().take(100).map(String::from).collect()
}

struct Analysed {
    runs: Vec<Run>,
    sizes: Vec<FieldSizes>,
    passages: Blocks,
}

/// Each thread takes the next batch that is free, so the pages in its runs ascend.
fn analyse_all(
    corpus: &Corpus,
    analyzer: &Analyzer,
    words: &chinese::Words,
    dictionary: &[u8],
    spool: &Spool,
    progress: Progress,
) -> Result<Analysed> {
    let bar = progress.bar("Indexing", corpus.pages.len());
    let next_batch = AtomicUsize::new(0);
    let work = |_| -> Result<_> {
        let mut analyser = PageAnalyser::new(analyzer, words);
        let (mut runs, mut batches) = (Vec::new(), Vec::new());
        loop {
            let first = next_batch.fetch_add(PAGES_PER_BATCH, Ordering::Relaxed);
            let (mut sizes, mut passages) = (Vec::new(), Vec::new());
            for (number, page) in corpus.pages.iter().enumerate().skip(first).take(PAGES_PER_BATCH) {
                let content = corpus.content(page)?;
                sizes.push(analyser.analyse(
                    number as u32,
                    page,
                    &content,
                    &corpus.anchor_texts[number],
                    &mut passages,
                ));
                bar.inc(1);
            }
            if sizes.is_empty() || analyser.inverter.is_full() {
                runs.push(analyser.inverter.spill(spool)?);
            }
            if sizes.is_empty() {
                return Ok((runs, batches));
            }
            batches.push((first, sizes, passages::seal(&passages, dictionary, spool)?));
        }
    };
    let results: Vec<_> = (0..rayon::current_num_threads()).into_par_iter().map(work).collect::<Result<_>>()?;
    let (runs, batches): (Vec<_>, Vec<_>) = results.into_iter().unzip();
    let mut batches: Vec<_> = batches.into_iter().flatten().collect();
    batches.sort_unstable_by_key(|batch| batch.0);
    let mut all = Analysed { runs: runs.into_iter().flatten().collect(), sizes: Vec::new(), passages: Vec::new() };
    for (_, sizes, passages) in batches {
        all.sizes.extend(sizes);
        all.passages.extend(passages);
    }
    Ok(all)
}
