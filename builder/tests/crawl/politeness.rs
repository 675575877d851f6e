//! Robots rules, pace and retries.

use crate::server::{Server, page, redirect, reply, status};
use crate::{Work, has, wait_until};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant, SystemTime};

#[test]
fn robots_txt_holds_for_links_and_redirects() {
    let (site, work) = (Server::linking("/no/a /no/yes /hop"), Work::new());
    site.set("/robots.txt", redirect(301, "/rules"));
    site.set(
        "/rules",
        reply("text/plain", "User-agent: *\nDisallow: /\n\nUser-agent: Findling\nDisallow: /no\nAllow: /no/yes"),
    );
    site.set("/hop", redirect(302, "/no/b"));
    work.crawl(&[&site.url("/"), "--per-host", "1"]);
    assert!(site.requests().iter().all(|request| request.headers["user-agent"].starts_with("Findling/")));
    assert_eq!(site.take_paths(), ["/rules", "/", "/no/yes", "/hop"]);
    has(&work.status(&site.url("/no/b")), "forbidden by robots.txt");
}

#[test]
fn a_refused_robots_txt_allows_all_and_a_broken_one_nothing() {
    let (site, work) = (Server::linking(""), Work::new());
    site.set("/robots.txt", status(500));
    has(&work.failing_crawl(&[&site.url("/")]), "cannot read robots.txt: HTTP 500");
    assert!(site.take_paths().is_empty());
    site.set("/robots.txt", status(403));
    work.crawl(&[]);
    assert_eq!(work.pages(), ["/"]);
}

#[test]
fn pages_and_links_can_opt_out() {
    let (site, work) = (Server::linking("/meta /header /rel /noindex /others"), Work::new());
    site.set("/meta", page("<META NAME=Robots CONTENT=NoFollow>", "/1"));
    site.set("/header", page("", "/2").header("X-Robots-Tag", "max-snippet: 9, nofollow"));
    site.set("/rel", page("<a rel='external nofollow' href=/3>x</a>", ""));
    site.set("/noindex", page("", "/4").header("X-Robots-Tag", "findling: noindex"));
    let others = page("<meta name=robots content='max-image-preview: none'>", "/5");
    site.set("/others", others.header("X-Robots-Tag", "otherbot: noindex, nofollow"));
    work.crawl(&[&site.url("/")]);
    assert_eq!(work.pages(), ["/", "/4", "/5", "/header", "/meta", "/others", "/rel"]);
}

/// The nth request cannot come sooner than n delays after the start, however busy the machine is.
fn assert_paced(site: &Server, start: Instant, delay: Duration) {
    assert!(site.requests().len() > 4);
    (0..).zip(site.requests()).for_each(|(number, request)| assert!(request.time >= start + delay * number));
}

#[test]
fn the_default_pace_and_crawl_delay_hold() {
    let (usual, slow, start) = (Server::linking("/1 /2 /3 /4"), Server::linking("/1 /2"), Instant::now());
    slow.set("/robots.txt", reply("text/plain", "User-agent: *\nCrawl-delay: 0.5"));
    Work::new().expect(0, &["crawl", "--store", "store", &usual.url("/"), &slow.url("/")]);
    assert_paced(&usual, start, Duration::from_millis(250));
    assert_paced(&slow, start, Duration::from_millis(500));
}

#[test]
fn each_host_gets_two_connections_and_hosts_run_side_by_side() {
    let held = Arc::new(AtomicUsize::new(0));
    let sites = [(); 3].map(|()| {
        let (held, open) = (held.clone(), AtomicUsize::new(0));
        let site = Server::new(move |_| {
            let is_too_many = open.fetch_add(1, SeqCst) >= 2;
            held.fetch_add(1, SeqCst);
            wait_until(|| held.load(SeqCst) >= 6);
            std::thread::sleep(Duration::from_millis(20));
            open.fetch_sub(1, SeqCst);
            if is_too_many { status(400) } else { page("", "") }
        });
        site.set("/", page("", "/1 /2 /3 /4 /5 /6 /7 /8"));
        site
    });
    has(&Work::new().crawl(&[&sites[0].url("/"), &sites[1].url("/"), &sites[2].url("/")]), "27 fetched");
    assert!(sites[0].requests().iter().all(|request| request.connection < 6), "connections are kept alive");
}

#[test]
fn retry_after_pauses_the_whole_host() {
    let tries = AtomicUsize::new(0);
    let site = Server::new(move |_| {
        if tries.fetch_add(1, SeqCst) == 0 { status(429).header("Retry-After", "2") } else { page("", "") }
    });
    site.set("/", page("", "/a /b"));
    has(&Work::new().crawl(&[&site.url("/"), "--per-host", "1"]), "3 fetched");
    let requests = site.requests();
    let refused = requests.iter().position(|request| request.path == "/a").unwrap();
    assert!(requests[refused + 1].time - requests[refused].time >= Duration::from_secs(2));
}

#[test]
fn a_long_pause_outlasts_a_restart() {
    let (site, work) = (Server::linking("/a /b"), Work::new());
    let later = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(3600));
    site.set("/a", status(503).header("Retry-After", &later));
    has(&work.crawl(&[&site.url("/"), "--per-host", "1"]), "asked for a pause");
    assert_eq!(site.take_paths(), ["/", "/a"]);
    has(&work.crawl(&[]), "URLs waiting: 2");
    assert!(site.requests().is_empty());
}

#[test]
fn a_failing_page_gets_three_tries_and_then_waits_for_the_next_run() {
    let (site, work) = (Server::linking("/a"), Work::new());
    site.set("/a", status(502));
    has(&work.crawl(&[&site.url("/")]), "1 failed");
    assert_eq!(site.take_paths(), ["/", "/a", "/a", "/a"]);
    has(&work.expect(0, &["status", "--store", "store"]), "/a: HTTP 502");
    site.set("/a", page("Back", ""));
    work.crawl(&[]);
    assert_eq!(site.take_paths(), ["/a"]);
}
