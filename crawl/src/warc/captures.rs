//! The first pass over the archives: which capture of each URL counts, and which URLs lay behind a login.

use super::http::Response;
use super::reader::{Headers, Record};
use super::{PRIVATE, Target, target};
use anyhow::Result;
use foldhash::{HashMap, HashSet};
use url::Url;

#[derive(PartialEq, Eq, Hash)]
struct Cookie {
    host: String,
    name: String,
}

/// The cookies that one response sets.
struct SetCookies {
    url: Url,
    cookies: Vec<Cookie>,
}

/// One response for a URL. The fields stand in the order in which they decide, and the greatest capture is the one
/// read.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Capture {
    /// Whether it tells of the page and not of an outage.
    is_conclusive: bool,
    date: String,
    /// Of its record, counted through all files.
    pub number: usize,
}

#[derive(Default)]
pub struct Captures {
    pub best: HashMap<Url, Capture>,
    pub private: HashSet<Url>,
    /// The cookies that public pages have set. A request that sends any other is taken to be logged in.
    cookies: HashSet<Cookie>,
    /// Those of the last response. Some tools write its request after it, which may yet show it to be private.
    offered: Option<SetCookies>,
}

fn cookie(url: &Url, text: &str) -> Cookie {
    Cookie {
        host: url.host_str().unwrap_or_default().into(),
        name: text.split('=').next().unwrap_or_default().trim().into(),
    }
}

impl Captures {
    pub fn add(&mut self, record: &Record, number: usize) -> Result<()> {
        let Some(Target { url, has_login: mut is_private }) = target(record) else { return Ok(()) };
        let kind = &*record.fields.get("WARC-Type").to_ascii_lowercase();
        let is_late_request = kind == "request" && !record.fields.get("WARC-Concurrent-To").is_empty();
        let offered = self.offered.take_if(|set| !(is_late_request && set.url == url));
        self.cookies
            .extend(offered.filter(|set| !self.private.contains(&set.url)).into_iter().flat_map(|set| set.cookies));
        if kind == "request" {
            let headers = Headers::read(&mut &record.block[..])?;
            let mut cookies = headers.all("Cookie").flat_map(|line| line.split_terminator(';'));
            is_private |= cookies.any(|text| !self.cookies.contains(&cookie(&url, text)));
            // The answer to a form is most likely a login.
            is_private |= !headers.get("Authorization").is_empty() || record.block.starts_with(b"POST");
        } else if matches!(kind, "response" | "resource") {
            let response = Response::of(record).ok().filter(|_| record.fault.is_none());
            let offered = response.iter().flat_map(|response| response.headers.all("Set-Cookie"));
            self.offered =
                Some(SetCookies { url: url.clone(), cookies: offered.map(|text| cookie(&url, text)).collect() });
            let is_conclusive =
                response.is_some_and(|response| matches!(response.status, 200 | 203 | 301 | 308 | 404 | 410));
            let capture = Capture { is_conclusive, date: record.fields.get("WARC-Date").into(), number };
            let best = self.best.entry(url.clone()).or_default();
            *best = capture.max(std::mem::take(best));
        }
        if is_private || !record.fields.get(PRIVATE).is_empty() {
            self.private.insert(url);
        }
        Ok(())
    }
}
