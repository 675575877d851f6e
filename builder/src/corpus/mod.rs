//! The site as a whole: which pages enter the bundle, and what only all of them together can tell.

mod boilerplate;
mod documents;
mod graph;
mod locator;
mod pagerank;
mod selection;
mod titles;

use crate::build::BuildOptions;
use crate::extract::{self, Content, Fields, Rules};

use crate::report::{Report, Skip};
use crate::source::{FOLDER_ROOT, Format, RawPage, Source};
use crate::spool::{Spool, Stored};
use anyhow::{Result, bail};
use boilerplate::Boilerplate;
use std::ops::Range;
use std::sync::Mutex;
use url::Url;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

pub struct Corpus {
    /// In the order of their URLs. A page's index is its number in the bundle.
    pub pages: Vec<Page>,
    pub pageranks: Vec<f64>,
    /// For each page, the texts of the links to it, each with how many pages use it.
    pub anchor_texts: Vec<Vec<(Box<str>, u32)>>,
    boilerplate: Boilerplate,
    spool: Spool,
}

/// What stays in memory of a page.
pub struct Page {
    url: String,
    pub title: String,
    without_site_name: Range<usize>,
    pub lang: Box<str>,
    pub category: Option<Box<str>>,
    pub fields: Fields,
    first_heading: Box<str>,
    canonical: Option<Box<str>>,
    format: Format,
    has_marked_body: bool,
    text_hash: u64,
    content: Stored,
    links: Stored,
}

impl Page {
    /// As the bundle has it: relative for a folder's page.
    pub fn url(&self) -> &str {
        self.url.strip_prefix(FOLDER_ROOT).unwrap_or(&self.url)
    }

    /// The title without the site's name, or the URL of a page that has none.
    pub fn short_title(&self) -> &str {
        if self.title.is_empty() { self.url() } else { &self.title[self.without_site_name.clone()] }
    }

    /// The title as it is indexed: without a chapter's number either.
    pub fn own_title(&self) -> &str {
        titles::without_chapter_number(&self.title[self.without_site_name.clone()])
    }

    /// What stands before and after the own title.
    pub fn rest_of_title(&self) -> [&str; 2] {
        let end = self.without_site_name.end;
        [&self.title[..end - self.own_title().len()], &self.title[end..]]
    }

    /// For messages.
    pub fn name(&self) -> String {
        percent_encoding::percent_decode_str(self.url()).decode_utf8_lossy().into_owned()
    }

    /// `https://example.org`. Pages with one origin are one site, and sort next to one another.
    fn origin(&self) -> &str {
        self.url.match_indices('/').nth(2).map_or(&self.url, |(at, _)| &self.url[..at])
    }
}

/// What reading has given so far.
#[derive(Default)]
struct Harvest {
    pages: Vec<Page>,
    /// The URLs that stand for another one.
    aliases: Vec<(String, String)>,
    skipped: Vec<(String, Skip)>,
    warnings: Vec<(String, String)>,
}

impl Corpus {
    pub fn read(sources: &[Source], options: &BuildOptions, spool: Spool, report: &mut Report) -> Result<Self> {
        let progress = options.progress();
        let harvest = Mutex::new(Harvest::default());
        for source in sources {
            source.read(progress, &|name, raw| add(&harvest, &options.rules, &spool, name, raw))?;
        }
        let Harvest { mut pages, mut aliases, mut skipped, mut warnings } =
            harvest.into_inner().expect("no reader panicked");
        pages.sort_unstable_by(|a, b| (&a.url, a.text_hash).cmp(&(&b.url, b.text_hash)));
        aliases.sort_unstable();
        let mounts = locator::find_mounts(&pages, options.base_url.as_deref(), &spool)?;
        selection::select(&mut pages, &mut aliases, &mounts, &mut skipped);
        if !pages.is_empty() {
            let documents = documents::settle(&mut pages, sources, &mounts, &options.rules, &spool)?;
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
}

fn add(harvest: &Mutex<Harvest>, rules: &Rules, spool: &Spool, name: String, raw: Result<RawPage, Skip>) -> Result<()> {
    let lock = || harvest.lock().expect("no reader panicked");
    let format = raw.as_ref().map_or(Format::Html, |raw| raw.format);
    let (url, category, page) = match raw.map(|raw| (extract::extract(&raw, rules), raw.url, raw.category)) {
        Ok((Ok(page), url, category)) => (url, category, page),
        Ok((Err((reason, target)), url, _)) => {
            let mut harvest = lock();
            harvest.aliases.extend(target.map(|target| (url.into(), target.into())));
            harvest.skipped.push((name, reason));
            return Ok(());
        }
        Err(reason) => {
            lock().skipped.push((name, reason));
            return Ok(());
        }
    };

    let stored = spool.put_all(&[postcard::to_allocvec(&page.content)?, postcard::to_allocvec(&page.links)?])?;
    let kept = Page {
        text_hash: xxh3_64_with_seed(page.content.text.as_bytes(), xxh3_64(page.title.as_bytes())),
        first_heading: if page.first_heading == page.title { "".into() } else { page.first_heading.into() },
        canonical: page.canonical.map(|canonical: Url| canonical.as_str().into()),
        url: url.into(),
        title: page.title,
        without_site_name: 0..0,
        lang: page.lang.into(),
        category: category.map(String::into_boxed_str),
        fields: page.fields,
        format,
        has_marked_body: page.has_marked_body,
        content: stored[0].clone(),
        links: stored[1].clone(),
    };
    let mut harvest = lock();
    harvest.warnings.extend(page.warning.map(|warning| (name, warning)));
    harvest.pages.push(kept);
    Ok(())
}

/// Up to `count` items, evenly spread.
pub fn sample<T>(items: &[T], count: usize) -> impl Iterator<Item = &T> {
    let count = count.min(items.len());
    (0..count).map(move |index| &items[index * items.len() / count])
}
