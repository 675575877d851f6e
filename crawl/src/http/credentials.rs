//! Passwords and extra headers. They live in memory only, each with the one origin that it is for.

use crate::urls::{is_url, origin, parse_url};
use anyhow::{Context, Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use findling_common::sheet::read_text;
use foldhash::{HashMap, HashSet};
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};
use std::path::Path;

#[derive(Clone, Default)]
pub struct Credentials(HashMap<String, HeaderMap>);

impl Credentials {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn origins(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn of(&self, origin: &str) -> Option<&HeaderMap> {
        self.0.get(origin)
    }

    /// `login` is `user:password`.
    pub fn add_login(&mut self, origin: &str, login: &[u8]) -> Result<()> {
        self.add(origin, AUTHORIZATION.as_str(), &format!("Basic {}", BASE64_STANDARD.encode(login)))
    }

    /// `origins` are those of the seeds. A header that names no origin is allowed only if there is exactly one.
    pub fn add_headers(&mut self, arguments: &[String], origins: &HashSet<&str>) -> Result<()> {
        for argument in arguments {
            let text = argument.strip_prefix('@').map_or(Ok(argument.clone()), |file| read_text(Path::new(file)))?;
            for line in text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
                let (site, header) = match (line.split_once([' ', '\t']), Vec::from_iter(origins).as_slice()) {
                    (Some((url, header)), _) if is_url(url) => (origin(&parse_url(url)?.url).to_owned(), header),
                    (_, [only]) => (only.to_string(), line),
                    _ => bail!("say which site the header is for: --header \"https://example.org Name: value\""),
                };
                let (name, value) = header.split_once(':').context("a header is written \"Name: value\"")?;
                self.add(&site, name.trim(), value.trim())?;
            }
        }
        Ok(())
    }

    fn add(&mut self, origin: &str, name: &str, value: &str) -> Result<()> {
        let name = HeaderName::try_from(name).context("a header is written \"Name: value\"")?;
        let mut value = HeaderValue::from_str(value).with_context(|| format!("the header {name} is not valid"))?;
        value.set_sensitive(true);
        self.0.entry(origin.into()).or_default().insert(name, value);
        Ok(())
    }
}
