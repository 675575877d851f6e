//! Several workers on one Redis. Needs `redis-server`.

use crate::outages::{FAULTS, Site};
use crate::programs::{Program, free_port, make_certificates};
use crate::server::{Server, page, redirect, status};
use crate::{Work, has, wait_until};
use std::collections::BTreeSet;
use std::process::{Child, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

const PAGES: usize = 40;

struct Redis {
    _program: Program,
    url: String,
}

impl Redis {
    fn start(work: &Work) -> Self {
        Self::with(work, "redis", "--port PORT")
    }

    fn with(work: &Work, scheme: &str, options: &str) -> Self {
        let port = free_port();
        work.write("redis.conf", "bind 127.0.0.1\nsave ''\nrequirepass word");
        let line = format!("redis-server redis.conf {}", options.replace("PORT", &port.to_string()));
        Self { _program: Program::start(work, port, &line), url: format!("{scheme}://:word@127.0.0.1:{port}") }
    }
}

/// Hosts with a tree of pages each, and the most requests that any of them has had at once.
fn hosts(count: usize, work: &Work) -> (Vec<Arc<Server>>, Arc<AtomicUsize>) {
    let peak = Arc::new(AtomicUsize::new(0));
    let host = |_| {
        let (peak, busy) = (peak.clone(), AtomicUsize::new(0));
        Server::new(move |request| {
            peak.fetch_max(busy.fetch_add(1, SeqCst) + 1, SeqCst);
            std::thread::sleep(Duration::from_millis(60));
            busy.fetch_sub(1, SeqCst);
            let number: usize = request.path[1..].parse().unwrap_or(0);
            let children = (1..4).map(|child| number * 3 + child).filter(|&child| child < PAGES);
            let text = format!("Page {number} of {}", request.headers["host"]);
            page(&text, &children.map(|child| format!("/{child} ")).collect::<String>())
        })
    };
    let hosts: Vec<_> = (0..count).map(host).collect();
    work.write("seeds", hosts.iter().map(|host| host.url("/\n")).collect::<String>());
    (hosts, peak)
}

fn start(work: &Work, redis: &Redis, store: &str, more: &[&str]) -> Child {
    let arguments =
        ["crawl", "--seeds", "seeds", "--delay", "0", "--per-host", "1", "--store", store, "--redis", &redis.url];
    work.command(&[&arguments, more].concat()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

fn succeed(worker: Child) {
    let output = worker.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

fn urls(work: &Work, store: &str) -> BTreeSet<String> {
    let read = || {
        let flags = rusqlite::OpenFlags::SQLITE_OPEN_READ_WRITE;
        let database = rusqlite::Connection::open_with_flags(work.path(store).join("crawl.sqlite"), flags)?;
        database.prepare("SELECT url FROM pages")?.query_map([], |row| row.get(0))?.collect::<rusqlite::Result<_>>()
    };
    read().unwrap_or_default()
}

#[test]
#[cfg_attr(windows, ignore = "needs Redis")]
fn three_workers_of_which_one_dies_get_the_pages_of_a_single_crawl() {
    let work = Work::new();
    let (redis, (hosts, peak)) = (Redis::start(&work), hosts(6, &work));
    hosts[0].set("/39", page("Only this leads there", &hosts[1].url("/1000")));
    work.crawl(&["--seeds", "seeds", "--per-host", "1"]);
    hosts.iter().for_each(|host| drop(host.take_paths()));

    let [mut first, second, third] = ["a", "b", "c"].map(|store| start(&work, &redis, store, &["--connections", "1"]));
    wait_until(|| urls(&work, "a").len() >= 10 && ["b", "c"].iter().all(|store| !urls(&work, store).is_empty()));
    first.kill().and_then(|()| first.wait()).unwrap();
    [second, third].into_iter().for_each(succeed);
    let stores = ["a", "b", "c"].map(|store| urls(&work, store));
    assert!(stores.iter().all(|urls| !urls.is_empty()));
    assert_eq!(BTreeSet::from_iter(stores.into_iter().flatten()), urls(&work, "store"));
    assert_eq!(peak.load(SeqCst), 1);
    let requests: usize = hosts.iter().map(|host| host.take_paths().len()).sum();
    assert!(requests <= 6 * PAGES + 1 + 10, "{requests}");
    let said = work.expect(0, &["build", "a", "b", "c"]);
    assert!(said.contains(&format!("Indexed {} pages", 6 * PAGES + 1)) && !said.contains("not fetched"), "{said}");
}

#[test]
#[cfg_attr(windows, ignore = "needs Redis")]
fn a_crawl_resumes_after_redis_has_gone_with_all_its_data() {
    let work = Work::new();
    let (redis, (hosts, _)) = (Redis::start(&work), hosts(2, &work));
    let (worker, url) = (start(&work, &redis, "a", &[]), redis.url.clone());
    wait_until(|| urls(&work, "a").len() >= 10);
    drop(redis);
    let output = worker.wait_with_output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(1) && said.lines().count() == 1 && said.contains("lost Redis at"), "{said}");
    let said = work.failing_crawl(&["--seeds", "seeds", "--redis", &url]);
    assert!(said.lines().count() == 1 && said.contains("cannot reach Redis at") && !said.contains("word"), "{said}");

    succeed(start(&work, &Redis::start(&work), "a", &[]));
    assert_eq!(urls(&work, "a").len(), 2 * PAGES);
    hosts.iter().for_each(|host| assert_eq!(host.take_paths().len(), PAGES, "no page is fetched twice"));
}

#[test]
#[cfg_attr(windows, ignore = "needs Redis")]
fn a_build_takes_each_page_from_the_worker_that_saw_it_last() {
    let (site, down, work) = (Server::linking("/changed /gone"), Server::linking(""), Work::new());
    down.set("/robots.txt", status(500));
    work.write("seeds", site.url("/\n") + &down.url("/"));
    let redis = Redis::start(&work);
    succeed(start(&work, &redis, "a", &["--max-pages", "1"]));
    assert_eq!(urls(&work, "a").len(), 1);
    succeed(start(&work, &redis, "a", &[]));
    site.set("/changed", page("Fresh", ""));
    site.set("/gone", status(404));
    // Visits are dated in seconds.
    std::thread::sleep(Duration::from_secs(1));
    succeed(start(&work, &redis, "b", &["--revisit", "all"]));
    has(&work.expect(0, &["build", "a", "b"]), "Indexed 2 pages");
    assert!(work.hits("fresh") == [site.url("/changed")] && work.hits("this").is_empty());
}

#[test]
#[cfg_attr(windows, ignore = "needs Redis")]
fn a_worker_goes_on_with_a_seed_that_another_found_moved() {
    let (site, work) = (Server::linking(""), Work::new());
    site.set("/old/", redirect(301, "/new/"));
    site.set("/new/", page("Moved", "a b"));
    work.write("seeds", site.url("/old/"));
    let redis = Redis::start(&work);
    succeed(start(&work, &redis, "a", &["--max-pages", "1"]));
    succeed(start(&work, &redis, "b", &[]));
    assert_eq!(urls(&work, "b"), BTreeSet::from(["/new/", "/new/a", "/new/b"].map(|path| site.url(path))));
}

#[test]
#[cfg_attr(windows, ignore = "needs Redis")]
fn the_pages_of_a_lost_store_are_fetched_again() {
    let work = Work::new();
    let (redis, (hosts, _)) = (Redis::start(&work), hosts(1, &work));
    let mut worker = start(&work, &redis, "a", &[]);
    wait_until(|| urls(&work, "a").len() >= 10);
    worker.kill().and_then(|()| worker.wait()).unwrap();
    // First with its worker, which Redis has not missed yet, and then between two runs.
    for _ in 0..2 {
        std::fs::remove_dir_all(work.path("a")).unwrap();
        succeed(start(&work, &redis, "a", &[]));
        assert_eq!(urls(&work, "a").len(), PAGES);
    }
    hosts[0].take_paths();
    succeed(start(&work, &redis, "a", &[]));
    assert!(hosts[0].take_paths().is_empty());
}

#[test]
#[cfg_attr(windows, ignore = "needs Redis")]
fn a_redis_that_cannot_keep_the_frontier_is_refused() {
    let cluster = format!("--cluster-enabled yes --cluster-port {}", free_port());
    for (options, cause) in [("--maxmemory-policy allkeys-lru", "allkeys-lru"), (&cluster, "cluster mode")] {
        let (site, work) = (Server::linking(""), Work::new());
        let redis = Redis::with(&work, "redis", &format!("--port PORT {options}"));
        has(&work.failing_crawl(&[&site.url("/"), "--redis", &redis.url]), cause);
        assert!(site.requests().is_empty());
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs Redis")]
fn redis_may_be_reached_through_tls() {
    let (site, work) = (Server::linking("/a"), Work::new());
    make_certificates(&work);
    let options = "--port 0 --tls-port PORT --tls-cert-file server.pem --tls-key-file server.key --tls-auth-clients no";
    let redis = Redis::with(&work, "rediss", options);
    has(&work.failing_crawl(&[&site.url("/"), "--redis", &redis.url]), "certificate");
    has(&work.crawl(&[&site.url("/"), "--redis", &redis.url, "--ca-cert", "ca.pem"]), "2 fetched");
}

#[test]
#[cfg_attr(windows, ignore = "needs Redis")]
fn a_worker_holds_an_outage_back() {
    let (site, work) = (Site::new(), Work::new());
    let redis = Redis::start(&work);
    let arguments = [&site.server.url("/"), "--redis", &redis.url, "--revisit", "all"];
    work.crawl(&arguments);
    let pages = work.pages();
    for (name, fault) in FAULTS {
        site.suffer(Some(fault));
        has(&work.night(&arguments), "The stored pages stay until");
        assert_eq!(work.pages(), pages, "{name}");
    }
    site.suffer(Some(|_| status(404)));
    work.night(&[&arguments[..], &["--accept-changes"]].concat());
    assert!(work.pages().is_empty());
}
