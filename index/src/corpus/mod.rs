//! The site as a whole: which pages enter the bundle, and what only all of them together can tell.

mod addresses;
mod collect;
mod copies;
mod documents;
mod error_pages;
mod frame;
mod gist;
mod graph;
mod language_detection;
mod languages;
mod locator;
mod page;
mod pagerank;
mod pins;
mod repetition;
mod selection;
mod source;
mod steering;
mod teasers;
mod titles;
mod versions;

use crate::report::{Report, Warning};
use crate::storage::cache::BuildCache;
use crate::storage::spool::Spool;
use anyhow::Result;
use collect::{Collected, Collector};
use findling_core::bundle::groups::Member;
use findling_document::records::RecordSettings;
use findling_document::{PageText, Rules, Skip};
use foldhash::HashMap;
use itertools::Itertools;
use locator::Locator;
use repetition::Repetition;
use steering::Steering;
use teasers::Titles;
use versions::Versions;

pub use frame::Fate;
pub(crate) use gist::{Gist, Gists};
pub use graph::AnchorText;

pub use page::Page;
pub(crate) use page::sample;
pub use pins::Pin;
pub use source::{PageSource, SourceNotes, UnreadDocument};
pub use steering::{PageChoice, PageRule, advice_for_path};

/// How pages are read and related to one another.
#[derive(Clone, Default)]
pub struct CorpusOptions {
    /// The URL of a folder's root, ending in `/`. Without it, that is the bundle's parent folder.
    pub base_url: Option<String>,
    /// Whether hits are to lead to the folder above the bundle all the same, as on a local server.
    pub is_preview: bool,
    pub rules: Rules,
    pub records: Vec<RecordSettings>,
    /// Later ones overrule earlier ones.
    pub page_rules: Vec<PageRule>,
    pub choice: PageChoice,
    pub pins: Vec<Pin>,
    /// For each manual, the folders of its versions, the newest first. Without it, they are recognised.
    pub versions: Option<Vec<Vec<String>>>,
}

impl CorpusOptions {
    fn root_of_hits(&self) -> Option<&str> {
        self.base_url.as_deref().filter(|_| !self.is_preview)
    }
}

/// The error of [`Corpus::read`] when the sources could be read, but have no page to index.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct NothingToIndex {
    message: String,
}

/// All pages that are to be published. Their text waits in a temporary file, from which [`Corpus::content`] reads it.
pub struct Corpus {
    /// See [`CorpusOptions::base_url`].
    pub base_url: Option<String>,
    /// In the order of their URLs, and then the copies. A page's index is its number in the bundle.
    pub pages: Vec<Page>,
    /// How many are copies.
    pub copies: usize,
    /// The copies and the older versions, in order.
    pub groups: Vec<Member>,
    pub has_versions: bool,
    pub pageranks: Vec<f64>,
    /// Each pinned query, with the number of its page.
    pub pins: Vec<(String, u32)>,
    /// Those of redirects, and from `first_merged` on those of merged copies.
    aliases: Aliases,
    first_merged: usize,
    mounts: Vec<String>,
    anchor_texts: Vec<AnchorText>,
    repetition: Repetition,
    titles: Titles,
    spool: Spool,
}

impl Corpus {
    /// Fails with [`NothingToIndex`] if no page is left. `report` then tells why.
    pub fn read(
        sources: &[impl PageSource],
        options: &CorpusOptions,
        cache: &BuildCache,
        report: &mut Report,
    ) -> Result<Self> {
        let spool = Spool::new()?;
        let (mut pages, mut aliases, mounts) = gather(sources, options, cache, &spool, report)?;
        addresses::settle(&mut pages, sources, &mounts, &spool)?;
        let versions = find_versions(&pages, options, &spool, report)?;
        versions.mark(&mut pages);
        number_sites(&mut pages, sources);
        titles::settle(&mut pages, &spool)?;

        language_detection::settle(&mut pages, &spool)?;

        let mut copies = copies::take(&mut pages, &mounts);
        let first_merged = aliases.len();
        aliases.append(&mut copies.aliases);
        report.warnings.extend(copies::clashes(&pages, sources));
        (report.pages, report.merged, report.versions) = (pages.len(), copies.names, versions.names());

        let repetition = Repetition::find(&pages, &spool)?;
        let locator = Locator::new(&pages, &aliases, &mounts);
        let graph = graph::Graph::read(&pages, &locator, &repetition, &spool)?;
        let pins = pins::resolve(&options.pins, &locator, &mut report.warnings);
        drop(locator);
        let mut corpus = Self {
            base_url: options.root_of_hits().map(String::from),
            copies: copies.kept.len(),
            groups: Vec::new(),
            has_versions: !versions.is_empty(),
            pageranks: pagerank::pagerank(&graph.targets),
            pins,
            anchor_texts: graph.anchor_texts,
            titles: Titles::of(&pages),
            pages,
            aliases,
            first_merged,
            mounts,
            repetition,
            spool,
        };
        corpus.group(&versions, copies.kept);
        Ok(corpus)
    }

    /// Adds the copies, and puts them and the older versions in the group of the page that stands for them.
    fn group(&mut self, versions: &Versions, copies: Vec<Page>) {
        if versions.is_empty() && copies.is_empty() {
            return;
        }
        let newest = versions.newest(&self.pages);
        let members = (0..).zip(&newest).map(|(page, &(leader, age))| Member { page, leader, rank: 2 * age });
        self.groups.extend(members.filter(|member| member.page != member.leader));
        let originals: HashMap<_, usize> = self.pages.iter().map(copies::identity).zip(0..).collect();
        for copy in copies {
            let original = originals[&copies::identity(&copy)];
            let (leader, age) = newest[original];
            self.groups.push(Member { page: self.pages.len() as u32, leader, rank: 2 * age + 1 });
            self.pageranks.push(self.pageranks[original]);
            self.pages.push(copy);
        }
    }

    /// A page's content, and then the text of its frame that is to find it.
    pub fn content(&self, page: &Page) -> Result<PageText> {
        let mut content = self.spool.load(&page.content)?;
        frame::apply(page, self.repetition.table_for(page), &self.titles, &mut content);
        Ok(content)
    }

    /// All of a page's text, and what becomes of each paragraph.
    pub fn fates(&self, page: &Page) -> Result<(PageText, Vec<Fate>)> {
        let content: PageText = self.spool.load(&page.content)?;
        let fates = frame::fates(page, self.repetition.table_for(page), &self.titles, &content);
        Ok((content, fates))
    }

    /// The texts of the links to a page.
    pub fn anchor_texts(&self, page: u32) -> &[AnchorText] {
        let from_page = &self.anchor_texts[self.anchor_texts.partition_point(|text| text.target < page)..];
        &from_page[..from_page.partition_point(|text| text.target == page)]
    }
}

type Aliases = Vec<(String, String)>;

/// The pages that may be published, the URLs that stand for others, and the mounts of [`locator::find_mounts`].
fn gather(
    sources: &[impl PageSource],
    options: &CorpusOptions,
    cache: &BuildCache,
    spool: &Spool,
    report: &mut Report,
) -> Result<(Vec<Page>, Aliases, Vec<String>)> {
    let steering = Steering::new(options);
    let mut collector = Collector::new(&steering, options.root_of_hits(), spool, cache);
    let (mut documents, mut excluded) = (Vec::new(), Vec::new());
    for (number, source) in (0..).zip(sources) {
        let notes = source.read(&|name, raw| collector.add(number, name, raw))?;
        documents.push(notes.documents);
        report.warnings.extend(notes.warnings);
        report.fields.extend(notes.fields);
        excluded.extend(notes.excluded_fields);
    }
    for rule in options.rules.fields.iter().filter(|rule| !rule.has_source()) {
        let is_declared = findling_document::DECLARED_FIELDS.iter().any(|field| rule.covers(field));
        if !is_declared && !report.fields.iter().chain(&excluded).any(|field| rule.covers(field)) {
            let fault = format!("\"{}\" has no selector, and no record has a field of that name", rule.name);
            report.warnings.push(Warning::new("[fields]", fault));
        }
    }
    let mut collected = collector.take();
    let mounts = locator::find_mounts(&collected.pages, options.base_url.as_deref(), spool)?;
    selection::select(&mut collected.pages, &mounts, spool, &mut collected.skipped)?;
    documents::settle(&mut collected, sources, &documents, &mounts, collector, spool)?;

    let Collected { pages, aliases, mut skipped, mut warnings, mut hidden_texts } = collected;
    skipped.retain(|(_, reason)| *reason != Skip::OwnOutput);
    skipped.sort_unstable();
    warnings.sort_unstable();
    hidden_texts.sort_unstable();
    hidden_texts.retain(|(name, _)| skipped.binary_search_by(|(other, _)| other.cmp(name)).is_err());
    report.warnings.append(&mut warnings);
    report.warnings.extend(steering.warnings(&report.fields));
    (report.skipped, report.hidden_texts) = (skipped, hidden_texts);
    if pages.is_empty() { Err(nothing_to_index(sources, &report.skipped).into()) } else { Ok((pages, aliases, mounts)) }
}

fn nothing_to_index(sources: &[impl PageSource], skipped: &[(String, Skip)]) -> NothingToIndex {
    let sources = sources.iter().join(", ");
    let message = match skipped {
        [] => format!("found no HTML pages or documents in {sources}"),
        [(name, reason)] => format!("nothing to index in {sources}: skipped {name} ({reason})"),
        [(name, reason), rest @ ..] => {
            format!("nothing to index in {sources}: skipped {name} ({reason}) and {} more", rest.len())
        }
    };
    NothingToIndex { message }
}

fn find_versions(pages: &[Page], options: &CorpusOptions, spool: &Spool, report: &mut Report) -> Result<Versions> {
    let lists: Vec<_> =
        options.versions.iter().flatten().cloned().chain(versions::of_rules(&options.page_rules)).collect();
    if lists.is_empty() && options.versions.is_none() {
        return Versions::detect(pages, spool);
    }
    let (versions, empty) = Versions::named(&lists, pages);
    report
        .warnings
        .extend(empty.into_iter().map(|name| Warning::new("versions", format!("no page lies under \"{name}\""))));
    Ok(versions)
}

/// Sets each page's `site`. Each host, each folder among the sources and each version has a template of its own.
fn number_sites(pages: &mut [Page], sources: &[impl PageSource]) {
    let mut sites = 0;
    for same_origin in pages.chunk_by_mut(|a, b| a.origin() == b.origin()) {
        let mut numbers = HashMap::default();
        for page in same_origin {
            let folder = sources[page.source as usize].is_folder().then_some(page.source);
            let next = sites + numbers.len() as u32;
            page.site = *numbers.entry((folder, page.version)).or_insert(next);
        }
        sites += numbers.len() as u32;
    }
}
