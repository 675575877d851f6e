//! The store survives what happens to a crawl, and to Findling.

use crate::server::{Server, page};
use crate::{CRAWL, Work, has, wait_until};
use std::fs;
use std::sync::Arc;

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

#[cfg(unix)]
#[test]
fn a_store_that_cannot_grow_stops_the_crawl_and_stays_whole() {
    let (site, work) = (tree(), Work::new());
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "trap '' XFSZ; ulimit -f 1000; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_findling")]);
    let output = shell.args(CRAWL).arg(site.url("/")).current_dir(work.path("")).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    has(&String::from_utf8_lossy(&output.stderr), "cannot use the store store: ");
    assert!((1..PAGES).contains(&work.pages().len()));
    assert_eq!(work.database().query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0)).unwrap(), "ok");
    work.crawl(&[]);
    assert_eq!(work.pages().len(), PAGES);
}

#[test]
fn a_newer_store_and_foreign_files_are_refused_untouched() {
    let (site, work) = (Server::linking(""), Work::new());
    work.crawl(&[&site.url("/")]);
    work.database().execute_batch("PRAGMA user_version = 2").unwrap();
    let file = work.path("store/crawl.sqlite");
    for (bytes, cause) in [(fs::read(&file).unwrap(), "newer Findling"), (vec![7; 5000], "not a database")] {
        fs::write(&file, &bytes).unwrap();
        for arguments in [CRAWL, &["build", "store"], &["status", "--store", "store"]] {
            has(&work.expect(1, arguments), cause);
        }
        assert!(fs::read(&file).unwrap() == bytes);
    }
    fs::rename(&file, work.path("store/index.html")).unwrap();
    has(&work.failing_crawl(&[&site.url("/")]), "a folder of its own");
    has(&work.failing_crawl(&[]), "holds no crawl yet");
}

#[test]
fn a_store_of_version_1_opens_whole() {
    let work = Work::new();
    fs::create_dir(work.path("store")).unwrap();
    fs::write(work.path("store/crawl.sqlite"), include_bytes!("store-v1.sqlite")).unwrap();
    let overview = work.expect(0, &["status", "--store", "store"]);
    for part in [
        "Pages: 5 ",
        "--exclude \"samovar\"",
        "--max-pages 5",
        "/ru/ [Tea/Russian]",
        "/missing/: HTTP 404",
        "7 waiting",
    ] {
        has(&overview, part);
    }
    let said = work.expect(0, &["build", "store"]);
    has(&said, "Indexed 4 pages");
    has(&said, "Skipped 7 pages (not fetched");
    assert!(work.hits("чай").iter().any(|url| url.ends_with("/ru/")));
}
