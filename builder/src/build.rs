//! A whole build, stage by stage.

use crate::corpus::Corpus;
use crate::extract::Rules;
use crate::index;
use crate::output::{self, OutputFolder};
use crate::progress::Progress;
use crate::report::Report;
use crate::source::Source;
use crate::spool::Spool;
use anyhow::Result;
use findling_core::search::{Ranking, Weights};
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
    pub ranking: Ranking,
    pub weights: Weights,
    /// The most files in the bundle. The data always gets at least one.
    pub max_files: Option<usize>,
    pub show_progress: bool,
}

impl BuildOptions {
    pub(crate) fn progress(&self) -> Progress {
        Progress { is_shown: self.show_progress }
    }
}

/// Indexes `sources` and writes the bundle to the folder `out`.
pub fn build(sources: &[Source], out: &Path, options: &BuildOptions) -> Result<Report> {
    let folder = OutputFolder::open(out)?;
    ReadSite::read(sources, options)?.write_to(folder, options)
}

/// Pages that have been read, and can be indexed any number of times.
pub(crate) struct ReadSite {
    corpus: Corpus,
    report: Report,
}

impl ReadSite {
    pub fn read(sources: &[Source], options: &BuildOptions) -> Result<Self> {
        let mut report = Report::default();
        let corpus = Corpus::read(sources, options, Spool::new()?, &mut report)?;
        Ok(Self { corpus, report })
    }

    pub fn write(&self, out: &Path, options: &BuildOptions) -> Result<Report> {
        self.write_to(OutputFolder::open(out)?, options)
    }

    fn write_to(&self, folder: OutputFolder, options: &BuildOptions) -> Result<Report> {
        let (spool, mut report) = (Spool::new()?, self.report.clone());
        let index = index::build(&self.corpus, options, &spool)?;
        output::write(index, folder, options.max_files, &spool, options.progress(), &mut report)?;
        Ok(report)
    }
}
