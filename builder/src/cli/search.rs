//! `findling search`

use super::printable;
use super::search_options::SearchOptions;
use crate::search::Bundle;
use anyhow::Result;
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
    #[command(flatten)]
    options: SearchOptions,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let Self { bundle, query, json, options } = self;
        let request = Request { query, ..options.0 };
        let results = Bundle::with(&bundle, |bundle| bundle.search(&request))?;
        let mut stdout = io::stdout().lock();
        if json {
            writeln!(stdout, "{}", serde_json::to_string(&results)?)?;
        } else {
            print(&results, request.offset, &mut stdout)?;
        }
        Ok(())
    }
}

fn print(results: &Results, offset: usize, out: &mut (impl Write + IsTerminal)) -> io::Result<()> {
    let (bold, plain) = if out.is_terminal() { ("\x1b[1m", "\x1b[0m") } else { ("", "") };
    let styled = |excerpt: &str| htmlize::unescape(excerpt.replace("<mark>", bold).replace("</mark>", plain));
    if let Some(correction) = &results.correction {
        writeln!(out, "Searched for: {}", printable(correction))?;
    }
    if !results.missing.is_empty() {
        writeln!(out, "No page has: {}", printable(&results.missing.join(", ")))?;
    }
    for (word, terms) in results.related.iter().flat_map(|related| &related.0) {
        let terms: Vec<&str> = terms.0.iter().map(|(term, _)| term.as_str()).collect();
        writeln!(out, "{}", printable(&format!("By meaning: {word} → {}", terms.join(", "))))?;
    }
    for (index, hit) in results.hits.iter().enumerate() {
        let section = hit.section.as_ref().map(|section| format!(" › {}", printable(section))).unwrap_or_default();
        writeln!(out, "{}. {bold}{}{plain}{section}\n   {}", offset + index + 1, printable(&hit.title), hit.url)?;
        writeln!(out, "   {}", styled(&hit.excerpt))?;
        for more in hit.more.iter().flatten() {
            writeln!(out, "   › {} {}", printable(more.section.as_deref().unwrap_or_default()), more.url)?;
            writeln!(out, "     {}", styled(&more.excerpt))?;
        }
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
