//! `findling crawl`

use super::printable;
use super::source_options::CrawlArguments;
use anyhow::Result;
use findling_common::Progress;
use findling_crawl::{Crawl, Limit};
use indicatif::HumanCount;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

/// Fetch live sites into a store, or bring a store up to date
#[derive(clap::Args)]
#[command(
    after_help = "The store remembers seeds, patterns and settings, but no credentials, --proxy, --ca-cert, --max-pages or --max-time.\n\n\
    Examples:\n  findling crawl https://example.org/docs/ --store crawl\n  \
    findling crawl --seeds sites.csv --store crawl\n  findling crawl --store crawl && findling build crawl"
)]
pub struct Arguments {
    /// Where to start. The crawl stays on each URL's site and in its folder
    #[arg(value_name = "URL")]
    urls: Vec<String>,
    /// The folder that keeps the crawl
    #[arg(long, value_name = "DIR")]
    store: PathBuf,
    /// A file with a URL on each line, and perhaps its category
    #[arg(long, value_name = "FILE")]
    seeds: Vec<PathBuf>,
    /// The category of the URLs given here, as in Science/Physics
    #[arg(long, value_name = "NAME", requires = "urls")]
    category: Option<String>,
    /// Forget a seed, and leave its pages out of later builds
    #[arg(long, value_name = "URL")]
    drop_seed: Vec<String>,
    /// Which stored pages to check for changes
    #[arg(long, value_name = "WHICH", default_value = "due")]
    revisit: Revisit,
    /// Share the crawl with other workers through Redis, as in redis://host:6379/0 or rediss://… for TLS
    #[arg(long, value_name = "URL")]
    redis: Option<String>,
    /// Print only warnings and errors
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    options: CrawlArguments,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Revisit {
    /// Pages whose own rate of change says that it is time
    Due,
    /// Every page
    All,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let Self { urls, store, seeds, category, drop_seed, revisit, redis, quiet, options } = self;
        let start = Instant::now();
        let revisit = match revisit {
            Revisit::Due => findling_crawl::Revisit::Due,
            Revisit::All => findling_crawl::Revisit::All,
        };
        let crawl = Crawl {
            urls,
            category,
            seed_files: seeds,
            dropped_seeds: drop_seed,
            revisit,
            redis,
            options: options.into(),
        };
        let summary = crawl.run(&store, Progress { is_shown: !quiet })?;
        summary.iter().flat_map(|summary| &summary.warnings).for_each(|line| eprintln!("warning: {}", printable(line)));
        if quiet {
            return Ok(());
        }
        let mut stdout = io::stdout().lock();
        let Some(summary) = summary else {
            return Ok(writeln!(
                stdout,
                "A crawl is running on {}. It took the seeds, and keeps its own settings",
                store.display()
            )?);
        };
        let [fetched, unchanged, removed, failed, stored, waiting] =
            [summary.fetched, summary.unchanged, summary.removed, summary.failed, summary.stored, summary.waiting]
                .map(HumanCount);
        let seconds = start.elapsed().as_secs_f32();
        writeln!(
            stdout,
            "Crawled in {seconds:.1} s: {fetched} fetched, {unchanged} unchanged, {removed} removed, {failed} failed"
        )?;
        writeln!(stdout, "Pages in {}: {stored}. URLs waiting: {waiting}", store.display())?;
        if let Some(limit) = summary.limit {
            let advice = if limit == Limit::Disk { "--max-disk 0 lifts it" } else { "A run without it goes on" };
            writeln!(stdout, "Stopped at the limit of {limit}. {advice}")?;
        }
        if summary.failed > 0 {
            writeln!(stdout, "To see what failed: findling status --store {}", store.display())?;
        }
        Ok(())
    }
}
