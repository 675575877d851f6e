//! `findling similar`

use super::printable;
use crate::search::Bundle;
use anyhow::Result;
use findling_index::similar::DEFAULT_HITS;
use std::io::{self, Write};
use std::path::PathBuf;

/// List the pages that are most like a page, from a bundle built with --similar
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  findling build public --similar\n  findling similar public /oolong.html\n  findling similar public/findling oolong.html --limit 3 --json"
)]
pub struct Arguments {
    /// The bundle's folder, or the site that has it in findling/
    bundle: PathBuf,
    /// The page's path or whole address
    url: String,
    /// How many pages to list. A bundle has up to 10 for each page
    #[arg(long, value_name = "N", default_value_t = DEFAULT_HITS)]
    limit: usize,
    /// Print the hits as a JSON array
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let hits = Bundle::with(&self.bundle, |bundle| bundle.similar(&self.url, self.limit))?;
        let mut stdout = io::stdout().lock();
        if self.json {
            return Ok(writeln!(stdout, "{}", serde_json::to_string(&hits)?)?);
        }
        for (hit, place) in hits.iter().zip(1..) {
            writeln!(stdout, "{place}. {} ({:.2})\n   {}", printable(&hit.title), hit.score, hit.url)?;
        }
        if hits.is_empty() {
            writeln!(stdout, "No similar pages")?;
        }
        Ok(())
    }
}
