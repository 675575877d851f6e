//! Fetches one URL and reads the answer. Many visits run at once, and none touches the store.

pub mod render;

use crate::analysis::{scan, sitemaps, traps};
use crate::http::fetch::{Failure, Fetcher, Response};
use crate::http::guard::AddressSpace;
use crate::http::rate_limit::RateLimiter;
use crate::scope::Scope;
use crate::store::{Body, DocumentVersion};
use crate::urls::link::{FoundLink, Link, LinkKind, MAX_REDIRECTS};
use crate::urls::{normalise, origin, tidy};
use encoding_rs::UTF_8;
use findling_document::Format;
use findling_document::web::encoding::content_type;
use findling_document::web::robots::{RobotsDirectives, RobotsTxt};
use findling_document::xhtml::{self, EncodedHtml};
use render::{Browser, Rendered};
use reqwest::header::{CONTENT_TYPE, ETAG, HeaderMap, IF_MODIFIED_SINCE, IF_NONE_MATCH, LAST_MODIFIED};
use std::sync::Arc;
use url::Url;

/// See [`Visitor::leads_back`].
const MAX_COOKIE_REDIRECTS: usize = 3;
pub const LOOP: &str = "redirects in a loop";

/// All that is needed to send requests to one site. It is cheap to clone.
#[derive(Clone)]
pub struct Visitor {
    pub fetcher: Arc<Fetcher>,
    pub limiter: Arc<RateLimiter>,
    /// Unknown until the site's name has been looked up.
    pub address_space: Option<AddressSpace>,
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
    /// Only a page or a document has one.
    pub body: Option<Body>,
    pub is_noindex: bool,
    pub version: DocumentVersion,
    pub links: Vec<FoundLink>,
    /// Where a `<meta>` refresh leads.
    pub refresh: Option<Url>,
    /// Only of a page that may be part of a trap.
    pub phrase_hashes: Option<traps::PhraseHashes>,
}

impl Visitor {
    /// Fetches robots.txt, and on the way settles whether the site is public or private.
    /// A failure means that nothing may be fetched for now.
    pub async fn robots(&mut self, mut url: Url) -> Result<RobotsTxt, Failure> {
        let mut address_space = match self.address_space {
            Some(address_space) => address_space,
            None => self.address_space_of(&url).await?,
        };
        self.address_space = Some(address_space);
        for _ in 0..=MAX_REDIRECTS {
            let response = self.fetcher.get(&url, address_space, &self.limiter, HeaderMap::new()).await?;
            match (response.status().as_u16(), response.location()) {
                (_, Some(target)) => {
                    if address_space == AddressSpace::Private && origin(&target) != origin(&url) {
                        address_space = self.address_space_of(&target).await?;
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

    async fn address_space_of(&self, url: &Url) -> Result<AddressSpace, Failure> {
        if self.fetcher.has_proxy {
            return Ok(if self.fetcher.dns.may_be_private(url).await {
                AddressSpace::Private
            } else {
                AddressSpace::Public
            });
        }
        self.fetcher
            .dns
            .address_space(url)
            .await
            .map_err(|error| Failure { reason: error.to_string(), is_transient: true })
    }

    /// With a `known` version, the request is conditional.
    pub async fn visit(&self, link: &Link, known: &DocumentVersion) -> Result<Answer, Failure> {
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
                    let may_be_cookie_check =
                        !matches!(code, 301 | 308) && (response.sets_cookie() || has_return_parameter(&target, &url));
                    drop(response);
                    if may_be_cookie_check
                        && self.leads_back(target.clone(), link).await
                        && self.fetcher.cookies(&url) != cookies
                    {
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
        Err(Failure::permanent(LOOP))
    }

    async fn get(&self, url: &Url, headers: HeaderMap) -> Result<Response<'_>, Failure> {
        self.fetcher.get(url, self.address_space.unwrap_or(AddressSpace::Public), &self.limiter, headers).await
    }

    /// Some sites send a new visitor to an address that sets a cookie, and from there back to the page. This
    /// follows the redirects from `url`, and tells whether they end at `link`.
    async fn leads_back(&self, mut url: Url, link: &Link) -> bool {
        for _ in 0..MAX_COOKIE_REDIRECTS {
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

/// Whether a parameter of `target` names `from`, as in `/check?return=/page`.
fn has_return_parameter(target: &Url, from: &Url) -> bool {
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
    let format = format.filter(|_| is_html || link.kind == LinkKind::Page);
    let may_be_list =
        link.kind != LinkKind::Page || media_type.ends_with("xml") || link.url.path().ends_with(".xml.gz");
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
        visitor.browser.as_ref().filter(|_| is_page && link.kind == LinkKind::Page && (is_html || !may_be_list))
    {
        let encoding = scan::scan(&url, &bytes, charset, 0, false).encoding;
        match browser.render(visitor, &url, &encoding.decode_with_bom_removal(&bytes).0).await? {
            Rendered::Moved(target) => return Ok(Answer::Redirect(tidy(target))),
            // The validators of the HTML say nothing of the data that its scripts fetch.
            Rendered::Html(html) => (bytes, charset, etag, last_modified) = (html.into(), Some(UTF_8), None, None),
        }
    }
    let version = DocumentVersion { etag, last_modified, hash: Some(xxhash_rust::xxh3::xxh3_64(&bytes) as i64) };
    let mut document = Document { version, is_noindex, ..Document::default() };
    let body = |format: Format| {
        Body::new(format.media_type(), charset.map(|encoding| encoding.name().into()), &bytes)
            .map_err(Failure::permanent)
    };
    let list = if may_be_list && (!is_html || link.kind != LinkKind::Page) {
        sitemaps::read(&link.url, &bytes)
    } else {
        Ok(None)
    };
    let list = match list {
        Ok(list) => list,
        Err(fault) => return Ok(Answer::BrokenList(format!("{fault:#}"))),
    };
    if let Some(links) = list {
        document.links = links;
    } else if is_page {
        // One more than the limit shows that there were too many.
        let scan = scan::scan(link.address(), &bytes, charset, visitor.fetcher.settings.max_links() + 1, false);
        if link.is_suspect || traps::is_watched(&link.url, link.depth, scan.links.iter().map(|found| &found.url)) {
            document.phrase_hashes = Some(traps::phrase_hashes(
                &link.url,
                link.depth,
                &scan::scan(&link.url, &bytes, charset, 0, true).text,
            ));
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
