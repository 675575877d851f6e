//! Requests to the cluster: its nodes, the credentials, and trying again.

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use findling_common::sheet::read_text;
use findling_crawl::NetworkOptions;
use reqwest::blocking::Client;
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderValue};
use reqwest::{Method, StatusCode};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};
use url::Url;

const VARIABLES: &str = "FINDLING_OPENSEARCH_USER and FINDLING_OPENSEARCH_PASSWORD, or FINDLING_OPENSEARCH_API_KEY";
/// An index's name may have 255 bytes, and an export adds to this one.
const MAX_NAME_BYTES: usize = 200;
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const MAX_PAUSE: Duration = Duration::from_secs(15);

pub struct Cluster {
    /// Each ends in `/`.
    nodes: Vec<Url>,
    /// The alias that readers search.
    pub name: String,
    client: Client,
    authorization: Option<HeaderValue>,
    /// Counts requests, so that the nodes take turns.
    turn: AtomicUsize,
    patience: Patience,
}

#[derive(Clone, Copy)]
pub struct Patience {
    /// For one answer.
    pub timeout: Duration,
    /// How long to try again while the cluster says that it is busy, and while it cannot be reached.
    pub when_busy: Duration,
    pub when_down: Duration,
}

/// No node has answered, or the cluster is not able to.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unavailable(pub String);

/// The cluster has answered with an error that trying again would not mend.
#[derive(Debug, thiserror::Error)]
#[error("the cluster answers {status}: {reason}")]
pub struct Refusal {
    pub status: StatusCode,
    pub reason: String,
}

pub fn is_not_found(error: &anyhow::Error) -> bool {
    error.downcast_ref::<Refusal>().is_some_and(|refusal| refusal.status == StatusCode::NOT_FOUND)
}

/// Pauses that double, until a time has passed.
pub struct Backoff {
    start: Instant,
    pause: Duration,
}

impl Backoff {
    pub fn new() -> Self {
        Self { start: Instant::now(), pause: FIRST_PAUSE }
    }

    /// False, and no pause, once `limit` has passed.
    pub fn wait(&mut self, limit: Duration) -> bool {
        let goes_on = self.start.elapsed() < limit;
        if goes_on {
            std::thread::sleep(self.pause);
            self.pause = MAX_PAUSE.min(2 * self.pause);
        }
        goes_on
    }
}

impl Cluster {
    /// Each address is a node's URL and then the same index's name.
    pub fn new(addresses: &[String], network: &NetworkOptions, patience: Patience) -> Result<Self> {
        let (nodes, names): (Vec<Url>, Vec<String>) = addresses.iter().map(|it| parse(it)).collect::<Result<_>>()?;
        ensure!(names.iter().all(|name| *name == names[0]), "each --opensearch must name the same index");
        let authorization = authorization()?;
        let is_open = |node: &Url| {
            node.scheme() == "http" && !matches!(node.host_str(), Some("127.0.0.1" | "localhost" | "[::1]"))
        };
        if authorization.is_some() && nodes.iter().any(is_open) {
            eprintln!("warning: the credentials go to the cluster unencrypted: use https");
        }
        let (name, client) = (names[0].clone(), network.client_for_service()?);
        Ok(Self { nodes, name, client, authorization, turn: AtomicUsize::new(0), patience })
    }

    pub fn patience(&self) -> Patience {
        self.patience
    }

    pub fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        self.send(Method::GET, path, None)
    }

    pub fn json<T: DeserializeOwned>(&self, method: Method, path: &str, body: &Value) -> Result<T> {
        self.send(method, path, Some(("application/json", &serde_json::to_vec(body)?)))
    }

    /// `body` is a media type and its bytes. A request may arrive twice, so it must do no harm then.
    pub fn send<T: DeserializeOwned>(&self, method: Method, path: &str, body: Option<(&str, &[u8])>) -> Result<T> {
        let (mut backoff, first) = (Backoff::new(), self.turn.fetch_add(1, Relaxed));
        for tried in 1.. {
            let node = &self.nodes[(first + tried) % self.nodes.len()];
            let (fault, limit) = match self.send_once(node, method.clone(), path, body) {
                Ok((status, bytes)) if status.is_success() => {
                    return serde_json::from_slice(&bytes)
                        .with_context(|| format!("{node} does not answer as OpenSearch does"));
                }
                Ok((status, bytes)) => match (status.as_u16(), Refusal { status, reason: reason_in(&bytes) }) {
                    (429, refusal) => (refusal.to_string(), self.patience.when_busy),
                    (502..=504, refusal) => (refusal.to_string(), self.patience.when_down),
                    // The cluster's own words may quote the credentials.
                    (401, _) => bail!("{node} answers {status}: set {VARIABLES} to credentials that it accepts"),
                    (_, refusal) => return Err(refusal.into()),
                },
                Err(error) => {
                    let cause = anyhow::Error::from(error.without_url());
                    let is_untrusted = format!("{cause:#}").contains("certificate");
                    ensure!(
                        !is_untrusted,
                        "cannot trust {node}: {}. For a private CA, give --ca-cert",
                        cause.root_cause()
                    );
                    // At the start, an address that is wrong is likelier than a node that will come back.
                    let limit = if first == 0 { Duration::ZERO } else { self.patience.when_down };
                    (format!("cannot reach {node}: {}", cause.root_cause()), limit)
                }
            };
            if tried % self.nodes.len() == 0 && !backoff.wait(limit) {
                bail!(Unavailable(fault));
            }
        }
        unreachable!("the tries do not run out")
    }

    fn send_once(
        &self,
        node: &Url,
        method: Method,
        path: &str,
        body: Option<(&str, &[u8])>,
    ) -> reqwest::Result<(StatusCode, Vec<u8>)> {
        let mut request = self.client.request(method, format!("{node}{path}")).timeout(self.patience.timeout);
        if let Some(authorization) = &self.authorization {
            request = request.header(AUTHORIZATION, authorization);
        }
        if let Some((media_type, bytes)) = body {
            request = request.header(CONTENT_TYPE, media_type).body(bytes.to_vec());
        }
        let response = request.send()?;
        Ok((response.status(), response.bytes()?.into()))
    }
}

/// What an `error` of the cluster says, down to its first cause.
pub fn describe(error: &Value) -> String {
    let causes = std::iter::successors(Some(error), |error| error.get("caused_by").or(error.pointer("/root_cause/0")));
    let described = causes.filter_map(|it| Some(format!("{} ({})", it["reason"].as_str()?, it["type"].as_str()?)));
    described.last().unwrap_or_else(|| error.as_str().unwrap_or("it gives no reason").into())
}

fn reason_in(body: &[u8]) -> String {
    describe(&serde_json::from_slice::<Value>(body).unwrap_or_default()["error"])
}

/// No message quotes the address, which may have a password in it.
fn parse(address: &str) -> Result<(Url, String)> {
    let usage = "--opensearch takes a URL that ends in the index's name, such as https://localhost:9200/library";
    let url = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https")).context(usage)?;
    ensure!(
        url.username().is_empty() && url.password().is_none(),
        "other users of this machine can see a password in --opensearch: set {VARIABLES}"
    );
    let (folder, name) = url.path().trim_end_matches('/').rsplit_once('/').context(usage)?;
    ensure!(url.query().is_none() && url.fragment().is_none(), usage);
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    ensure!(
        name.starts_with(is_plain)
            && name.chars().all(|c| is_plain(c) || "-_.".contains(c))
            && name.len() <= MAX_NAME_BYTES,
        "an index's name has up to {MAX_NAME_BYTES} small Latin letters, digits, -, _ and ., and starts with a letter or a digit"
    );
    let mut node = url.clone();
    node.set_path(&format!("{folder}/"));
    Ok((node, name.into()))
}

/// From the variable, or from the file that the variable with `_FILE` names.
fn secret(name: &str) -> Result<Option<String>> {
    let variable =
        |ending| std::env::var(format!("FINDLING_OPENSEARCH_{name}{ending}")).ok().filter(|it| !it.is_empty());
    let from_file = |path: String| Ok(read_text(path.as_ref())?.trim_end_matches('\n').into());
    variable("").map(Ok).or_else(|| variable("_FILE").map(from_file)).transpose()
}

fn authorization() -> Result<Option<HeaderValue>> {
    let value = match (secret("USER")?, secret("PASSWORD")?, secret("API_KEY")?) {
        (None, None, None) => return Ok(None),
        (Some(user), Some(password), None) => format!("Basic {}", BASE64_STANDARD.encode(format!("{user}:{password}"))),
        (None, None, Some(key)) => format!("ApiKey {}", key.trim()),
        _ => bail!("set either {VARIABLES}"),
    };
    let mut value = HeaderValue::try_from(value).context("the API key must be one line of ASCII")?;
    value.set_sensitive(true);
    Ok(Some(value))
}
