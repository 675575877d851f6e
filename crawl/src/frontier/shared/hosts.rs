//! Which hosts are this worker's. It takes an even share as far as it has room, and gives up what is idle.

use super::Connection;
use crate::frontier::Announcement;
use crate::frontier::sites::{Site, Sites, State};
use crate::urls::origin;
use anyhow::Result;
use foldhash::{HashMap, HashSet};
use serde_json::json;
use url::Url;

#[derive(Default)]
pub struct Hosts {
    /// The hosts that this worker has a lease on.
    held: HashMap<String, Lease>,
    /// Hosts on which this worker can do no more in this run.
    given_up: HashSet<String>,
    /// How many announcements this worker has received.
    received: usize,
    pub expects_more: bool,
}

#[derive(PartialEq)]
enum Lease {
    Kept,
    /// The host is beyond this worker's share. No more visits start, and it is released once it is idle.
    Draining,
}

/// The host of an origin.
pub fn of(origin: &str) -> &str {
    origin.split_once("://").map_or(origin, |(_, host)| host)
}

fn by_host(sites: &Sites) -> HashMap<&str, Vec<&Site>> {
    let mut hosts: HashMap<&str, Vec<&Site>> = HashMap::default();
    sites.all.iter().for_each(|site| hosts.entry(of(&site.origin)).or_default().push(site));
    hosts
}

impl Hosts {
    pub fn has(&self, origin: &str) -> bool {
        self.held.contains_key(of(origin))
    }

    pub fn holds(&self, origin: &str) -> bool {
        self.held.get(of(origin)) == Some(&Lease::Kept)
    }

    /// `room` is how many more visits the worker could have under way.
    pub fn synchronise(
        &mut self,
        redis: &mut Connection,
        sites: &mut Sites,
        room: usize,
        unfinished: &HashSet<Url>,
    ) -> Result<Vec<Announcement>> {
        let hosts = by_host(sites);
        let is_idle = |host: &str| hosts[host].iter().all(|site| site.busy == 0 && site.state != State::ReadingRobots);
        // An idle host with an unfinished URL has met a limit.
        let stuck: HashSet<&str> = unfinished.iter().map(|url| of(origin(url))).filter(|host| is_idle(host)).collect();
        self.given_up.extend(stuck.into_iter().map(String::from));
        let leaving = self.held.extract_if(|host, lease| *lease == Lease::Draining && is_idle(host));
        let release: HashMap<String, u64> =
            leaving.map(|(host, _)| (host.clone(), handover_delay_ms(&hosts[&*host]))).collect();

        let report = json!({"heard": self.received, "release": release});
        let (workers, active, announcements): (usize, Vec<(String, String)>, Vec<String>) =
            redis.run("survey", report)?;
        self.received += announcements.len();
        // The origins that have work, each with the worker that holds it. That is empty if none does.
        let owners: HashMap<&str, &str> =
            active.iter().map(|(origin, owner)| (origin.as_str(), owner.as_str())).collect();
        let is_open = |site: &Site| site.state != State::Closed && !self.given_up.contains(of(&site.origin));
        let open = sites.all.iter().filter(|site| is_open(site));
        let mut open: Vec<(&str, &str)> =
            open.filter_map(|site| Some((of(&site.origin), *owners.get(site.origin.as_str())?))).collect();
        let mut listed = HashSet::default();
        open.retain(|(host, _)| listed.insert(*host));
        // Another worker's pages may yet link to hosts that have nothing waiting now.
        let is_any_busy = self.given_up.is_empty() && owners.values().any(|owner| !owner.is_empty());
        self.expects_more = !open.is_empty() || is_any_busy || !announcements.is_empty();

        let share = open.len().div_ceil(workers.max(1));
        let own = open.iter().filter(|(_, owner)| *owner == redis.worker).map(|(host, _)| *host);
        let kept: HashSet<&str> = own.take(share).collect();
        for (host, lease) in &mut self.held {
            *lease = if kept.contains(host.as_str()) { Lease::Kept } else { Lease::Draining };
        }

        // An announcement may be of a pause, so no host is claimed until those that are new have been applied.
        let count = if announcements.is_empty() { room.min(share - kept.len()) } else { 0 };
        let free = open.iter().filter(|(host, owner)| owner.is_empty() && !self.held.contains_key(*host)).take(count);
        let origins = |host: &str| hosts[host].iter().map(|site| site.origin.as_str()).collect::<Vec<_>>();
        let claims: Vec<_> = free.map(|(host, _)| (host, origins(host))).collect();
        if !claims.is_empty() {
            self.held.extend(redis.run::<Vec<String>>("claim", claims)?.into_iter().map(|host| (host, Lease::Kept)));
        }
        let has_work = |site: &Site| self.holds(&site.origin) && owners.contains_key(site.origin.as_str());
        let awake: Vec<usize> = (0..sites.all.len()).filter(|&number| has_work(&sites.all[number])).collect();
        sites.awake.extend(awake);
        Ok(announcements.iter().map(|announcement| serde_json::from_str(announcement)).collect::<Result<_, _>>()?)
    }

    /// Returns how many URLs of the whole crawl wait.
    pub fn leave(&mut self, redis: &mut Connection, sites: &Sites) -> Result<u64> {
        let hosts = by_host(sites);
        let release: HashMap<&str, u64> =
            self.held.keys().map(|host| (host.as_str(), handover_delay_ms(&hosts[&**host]))).collect();
        redis.run("leave", json!({"release": release, "is_round_over": !self.expects_more}))
    }
}

/// The milliseconds that a host is left alone between two workers.
fn handover_delay_ms(sites: &[&Site]) -> u64 {
    sites[0].visitor.limiter.delay().as_millis() as u64
}
