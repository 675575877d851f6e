//! `findling inspect`

use super::printable;
use crate::{Bundle, inspect};
use anyhow::Result;
use findling_core::bundle::passages::Passage;
use indicatif::{DecimalBytes, HumanCount};
use std::io::{self, Write};
use std::path::PathBuf;

/// Show what a bundle holds, or what was extracted from one page
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  findling inspect public/findling\n  findling inspect public/findling guide/install.html"
)]
pub struct Arguments {
    /// The bundle's folder, or the site that has it in findling/
    bundle: PathBuf,
    /// A page's URL or path
    page: Option<String>,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let mut bundle = Bundle::open(&self.bundle)?;
        let out = &mut io::stdout().lock();
        match self.page {
            Some(url) => print_page(&inspect::page(&mut bundle, &url)?, out)?,
            None => print_overview(&inspect::overview(&mut bundle)?, out)?,
        }
        Ok(())
    }
}

fn print_overview(overview: &inspect::Overview, out: &mut impl Write) -> io::Result<()> {
    let languages: Vec<_> =
        overview.languages.iter().map(|(code, pages)| format!("{code} ({})", HumanCount((*pages).into()))).collect();
    writeln!(out, "Pages:     {}", HumanCount(overview.pages.into()))?;
    writeln!(out, "Languages: {}", if languages.is_empty() { "none named".into() } else { languages.join(", ") })?;
    let counts = [overview.terms, overview.postings, overview.positions].map(HumanCount);
    writeln!(out, "Terms:     {}, with {} postings and {} positions", counts[0], counts[1], counts[2])?;
    let (plain, coded) = (overview.plain_bytes(), overview.coded_bytes);
    let ratio = plain as f64 / coded.max(1) as f64;
    writeln!(
        out,
        "Gamma compression ratio: {ratio:.1} ({} as 32-bit numbers, {} coded)",
        DecimalBytes(plain),
        DecimalBytes(coded)
    )?;
    writeln!(out, "\nSizes:")?;
    for (name, bytes) in &overview.parts {
        writeln!(out, "  {:>10}  {name}", DecimalBytes(*bytes).to_string())?;
    }
    writeln!(out, "\nTop pages by PageRank:")?;
    overview.top.iter().try_for_each(|(rank, url, title)| writeln!(out, "  {rank:.6}  {url}  {}", printable(title)))
}

fn print_page(passages: &[Passage], out: &mut impl Write) -> io::Result<()> {
    let first = &passages[0];
    writeln!(out, "URL:   {}\nTitle: {}", first.url, printable(&first.title))?;
    first.meta.iter().try_for_each(|(name, value)| writeln!(out, "Meta:  {name}: {value}"))?;
    let mut last_section = None;
    for passage in passages {
        let ends = passage.sections.iter().skip(1).map(|next| next.start as usize).chain([passage.text.len()]);
        for (section, end) in passage.sections.iter().zip(ends) {
            if last_section.replace((&section.heading, &section.anchor)) != Some((&section.heading, &section.anchor)) {
                writeln!(
                    out,
                    "\n[{}]",
                    if section.anchor.is_empty() { "top of the page".into() } else { format!("#{}", section.anchor) }
                )?;
            }
            writeln!(out, "{}", passage.text.get(section.start as usize..end).unwrap_or_default().trim_end())?;
        }
    }
    Ok(())
}
