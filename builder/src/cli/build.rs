//! `findling build`

use super::snippet::Snippet;
use super::summary;
use crate::build::BuildOptions;
use crate::build::scratch::Scratch;
use crate::search::Bundle;
use crate::settings::{parse_base_url, parse_ranking, parse_topics};
use crate::source::Source;
use anyhow::Result;
use findling_core::bundle::ranking::Ranking;
use findling_index::corpus::CorpusOptions;
use findling_index::{IndexOptions, Report, TopicCount, standalone};
use indicatif::{DecimalBytes, HumanCount};
use std::ffi::OsString;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

/// Index a site and write its search bundle
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  findling build public\n  findling build docs=/docs/ blog=/blog/ --out site/findling\n  findling build https://example.org/docs/ --out site/findling"
)]
pub struct Arguments {
    /// A folder of pages or documents, one document, a CSV, JSON or WARC file, a crawl store, or the URL of a site to crawl.
    /// FOLDER=/path/ says where in the site a folder is published
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<OsString>,
    /// Where to write the bundle [default: findling/ in the source folder, or else here]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Where the folder's pages are published [default: the folder above the bundle]
    #[arg(long, value_name = "URL", value_parser = parse_base_url)]
    base_url: Option<String>,
    /// The ranking function: cosine, bm25 or classic [default: cosine]
    #[arg(long, value_name = "NAME", value_parser = parse_ranking)]
    ranking: Option<Ranking>,
    /// The most files to write. With 1, the whole index is one file beside the entry files
    #[arg(long, value_name = "N")]
    max_files: Option<NonZeroUsize>,
    /// Store each page's similar pages, for <findling-related> and index.similar()
    #[arg(long)]
    similar: bool,
    /// Sort the pages into topics that readers can filter by: N of them, or as many as suit the site
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "true", value_parser = parse_topics)]
    topics: Option<TopicCount>,
    #[command(flatten)]
    semantic: super::semantic_options::SemanticArguments,
    #[command(flatten)]
    settings: super::SettingsArguments,
    /// Write one HTML file that works offline, instead of a bundle unless --out is given too
    #[arg(long, value_name = "FILE.html")]
    standalone: Option<PathBuf>,
    /// Keep in this folder what makes the next build quicker and its upload smaller
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Print only warnings and errors
    #[arg(long, short)]
    quiet: bool,
    /// Print the summary and the warnings as one JSON object
    #[arg(long, conflicts_with = "standalone")]
    json: bool,
    #[command(flatten)]
    source_options: super::source_options::SourceArguments,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let (sources, choice) = self.source_options.parse(&self.sources)?;
        let site_folder = sources[0].site_root();
        let settings = self.semantic.add_to(self.settings.load(sources.iter().filter_map(Source::folder))?);
        self.standalone.as_deref().map(standalone::check).transpose()?;
        let scratch = (self.standalone.is_some() && self.out.is_none()).then(Scratch::new).transpose()?;
        let out = self.out.or(scratch.as_ref().map(|folder| folder.path().into())).or(settings.out.clone());
        let out = out.unwrap_or_else(|| site_folder.unwrap_or(Path::new("")).join("findling"));
        let max_files = if scratch.is_some() { Some(1) } else { self.max_files.map(NonZeroUsize::get) };
        let options = BuildOptions {
            out: settings.out,
            cache: self.cache.or(settings.cache),
            show_progress: !self.quiet && !self.json,
            corpus: CorpusOptions { base_url: self.base_url.or(settings.corpus.base_url), choice, ..settings.corpus },
            index: IndexOptions {
                ranking: self.ranking.unwrap_or(settings.index.ranking),
                max_files: max_files.or(settings.index.max_files),
                // A standalone file has only the search page, which does not show them.
                similar: (self.similar || settings.index.similar) && scratch.is_none(),
                topics: self.topics.unwrap_or(settings.index.topics),
                ..settings.index
            },
        };
        let start = Instant::now();
        let report = crate::build(&sources, &out, &options)?;
        if self.json {
            return Ok(writeln!(io::stdout(), "{}", summary::as_json(&report, &out)?)?);
        }
        summary::tell(&report, start, !self.quiet)?;
        if let Some(file) = &self.standalone {
            let bytes = standalone::write(&out, &Bundle::open(&out)?.data_files()?, file, site_folder)?;
            if !self.quiet {
                writeln!(io::stdout(), "Wrote {} to {}", DecimalBytes(bytes), file.display())?;
            }
        }
        if !self.quiet && scratch.is_none() {
            print_bundle_summary(&report, &out, &Snippet::new(site_folder, &out, options.corpus.base_url.as_deref()))?;
        }
        Ok(())
    }
}

fn print_bundle_summary(report: &Report, out: &Path, snippet: &Snippet) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    let (size, files) = (DecimalBytes(report.bytes), HumanCount(report.files as u64));
    let new = if report.new_bytes < report.bytes {
        format!(", {:.0}% of it new", 100.0 * report.new_bytes as f64 / report.bytes as f64)
    } else {
        String::new()
    };
    writeln!(stdout, "Wrote {size} in {files} files to {}{new}", out.display())?;
    writeln!(stdout, "Search page: {}", report.search_page.display())?;
    write!(stdout, "\n{snippet}")
}
