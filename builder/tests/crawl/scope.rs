//! Seeds, patterns, limits and credentials.

use crate::server::{Server, page, redirect, status};
use crate::{Work, has, wait_until};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

#[test]
fn a_seed_stands_for_its_folder() {
    let (site, other) = (Server::linking(""), Server::linking(""));
    let index = page("Docs", &format!("a /docs-old/ /blog/ away logo.png {}", other.url("/docs/")));
    site.set("/docs", redirect(301, "/docs/"));
    site.set("/latest/", redirect(302, "/docs/"));
    site.set("/docs/", index.clone());
    site.set("/docs/index.html", index);
    site.set("/docs/away", redirect(302, "/blog/post"));
    for (seed, home) in [("/docs", "/docs/"), ("/latest/", "/docs/"), ("/docs/index.html", "/docs/index.html")] {
        let work = Work::new();
        work.crawl(&[&site.url(seed)]);
        let mut expected = [home, "/docs/a"];
        expected.sort();
        assert_eq!(work.pages(), expected);
        assert!(
            site.take_paths().iter().all(|path| path == seed || (path.starts_with("/docs/") && !path.ends_with("png")))
        );
        has(&work.status(&site.url("/blog/")), "outside the folders");
    }
    site.set("/moved/", redirect(301, &other.url("/")));
    has(&Work::new().failing_crawl(&[&site.url("/moved/")]), "make it a seed");
    assert!(other.requests().is_empty());
}

#[test]
fn build_and_serve_take_a_url() {
    let (site, work) = (Server::linking("/tea /lost /hidden"), Work::new());
    site.set("/tea", page("Oolong", ""));
    site.set("/lost", status(404));
    site.set("/hidden", page("Oolong in secret", "").header("X-Robots-Tag", "noindex"));
    let said = work.expect(0, &["build", &site.url("/"), "--delay", "0"]);
    has(&said, "/lost: HTTP 404");
    has(&said, "marked noindex");
    assert_eq!(work.hits("oolong"), [site.url("/tea")]);

    let mut serve = work.command(&["serve", &site.url("/"), "--delay", "0", "--port", "0"]);
    let mut child = serve.env("TMPDIR", work.path("")).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let line = lines.find(|line| line.starts_with("Site:")).unwrap();
    let mut stream = std::net::TcpStream::connect(line.split('/').nth(2).unwrap()).unwrap();
    stream.write_all(b"GET /api/search?q=oolong HTTP/1.0\r\n\r\n").unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    has(&answer, &site.url("/tea"));
}

#[test]
fn seed_lists_are_read_as_people_save_them() {
    let site = Server::linking("");
    let (a, b) = (site.url("/a/"), site.url("/b/"));
    let utf16 =
        format!("\u{FEFF}{a}\tНаука/Earth science\r\n{b}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("# Our sites\n{a} Наука/Earth science\n\n{b}"),
        format!("\u{FEFF}Our sites\r\nURL,Category\r\n\"{a}\",\"Наука / Earth science\"\r\n,\r\n{b},\r\n"),
        format!("Name;Category;Link\nOne, the first;Наука/Earth science;{a}\nTwo;;{b}\n"),
        format!("{a} | Наука/Earth science\r{b}\r"),
        format!("No,Notes,URL,Раздел\n1,\"Two\nlines\",{a},Наука\\Earth science\n2,Old,{b},\n"),
        format!("\"{a}\" Наука/Earth science\n\"{b}\""),
        format!("Node.js sites\n#,URL,Category\n# was, \"old\n1,{a},Наука/Earth science\n#one, two\n2,{b}"),
        format!("#{b}old,Gone\n{a},Наука/Earth science # the first\n{b} # no category yet\n"),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let work = Work::new();
        std::fs::write(work.path("sites"), bytes).unwrap();
        work.crawl(&["--seeds", "sites"]);
        has(&work.expect(0, &["status", "--store", "store"]), &format!("{a} [Наука/Earth science]\n  {b}\n"));
    }
    for (text, cause) in [
        (format!("example.org\n{a}"), "sites:1: expected one URL"),
        (format!("{a},x,y"), "which column"),
        (format!("{a}?at=1,2"), "or a part of the URL"),
    ] {
        let work = Work::new();
        std::fs::write(work.path("sites"), text).unwrap();
        has(&work.failing_crawl(&["--seeds", "sites"]), cause);
    }
}

#[test]
fn a_seed_joins_a_running_crawl_and_can_be_dropped() {
    let is_released = Arc::new(AtomicBool::new(false));
    let gate = is_released.clone();
    let slow = Server::new(move |_| {
        wait_until(|| gate.load(Relaxed));
        page("Slow", "")
    });
    let (late, work) = (Server::linking("/late"), Work::new());
    let mut child = work.start_crawl(&[&slow.url("/slow")]);
    wait_until(|| !slow.requests().is_empty());
    has(&work.failing_crawl(&[&slow.url("/slow")]), "another crawl is running");
    has(&work.crawl(&[&late.url("/")]), "took the seeds");
    wait_until(|| work.pages() == ["/", "/late"]);
    is_released.store(true, Relaxed);
    assert!(child.wait().unwrap().success());
    work.crawl(&["--drop-seed", &late.url("/")]);
    assert_eq!(work.pages(), ["/slow"]);
}

#[test]
fn patterns_last_and_can_change() {
    let (site, work) = (Server::linking("/a/1 /a/2?print=1 /b/1"), Work::new());
    work.crawl(&[&site.url("/"), "--include", "\\a\\", "--exclude", "print="]);
    work.crawl(&["--revisit", "all"]);
    assert_eq!(work.pages(), ["/", "/a/1"]);
    has(&work.status(&site.url("/a/2?print=1")), "matches --exclude print=");
    work.crawl(&["--include", "", "--exclude", "/a/"]);
    has(&work.expect(0, &["build", "store"]), "Indexed 2 pages");
    assert_eq!(work.hits("\"this is\""), [site.url("/b/1")]);
}

#[test]
fn limits_hold_and_can_be_lifted() {
    let site = Server::new(|request| {
        let noise = (0..20_000).map(|seed| xxhash_rust::xxh3::xxh3_64_with_seed(request.path.as_bytes(), seed));
        let text: String =
            noise.take(if request.path.starts_with("/big") { 20_000 } else { 1 }).map(|n| format!("{n:x}")).collect();
        page(&text, &format!("{0}a {0}b {0}c", request.path))
    });
    let (work, seed) = (Work::new(), site.url("/"));
    has(&work.crawl(&[&seed, "--max-pages", "7", "--per-host", "8"]), "limit of --max-pages");
    assert_eq!((work.pages().len(), site.take_paths().len()), (7, 7));
    work.crawl(&["--max-depth", "2"]);
    assert_eq!((work.pages().len(), site.take_paths().len()), (13, 6));

    let work = Work::new();
    work.crawl(&[&seed, "--max-links", "1", "--max-depth", "2"]);
    assert_eq!(work.pages(), ["/", "/a", "/aa"]);
    has(&work.status(&seed), "only its first 1 links");

    let work = Work::new();
    site.set("/big/", page("Big", "x"));
    has(&work.crawl(&[&site.url("/big/"), "--max-disk", "1"]), "limit of --max-disk");
    assert!(work.pages().len() < 20);
    has(&Work::new().crawl(&[&seed, "--max-time", "1"]), "limit of --max-time");
}

#[test]
fn credentials_go_to_one_origin_and_nowhere_else() {
    let (public, work) = (Server::linking(""), Work::new());
    let private = Server::new(|request| match (request.headers.get("authorization"), request.headers.get("cookie")) {
        (Some(login), Some(_)) if login == "Basic YW5uOnMzY3JldA==" => page("Minutes", "/out"),
        _ => status(401),
    });
    private.set("/out", redirect(302, &public.url("/in")));
    private.set("/robots.txt", redirect(302, &public.url("/robots.txt")));
    let (seed, other) = (private.url("/").replace("//", "//ann:s3cret@"), public.url("/"));
    let mut said = work.failing_crawl(&[&seed, &other, "--header", "Cookie: id=s3cret"]);
    has(&said, "which site");
    std::fs::write(work.path("headers"), format!("\u{FEFF}{} Cookie: id=s3cret\r\n", private.url(""))).unwrap();
    said += &work.crawl(&[&seed, &other, "--header", "@headers"]);
    assert_eq!(work.pages(), ["/", "/", "/in"]);
    assert!(
        public
            .requests()
            .iter()
            .all(|request| ["authorization", "cookie"].iter().all(|name| !request.headers.contains_key(*name)))
    );

    has(&work.crawl(&["--revisit", "all"]), "give them again");
    has(&work.expect(0, &["build", "store"]), "fetched with credentials");
    assert!(work.hits("minutes").is_empty());
    said += &work.expect(0, &["build", "store", "--publish-private"]);
    assert_eq!(work.hits("minutes"), [private.url("/")]);
    said += &work.expect(1, &["build", &seed, "--delay", "0"]);
    said += &work.failing_crawl(&["http://ann:s3cret@bad host/"]);
    said += &String::from_utf8_lossy(&std::fs::read(work.path("store/crawl.sqlite")).unwrap());
    assert!(!said.contains("s3cret") && !said.contains("YW5uOnMzY3JldA"));
}

#[test]
fn the_category_of_a_seed_reaches_the_bundle() {
    let (physics, history, work) = (Server::linking("/a"), Server::linking("/b"), Work::new());
    work.crawl(&[&physics.url("/"), "--category", "Science/Physics"]);
    work.crawl(&[&history.url("/"), "--category", "Humanities"]);
    work.expect(0, &["build", "store"]);
    for (category, inside, outside) in [("Science", &physics, &history), ("Humanities", &history, &physics)] {
        let found = work.expect(0, &["search", "findling", "this", "--json", "--category", category]);
        assert!(found.contains(&inside.url("/")) && !found.contains(&outside.url("/")), "{found}");
    }
}
