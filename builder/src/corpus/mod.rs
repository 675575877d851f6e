//! The site as a whole: which pages enter the bundle, and what only all of them together can tell.

mod addresses;
mod copies;
mod documents;
mod error_pages;
mod frame;
mod graph;
mod harvest;
mod locator;
mod page;
mod pagerank;
mod repetition;
mod selection;
mod titles;
mod versions;

use crate::build::BuildOptions;
use crate::cache::Cache;
use crate::extract::Content;
use crate::report::{Report, Skip};
use crate::source::Source;
use crate::spool::Spool;
use anyhow::{Result, anyhow};
use findling_core::bundle::groups::Member;
use foldhash::HashMap;
use harvest::{Harvest, Harvester};
use locator::Locator;
use repetition::Repetition;
use versions::Versions;

pub use frame::Fate;
pub use graph::AnchorText;
pub use locator::decoded;
pub use page::{Page, sample};

pub struct Corpus {
    /// In the order of their URLs, and then the copies. A page's index is its number in the bundle.
    pub pages: Vec<Page>,
    /// How many are copies.
    pub copies: usize,
    /// The copies and the older versions, in order.
    pub groups: Vec<Member>,
    pub has_versions: bool,
    pub pageranks: Vec<f64>,
    anchor_texts: Vec<AnchorText>,
    repetition: Repetition,
    spool: Spool,
}

impl Corpus {
    /// Fails if no page is left. `report` then tells why.
    pub fn read(sources: &[Source], options: &BuildOptions, cache: &Cache, report: &mut Report) -> Result<Self> {
        let spool = Spool::new()?;
        let (mut pages, mut aliases, mounts) = gather(sources, options, cache, &spool, report)?;
        addresses::settle(&mut pages, sources, &mounts, &spool)?;
        let versions = find_versions(&pages, options, &spool, report)?;
        versions.mark(&mut pages);
        number_sites(&mut pages, sources);
        titles::settle(&mut pages);

        let mut copies = copies::take(&mut pages, &mounts);
        aliases.append(&mut copies.aliases);
        report.warnings.extend(copies::clashes(&pages, sources));
        (report.pages, report.merged, report.versions) = (pages.len(), copies.names, versions.names());

        let repetition = Repetition::find(&pages, &spool)?;
        let graph = graph::Graph::read(&pages, &Locator::new(&pages, &aliases, &mounts), &repetition, &spool)?;
        let mut corpus = Self {
            copies: copies.kept.len(),
            groups: Vec::new(),
            has_versions: !versions.is_empty(),
            pageranks: pagerank::pagerank(&graph.targets),
            anchor_texts: graph.anchor_texts,
            pages,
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
    pub fn content(&self, page: &Page) -> Result<Content> {
        let mut content = self.spool.load(&page.content)?;
        frame::apply(page, self.repetition.table_for(page), &mut content);
        Ok(content)
    }

    /// All of a page's text, and what becomes of each paragraph.
    pub fn fates(&self, page: &Page) -> Result<(Content, Vec<Fate>)> {
        let content: Content = self.spool.load(&page.content)?;
        let fates = frame::fates(page, self.repetition.table_for(page), &content);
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
    sources: &[Source],
    options: &BuildOptions,
    cache: &Cache,
    spool: &Spool,
    report: &mut Report,
) -> Result<(Vec<Page>, Aliases, Vec<String>)> {
    let mut harvester = Harvester::new(&options.rules, spool, cache);
    let (mut documents, mut withheld) = (Vec::new(), Vec::new());
    for (number, source) in (0..).zip(sources) {
        let notes = source.read(options, &|name, raw| harvester.add(number, name, raw))?;
        documents.push(notes.documents);
        report.warnings.extend(notes.warnings);
        report.fields.extend(notes.fields);
        withheld.extend(notes.withheld_fields);
    }
    for rule in options.rules.fields.iter().filter(|rule| rule.selector.is_none()) {
        if !report.fields.iter().chain(&withheld).any(|field| rule.covers(field)) {
            let fault = format!("\"{}\" has no selector, and no record has a field of that name", rule.name);
            report.warnings.push(("[fields]".into(), fault));
        }
    }
    let mut harvest = harvester.take();
    let mounts = locator::find_mounts(&harvest.pages, options.base_url.as_deref(), spool)?;
    selection::select(&mut harvest.pages, &mounts, spool, &mut harvest.skipped)?;
    if !harvest.pages.is_empty() {
        documents::settle(&mut harvest, sources.iter().zip(&documents), &mounts, harvester, spool)?;
    }

    let Harvest { pages, aliases, mut skipped, mut warnings, mut hidden_texts } = harvest;
    skipped.retain(|(_, reason)| *reason != Skip::OwnOutput);
    skipped.sort_unstable();
    warnings.sort_unstable();
    hidden_texts.sort_unstable();
    hidden_texts.retain(|(name, _)| skipped.binary_search_by(|(other, _)| other.cmp(name)).is_err());
    report.warnings.append(&mut warnings);
    (report.skipped, report.hidden_texts) = (skipped, hidden_texts);
    if pages.is_empty() { Err(nothing_to_index(sources, &report.skipped)) } else { Ok((pages, aliases, mounts)) }
}

fn nothing_to_index(sources: &[Source], skipped: &[(String, Skip)]) -> anyhow::Error {
    let sources = Source::names(sources);
    match skipped {
        [] => anyhow!("found no HTML pages in {sources}"),
        [(name, reason)] => anyhow!("nothing to index in {sources}: skipped {name} ({reason})"),
        [(name, reason), rest @ ..] => {
            anyhow!("nothing to index in {sources}: skipped {name} ({reason}) and {} more", rest.len())
        }
    }
}

fn find_versions(pages: &[Page], options: &BuildOptions, spool: &Spool, report: &mut Report) -> Result<Versions> {
    let Some(lists) = &options.versions else { return Versions::detect(pages, spool) };
    let (versions, empty) = Versions::named(lists, pages);
    report.warnings.extend(empty.into_iter().map(|name| ("versions".into(), format!("no page lies under \"{name}\""))));
    Ok(versions)
}

/// Sets each page's `site`. Each host, each folder among the sources and each version has a template of its own.
fn number_sites(pages: &mut [Page], sources: &[Source]) {
    let mut sites = 0;
    for same_origin in pages.chunk_by_mut(|a, b| a.origin() == b.origin()) {
        let mut numbers = HashMap::default();
        for page in same_origin {
            let folder = sources[page.source as usize].folder().map(|_| page.source);
            let next = sites + numbers.len() as u32;
            page.site = *numbers.entry((folder, page.version)).or_insert(next);
        }
        sites += numbers.len() as u32;
    }
}
