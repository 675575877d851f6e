//! Runs the steps of `frontier.lua` in Redis.

use crate::http::network::Network;
use anyhow::{Result, anyhow, ensure};
use redis::{Client, FromRedisValue, InfoDict, RedisResult, TlsCertificates};
use serde::Serialize;
use std::time::Duration;

/// Less than the script's lease, so that a worker that is cut off stops before another takes its hosts.
const TIMEOUT: Duration = Duration::from_secs(8);

pub struct Connection {
    inner: redis::Connection,
    /// Without the password.
    address: String,
    script: String,
    pub worker: String,
    /// Once set, nothing more is asked. The crawl still has to store the visits under way.
    failure: Option<String>,
}

impl Connection {
    pub fn open(url: &str, network: &Network) -> Result<Self> {
        let client = match network.certificates.clone().filter(|_| url.starts_with("rediss:")) {
            Some(pem) => Client::build_with_tls(url, TlsCertificates { client_tls: None, root_cert: Some(pem) }),
            None => Client::open(url),
        };
        let client = client
            .map_err(|_| anyhow!("--redis takes a URL such as redis://:password@host:6379/0, or rediss:// for TLS"))?;
        let address = client.get_connection_info().addr().to_string();
        let connect = || {
            let mut inner = client.get_connection_with_timeout(TIMEOUT)?;
            inner.set_read_timeout(Some(TIMEOUT)).and(inner.set_write_timeout(Some(TIMEOUT)))?;
            let script = redis::cmd("SCRIPT").arg("LOAD").arg(include_str!("frontier.lua")).query(&mut inner)?;
            // Hosted servers often forbid `CONFIG`, and a few forbid this too.
            let info = redis::cmd("INFO").query(&mut inner).ok();
            RedisResult::Ok((inner, script, info))
        };
        let (inner, script, info) = connect().map_err(|error| anyhow!("cannot reach Redis at {address}: {error}"))?;
        info.iter().try_for_each(|info| check_server(info, &address))?;
        Ok(Self { inner, address, script, worker: uuid::Uuid::new_v4().to_string(), failure: None })
    }

    /// After a failure, the answer is empty.
    pub fn run<T: FromRedisValue + Default>(&mut self, step: &str, input: impl Serialize) -> Result<T> {
        if self.has_failed() {
            return Ok(T::default());
        }
        let mut command = redis::cmd("EVALSHA");
        command.arg(&self.script).arg(0).arg(step).arg(&self.worker).arg(serde_json::to_string(&input)?);
        Ok(command.query(&mut self.inner).map_err(|error| self.failure = Some(error.to_string())).unwrap_or_default())
    }

    pub fn tell(&mut self, step: &str, input: impl Serialize) -> Result<()> {
        self.run::<Vec<String>>(step, input).map(drop)
    }

    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    pub fn check(&self) -> Result<()> {
        let advice = "The fetched pages are stored, and the same command resumes";
        self.failure.as_ref().map_or(Ok(()), |cause| Err(anyhow!("lost Redis at {}: {cause}. {advice}", self.address)))
    }
}

fn check_server(info: &InfoDict, address: &str) -> Result<()> {
    let policy: String = info.get("maxmemory_policy").unwrap_or_default();
    ensure!(
        !policy.starts_with("allkeys"),
        "Redis at {address} has maxmemory-policy {policy}, under which it may drop the frontier and the crawl would end \
         early: set it to noeviction"
    );
    let is_cluster = info.get("cluster_enabled") == Some(1);
    ensure!(
        !is_cluster,
        "Redis at {address} is in cluster mode, which cannot run the frontier's script: use a single server"
    );
    Ok(())
}
