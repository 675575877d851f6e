//! Crawls and exports that are killed, run out of room or overlap.

use crate::server::{Server, page};
use crate::shared::{files, kill, kills, limited};
use crate::{CRAWL, Work, has, wait_until};
use std::process::Stdio;
use std::sync::Arc;
use std::time::{Duration, Instant};

const PAGES: usize = 300;

fn tree() -> Arc<Server> {
    Server::new(|request| {
        let number: usize = request.path[1..].parse().unwrap_or(0);
        let children = (1..4).map(|child| number * 3 + child).filter(|&child| child < PAGES);
        let text: String = (0..300)
            .map(|seed| format!("{:x} ", xxhash_rust::xxh3::xxh3_64_with_seed(request.path.as_bytes(), seed)))
            .collect();
        std::thread::sleep(std::time::Duration::from_millis(3));
        page(&text, &children.map(|child| format!("/{child} ")).collect::<String>())
    })
}

#[track_caller]
fn assert_sound(work: &Work) {
    assert_eq!(work.database().query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0)).unwrap(), "ok");
}

fn names(work: &Work, folder: &str) -> Vec<String> {
    files(&work.path(folder)).keys().map(|name| name.display().to_string()).collect()
}

#[test]
fn a_killed_crawl_goes_on_where_it_was() {
    let (site, work) = (tree(), Work::new());
    let seed = site.url("/");
    for arguments in [&[seed.as_str()][..], &["--revisit", "all"]] {
        for requests in [1, 60, 140] {
            let mut child = work.start_crawl(arguments);
            wait_until(|| site.requests().len() >= requests);
            child.kill().and_then(|()| child.wait()).unwrap();
        }
        work.crawl(arguments);
        assert_eq!(work.pages().len(), PAGES);
        let requests = site.take_paths().len();
        assert!((PAGES..=PAGES + 3 * 10).contains(&requests), "{requests}");
    }
}

#[test]
fn a_crawl_survives_kills_at_any_moment() {
    const KILLS_PER_STORE: usize = 5;
    let (site, mut random) = (tree(), fastrand::Rng::with_seed(1));
    for _ in 0..kills().div_ceil(KILLS_PER_STORE) {
        let work = Work::new();
        work.write("store/notes.txt", "mine");
        for round in 0..KILLS_PER_STORE {
            // With none, the kill comes while the store is made or opened.
            let requests = site.requests().len() + if random.bool() { 0 } else { random.usize(..30) };
            let mut crawl = work.start_crawl(&[&site.url("/")]);
            // On a busy machine, the last kill may have come only when all pages were fetched.
            let has_ended = |status: std::process::ExitStatus| status.success();
            wait_until(|| site.requests().len() >= requests || crawl.try_wait().unwrap().is_some_and(has_ended));
            std::thread::sleep(Duration::from_micros(random.u64(..20_000)));
            kill(crawl, round);
        }
        work.crawl(&[&site.url("/"), "--per-host", "8"]);
        assert_eq!(names(&work, "store"), ["crawl.lock", "crawl.sqlite", "notes.txt"]);
        assert_eq!(work.pages().len(), PAGES);
        assert!(site.take_paths().len() <= PAGES + KILLS_PER_STORE * 10);
        assert_sound(&work);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs ulimit")]
fn a_store_that_cannot_grow_stops_the_crawl_and_stays_whole() {
    let (site, work) = (tree(), Work::new());
    let crawl = work.command(&[CRAWL, &[&site.url("/")]].concat());
    for blocks in [0, 10, 70, 200, 1000] {
        let output = limited(&crawl, &format!("-f {blocks}")).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && said.contains("store") && said.lines().count() == 1, "{said}");
    }
    assert!((1..PAGES).contains(&work.pages().len()));
    assert_sound(&work);
    work.crawl(&[]);
    assert_eq!(work.pages().len(), PAGES);
}

#[test]
fn of_crawls_that_start_at_once_one_runs_and_no_seed_is_lost() {
    let (sites, work) = ([tree(), Server::linking("/a"), Server::linking("/b")], Work::new());
    let start = |site: usize| {
        work.command(&[CRAWL, &[&sites[site].url("/")]].concat()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()
    };
    for crawl in [0, 0, 1, 2].map(|site| start(site).unwrap()) {
        let output = crawl.wait_with_output().unwrap();
        if !output.status.success() {
            has(&String::from_utf8_lossy(&output.stderr), "another crawl is running on store");
        }
    }
    assert_eq!(names(&work, "store"), ["crawl.lock", "crawl.sqlite"]);
    assert_eq!((work.pages().len(), sites[0].take_paths().len()), (PAGES + 4, PAGES));
}

#[test]
#[cfg_attr(windows, ignore = "needs ulimit")]
fn an_export_is_whole_or_not_there() {
    let (site, work, mut random) = (tree(), Work::new(), fastrand::Rng::with_seed(1));
    work.crawl(&[&site.url("/"), "--per-host", "8"]);
    let export = |name: &str| {
        let mut command = work.command(&["export", "--store", "store", &format!("out/{name}.warc")]);
        command.stdout(Stdio::null());
        command
    };
    let start = Instant::now();
    for mut run in ["a", "b", "a"].map(|name| export(name).spawn().unwrap()) {
        assert!(run.wait().unwrap().success());
    }
    let whole_run = start.elapsed() / 2;
    let length = |name| work.path(&format!("out/{name}.warc")).metadata().unwrap().len();
    for round in 0..kills() {
        let run = export("a").spawn().unwrap();
        std::thread::sleep(whole_run.mul_f64(random.f64()));
        kill(run, round);
        assert_eq!(length("a"), length("b"));
    }
    let output = limited(&export("a"), "-f 200").output().unwrap();
    has(&String::from_utf8_lossy(&output.stderr), "cannot write out/a.warc");
    assert_eq!(names(&work, "out"), ["a.warc", "b.warc"]);
    has(&work.expect(0, &["build", "out/a.warc"]), &format!("Indexed {PAGES} pages"));
}
