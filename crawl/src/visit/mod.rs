//! Fetches one URL and reads the answer. Many visits run at once, and none touches the store.

pub mod render;

use crate::analysis::{scan, sitemaps, traps};
use crate::http::fetch::{Failure, Fetcher, Response};
use crate::http::guard::Reach;
use crate::http::rate_limit::Pace;
use crate::scope::Scope;
use crate::store::{Body, Version};
use crate::urls::link::{Kind, Link, MAX_REDIRECTS};
use crate::urls::{normalise, origin, tidy};
use encoding_rs::UTF_8;
use findling_document::web::encoding::content_type;
use findling_document::web::robots::{RobotsDirectives, RobotsTxt};
use findling_document::{EncodedHtml, Format, xhtml};
use render::{Browser, Rendered};
use reqwest::header::{CONTENT_TYPE, ETAG, HeaderMap, IF_MODIFIED_SINCE, IF_NONE_MATCH, LAST_MODIFIED};
use std::sync::Arc;
use url::Url;

const MAX_GATE_STEPS: usize = 3;
pub const LOOP: &str = "redirects in a loop";

/// The means to visit one site.
#[derive(Clone)]
pub struct Visitor {
    pub fetcher: Arc<Fetcher>,
    pub pace: Arc<Pace>,
    /// Unknown until the site's name has been looked up.
    pub reach: Option<Reach>,
    pub robots: Arc<RobotsTxt>,
    /// Has no seeds, and serves only to check the patterns of `--exclude`.
    pub exclusions: Arc<Scope>,
    pub browser: Option<Arc<Browser>>,
}

pub enum Answer {
    Document(Box<Document>),
    Unchanged {
        is_noindex: bool,
    },
    /// To this URL, as it was written.
    Redirect(Url),
    Gone(String),
    /// It is there, but not for the public.
    Refused(String),
    /// A sitemap or a feed that cannot be read.
    BrokenList(String),
    /// Neither a page nor a list, with its media type.
    Other(String),
}

/// A page, a sitemap or a feed.
#[derive(Default)]
pub struct Document {
    /// Only a page, a PDF or a text has one.
    pub body: Option<Body>,
    pub is_noindex: bool,
    pub version: Version,
    pub links: Vec<(Url, Kind)>,
    /// Where a `<meta>` refresh leads.
    pub refresh: Option<Url>,
    /// Only of a page that may be part of a trap.
    pub gists: Option<traps::Gists>,
}

impl Visitor {
    /// Settles the site's reach too. A failure means that nothing may be fetched for now.
    pub async fn robots(&mut self, mut url: Url) -> Result<RobotsTxt, Failure> {
        let mut reach = match self.reach {
            Some(reach) => reach,
            None => self.reach_of(&url).await?,
        };
        self.reach = Some(reach);
        for _ in 0..=MAX_REDIRECTS {
            let response = self.fetcher.get(&url, reach, &self.pace, HeaderMap::new()).await?;
            match (response.status().as_u16(), response.location()) {
                (_, Some(target)) => {
                    if reach == Reach::Private && origin(&target) != origin(&url) {
                        reach = self.reach_of(&target).await?;
                    }
                    url = target;
                }
                (200..300, _) => return Ok(RobotsTxt::parse(&response.start_of_body(RobotsTxt::MAX_BYTES).await?)),
                (407 | 429 | 500.., _) => return Err(Failure::of_status(response.status())),
                _ => break,
            }
        }
        Ok(RobotsTxt::default())
    }

    async fn reach_of(&self, url: &Url) -> Result<Reach, Failure> {
        if self.fetcher.has_proxy {
            return Ok(if self.fetcher.dns.may_be_private(url).await { Reach::Private } else { Reach::Public });
        }
        self.fetcher.dns.reach(url).await.map_err(|error| Failure { reason: error.to_string(), is_passing: true })
    }

    /// With a `known` version, the request is conditional.
    pub async fn visit(&self, link: &Link, known: &Version) -> Result<Answer, Failure> {
        let conditions =
            [(IF_NONE_MATCH, known.etag.as_deref().map(etags)), (IF_MODIFIED_SINCE, known.last_modified.clone())];
        let conditions: HeaderMap =
            conditions.into_iter().filter_map(|(name, value)| Some((name, value?.parse().ok()?))).collect();
        let mut url = link.address().clone();
        for _ in 0..MAX_REDIRECTS {
            let cookies = self.fetcher.cookies(&url);
            let response = self.get(&url, conditions.clone()).await?;
            let status = response.status();
            return match (status.as_u16(), response.location()) {
                // Another spelling of this URL has no place of its own in the frontier.
                (_, Some(target)) if normalise(target.clone()) == link.url => {
                    if (target == url && self.fetcher.cookies(&url) == cookies) || !self.robots.allows(&target) {
                        break;
                    }
                    url = target;
                    continue;
                }
                (code, Some(target)) => {
                    let is_gate =
                        !matches!(code, 301 | 308) && (response.sets_cookie() || names_the_way_back(&target, &url));
                    drop(response);
                    if is_gate && self.leads_back(target.clone(), link).await && self.fetcher.cookies(&url) != cookies {
                        continue;
                    }
                    Ok(Answer::Redirect(tidy(target)))
                }
                (304, _) if !conditions.is_empty() => {
                    Ok(Answer::Unchanged { is_noindex: robots_directives(&response).noindex })
                }
                (200 | 203, _) => read(self, link, response).await,
                (204 | 404 | 410, _) => Ok(Answer::Gone(Failure::of_status(status).reason)),
                (401 | 403 | 451, _) => Ok(Answer::Refused(Failure::of_status(status).reason)),
                _ => Err(Failure::of_status(status)),
            };
        }
        Err(Failure::lasting(LOOP))
    }

    async fn get(&self, url: &Url, headers: HeaderMap) -> Result<Response<'_>, Failure> {
        self.fetcher.get(url, self.reach.unwrap_or(Reach::Public), &self.pace, headers).await
    }

    /// Some sites send a new visitor to an address that sets a cookie, and from there back to the page.
    async fn leads_back(&self, mut url: Url, link: &Link) -> bool {
        for _ in 0..MAX_GATE_STEPS {
            let is_allowed = self.robots.allows(&url) && self.exclusions.exclusion(&url).is_none();
            if origin(&url) != origin(&link.url) || !is_allowed {
                break;
            }
            match self.get(&url, HeaderMap::new()).await.ok().and_then(|response| response.location()) {
                Some(next) if normalise(next.clone()) == link.url => return true,
                Some(next) => url = next,
                None => break,
            }
        }
        false
    }
}

/// As `/check?return=/page` does.
fn names_the_way_back(target: &Url, from: &Url) -> bool {
    target.query_pairs().any(|(_, value)| value.ends_with(&from[url::Position::BeforePath..]))
}

/// Apache adds `-gzip` to the ETag of what it compresses, and then knows only the one without.
fn etags(etag: &str) -> String {
    let plain = ["-gzip\"", "-br\"", "-deflate\""].iter().find_map(|ending| etag.strip_suffix(ending));
    plain.map_or(etag.into(), |plain| format!("{etag}, {plain}\""))
}

fn robots_directives(response: &Response) -> RobotsDirectives {
    let values = response.headers().get_all("x-robots-tag").iter();
    RobotsDirectives::from_headers(values.map(|value| String::from_utf8_lossy(value.as_bytes())))
}

async fn read(visitor: &Visitor, link: &Link, response: Response<'_>) -> Result<Answer, Failure> {
    let (media_type, mut charset) = content_type(&response.header(CONTENT_TYPE).unwrap_or_default());
    let format = Format::of_response(&media_type, &link.url);
    let is_html = format.is_some_and(Format::is_page);
    let format = format.filter(|_| is_html || link.kind == Kind::Page);
    let may_be_list = link.kind != Kind::Page || media_type.ends_with("xml") || link.url.path().ends_with(".xml.gz");
    if !(format.is_some() || may_be_list || media_type.is_empty()) {
        return Ok(Answer::Other(media_type));
    }
    let RobotsDirectives { noindex: is_noindex, nofollow: is_nofollow } = robots_directives(&response);
    let (mut etag, mut last_modified) = (response.header(ETAG), response.header(LAST_MODIFIED));
    let url = response.url().clone();
    let mut bytes = response.body().await?;
    if format == Some(Format::Xhtml) {
        EncodedHtml { bytes, encoding: charset } = xhtml::to_html(&bytes, charset);
    }
    let is_page = is_html || (media_type.is_empty() && bytes.trim_ascii_start().starts_with(b"<"));
    if let Some(browser) =
        visitor.browser.as_ref().filter(|_| is_page && link.kind == Kind::Page && (is_html || !may_be_list))
    {
        let encoding = scan::scan(&url, &bytes, charset, 0, false).encoding;
        match browser.render(visitor, &url, &encoding.decode_with_bom_removal(&bytes).0).await? {
            Rendered::Moved(target) => return Ok(Answer::Redirect(tidy(target))),
            // The validators of the HTML say nothing of the data that its scripts fetch.
            Rendered::Html(html) => (bytes, charset, etag, last_modified) = (html.into(), Some(UTF_8), None, None),
        }
    }
    let version = Version { etag, last_modified, hash: Some(xxhash_rust::xxh3::xxh3_64(&bytes) as i64) };
    let mut document = Document { version, is_noindex, ..Document::default() };
    let body = |format: Format| {
        Body::new(format.media_type(), charset.map(|encoding| encoding.name().into()), &bytes).map_err(Failure::lasting)
    };
    let list =
        if may_be_list && (!is_html || link.kind != Kind::Page) { sitemaps::read(&link.url, &bytes) } else { Ok(None) };
    let list = match list {
        Ok(list) => list,
        Err(fault) => return Ok(Answer::BrokenList(format!("{fault:#}"))),
    };
    if let Some(links) = list {
        document.links = links;
    } else if is_page {
        // One more than the limit shows that there were too many.
        let scan = scan::scan(link.address(), &bytes, charset, visitor.fetcher.settings.max_links() + 1, false);
        if link.is_suspect || traps::is_watched(&link.url, link.depth, scan.links.iter().map(|(url, _)| url)) {
            document.gists =
                Some(traps::gists(&link.url, link.depth, &scan::scan(&link.url, &bytes, charset, 0, true).text));
        }
        document.body = Some(body(Format::Html)?);
        (document.links, document.refresh) = (scan.links, scan.refresh);
    } else if let Some(format) = format {
        document.body = Some(body(format)?);
    } else {
        return Ok(Answer::Other(media_type));
    }
    if is_nofollow {
        document.links.clear();
    }
    Ok(Answer::Document(Box::new(document)))
}
