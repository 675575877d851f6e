//! `findling inspect`

use super::printable;
use crate::inspect::bundle::{self, Overview};
use crate::inspect::explain::Inspection;
use crate::inspect::parts::{MINOR_HEADING, Part, header, place};
use crate::inspect::related;
use crate::search::Bundle;
use crate::source::Source;
use anyhow::{Result, bail, ensure};
use findling_core::bundle::passages::{Passage, split_url};
use indicatif::{DecimalBytes, HumanCount};
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;

/// Show what a bundle holds, or what a build makes of one page or file and why
#[derive(clap::Args)]
#[command(
    override_usage = "findling inspect BUNDLE [PAGE]\n       findling inspect BUNDLE --word WORD\n       findling inspect [OPTIONS] SOURCE... PAGE"
)]
#[command(
    after_help = "Examples:\n  findling inspect public/findling\n  findling inspect public guide/install.html\n  \
    findling inspect products.jsonl /shop/sencha"
)]
pub struct Arguments {
    /// A bundle, or sources as for `build`, and last a page's URL or path
    #[arg(required = true, value_name = "BUNDLE | SOURCE | PAGE")]
    names: Vec<OsString>,
    /// Show the terms that a bundle built with --semantic relates to this word
    #[arg(long)]
    word: Option<String>,
    #[command(flatten)]
    settings: super::SettingsArguments,
    #[command(flatten)]
    source_options: super::source_options::SourceArguments,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let out = &mut io::stdout().lock();
        let [sources @ .., page] = &self.names[..] else { unreachable!("clap requires one") };
        if let Some(word) = &self.word {
            ensure!(sources.is_empty(), "--word takes a bundle and nothing else");
            let terms = related::terms(&Bundle::open(page.as_ref())?, word)?;
            if terms.is_empty() {
                writeln!(out, "No term of the site is related to \"{}\"", printable(word))?;
            }
            for related::Term { form, closeness, pages } in terms {
                writeln!(
                    out,
                    "{closeness:.2}  {} ({pages} page{})",
                    printable(&form),
                    if pages == 1 { "" } else { "s" }
                )?;
            }
            return Ok(());
        }
        if sources.is_empty() {
            return Ok(print_overview(&bundle::overview(&mut Bundle::open(page.as_ref())?)?, out)?);
        }
        let (mut sources, page) = (sources.to_vec(), page.to_string_lossy());
        let bundle = Path::new(&sources[0]);
        if sources.len() == 1 && Bundle::is_at(bundle) {
            if let Some(passages) = bundle::page(&mut Bundle::open(bundle)?, &page)? {
                return Ok(print_passages(&passages, out)?);
            }
            // Only the site knows why, and by default that is the folder above the bundle.
            match bundle.canonicalize()?.parent().filter(|site| site.join(page.trim_start_matches('/')).exists()) {
                Some(site) if bundle.ends_with("findling") => sources[0] = site.into(),
                _ => bail!("the bundle has no page \"{page}\": `findling inspect SOURCE PAGE` tells why"),
            }
        }
        let (sources, choice) = self.source_options.parse(&sources)?;
        let mut options = self.settings.load(sources.iter().filter_map(Source::folder))?;
        options.corpus.choice = choice;
        for (number, finding) in Inspection::read(sources, options)?.explain(&page)?.iter().enumerate() {
            write!(out, "{}", if number > 0 { "\n" } else { "" })?;
            for Part { heading, lines } in finding.parts() {
                if !heading.is_empty() {
                    writeln!(out, "\n[{}]", printable(&heading))?;
                }
                lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
            }
        }
        Ok(())
    }
}

fn print_overview(overview: &Overview, out: &mut impl Write) -> io::Result<()> {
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
    for (name, bytes) in &overview.sections {
        writeln!(out, "  {:>10}  {name}", DecimalBytes(*bytes).to_string())?;
    }
    writeln!(out, "\nTop pages by PageRank:")?;
    overview.top.iter().try_for_each(|(rank, url, title)| writeln!(out, "  {rank:.6}  {url}  {}", printable(title)))
}

fn print_passages(passages: &[Passage], out: &mut impl Write) -> io::Result<()> {
    let first = &passages[0];
    header(split_url(&first.url).0, &first.title, &first.meta)
        .iter()
        .try_for_each(|line| writeln!(out, "{}", printable(line)))?;
    let mut last_section = None;
    for passage in passages {
        let content = &passage.text[..passage.content_end()];
        let ends = passage.sections.iter().skip(1).map(|next| next.start as usize).chain([usize::MAX]);
        for (section, end) in passage.sections.iter().zip(ends) {
            let text = content.get(section.start as usize..end.min(content.len()));
            let Some(text) = text.filter(|text| !text.is_empty()) else { continue };
            if last_section.replace((&section.heading, &section.anchor)) != Some((&section.heading, &section.anchor)) {
                writeln!(out, "\n[{}]", place(&section.anchor))?;
            }
            writeln!(out, "{}", text.trim_end())?;
        }
    }
    let minor: Vec<&str> = passages.iter().flat_map(|it| it.text[it.content_end()..].trim().lines()).collect();
    if !minor.is_empty() {
        writeln!(out, "\n[{MINOR_HEADING}]\n{}", minor.join("\n"))?;
    }
    Ok(())
}
