//! `findling status`

use super::printable;
use anyhow::Result;
use findling_crawl::{Store, status};
use std::io::{self, Write};
use std::path::PathBuf;

/// Show a crawl's counts and errors, or why a URL was or was not fetched
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  findling status --store crawl\n  findling status --store crawl https://example.org/a"
)]
pub struct Arguments {
    /// The URLs to explain
    #[arg(value_name = "URL")]
    urls: Vec<String>,
    /// The folder that keeps the crawl
    #[arg(long, value_name = "DIR")]
    store: PathBuf,
    /// The most errors to list
    #[arg(long, value_name = "N", default_value_t = 20)]
    errors: u32,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let store = Store::open(&self.store)?;
        let reports = match self.urls.as_slice() {
            [] => vec![status::overview(&store, self.errors as usize)],
            urls => urls.iter().map(|url| status::explain(&store, url)).collect(),
        };
        let mut stdout = io::stdout().lock();
        for report in reports {
            let lines = report.map_err(|error| store.explain(error))?;
            lines.iter().try_for_each(|line| writeln!(stdout, "{}", printable(line)))?;
        }
        Ok(())
    }
}
