//! `findling search`

use super::printable;
use crate::search::Bundle;
use crate::search::options::{parse_filter, parse_sort};
use anyhow::Result;
use findling_core::search::Sort;
use findling_core::{Request, Results};
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

/// Search a bundle, with the same results as in the browser
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  findling search public/findling 'create index'\n  findling search public/findling '\"green tea\" -matcha' --json"
)]
pub struct Arguments {
    /// The bundle's folder, or the site that has it in findling/
    bundle: PathBuf,
    /// Words, "phrases", -exclusions, OR, title: and site:
    #[arg(allow_hyphen_values = true)]
    query: String,
    /// Print the results as one JSON object
    #[arg(long)]
    json: bool,
    /// Show the factors of each score
    #[arg(long)]
    explain: bool,
    /// How many hits to show
    #[arg(long, value_name = "N", default_value_t = 10)]
    limit: usize,
    /// How many hits to pass over first
    #[arg(long, value_name = "N", default_value_t = 0)]
    offset: usize,
    /// Keep only pages with this value of a filter. May be given several times
    #[arg(long = "filter", value_name = "NAME:VALUE", value_parser = parse_filter)]
    filters: Vec<(String, String)>,
    /// Order by a sort field instead of by score
    #[arg(long, value_name = "FIELD[:desc]", value_parser = parse_sort)]
    sort: Option<Sort>,
    /// Keep only pages in this category of the directory
    #[arg(long, value_name = "PATH")]
    category: Option<String>,
    /// Keep only pages in this language
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let Self { bundle, query, json, explain, limit, offset, filters, sort, category, language } = self;
        let request = Request { limit, offset, filters, sort, category, language, explain, ..Request::new(&query) };
        let results = Bundle::with(&bundle, |bundle| bundle.search(&request))?;
        let mut stdout = io::stdout().lock();
        if json {
            writeln!(stdout, "{}", serde_json::to_string(&results)?)?;
        } else {
            print(&results, offset, &mut stdout)?;
        }
        Ok(())
    }
}

fn print(results: &Results, offset: usize, out: &mut (impl Write + IsTerminal)) -> io::Result<()> {
    let (bold, plain) = if out.is_terminal() { ("\x1b[1m", "\x1b[0m") } else { ("", "") };
    if let Some(correction) = &results.correction {
        writeln!(out, "Searched for: {}", printable(correction))?;
    }
    for (index, hit) in results.hits.iter().enumerate() {
        let section = hit.section.as_ref().map(|section| format!(" › {}", printable(section))).unwrap_or_default();
        writeln!(out, "{}. {bold}{}{plain}{section}\n   {}", offset + index + 1, printable(&hit.title), hit.url)?;
        let excerpt = hit.excerpt.replace("<mark>", bold).replace("</mark>", plain);
        writeln!(out, "   {}", htmlize::unescape(excerpt))?;
        if let Some(factors) = &hit.explain {
            let factors: Vec<_> = factors.0.iter().map(|(name, value)| format!("{name} {value:.4}")).collect();
            writeln!(out, "   score {:.4}: {}", hit.score, factors.join(", "))?;
        }
        writeln!(out)?;
    }
    for (name, values) in results.facets.0.iter().filter(|(_, values)| !values.0.is_empty()) {
        let counts: Vec<_> = values.0.iter().map(|(value, count)| format!("{value} ({count})")).collect();
        writeln!(out, "{}", printable(&format!("{name}: {}", counts.join(", "))))?;
    }
    match results.total {
        0 => writeln!(out, "No results"),
        1 => writeln!(out, "1 result"),
        total if results.estimated == Some(true) => writeln!(out, "About {total} results"),
        total => writeln!(out, "{total} results"),
    }
}
