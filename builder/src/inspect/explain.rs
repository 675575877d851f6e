//! Tells what a build makes of one page or file. It reads the sources anew: a bundle is public, so it holds no word of
//! what was left out of it.

use crate::build::{BuildOptions, read_corpus};
use crate::evaluate::page_name;
use crate::source::Source;
use findling_document::records::url_on_line;
use findling_index::corpus::{Corpus, Fate, NothingToIndex, Page};
use findling_index::{BuildCache, Report};

use anyhow::{Result, bail};
use std::path::{Path, PathBuf, absolute};

pub enum Finding {
    /// With the page's name and the reason.
    LeftOut(String, String),
    /// The copy's name, and that of its original.
    Merged(String, String),
    Indexed(Box<Indexed>),
}

pub struct Indexed {
    pub url: String,
    pub title: String,
    pub meta: Vec<(String, String)>,
    /// With a note if it is a guess.
    pub language: String,
    pub boost: Option<f32>,
    /// Whose hit stands for it, unless only this page matches.
    pub newest_version: Option<String>,
    pub is_superseded: bool,
    /// Each paragraph with its section's anchor.
    pub content: Vec<(String, String)>,
    pub minor: Vec<String>,
    /// The paragraphs of the site's frame, each with the page that it finds.
    pub frame: Vec<(String, String)>,
    pub hidden_text: Option<String>,
}

/// What a build has made of its sources.
pub struct Inspection {
    pub sources: Vec<Source>,
    pub options: BuildOptions,
    /// `None` if every page was left out.
    pub corpus: Option<Corpus>,
    pub report: Report,
}

impl Inspection {
    pub fn read(sources: Vec<Source>, options: BuildOptions) -> Result<Self> {
        let mut report = Report::default();
        let corpus = match read_corpus(&sources, &options, &[], &BuildCache::default(), &mut report) {
            Err(error) if !error.is::<NothingToIndex>() || report.skipped.is_empty() => return Err(error),
            corpus => corpus.ok(),
        };
        Ok(Self { sources, options, corpus, report })
    }

    /// By reason, the names of the pages that have no hit of their own, or lost some text.
    pub fn left_out(&self) -> impl Iterator<Item = (String, Vec<&str>)> {
        let partly = self.report.partly_left_out().into_iter().map(|(_, reason, names)| (reason.into(), names));
        self.report.skipped_by_reason(|_| true).into_iter().chain(partly)
    }

    /// `wanted` is a URL, a file's path, or `FILE:LINE` of a record. Several pages may have one name.
    pub fn explain(&self, wanted: &str) -> Result<Vec<Finding>> {
        let Self { sources, options, corpus, report } = self;
        let files = || {
            sources.iter().filter_map(|source| match source {
                Source::Folder(folder) => Some((folder, path_in(&folder.path, wanted))),
                _ => None,
            })
        };
        let below_base = options.corpus.base_url.as_deref().and_then(|base| wanted.strip_prefix(base));
        let mut names: Vec<String> = files().map(|(folder, file)| page_name(&folder.name_of(&file))).collect();
        let line = wanted
            .rsplit_once(':')
            .and_then(|(file, line)| url_on_line(Path::new(file), line.parse().ok()?, &options.corpus.records));
        names.extend([Some(wanted), below_base, line.as_deref()].into_iter().flatten().map(page_name));
        // A record that was skipped goes by its line and its address.
        let is_wanted = |name: &str| {
            let parts =
                name.rsplit_once(' ').filter(|(place, _)| place.contains(':')).into_iter().flat_map(<[&str; 2]>::from);
            parts.chain([name]).any(|name| names.contains(&page_name(name)))
        };

        let skipped = report.skipped.iter().filter(|(name, _)| is_wanted(name));
        let mut findings: Vec<_> =
            skipped.map(|(name, reason)| Finding::LeftOut(name.clone(), reason.to_string())).collect();
        let merged = report.merged.iter().filter(|(name, _)| is_wanted(name));
        findings.extend(merged.map(|(name, original)| Finding::Merged(name.clone(), original.clone())));
        if let Some(corpus) = corpus {
            let originals = &corpus.pages[..corpus.pages.len() - corpus.copies];
            for (number, page) in
                (0..).zip(originals).filter(|(_, page)| is_wanted(page.url()) || page.link().is_some_and(is_wanted))
            {
                findings.push(Finding::Indexed(describe(corpus, number, page, report)?.into()));
            }
        }
        if findings.is_empty() {
            let passed_over =
                files().filter_map(|(folder, file)| Some((folder.name_of(&file), folder.why_passed_over(&file)?)));
            findings.extend(passed_over.map(|(name, reason)| Finding::LeftOut(name, reason)));
        }
        if findings.is_empty() {
            bail!("there is no page \"{wanted}\" in {}", Source::names(sources));
        }
        Ok(findings)
    }
}

/// `wanted` counts from the current folder if that leads into `folder`, and else from `folder`.
fn path_in(folder: &Path, wanted: &str) -> PathBuf {
    let inside = || Some(absolute(wanted).ok()?.strip_prefix(absolute(folder).ok()?).ok()?.to_owned());
    inside().unwrap_or_else(|| wanted.trim_start_matches('/').into())
}

fn describe(corpus: &Corpus, number: u32, page: &Page, report: &Report) -> Result<Indexed> {
    let (content, fates) = corpus.fates(page)?;
    let leader = corpus.groups.iter().find(|member| member.page == number).map(|member| member.leader);
    let mut indexed = Indexed {
        url: page.web_url().into(),
        title: page.short_title().into(),
        meta: content.meta.clone(),
        language: [&*page.lang, if page.declared_lang() == &*page.lang { "" } else { ", by its text" }].concat(),
        boost: page.boost(),
        newest_version: leader.map(|leader| corpus.pages[leader as usize].name()),
        is_superseded: page.is_superseded,
        content: Vec::new(),
        minor: Vec::new(),
        frame: Vec::new(),
        hidden_text: report.hidden_texts.iter().find(|(name, _)| *name == page.name()).map(|(_, text)| text.clone()),
    };
    let names: foldhash::HashMap<u64, &Page> = corpus.pages.iter().map(|page| (page.url_hash(), page)).collect();
    let mut seen = foldhash::HashSet::default();
    for (paragraph, fate) in content.paragraphs.iter().zip(fates) {
        let text = content.text_of(paragraph).to_owned();
        match fate {
            _ if fate != Fate::Content && !seen.insert(content.text_of(paragraph)) => {}
            Fate::Content => indexed.content.push((content.sections[paragraph.section as usize].anchor.clone(), text)),
            Fate::Minor | Fate::Redundant => indexed.minor.push(text),
            Fate::OwnedBy(url_hash) => indexed.frame.push((text, names[&url_hash].name())),
        }
    }
    Ok(indexed)
}
