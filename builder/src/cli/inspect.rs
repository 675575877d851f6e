//! `findling inspect`

use super::printable;
use crate::inspect::bundle::{self, Overview};
use crate::inspect::explain::{Finding, Indexed, explain};
use crate::search::Bundle;
use crate::source::Source;
use anyhow::{Result, bail};
use findling_core::bundle::passages::{Passage, split_url};
use indicatif::{DecimalBytes, HumanCount};
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;

const MINOR_HEADING: &str = "counts for less";

/// Show what a bundle holds, or what a build makes of one page or file and why
#[derive(clap::Args)]
#[command(override_usage = "findling inspect BUNDLE [PAGE]\n       findling inspect [OPTIONS] SOURCE... PAGE")]
#[command(
    after_help = "Examples:\n  findling inspect public/findling\n  findling inspect public guide/install.html\n  \
    findling inspect products.jsonl /shop/sencha"
)]
pub struct Arguments {
    /// A bundle, or sources as for `build`, and last a page's URL or path
    #[arg(required = true, value_name = "BUNDLE | SOURCE | PAGE")]
    names: Vec<OsString>,
    #[command(flatten)]
    settings: super::SettingsArguments,
    #[command(flatten)]
    source_options: super::source_options::SourceArguments,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let out = &mut io::stdout().lock();
        let [sources @ .., page] = &self.names[..] else { unreachable!("clap requires one") };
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
        for (number, finding) in explain(&sources, &options, &page)?.iter().enumerate() {
            let lines = match finding {
                Finding::LeftOut(name, reason) => vec![format!("{name} is left out: {reason}")],
                Finding::Merged(name, original) => vec![format!(
                    "{name} is merged with {original}, which has the same text and fields. A search in its own category finds it"
                )],
                Finding::Indexed(page) => describe(page),
            };
            write!(out, "{}", if number > 0 { "\n" } else { "" })?;
            lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
        }
        Ok(())
    }
}

fn describe(page: &Indexed) -> Vec<String> {
    let mut lines = header(&page.url, &page.title, &page.meta);
    if let Some(newest) = &page.newest_version {
        lines.push(format!("Note:  an older version. It is merged with {newest}, unless only it matches"));
    } else if page.is_superseded {
        lines.push("Note:  ranks lower, as it is from an older version or names another page as canonical".into());
    }
    let mut part = |heading: String, texts: Vec<&String>| {
        if !texts.is_empty() {
            lines.extend([String::new(), format!("[{heading}]")].into_iter().chain(texts.into_iter().cloned()));
        }
    };
    for section in page.content.chunk_by(|a, b| a.0 == b.0) {
        part(place(&section[0].0), section.iter().map(|(_, text)| text).collect());
    }
    part(MINOR_HEADING.into(), page.minor.iter().collect());
    let frame: Vec<String> = page.frame.iter().map(|(text, owner)| format!("{text} → {owner}")).collect();
    part("frames the site, and finds one page".into(), frame.iter().collect());
    part("left out: hidden, and nothing on the page opens it".into(), page.hidden_text.iter().collect());
    lines
}

fn header(url: &str, title: &str, meta: &[(String, String)]) -> Vec<String> {
    let meta = meta.iter().map(|(name, value)| format!("Meta:  {name}: {value}"));
    [format!("URL:   {}", if url.is_empty() { "/" } else { url }), format!("Title: {title}")]
        .into_iter()
        .chain(meta)
        .collect()
}

fn place(anchor: &str) -> String {
    if anchor.is_empty() { "top of the page".into() } else { format!("#{anchor}") }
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
