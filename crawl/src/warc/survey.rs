//! The first pass over the archives: which capture of each URL counts, and which URLs lay behind a login.

use super::http::Response;
use super::reader::{Fields, Record};
use super::{PRIVATE, target};
use anyhow::Result;
use foldhash::{HashMap, HashSet};
use url::Url;

/// A host, and the name of one of its cookies.
type Cookie = (String, String);

/// Of a URL's captures, the greatest counts.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Capture {
    /// Whether it tells of the page and not of an outage.
    tells: bool,
    date: String,
    /// Its record's.
    pub number: usize,
}

#[derive(Default)]
pub struct Survey {
    pub best: HashMap<Url, Capture>,
    pub private: HashSet<Url>,
    /// Those that public pages handed out. Any other is a login.
    cookies: HashSet<Cookie>,
    /// Those of the last response. Some tools write its request after it, which may yet show it to be private.
    offered: Option<(Url, Vec<Cookie>)>,
}

fn cookie(url: &Url, text: &str) -> Cookie {
    (url.host_str().unwrap_or_default().into(), text.split('=').next().unwrap_or_default().trim().into())
}

impl Survey {
    pub fn add(&mut self, record: &Record, number: usize) -> Result<()> {
        let Some((url, mut is_private)) = target(record) else { return Ok(()) };
        let kind = &*record.fields.get("WARC-Type").to_ascii_lowercase();
        let is_late_request = kind == "request" && !record.fields.get("WARC-Concurrent-To").is_empty();
        let offered = self.offered.take_if(|(by, _)| !(is_late_request && *by == url));
        self.cookies.extend(offered.filter(|(by, _)| !self.private.contains(by)).into_iter().flat_map(|(_, all)| all));
        if kind == "request" {
            let headers = Fields::read(&mut &record.block[..])?;
            let mut cookies = headers.all("Cookie").flat_map(|line| line.split_terminator(';'));
            is_private |= cookies.any(|text| !self.cookies.contains(&cookie(&url, text)));
            // The answer to a form is most likely a login.
            is_private |= !headers.get("Authorization").is_empty() || record.block.starts_with(b"POST");
        } else if matches!(kind, "response" | "resource") {
            let response = Response::of(record).ok().filter(|_| record.fault.is_none());
            let offered = response.iter().flat_map(|response| response.headers.all("Set-Cookie"));
            self.offered = Some((url.clone(), offered.map(|text| cookie(&url, text)).collect()));
            let tells = response.is_some_and(|response| matches!(response.status, 200 | 203 | 301 | 308 | 404 | 410));
            let capture = Capture { tells, date: record.fields.get("WARC-Date").into(), number };
            let best = self.best.entry(url.clone()).or_default();
            *best = capture.max(std::mem::take(best));
        }
        if is_private || !record.fields.get(PRIVATE).is_empty() {
            self.private.insert(url);
        }
        Ok(())
    }
}
