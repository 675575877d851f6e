//! The store's format: what each release opens, and what it leaves alone.

use crate::server::{Server, page};
use crate::shared::files;
use crate::{CRAWL, Work, has};
use rusqlite::config::DbConfig;
use std::fs;

/// Each command must refuse the store, and leave its files as they are.
#[track_caller]
fn assert_refused(work: &Work, cause: &str) {
    // SQLite keeps only an index of the log there, which each first connection makes anew.
    let kept = || files(&work.path("store")).into_iter().filter(|(name, _)| !name.ends_with("crawl.sqlite-shm"));
    let before: Vec<_> = kept().collect();
    let export = ["export", "--store", "store", "a.warc"];
    for arguments in [CRAWL, &["build", "store"], &["status", "--store", "store"], &export, &["serve", "store"]] {
        has(&work.expect(1, arguments), cause);
        assert!(kept().eq(before.iter().cloned()), "{arguments:?}");
    }
}

#[test]
fn a_newer_store_is_refused_untouched() {
    // A newer crawl that was killed leaves a log, and its new version may stand in that alone.
    for (sql, is_killed) in [("", false), ("", true), ("PRAGMA wal_checkpoint; CREATE TABLE more (a)", true)] {
        let (site, work) = (Server::linking(""), Work::new());
        work.crawl(&[&site.url("/")]);
        fs::remove_file(work.path("store/crawl.lock")).unwrap();
        let database = work.database();
        database.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, is_killed).unwrap();
        database.execute_batch(&format!("PRAGMA user_version = 2; DROP TABLE seeds; {sql}")).unwrap();
        drop(database);
        assert_refused(&work, "from a newer Findling");
        assert_eq!(work.path("store/crawl.sqlite-shm").exists(), is_killed);
    }
}

#[test]
fn foreign_files_are_refused_untouched() {
    let (site, work) = (Server::linking(""), Work::new());
    work.write("store/crawl.sqlite", [7; 5000]);
    assert_refused(&work, "not a database");
    work.write("store/crawl.sqlite", []);
    work.database().execute_batch("CREATE TABLE mine (a)").unwrap();
    assert_refused(&work, "not a Findling crawl store");
    fs::rename(work.path("store/crawl.sqlite"), work.path("store/index.html")).unwrap();
    has(&work.failing_crawl(&[&site.url("/")]), "a folder of its own");
    has(&work.failing_crawl(&[]), "holds no crawl yet");
}

#[test]
fn a_page_that_was_damaged_on_disk_is_named() {
    let (site, work) = (Server::linking("/a"), Work::new());
    site.set("/a", page("heron", ""));
    work.crawl(&[&site.url("/")]);
    let mut bytes = fs::read(work.path("store/crawl.sqlite")).unwrap();
    let at = bytes.windows(5).position(|word| word == b"heron").expect("so short a page is not compressed");
    bytes[at] ^= 1;
    work.write("store/crawl.sqlite", bytes);
    has(&work.expect(0, &["build", "store"]), "/a: damaged in the store");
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
    has(&work.expect(0, &["export", "--store", "store", "a.warc"]), "a.warc: 5");

    // Its site is no more, so the crawl goes on with another.
    let site = Server::linking("/a");
    work.crawl(&[
        &site.url("/"),
        "--drop-seed",
        "http://127.0.0.1:8000/ru/",
        "--drop-seed",
        "http://127.0.0.1:8000/missing/",
    ]);
    assert_eq!(work.pages(), ["/", "/a"]);
}

#[cfg(unix)]
#[test]
fn a_store_that_cannot_be_written_can_be_read() {
    use std::os::unix::{fs::MetadataExt, fs::PermissionsExt, process::CommandExt};
    use std::process::Command;
    let (site, work) = (Server::linking("/a"), Work::new());
    work.crawl(&[&site.url("/")]);
    let set_mode = |name: &str, mode| fs::set_permissions(work.path(name), fs::Permissions::from_mode(mode)).unwrap();
    files(&work.path("store")).keys().for_each(|name| set_mode(&format!("store/{}", name.display()), 0o444));
    [("store", 0o555), ("", 0o777)].into_iter().for_each(|(name, mode)| set_mode(name, mode));
    // Root may write anywhere, and another user may not reach the program where it was built.
    let user = Some(fs::metadata(work.path("store")).unwrap().uid()).filter(|&user| user != 0).unwrap_or(65534);
    assert!(
        Command::new("cp").arg(env!("CARGO_BIN_EXE_findling")).arg(work.path("program")).status().unwrap().success()
    );
    for (arguments, said) in
        [(&["build", "store"][..], "Indexed 2 pages"), (&["status", "--store", "store"], "Pages: 2")]
    {
        let mut command = Command::new(work.path("program"));
        let output =
            command.args(arguments).current_dir(work.path("")).env("HOME", work.path("")).uid(user).output().unwrap();
        has(&String::from_utf8([output.stdout, output.stderr].concat()).unwrap(), said);
    }
    set_mode("store", 0o755);
}
