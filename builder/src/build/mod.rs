//! A whole build: it joins the sources to the corpus, and has that written as a bundle.

pub mod scratch;

use crate::search::Bundle;
use crate::source::{ReadOptions, Source};
use anyhow::Result;
use findling_common::Progress;
use findling_crawl::PublishedPage;
use findling_index::corpus::{Corpus, CorpusOptions};
use findling_index::{BuildCache, IndexOptions, OutputFolder, Report, Warning, write_bundle};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct BuildOptions {
    /// Where the settings would have the bundle.
    pub out: Option<PathBuf>,
    /// A folder in which each build leaves what makes the next one quicker.
    pub cache: Option<PathBuf>,
    pub show_progress: bool,
    pub corpus: CorpusOptions,
    pub index: IndexOptions,
}

impl BuildOptions {
    pub(crate) fn progress(&self) -> Progress {
        Progress { is_shown: self.show_progress }
    }
}

/// Indexes `sources` and writes the bundle to the folder `out`.
pub fn build(sources: &[Source], out: &Path, options: &BuildOptions) -> Result<Report> {
    Ok(build_keeping(sources, out, options, false)?.0)
}

/// The same for a caller that has questions about the pages afterwards. It takes more memory.
pub(crate) fn build_and_keep_corpus(
    sources: &[Source],
    out: &Path,
    options: &BuildOptions,
) -> Result<(Report, Corpus)> {
    let (report, corpus) = build_keeping(sources, out, options, true)?;
    Ok((report, corpus.and_then(Arc::into_inner).expect("only this function still holds the corpus")))
}

fn build_keeping(
    sources: &[Source],
    out: &Path,
    options: &BuildOptions,
    keeps_corpus: bool,
) -> Result<(Report, Option<Arc<Corpus>>)> {
    options.index.semantic.iter().try_for_each(|semantic| semantic.check(options.progress()))?;
    let folder = OutputFolder::open(out)?;
    let cache = options.cache.as_deref().map(|cache| BuildCache::open(cache, out)).transpose()?.unwrap_or_default();
    let is_live = sources.iter().any(|source| matches!(source, Source::Sites { .. }));
    let published = if is_live { published_pages(out) } else { Vec::new() };
    let mut report = Report::default();
    let corpus = Arc::new(read_corpus(sources, options, &published, &cache, &mut report)?);
    let kept = keeps_corpus.then(|| corpus.clone());
    write_bundle(corpus, folder, &options.index, &cache, options.progress(), &mut report)?;
    // The bundle is sound whatever has become of the cache.
    if let Some((folder, fault)) = options.cache.as_ref().zip(cache.commit().err()) {
        report.warnings.push(Warning::new(folder.display().to_string(), format!("{fault:#}")));
    }
    Ok((report, kept))
}

/// The pages of the bundle at `out`, against which a crawl checks whether a site has an outage. A bundle that cannot be
/// read is not worth protecting, and gives none.
fn published_pages(out: &Path) -> Vec<PublishedPage> {
    let pages = Bundle::is_at(out).then(|| Bundle::open(out)?.pages()).and_then(Result::ok);
    pages.into_iter().flatten().map(|(url, title)| PublishedPage { url, title }).collect()
}

/// `published` are the pages of the bundle that is to be replaced.
pub(crate) fn read_corpus(
    sources: &[Source],
    options: &BuildOptions,
    published: &[PublishedPage],
    cache: &BuildCache,
    report: &mut Report,
) -> Result<Corpus> {
    let reading = ReadOptions { corpus: &options.corpus, published, progress: options.progress() };
    let readers: Vec<_> = sources.iter().map(|source| source.reader(reading)).collect();
    Corpus::read(&readers, &options.corpus, cache, report)
}

/// Pages that have been read, and can be indexed any number of times.
pub(crate) struct ReadSite {
    corpus: Corpus,
    report: Report,
}

impl ReadSite {
    pub fn read(sources: &[Source], options: &BuildOptions) -> Result<Self> {
        let mut report = Report::default();
        let corpus = read_corpus(sources, options, &[], &BuildCache::default(), &mut report)?;
        Ok(Self { corpus, report })
    }

    pub fn write(&self, out: &Path, options: &IndexOptions, progress: Progress) -> Result<Report> {
        let mut report = self.report.clone();
        write_bundle(&self.corpus, OutputFolder::open(out)?, options, &BuildCache::default(), progress, &mut report)?;
        Ok(report)
    }
}
