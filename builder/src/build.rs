//! A whole build, stage by stage.

use crate::corpus::Corpus;
use crate::index;
use crate::output::{self, OutputFolder};
use crate::progress::Progress;
use crate::report::Report;
use crate::source::Source;
use crate::spool::Spool;
use anyhow::Result;
use findling_core::search::{Ranking, Weights};
use std::path::Path;

#[derive(Clone, Default)]
pub struct BuildOptions {
    /// The URL of a folder's root, ending in `/`. Without it, that is the bundle's parent folder.
    pub base_url: Option<String>,
    pub ranking: Ranking,
    pub weights: Weights,
    /// The most files in the bundle. The data always gets at least one.
    pub max_files: Option<usize>,
    pub show_progress: bool,
}

/// Indexes `sources` and writes the bundle to the folder `out`.
pub fn build(sources: &[Source], out: &Path, options: &BuildOptions) -> Result<Report> {
    let progress = Progress { is_shown: options.show_progress };
    let folder = OutputFolder::open(out)?;
    let spool = Spool::new()?;
    let mut report = Report::default();
    let t = std::time::Instant::now(); // TUNING
    let corpus = Corpus::read(sources, options, &spool, progress, &mut report)?;
    if std::env::var("T").is_ok() {
        eprintln!("corpus {:?}", t.elapsed());
    } // TUNING
    let index = index::build(&corpus, options, &spool, progress)?;
    if std::env::var("T").is_ok() {
        eprintln!("index {:?}", t.elapsed());
    } // TUNING
    output::write(index, folder, options.max_files, &spool, progress, &mut report)?;
    if std::env::var("T").is_ok() {
        eprintln!("output {:?}", t.elapsed());
    } // TUNING
    Ok(report)
}
