//! Which documents, such as PDF files, enter the bundle. A site often holds some that were never meant to be found.

use super::collect::{Collected, Collector};
use super::graph::for_each_link;
use super::{Page, PageSource, UnreadDocument};
use crate::report::Warning;
use crate::storage::spool::Spool;
use anyhow::Result;
use findling_common::some_of;
use findling_document::web::links::{FOLDER_ROOT, decoded};
use findling_document::{Format, Skip, is_page_source, unread};
use foldhash::HashSet;
use rayon::prelude::*;

/// Adds the folders' documents that are to be published, and leaves out the sources of pages.
/// `documents` has a list for each source.
pub fn settle(
    collected: &mut Collected,
    sources: &[impl PageSource],
    documents: &[Vec<UnreadDocument>],
    mounts: &[String],
    mut collector: Collector,
    spool: &Spool,
) -> Result<()> {
    let files: Vec<(u32, &UnreadDocument)> =
        (0..).zip(documents).flat_map(|(source, files)| files.iter().map(move |file| (source, file))).collect();
    if files.is_empty() && sources.iter().all(PageSource::is_folder) {
        return Ok(());
    }
    let mut site = Site::read_links(&collected.pages, mounts, spool)?;
    let formats = files.iter().filter_map(|(_, file)| Format::of_name(&file.url));
    if formats.chain(collected.pages.iter().map(|page| page.format)).any(|it| it.is_document() && !it.is_binary()) {
        site.add_pages(collected);
    }
    // A source may be that of a private page, so a rule for a whole folder does not let it in.
    let steering = collector.steering;
    let is_source = |url: &str, format| site.has_as_source(url, format) && !steering.judge(url).lets_in_by_ending(url);
    let crawled = collected.pages.extract_if(.., |page| is_source(&page.url, page.format));
    collected.skipped.extend(crawled.map(|page| (page.name(), Skip::PageSource)));
    // A crawl also follows the links of pages that are not published, and many a page links to its own Markdown.
    let is_stray = |page: &mut Page| {
        page.format == Format::Markdown
            && !page.is_let_in
            && site.origins.contains(page.origin())
            && !site.links_to(&page.url)
    };
    collected.skipped.extend(collected.pages.extract_if(.., is_stray).map(|page| (page.name(), Skip::NotLinked)));

    files.par_iter().try_for_each(|&(source, file)| {
        let verdict = steering.judge(&file.url);
        let page = if let Some(reason) = verdict.reason_to_skip {
            Err(reason)
        } else if Format::of_name(&file.url).is_some_and(|format| is_source(&file.url, format)) {
            Err(Skip::PageSource)
        } else if site.links_to(&file.url) || file.is_in_collection || verdict.extraction.is_let_in {
            (file.read)()
        } else {
            Err(Skip::NotLinked)
        };
        collector.add(source, file.name.clone(), page)
    })?;
    collected.append(collector.take());
    collected.warnings.extend(sources.iter().zip(documents).filter_map(|(source, files)| site.warning(source, files)));

    let counted: HashSet<_> = collected.skipped.iter().map(|(name, _)| decoded(name).into_owned()).collect();
    let uncounted = site.unread.into_iter().filter(|url| !counted.contains(&*decoded(url)));
    collected.skipped.extend(uncounted.filter_map(|url| unread::by_name(&url).map(|reason| (url, reason))));
    Ok(())
}

/// What the web pages tell about the documents. URLs are decoded.
#[derive(Default)]
struct Site {
    /// The documents that published pages link to.
    linked: HashSet<String>,
    /// Those among them that have the name of a page that links to them.
    namesakes: HashSet<String>,
    /// The documents in formats that are not read, to which crawled pages of their own site link. Not decoded.
    unread: HashSet<String>,
    /// The [`bare_path`] of each web page, published or not, and the origins of the same.
    pages: HashSet<String>,
    origins: HashSet<String>,
}

impl Site {
    fn read_links(pages: &[Page], mounts: &[String], spool: &Spool) -> Result<Self> {
        // A server may send Markdown from any address.
        let markdown =
            pages.iter().filter(|page| page.format == Format::Markdown).map(|page| without_query(&page.url)).collect();
        let pages: Vec<&Page> = pages.iter().filter(|page| page.format == Format::Html).collect();
        let links = pages.par_iter().map(|page| links_to_documents(page, &markdown, spool));
        let mut site = Self::default();
        for (page, links) in pages.iter().zip(links.collect::<Result<Vec<_>>>()?) {
            for url in links {
                let is_namesake = file_stem(&url) == file_stem(&page.url);
                let mounted = mounts.iter().filter_map(|mount| Some([FOLDER_ROOT, url.strip_prefix(mount)?].concat()));
                for spelling in mounted.chain([url.clone()]).map(|url| decoded(&url).into_owned()) {
                    site.namesakes.extend(is_namesake.then(|| spelling.clone()));
                    site.linked.insert(spelling);
                }
                let is_own = url.strip_prefix(page.origin()).is_some_and(|path| path.starts_with('/'));
                if is_own && !url.starts_with(FOLDER_ROOT) && unread::by_name(&url).is_some() {
                    site.unread.insert(url);
                }
            }
        }
        Ok(site)
    }

    fn add_pages(&mut self, collected: &Collected) {
        let is_page = |(name, reason): &&(String, Skip)| {
            !matches!(reason, Skip::OwnOutput | Skip::Redirect | Skip::UnreadFormat | Skip::Table)
                && Format::of_name(name).is_none_or(Format::is_page)
        };
        let published = collected.pages.iter().filter(|page| page.format == Format::Html).map(|page| &*page.url);
        for url in published.chain(collected.skipped.iter().filter(is_page).map(|(name, _)| name.as_str())) {
            self.pages.insert(bare_path(url));
            self.origins.extend(url.match_indices('/').nth(2).map(|(end, _)| url[..end].into()));
        }
    }

    fn links_to(&self, url: &str) -> bool {
        self.linked.contains(&*decoded(without_query(url)))
    }

    /// Whether a document is the text that a page was made from, which may hold more than the page shows.
    fn has_as_source(&self, url: &str, format: Format) -> bool {
        let is_by_name = match format {
            Format::Text => is_page_source(url),
            Format::Markdown => url.contains("/_sources/"),
            _ => return false,
        };
        (is_by_name && !self.pages.is_empty())
            || self.namesakes.contains(&*decoded(url))
            || self.pages.contains(&bare_path(url))
    }

    /// The owner of a site may take a folder of its downloads for a part of the site.
    fn warning(&self, source: &impl PageSource, files: &[UnreadDocument]) -> Option<Warning> {
        let (linked, others): (Vec<_>, Vec<_>) =
            files.iter().filter(|file| file.is_in_collection).partition(|file| self.links_to(&file.url));
        (!linked.is_empty() && !others.is_empty()).then(|| {
            let names = some_of(&Vec::from_iter(others.iter().map(|file| &file.name)), 3);
            let message = format!("it has no HTML, so the documents that no page links to are published too: {names}");
            Warning::new(source.to_string(), message)
        })
    }
}

fn without_query(url: &str) -> &str {
    url.split('?').next().unwrap_or_default()
}

/// Without their queries. They are known by their endings, or by being in `known`.
fn links_to_documents(page: &Page, known: &HashSet<&str>, spool: &Spool) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for_each_link(page, spool, |link| {
        let url = without_query(link.target);
        let is_document = Format::of_name(url).is_some_and(Format::is_document) || unread::by_name(url).is_some();
        found.extend((is_document || known.contains(url)).then(|| url.to_owned()));
    })?;
    Ok(found)
}

/// What a page and its source have in common: `guide/intro` for `guide/intro.html`, `guide/intro/`, `guide/intro.md`,
/// `guide/intro.html.md` and `guide/intro/_index.md`.
fn bare_path(url: &str) -> String {
    let url = decoded(url);
    let mut path = url.strip_prefix(FOLDER_ROOT).unwrap_or(&url);
    while let Some((start, _)) =
        path.rsplit_once('.').filter(|_| Format::of_name(path).is_some_and(|it| !it.is_binary()))
    {
        path = start;
    }
    match path.rsplit_once('/').unwrap_or(("", path)) {
        (folder, "" | "index" | "_index" | "README") => folder.into(),
        _ => path.into(),
    }
}

fn file_stem(url: &str) -> String {
    bare_path(url).rsplit('/').next().unwrap_or_default().into()
}
