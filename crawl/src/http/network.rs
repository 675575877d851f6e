//! How the crawler reaches other machines: through a proxy or not, and which certificates it trusts.

use super::guard::{AddressSpace, Dns, Resolver};
use crate::options::NetworkOptions;
use anyhow::{Context, Result, ensure};
use findling_common::sheet::read_text;
use reqwest::{Certificate, Client, ClientBuilder, Proxy, blocking, redirect};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use url::Url;

const USER_AGENT: &str = concat!("Findling/", env!("CARGO_PKG_VERSION"), " (search indexer)");
/// After this long, a service's next node is tried.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Clone, Default)]
pub struct Network {
    proxy: Option<Url>,
    /// In PEM.
    pub certificates: Option<Vec<u8>>,
}

impl NetworkOptions {
    /// A client for a service that the owner has named, such as a cluster. It uses no proxy and follows no redirect, so that
    /// credentials reach no one else.
    pub fn client_for_service(&self) -> Result<blocking::Client> {
        let builder = || {
            let builder = Client::builder().user_agent(USER_AGENT).connect_timeout(CONNECT_TIMEOUT);
            Ok(builder.no_proxy().redirect(redirect::Policy::none()))
        };
        self.read()?.trusting(builder, |builder| blocking::ClientBuilder::from(builder).build())
    }

    pub(crate) fn read(&self) -> Result<Network> {
        let read_certificates = |path: &PathBuf| {
            let pem = read_text(path)?.into_bytes();
            let has_some = Certificate::from_pem_bundle(&pem).is_ok_and(|all| !all.is_empty());
            ensure!(
                has_some,
                "{} holds no certificate in PEM, which starts -----BEGIN CERTIFICATE-----",
                path.display()
            );
            Ok(pem)
        };
        let read_proxy = |argument: &str| {
            let text = argument.strip_prefix('@').map_or(Ok(argument.into()), |file| read_text(Path::new(file)))?;
            let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
            url.context("--proxy takes a URL such as http://proxy.example.org:3128")
        };
        Ok(Network {
            proxy: self.proxy.as_deref().map(read_proxy).transpose()?,
            certificates: self.ca_cert.as_ref().map(read_certificates).transpose()?,
        })
    }
}

impl Network {
    pub fn has_proxy(&self) -> bool {
        self.proxy.is_some()
    }

    /// A client for the sites of one address space.
    pub fn client(&self, dns: &Arc<Dns>, address_space: AddressSpace, per_host: usize) -> Result<Client> {
        let builder = || {
            let builder = Client::builder()
                .user_agent(USER_AGENT)
                // With a proxy, the only name that this looks up is the proxy's own.
                .dns_resolver(Resolver {
                    dns: dns.clone(),
                    address_space: if self.has_proxy() { AddressSpace::Private } else { address_space },
                })
                // A proxy that the environment names would get around the guard without the owner's knowing.
                .no_proxy()
                .redirect(redirect::Policy::none())
                .pool_max_idle_per_host(per_host)
                .pool_idle_timeout(Duration::from_secs(5));
            self.proxy.iter().try_fold(builder, |builder, url| anyhow::Ok(builder.proxy(Proxy::all(url.clone())?)))
        };
        self.trusting(builder, ClientBuilder::build)
    }

    /// A client that trusts the system's certificates and the owner's.
    fn trusting<C>(
        &self,
        builder: impl Fn() -> Result<ClientBuilder>,
        build: fn(ClientBuilder) -> reqwest::Result<C>,
    ) -> Result<C> {
        let own = Certificate::from_pem_bundle(self.certificates.as_deref().unwrap_or_default())?;
        // That fails on a machine with no CA certificates, where plain HTTP must work all the same.
        let with_system = build(builder()?.tls_certs_merge(own.clone()));
        with_system.or_else(|_| Ok(build(builder()?.tls_certs_only(own))?))
    }
}
