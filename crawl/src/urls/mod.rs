//! URL normalisation, which gives each page one key however links spell it, and the parts of a URL.

pub mod link;

use anyhow::{Context, Result, anyhow};
use findling_document::web::links::{self, normalise_escapes};
use foldhash::HashSet;
use percent_encoding::percent_decode_str;
use url::{Position, Url};

/// Parameters that name the visitor or the campaign and never the page, beside all of `utm_…`.
const TRACKING: &[&str] = &[
    "_ga",
    "_gl",
    "_hsenc",
    "_hsmi",
    "_openstat",
    "dclid",
    "fbclid",
    "gbraid",
    "gclid",
    "igshid",
    "jsessionid",
    "mc_cid",
    "mc_eid",
    "mkt_tok",
    "msclkid",
    "mtm_campaign",
    "phpsessid",
    "pk_campaign",
    "spm",
    "wbraid",
    "yclid",
];

/// The key under which a URL is known: [`tidy`], with its parameters in the order of their names.
pub fn normalise(url: Url) -> Url {
    let mut url = tidy(url);
    if has_several_parameters(&url) {
        let mut parameters: Vec<&str> = url.query().unwrap_or_default().split('&').collect();
        parameters.sort_by_key(|parameter| name(parameter));
        url.set_query(Some(&parameters.join("&")));
    }
    url
}

/// Only then may a URL be written otherwise than its key.
pub fn has_several_parameters(url: &Url) -> bool {
    url.query().is_some_and(|query| query.contains('&'))
}

/// Takes a URL that `links::resolve` gave, and gives the one to fetch. Its parameters keep their order, as servers and
/// robots rules may depend on that.
pub fn tidy(mut url: Url) -> Url {
    if url.path().contains(['%', ';']) {
        let path = normalise_escapes(url.path()).into_owned();
        url.set_path(&path[..path.to_ascii_lowercase().find(";jsessionid=").unwrap_or(path.len())]);
    }
    if let Some(query) = url.query().map(normalise_escapes) {
        let query = query.split('&').filter(|parameter| tells_the_page(parameter)).collect::<Vec<_>>().join("&");
        url.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
    }
    url
}

fn name(parameter: &str) -> &str {
    parameter.split_once('=').map_or(parameter, |(name, _)| name)
}

fn tells_the_page(parameter: &str) -> bool {
    let name = name(parameter).to_ascii_lowercase();
    !(parameter.is_empty() || name.starts_with("utm_") || TRACKING.contains(&name.as_str()))
}

/// The words and numbers of a URL's path and query, in small letters. Made-up pages often show them.
pub fn words(url: &Url) -> HashSet<String> {
    let text = percent_decode_str(path_and_query(url)).decode_utf8_lossy().to_lowercase();
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(String::from).collect()
}

/// `https://example.org`
pub fn origin(url: &Url) -> &str {
    &url[..Position::BeforePath]
}

/// `example.org`, or `example.org:8080`
pub fn host(url: &Url) -> &str {
    &url[Position::BeforeHost..Position::AfterPort]
}

/// `/docs/?page=2`
pub fn path_and_query(url: &Url) -> &str {
    &url[Position::BeforePath..]
}

pub fn is_url(text: &str) -> bool {
    text.trim().split_once("://").is_some_and(|(scheme, _)| scheme.bytes().all(|byte| byte.is_ascii_alphabetic()))
}

/// A URL as the user gave it.
pub struct GivenUrl {
    /// Without credentials or a fragment.
    pub url: Url,
    /// The `user:password` that stood in it.
    pub login: Option<Vec<u8>>,
}

/// No error shows a password that stands in `text`.
pub fn parse_url(text: &str) -> Result<GivenUrl> {
    let shown = text.rsplit_once('@').map_or(text.into(), |(_, rest)| format!("…@{rest}"));
    let wrong = || format!("{shown} is not a web address such as https://example.org/");
    let given = Url::parse(text.trim()).map_err(|error| anyhow!("{}: {error}", wrong()))?;
    let login = format!("{}:{}", given.username(), given.password().unwrap_or_default());
    let url = links::resolve(&given, given.as_str()).with_context(wrong)?;
    Ok(GivenUrl { url: tidy(url), login: (login != ":").then(|| percent_decode_str(&login).collect()) })
}
