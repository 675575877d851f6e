//! The URLs that a crawl starts from, and the part of a site that each one stands for.

use crate::http::credentials::Credentials;
use crate::urls::{GivenUrl, has_several_parameters, normalise, origin, parse_url};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use url::Url;

#[derive(Clone, Serialize, Deserialize)]
pub struct Seed {
    pub url: Url,
    /// The path that its pages lie under, ending in `/`.
    pub folder: String,
    pub category: Option<String>,
    /// The URL that the user gave: `url`, or one that redirects to it.
    pub given: Url,
    /// `url` with its parameters as the user wrote them, until the store has it.
    #[serde(default)]
    pub written: Option<Url>,
}

/// `/docs/` for `/docs/`, `/docs` and `/docs/index.html`.
fn folder_of(url: &Url) -> String {
    let (parent, name) = url.path().rsplit_once('/').unwrap_or_default();
    let is_file =
        name.rsplit_once('.').is_some_and(|(_, ending)| ending.starts_with(char::is_alphabetic) && ending.len() > 1);
    format!("{}/", if is_file || name.is_empty() { parent } else { url.path() })
}

impl Seed {
    /// A password in `text` goes to `credentials`.
    pub fn parse(text: &str, category: Option<&str>, credentials: &mut Credentials) -> Result<Self> {
        let GivenUrl { url: written, login } = parse_url(text)?;
        let url = normalise(written.clone());
        if let Some(login) = login {
            credentials.add_login(origin(&url), &login)?;
        }
        let levels: Vec<&str> =
            category.unwrap_or_default().split('/').map(str::trim).filter(|level| !level.is_empty()).collect();
        let category = (!levels.is_empty()).then(|| levels.join("/"));
        Ok(Self {
            folder: folder_of(&url),
            category,
            given: url.clone(),
            written: has_several_parameters(&url).then_some(written),
            url,
        })
    }

    pub fn origin(&self) -> &str {
        origin(&self.url)
    }

    /// Whether a path lies in the seed's folder, or is that folder without its last slash.
    pub fn covers(&self, path: &str) -> bool {
        path.starts_with(&self.folder) || self.folder.strip_suffix('/') == Some(path)
    }

    /// Whether `target` is this URL with a slash, which shows that a name like `/vue.js` is a folder's.
    pub fn is_folder_at(&self, target: &Url) -> bool {
        target.path().strip_suffix('/') == Some(self.url.path())
    }

    /// The seed that this one becomes by redirecting to `target`. It may move to HTTPS, gain or lose
    /// `www.`, and move to another folder, but never to another site or to a folder above its own.
    pub fn moved_to(&self, target: &Url) -> Option<Self> {
        let site = |url: &Url| url.host_str().map(|host| host.trim_start_matches("www.").to_owned());
        let is_upgrade = self.url.scheme() == "http" && target.scheme() == "https";
        let keeps_port = self.url.scheme() == target.scheme() && self.url.port() == target.port();
        let stays = self.covers(target.path()) && !self.is_folder_at(target);
        let folder = if stays { self.folder.clone() } else { folder_of(target) };
        let widens = folder != self.folder && self.folder.starts_with(&folder);
        (site(&self.url) == site(target) && (is_upgrade || keeps_port) && !widens).then(|| Self {
            url: target.clone(),
            folder,
            written: None,
            ..self.clone()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_moves_only_within_its_site() {
        for (from, to, folder) in [
            ("http://a.test/docs", "https://www.a.test/docs/", Some("/docs/")),
            ("https://www.a.test/", "https://a.test/en/home", Some("/")),
            ("https://a.test/latest/", "https://a.test/v3.1/index.html", Some("/v3.1/")),
            ("https://a.test/lib/vue.js", "https://a.test/lib/vue.js/", Some("/lib/vue.js/")),
            ("https://a.test/docs/", "https://a.test/login.php", None),
            ("https://a.test/", "http://a.test/", None),
            ("https://a.test/", "https://a.test:8443/", None),
            ("https://a.test/", "https://login.a.test/", None),
        ] {
            let seed = Seed::parse(from, None, &mut Credentials::default()).unwrap();
            assert_eq!(seed.moved_to(&to.parse().unwrap()).map(|seed| seed.folder).as_deref(), folder, "{from} {to}");
        }
    }
}
