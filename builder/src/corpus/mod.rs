//! The site as a whole: which pages enter the bundle, and what only all of them together can tell.

mod boilerplate;
mod documents;
mod graph;
mod harvest;
mod locator;
mod page;
mod pagerank;
mod selection;
mod titles;

pub use locator::decoded;

use crate::build::BuildOptions;
use crate::cache::Cache;
use crate::extract::Content;
use crate::report::{Report, Skip};
use crate::source::Source;
use crate::spool::Spool;
use anyhow::{Result, bail};
use boilerplate::Boilerplate;
use harvest::{Harvest, Harvester};

pub use graph::AnchorText;
pub use page::{Page, sample};

pub struct Corpus {
    /// In the order of their URLs. A page's index is its number in the bundle.
    pub pages: Vec<Page>,
    pub pageranks: Vec<f64>,
    anchor_texts: Vec<AnchorText>,
    boilerplate: Boilerplate,
    spool: Spool,
}

impl Corpus {
    pub fn read(sources: &[Source], options: &BuildOptions, cache: &Cache, report: &mut Report) -> Result<Self> {
        let spool = Spool::new()?;
        let mut harvester = Harvester::new(&options.rules, &spool, cache);
        for source in sources {
            source.read(options.progress(), &|name, raw| harvester.add(name, raw))?;
        }
        let Harvest { mut pages, mut aliases, mut skipped, mut warnings } = harvester.take();
        let mounts = locator::find_mounts(&pages, options.base_url.as_deref(), &spool)?;
        selection::select(&mut pages, &mut aliases, &mounts, &mut skipped);
        if !pages.is_empty() {
            let documents = documents::settle(&mut pages, sources, &mounts, harvester, &spool)?;
            aliases.extend(documents.aliases);
            skipped.extend(documents.skipped);
        }

        skipped.retain(|(_, reason)| *reason != Skip::OwnOutput);
        skipped.sort_unstable();
        warnings.sort_unstable();
        if pages.is_empty() {
            let sources = sources.iter().map(Source::to_string).collect::<Vec<_>>().join(", ");
            match skipped.as_slice() {
                [] => bail!("found no HTML pages in {sources}"),
                [(name, reason)] => bail!("nothing to index in {sources}: skipped {name} ({reason})"),
                [(name, reason), rest @ ..] => {
                    bail!("nothing to index in {sources}: skipped {name} ({reason}) and {} more", rest.len())
                }
            }
        }
        (report.pages, report.skipped, report.warnings) = (pages.len(), skipped, warnings);

        titles::settle(&mut pages);
        let boilerplate = Boilerplate::find(&pages, &spool)?;
        let graph =
            graph::Graph::read(&pages, &locator::Locator::new(&pages, &aliases, &mounts), &boilerplate, &spool)?;
        Ok(Self {
            pageranks: pagerank::pagerank(&graph.targets),
            anchor_texts: graph.anchor_texts,
            pages,
            boilerplate,
            spool,
        })
    }

    /// A page's content, without what repeats across the site.
    pub fn content(&self, page: &Page) -> Result<Content> {
        let mut content = self.spool.load(&page.content)?;
        self.boilerplate.remove(page, &mut content);
        Ok(content)
    }

    /// The texts of the links to a page.
    pub fn anchor_texts(&self, page: u32) -> &[AnchorText] {
        let from_page = &self.anchor_texts[self.anchor_texts.partition_point(|text| text.target < page)..];
        &from_page[..from_page.partition_point(|text| text.target == page)]
    }
}
