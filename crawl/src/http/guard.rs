//! Keeps a public site from leading the crawler into the network that it runs in (server-side request forgery).
//!
//! A site's first DNS answer settles whether it is private. Every request for a public one goes through
//! a resolver that gives only public addresses, so no later answer can change where it connects (DNS rebinding).

use foldhash::HashMap;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use std::io;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use url::{Host, Url};

const KEEP_ANSWERS: Duration = Duration::from_secs(300);
const PRIVATE_ENDINGS: [&str; 8] = ["arpa", "corp", "home", "internal", "intranet", "lan", "local", "localhost"];

/// Where a site is. Requests for a public site may go to public addresses only, and those for a private one to any.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AddressSpace {
    Public,
    Private,
}

#[derive(Debug, thiserror::Error)]
#[error("a public site may not lead to a private address")]
pub struct Refused;

type LookUp = dyn Fn(&str) -> io::Result<Vec<IpAddr>> + Send + Sync;

/// A cache in front of the system's resolver, which alone knows an intranet's names.
pub struct Dns {
    look_up: Box<LookUp>,
    answers: Mutex<HashMap<String, CachedAnswer>>,
}

struct CachedAnswer {
    time: Instant,
    addresses: Vec<IpAddr>,
}

impl Dns {
    pub fn system() -> Arc<Self> {
        Self::new(|host| Ok((host, 0).to_socket_addrs()?.map(|address| address.ip()).collect()))
    }

    pub fn new(look_up: impl Fn(&str) -> io::Result<Vec<IpAddr>> + Send + Sync + 'static) -> Arc<Self> {
        Arc::new(Self { look_up: Box::new(look_up), answers: Mutex::default() })
    }

    async fn addresses(self: Arc<Self>, host: String) -> io::Result<Vec<IpAddr>> {
        let look_up = move || {
            let answers = || self.answers.lock().expect("no look-up panicked");
            if let Some(answer) = answers().get(&host).filter(|answer| answer.time.elapsed() < KEEP_ANSWERS) {
                return Ok(answer.addresses.clone());
            }
            let addresses = (self.look_up)(&host)?;
            answers().insert(host, CachedAnswer { time: Instant::now(), addresses: addresses.clone() });
            Ok(addresses)
        };
        tokio::task::spawn_blocking(look_up).await?
    }

    /// A proxy looks up names by itself, so all that can be done is to look first. A name that only the proxy knows
    /// is judged by its ending.
    pub async fn may_be_private(self: &Arc<Self>, url: &Url) -> bool {
        let name = url.host_str().unwrap_or_default().trim_end_matches('.');
        match literal(url) {
            Some(address) => !is_public(address),
            None if let Ok(addresses) = self.clone().addresses(name.into()).await => {
                !addresses.into_iter().all(is_public)
            }
            None => name.rsplit_once('.').is_none_or(|(_, last)| PRIVATE_ENDINGS.contains(&last)),
        }
    }

    /// A host is private only if all of its addresses are.
    pub async fn address_space(self: &Arc<Self>, url: &Url) -> io::Result<AddressSpace> {
        let addresses = match literal(url) {
            Some(address) => vec![address],
            None => self.clone().addresses(url.host_str().unwrap_or_default().into()).await?,
        };
        Ok(if addresses.into_iter().any(is_public) { AddressSpace::Public } else { AddressSpace::Private })
    }
}

/// Gives only the addresses that a site in `address_space` may connect to.
pub struct Resolver {
    pub dns: Arc<Dns>,
    pub address_space: AddressSpace,
}

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        let (dns, address_space) = (self.dns.clone(), self.address_space);
        Box::pin(async move {
            let mut addresses = dns.addresses(name.as_str().into()).await?;
            addresses.retain(|&address| address_space.admits(address));
            if addresses.is_empty() {
                return Err(Refused.into());
            }
            Ok(Box::new(addresses.into_iter().map(|address| SocketAddr::new(address, 0))) as Addrs)
        })
    }
}

impl AddressSpace {
    fn admits(self, address: IpAddr) -> bool {
        self == Self::Private || is_public(address)
    }

    /// A URL that spells out its address never meets a resolver.
    pub fn check_literal(self, url: &Url) -> Result<(), Refused> {
        if literal(url).is_none_or(|address| self.admits(address)) { Ok(()) } else { Err(Refused) }
    }
}

fn literal(url: &Url) -> Option<IpAddr> {
    match url.host()? {
        Host::Ipv4(address) => Some(address.into()),
        Host::Ipv6(address) => Some(address.into()),
        Host::Domain(_) => None,
    }
}

fn is_public(address: IpAddr) -> bool {
    let ipv4 = |high: u16, low: u16| IpAddr::V4((u32::from(high) << 16 | u32::from(low)).into());
    match address {
        IpAddr::V4(address) => {
            let is_reserved =
                matches!(address.octets(), [0 | 224.., ..] | [100, 64..128, ..] | [192, 0, 0, _] | [198, 18 | 19, ..]);
            !(is_reserved || address.is_private() || address.is_loopback() || address.is_link_local())
        }
        IpAddr::V6(address) => match address.segments() {
            // Mapped, NAT64 and 6to4 addresses lead to the IPv4 address inside them.
            [0, 0, 0, 0, 0, 0xffff, high, low] | [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
                is_public(ipv4(high, low))
            }
            [0x2001, 0, ..] => false,
            [first, ..] => first >> 13 == 1,
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_private_addresses_in_any_spelling() {
        let passes = |host| AddressSpace::Public.check_literal(&format!("http://{host}/").parse().unwrap()).is_ok();
        let private = "127.0.0.1 2130706433 0x7f.1 0.0.0.0 10.1.2.3 172.31.0.1 192.168.0.1 169.254.1.1 100.64.0.1 \
            224.0.0.1 [::1] [::] [fd00::1] [fe80::1] [::ffff:10.0.0.1] [64:ff9b::7f00:1] [2002:c0a8:1::]";
        private.split(' ').for_each(|host| assert!(!passes(host), "{host}"));
        ["203.0.113.9", "172.32.0.1", "[2001:db8::1]"].into_iter().for_each(|host| assert!(passes(host), "{host}"));
    }

    #[tokio::test]
    async fn behind_a_proxy_a_name_is_judged_by_its_address_or_else_by_its_looks() {
        let dns = Dns::new(|host| match host {
            "rebound.test" => Ok(vec![[203, 0, 113, 9].into(), [10, 0, 0, 1].into()]),
            _ => Err(io::ErrorKind::NotFound.into()),
        });
        for (host, is_private) in
            [("rebound.test", true), ("wiki", true), ("a.internal", true), ("10.0.0.1", true), ("a.test", false)]
        {
            assert_eq!(dns.may_be_private(&format!("http://{host}/").parse().unwrap()).await, is_private, "{host}");
        }
    }

    #[tokio::test]
    async fn a_host_with_any_public_address_is_reached_only_there() {
        let public: IpAddr = "203.0.113.9".parse().unwrap();
        let dns = Dns::new(move |_| Ok(vec![[127, 0, 0, 1].into(), public]));
        assert_eq!(dns.address_space(&"http://mixed.test/".parse().unwrap()).await.unwrap(), AddressSpace::Public);
        let addresses =
            Resolver { dns, address_space: AddressSpace::Public }.resolve("mixed.test".parse().unwrap()).await.unwrap();
        assert_eq!(addresses.map(|address| address.ip()).collect::<Vec<_>>(), [public]);
    }
}
