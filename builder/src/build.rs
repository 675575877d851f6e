//! A whole build, stage by stage.

use crate::cache::Cache;
use crate::corpus::Corpus;
use crate::extract::Rules;
use crate::index;
use crate::output::{self, OutputFolder};
use crate::progress::Progress;
use crate::reader::Bundle;
use crate::report::Report;
use crate::source::Source;
use crate::spool::Spool;
use anyhow::Result;
use findling_core::search::{Ranking, Weights};
use std::borrow::Borrow;
use std::path::{Path, PathBuf};

#[derive(Clone, Default)]
pub struct BuildOptions {
    /// Where the settings would have the bundle.
    pub out: Option<PathBuf>,
    /// The URL of a folder's root, ending in `/`. Without it, that is the bundle's parent folder.
    pub base_url: Option<String>,
    pub rules: Rules,
    /// Groups of terms that mean the same.
    pub glossary: Vec<Vec<String>>,
    /// Chinese words that jieba does not know.
    pub dictionary: Vec<String>,
    /// For each manual, the folders of its versions, the newest first. Without it, they are recognised.
    pub versions: Option<Vec<Vec<String>>>,
    pub notation: index::Notation,
    pub ranking: Ranking,
    pub weights: Weights,
    /// The most files in the bundle. The data always gets at least one.
    pub max_files: Option<usize>,
    /// A folder in which each build leaves what makes the next one quicker.
    pub cache: Option<PathBuf>,
    pub show_progress: bool,
    /// The URLs and titles in the bundle that the build replaces. [`build`] fills it in for live sites.
    pub published: Vec<(String, String)>,
}

impl BuildOptions {
    pub(crate) fn progress(&self) -> Progress {
        Progress { is_shown: self.show_progress }
    }
}

/// Indexes `sources` and writes the bundle to the folder `out`.
pub fn build(sources: &[Source], out: &Path, options: &BuildOptions) -> Result<Report> {
    let folder = OutputFolder::open(out)?;
    let cache = options.cache.as_deref().map(|cache| Cache::open(cache, out)).transpose()?.unwrap_or_default();
    let is_live = sources.iter().any(|source| matches!(source, Source::Sites { .. }));
    // A bundle that cannot be read is not worth keeping.
    let published = (is_live && Bundle::is_at(out)).then(|| Bundle::open(out)?.pages()).and_then(Result::ok);
    let options = &BuildOptions { published: published.unwrap_or_default(), ..options.clone() };
    let mut report = Report::default();
    let corpus = Corpus::read(sources, options, &cache, &mut report)?;
    index_and_write(corpus, folder, options, &cache, &mut report)?;
    // The bundle is sound whatever has become of the cache.
    if let Some((folder, fault)) = options.cache.as_ref().zip(cache.commit().err()) {
        report.warnings.push((folder.display().to_string(), format!("{fault:#}")));
    }
    Ok(report)
}

/// Pages that have been read, and can be indexed any number of times.
pub(crate) struct ReadSite {
    corpus: Corpus,
    report: Report,
}

impl ReadSite {
    pub fn read(sources: &[Source], options: &BuildOptions) -> Result<Self> {
        let mut report = Report::default();
        let corpus = Corpus::read(sources, options, &Cache::default(), &mut report)?;
        Ok(Self { corpus, report })
    }

    pub fn write(&self, out: &Path, options: &BuildOptions) -> Result<Report> {
        let mut report = self.report.clone();
        index_and_write(&self.corpus, OutputFolder::open(out)?, options, &Cache::default(), &mut report)?;
        Ok(report)
    }
}

fn index_and_write(
    corpus: impl Borrow<Corpus>,
    folder: OutputFolder,
    options: &BuildOptions,
    cache: &Cache,
    report: &mut Report,
) -> Result<()> {
    let spool = Spool::new()?;
    let index = index::build(corpus, options, cache, &spool, &mut report.warnings)?;
    output::write(index, folder, options, cache, &spool, report)
}
