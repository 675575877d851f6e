//! One HTTP request: rate-limited, guarded, and bounded in time and size. It follows no redirect.

use super::credentials::Credentials;
use super::guard::{AddressSpace, Dns, Refused};
use super::network::Network;
use super::rate_limit::RateLimiter;
use crate::clock::now;
use crate::options::CrawlSettings;
use crate::urls::{host, origin};
use findling_document::web::links;
use findling_document::{MAX_PAGE_BYTES, too_large};
use foldhash::HashMap;
use reqwest::cookie::{CookieStore, Jar};
use reqwest::header::{
    ACCEPT, AsHeaderName, CONTENT_LENGTH, COOKIE, HeaderMap, HeaderValue, LOCATION, RETRY_AFTER, SET_COOKIE,
};
use reqwest::{Client, StatusCode};
use std::error::Error;
use std::sync::{Arc, Mutex};
use std::time::UNIX_EPOCH;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::{Instant, timeout_at};
use url::Url;

/// A mistaken `Retry-After` must not shut a site out for good.
const LONGEST_PAUSE_SECONDS: u64 = 7 * 24 * 3600;
const LARGE_BODY_BYTES: usize = 2_000_000;
/// Only so many bodies grow past that size at once, which bounds the memory of all responses together.
static LARGE_BODIES: Semaphore = Semaphore::const_new(8);

pub struct Fetcher {
    pub dns: Arc<Dns>,
    public: Client,
    private: Client,
    pub has_proxy: bool,
    credentials: Credentials,
    pub settings: CrawlSettings,

    /// A jar for each origin, so that the session of a site with a login cannot open the pages of its neighbour.
    jars: Mutex<HashMap<String, Jar>>,
    limiters: Mutex<HashMap<String, Arc<RateLimiter>>>,
}

pub struct Failure {
    pub reason: String,
    /// Whether a quick retry may succeed.
    pub is_transient: bool,
}

impl Failure {
    pub fn permanent(reason: impl ToString) -> Self {
        Self { reason: reason.to_string(), is_transient: false }
    }

    pub fn of_status(status: StatusCode) -> Self {
        Self { reason: format!("HTTP {status}"), is_transient: matches!(status.as_u16(), 408 | 429 | 500..) }
    }
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        let error = error.without_url();
        let causes = std::iter::successors(Some(&error as &(dyn Error + 'static)), |&error| error.source());
        let cause = causes.last().unwrap_or(&error);
        let reason = cause.to_string();
        if reason.contains("UnknownIssuer") {
            return Self::permanent(
                "its certificate is from an unknown CA: install the system's ca-certificates, or give --ca-cert",
            );
        }
        Self { reason, is_transient: !cause.is::<Refused>() }
    }
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        Self::permanent(format!("{error:#}"))
    }
}

impl From<tokio::time::error::Elapsed> for Failure {
    fn from(_: tokio::time::error::Elapsed) -> Self {
        Self::permanent("timed out")
    }
}

/// A response whose body is yet to be read. It counts as one of the host's connections.
pub struct Response<'a> {
    inner: reqwest::Response,
    deadline: Instant,
    _connection: SemaphorePermit<'a>,
}

impl Fetcher {
    pub fn new(
        dns: Arc<Dns>,
        credentials: Credentials,
        network: &Network,
        settings: &CrawlSettings,
    ) -> anyhow::Result<Self> {
        let client = |address_space| network.client(&dns, address_space, settings.per_host());
        Ok(Self {
            public: client(AddressSpace::Public)?,
            private: client(AddressSpace::Private)?,
            dns,
            has_proxy: network.has_proxy(),
            credentials,

            jars: Mutex::default(),
            settings: settings.clone(),
            limiters: Mutex::default(),
        })
    }

    /// HTTP and HTTPS on one host share one.
    pub fn limiter(&self, url: &Url) -> Arc<RateLimiter> {
        let new = || Arc::new(RateLimiter::new(self.settings.per_host(), self.settings.delay()));
        self.limiters.lock().expect("no holder panicked").entry(host(url).into()).or_insert_with(new).clone()
    }

    pub fn has_credentials(&self, url: &Url) -> bool {
        self.credentials.of(origin(url)).is_some()
    }

    /// The cookies that a site has set in this run, as a request for `url` sends them.
    pub fn cookies(&self, url: &Url) -> Option<HeaderValue> {
        self.jars.lock().expect("no holder panicked").get(origin(url))?.cookies(url)
    }

    /// The user's headers for a site, with its own cookies behind theirs.
    fn own_headers(&self, url: &Url) -> HeaderMap {
        let mut headers = self.credentials.of(origin(url)).cloned().unwrap_or_default();
        if let Some(cookies) = self.cookies(url) {
            let all: Vec<&[u8]> =
                headers.get(COOKIE).into_iter().chain([&cookies]).map(HeaderValue::as_bytes).collect();
            headers.insert(COOKIE, HeaderValue::from_bytes(&all.join(&b"; "[..])).unwrap_or(cookies));
        }
        headers
    }

    pub async fn get<'a>(
        &self,
        url: &Url,
        address_space: AddressSpace,
        limiter: &'a RateLimiter,
        headers: HeaderMap,
    ) -> Result<Response<'a>, Failure> {
        address_space.check_literal(url).map_err(Failure::permanent)?;
        if self.has_proxy && address_space == AddressSpace::Public && self.dns.may_be_private(url).await {
            return Err(Failure::permanent(Refused));
        }
        let connection = limiter.acquire().await.ok_or_else(|| Failure::permanent("the host asked for a pause"))?;
        let client = if address_space == AddressSpace::Public { &self.public } else { &self.private };
        let request = client.get(url.clone()).header(ACCEPT, "text/html,application/xhtml+xml,*/*;q=0.8");
        let request = request.headers(headers).headers(self.own_headers(url));
        let deadline = Instant::now() + self.settings.timeout();
        let response =
            Response { inner: timeout_at(deadline, request.send()).await??, deadline, _connection: connection };
        if response.sets_cookie() {
            let mut jars = self.jars.lock().expect("no holder panicked");
            jars.entry(origin(url).into())
                .or_default()
                .set_cookies(&mut response.headers().get_all(SET_COOKIE).iter(), url);
        }
        if let Some(seconds) = response.pause() {
            // One more, as part of this second is gone.
            limiter.pause_until(now() + seconds.min(LONGEST_PAUSE_SECONDS) + 1);
        }
        Ok(response)
    }
}

impl Response<'_> {
    pub fn url(&self) -> &Url {
        self.inner.url()
    }

    pub fn status(&self) -> StatusCode {
        self.inner.status()
    }

    pub fn headers(&self) -> &HeaderMap {
        self.inner.headers()
    }

    pub fn header(&self, name: impl AsHeaderName) -> Option<String> {
        self.headers().get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).trim().into())
    }

    pub fn sets_cookie(&self) -> bool {
        self.headers().contains_key(SET_COOKIE)
    }

    /// Where a redirect leads.
    pub fn location(&self) -> Option<Url> {
        links::resolve(self.inner.url(), &self.header(LOCATION).filter(|_| self.status().is_redirection())?)
    }

    /// For how many seconds the host wants to be left alone.
    fn pause(&self) -> Option<u64> {
        let asked = self.header(RETRY_AFTER).filter(|_| self.status().as_u16() >= 400).and_then(|text| {
            let until = || httpdate::parse_http_date(&text).ok()?.duration_since(UNIX_EPOCH).ok();
            text.parse().ok().or_else(|| Some(until()?.as_secs().saturating_sub(now())))
        });
        asked.or((self.status() == StatusCode::TOO_MANY_REQUESTS).then_some(1))
    }

    /// The whole body, decompressed.
    pub async fn body(self) -> Result<Vec<u8>, Failure> {
        if self.header(CONTENT_LENGTH).and_then(|length| length.parse().ok()) > Some(MAX_PAGE_BYTES) {
            return Err(Failure::permanent(too_large()));
        }
        let body = self.start_of_body(MAX_PAGE_BYTES as usize).await?;
        if body.len() as u64 > MAX_PAGE_BYTES { Err(Failure::permanent(too_large())) } else { Ok(body) }
    }

    /// Reading stops as soon as it is longer than `limit`.
    pub async fn start_of_body(mut self, limit: usize) -> Result<Vec<u8>, Failure> {
        let expected = self.inner.content_length().map_or(0, |length| length.min(LARGE_BODY_BYTES as u64) as usize);
        let (mut body, mut room) = (Vec::with_capacity(expected), None);
        while body.len() <= limit
            && let Some(chunk) = timeout_at(self.deadline, self.inner.chunk()).await??
        {
            body.extend_from_slice(&chunk);
            if body.len() > LARGE_BODY_BYTES && room.is_none() {
                // The wait is not the server's fault.
                let start = Instant::now();
                room = Some(LARGE_BODIES.acquire().await);
                self.deadline += start.elapsed();
            }
        }
        Ok(body)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    use std::time::Duration;

    #[tokio::test]
    async fn only_a_private_site_reaches_a_private_address() {
        static LOOK_UPS: AtomicUsize = AtomicUsize::new(0);
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        tokio::spawn(axum::serve(listener, axum::Router::new()).into_future());
        let dns = Dns::new(move |_| {
            LOOK_UPS.fetch_add(1, Relaxed);
            Ok(vec![address.ip()])
        });
        let fetcher =
            Fetcher::new(dns, Credentials::default(), &Network::default(), &CrawlSettings::default()).unwrap();
        let limiter = RateLimiter::new(1, Duration::ZERO);
        for host in ["rebound.test", "127.0.0.1"] {
            let url = format!("http://{host}:{}/", address.port()).parse().unwrap();
            assert!(fetcher.get(&url, AddressSpace::Private, &limiter, HeaderMap::new()).await.is_ok());
            let failure = fetcher.get(&url, AddressSpace::Public, &limiter, HeaderMap::new()).await.err().unwrap();
            assert_eq!((failure.reason, failure.is_transient), (Refused.to_string(), false));
        }
        assert_eq!(LOOK_UPS.load(Relaxed), 1, "the answer is cached");
    }
}
