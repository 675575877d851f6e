//! `findling export`

use anyhow::Result;
use findling_crawl::Store;
use findling_crawl::warc::export;
use indicatif::HumanCount;
use std::io::{self, Write};
use std::path::PathBuf;

/// Write a crawl store's pages to a WARC file
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  findling export --store crawl sites.warc.gz\n  findling export --store crawl all.warc --include-private"
)]
pub struct Arguments {
    /// The file to write, ending in .warc or .warc.gz
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// The folder that keeps the crawl
    #[arg(long, value_name = "DIR")]
    store: PathBuf,
    /// Also write the pages that were fetched with credentials
    #[arg(long)]
    include_private: bool,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let exported = export(&Store::open(&self.store)?, &self.file, self.include_private)?;
        exported.damaged.iter().for_each(|url| eprintln!("warning: skipped {url}: damaged in the store"));
        let mut stdout = io::stdout().lock();
        writeln!(stdout, "Pages written to {}: {}", self.file.display(), HumanCount(exported.pages))?;
        if exported.withheld > 0 {
            let count = HumanCount(exported.withheld);
            writeln!(stdout, "Left out as fetched with credentials: {count}. --include-private lets them in")?;
        }
        Ok(())
    }
}
