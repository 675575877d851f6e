//! The crawler, through the real binary and against servers on loopback.

mod archives;
mod documents;
mod fetching;
mod interruptions;
mod network;
mod nights;
mod outages;
mod politeness;
mod programs;
mod rendering;
mod revisits;
mod safety;
mod scheduling;
mod scope;
mod server;
#[path = "../shared/mod.rs"]
mod shared;
mod store;
mod traps;
mod workers;

use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// A folder in which the commands run. The store is `store` in it, and the bundle `findling`.
struct Work(tempfile::TempDir);

impl Work {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_findling"));
        command.args(arguments).current_dir(self.0.path());
        command
    }

    /// Checks the exit status, and returns all that was printed.
    fn expect(&self, status: i32, arguments: &[&str]) -> String {
        let output = self.command(arguments).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments:?}: {text}");
        text
    }

    fn crawl(&self, arguments: &[&str]) -> String {
        self.expect(0, &[CRAWL, arguments].concat())
    }

    fn failing_crawl(&self, arguments: &[&str]) -> String {
        self.expect(1, &[CRAWL, arguments].concat())
    }

    fn start_crawl(&self, arguments: &[&str]) -> Child {
        self.command(&[CRAWL, arguments].concat()).stdout(Stdio::null()).spawn().unwrap()
    }

    fn status(&self, url: &str) -> String {
        self.expect(0, &["status", "--store", "store", url])
    }

    fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.path("store/crawl.sqlite")).unwrap()
    }

    /// Makes all that the store remembers that much older.
    fn let_hours_pass(&self, hours: u32) {
        for sql in [
            "UPDATE visits SET due_at = max(0, due_at - ?1), checked_at = checked_at - ?1",
            "UPDATE health SET last_good_at = last_good_at - ?1, outage_since = outage_since - ?1",
            "UPDATE departures SET left_at = left_at - ?1",
        ] {
            self.database().execute(sql, [hours * 3600]).unwrap();
        }
    }

    /// The paths of the stored pages, sorted.
    fn pages(&self) -> Vec<String> {
        let database = self.database();
        let mut query = database.prepare("SELECT url FROM pages").unwrap();
        let urls = query.query_map([], |row| row.get::<_, url::Url>(0)).unwrap();
        let mut paths: Vec<String> = urls.map(|url| url.unwrap()[url::Position::BeforePath..].into()).collect();
        paths.sort();
        paths
    }

    fn hits(&self, query: &str) -> Vec<String> {
        let found: serde_json::Value =
            serde_json::from_str(&self.expect(0, &["search", "findling", query, "--json", "--limit", "100"])).unwrap();
        found["hits"].as_array().unwrap().iter().map(|hit| hit["url"].as_str().unwrap().into()).collect()
    }
}

const CRAWL: &[&str] = &["crawl", "--store", "store", "--delay", "0"];

#[track_caller]
fn has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

#[track_caller]
fn wait_until(mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < Duration::from_secs(60), "waited in vain");
        std::thread::sleep(Duration::from_millis(5));
    }
}
