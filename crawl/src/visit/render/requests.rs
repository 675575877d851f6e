//! Fetches what a page's scripts ask for, under the rules that hold for any request of the crawl.

use crate::http::fetch::Failure;
use crate::http::guard::AddressSpace;
use crate::urls::origin;
use crate::visit::Visitor;
use base64::prelude::{BASE64_STANDARD, Engine};
use findling_document::web::links;
use foldhash::HashMap;
use reqwest::header::HeaderMap;
use serde_json::{Value, json};
use std::sync::{Arc, Mutex};
use tokio::sync::OnceCell;
use url::Url;

const MAX_CACHE_BYTES: usize = 100_000_000;
/// These are about one connection or encoding, so they are not passed between the browser and the server.
const OWN_HEADERS: [&str; 7] =
    ["accept-encoding", "connection", "content-encoding", "content-length", "host", "transfer-encoding", "user-agent"];

type Once<T> = Arc<OnceCell<T>>;
/// Kept apart by the origin of the page that asked.
type PerSite<K, T> = HashMap<(String, K), Once<T>>;

/// What is kept for a whole run.
#[derive(Default)]
pub struct Requests {
    /// `None` for a site whose robots.txt cannot be read.
    others: Mutex<PerSite<String, Option<Visitor>>>,
    scripts: Mutex<ScriptCache>,
}

/// The pages of a site mostly share their scripts.
#[derive(Default)]
struct ScriptCache {
    replies: PerSite<Url, Value>,
    /// Of all bodies that were fetched since it was last emptied.
    bytes: usize,
}

/// The parameters of `Fetch.fulfillRequest`.
pub fn reply<'a>(status: u16, headers: impl IntoIterator<Item = (&'a str, &'a str)>, body: &[u8]) -> Value {
    let headers = headers.into_iter().filter(|(name, _)| !OWN_HEADERS.contains(name));
    let headers: Vec<Value> = headers.map(|(name, value)| json!({"name": name, "value": value})).collect();
    json!({"responseCode": status, "responseHeaders": headers, "body": BASE64_STANDARD.encode(body)})
}

impl Requests {
    /// Takes the parameters of `Fetch.requestPaused`. `None` refuses, and a failure is that of the whole page.
    pub async fn answer(&self, visitor: &Visitor, page: &Url, paused: &Value) -> Result<Option<Value>, Failure> {
        let (request, kind) = (&paused["request"], paused["resourceType"].as_str().unwrap_or_default());
        if kind == "Stylesheet" {
            // Many apps stop when one fails to load, and none needs it for its text.
            return Ok(Some(reply(200, [("content-type", "text/css"), ("access-control-allow-origin", "*")], b"")));
        }
        let url = request["url"].as_str().and_then(|url| links::resolve(page, url));
        let is_wanted = request["method"] == "GET" && matches!(kind, "Script" | "XHR" | "Fetch" | "Other");
        let Some(url) = url.filter(|url| is_wanted && url.path() != "/favicon.ico") else { return Ok(None) };
        let is_own = origin(&url) == origin(page);
        let visitor = if is_own { Some(visitor.clone()) } else { self.other_site(visitor, page, &url).await };
        let Some(visitor) = visitor.filter(|visitor| visitor.robots.allows(&url)) else { return Ok(None) };
        let cell = if kind == "Script" { self.script(page, &url) } else { Once::default() };
        match cell.get_or_try_init(|| self.fetch(&visitor, &url, request)).await {
            Ok(reply) => Ok(Some(reply.clone())),
            // Without its own scripts or data, an empty page would take the place of the stored one.
            Err(failure) if is_own => Err(Failure { reason: format!("{}: {}", url.path(), failure.reason), ..failure }),
            Err(_) => Ok(None),
        }
    }

    fn script(&self, page: &Url, url: &Url) -> Once<Value> {
        let mut scripts = self.scripts.lock().expect("no holder panicked");
        if scripts.bytes > MAX_CACHE_BYTES {
            *scripts = Default::default();
        }
        scripts.replies.entry((origin(page).into(), url.clone())).or_default().clone()
    }

    async fn other_site(&self, own: &Visitor, page: &Url, url: &Url) -> Option<Visitor> {
        // What lies behind one site's login must not end up in the text of another's page.
        if own.fetcher.has_credentials(url) {
            return None;
        }
        let key = (origin(page).into(), origin(url).into());
        let cell = self.others.lock().expect("no holder panicked").entry(key).or_default().clone();
        let open = async || {
            let address_space = (own.address_space != Some(AddressSpace::Private)).then_some(AddressSpace::Public);
            let mut visitor = Visitor { limiter: own.fetcher.limiter(url), address_space, ..own.clone() };
            visitor.robots = Arc::new(visitor.robots(url.join("/robots.txt").ok()?).await.ok()?);
            visitor.limiter.slow_to(visitor.robots.delay());
            (visitor.robots.delay() <= own.fetcher.settings.timeout()).then_some(visitor)
        };
        cell.get_or_init(open).await.clone()
    }

    /// The browser follows a redirect with a request of its own, which is checked anew.
    async fn fetch(&self, visitor: &Visitor, url: &Url, request: &Value) -> Result<Value, Failure> {
        let asked = request["headers"].as_object().into_iter().flatten();
        let asked = asked.filter(|(name, _)| !OWN_HEADERS.contains(&name.to_ascii_lowercase().as_str()));
        let headers: HeaderMap =
            asked.filter_map(|(name, value)| Some((name.parse().ok()?, value.as_str()?.parse().ok()?))).collect();
        let response = visitor
            .fetcher
            .get(url, visitor.address_space.unwrap_or(AddressSpace::Public), &visitor.limiter, headers)
            .await?;
        let (status, headers) = (response.status(), response.headers().clone());
        if Failure::of_status(status).is_transient {
            return Err(Failure::of_status(status));
        }
        let body = response.body().await?;
        self.scripts.lock().expect("no holder panicked").bytes += body.len();
        let headers = headers.iter().filter_map(|(name, value)| Some((name.as_str(), value.to_str().ok()?)));
        Ok(reply(status.as_u16(), headers, &body))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::http::{credentials::Credentials, fetch::Fetcher, guard::Dns};
    use crate::options::CrawlSettings;

    #[tokio::test]
    async fn the_scripts_of_a_public_page_reach_no_private_address() {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        tokio::spawn(axum::serve(listener, axum::Router::new()).into_future());
        let settings = CrawlSettings { delay: Some(0), ..CrawlSettings::default() };
        let dns = Dns::new(move |_| Ok(vec![address.ip()]));
        let fetcher = Arc::new(Fetcher::new(dns, Credentials::default(), &Default::default(), &settings).unwrap());
        let page = Url::parse("http://page.test/").unwrap();
        for (host, address_space) in ["inside.test", "127.0.0.1"]
            .into_iter()
            .flat_map(|host| [(host, AddressSpace::Public), (host, AddressSpace::Private)])
        {
            let (limiter, fetcher) = (fetcher.limiter(&page), fetcher.clone());
            let visitor = Visitor {
                fetcher,
                limiter,
                address_space: Some(address_space),
                robots: Arc::default(),
                exclusions: Arc::default(),
                browser: None,
            };
            let request = json!({"method": "GET", "url": format!("http://{host}:{}/", address.port())});
            let paused = json!({"resourceType": "Fetch", "request": request});
            let answer = Requests::default().answer(&visitor, &page, &paused).await.ok().unwrap();
            assert_eq!(answer.is_some(), address_space == AddressSpace::Private, "{host}");
        }
    }
}
