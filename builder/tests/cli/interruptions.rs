//! Builds that are killed, run out of room or overlap.

use crate::shared::{files, kill, kills, limited};
use crate::support::{Output, Site, generated, word};
use std::fs;
use std::time::{Duration, Instant};

const FOREIGN: [&str; 4] = ["notes.txt", ".htaccess", "data/0123456789ab.bin", "data/deep/file"];
const VERSIONS: [&str; 2] = ["site", "other"];

/// Two versions of a site, each built to `VERSION.out`, and the first also to `out`. All hold foreign files.
fn two_versions() -> Site {
    let (site, other) = (generated(5, 30, 200), generated(6, 30, 200));
    fs::rename(other.path("site"), site.path("other")).unwrap();
    for (source, out) in [("site", "site.out"), ("other", "other.out"), ("site", "out")] {
        FOREIGN.iter().for_each(|name| site.write(&format!("{out}/{name}"), "mine"));
        site.succeed(&["build", source, "--out", out]);
    }
    site
}

/// Which version `out` holds. It must have every file of that one, and answer as it does.
#[track_caller]
fn version(site: &Site) -> usize {
    let answer = |out: &str| site.succeed(&["search", out, &word(0), "--json"]).stdout;
    let found = files(&site.path("out"));
    let is_whole = |version| {
        files(&site.path(&format!("{version}.out"))).iter().all(|(name, bytes)| found.get(name) == Some(bytes))
    };
    let version = VERSIONS.into_iter().position(is_whole).expect("one version is whole");
    assert_eq!(answer("out"), answer(&format!("{}.out", VERSIONS[version])));
    version
}

#[test]
fn a_killed_build_leaves_a_whole_bundle_and_the_next_clears_up() {
    let (site, mut random) = (two_versions(), fastrand::Rng::with_seed(1));
    fs::create_dir(site.path("tmp")).unwrap();
    let start = Instant::now();
    site.succeed(&["build", "site", "--out", "out"]);
    let (whole_run, mut current, mut killed) = (start.elapsed(), 0, 0);
    let changed_at = || site.path("out/data").metadata().unwrap().modified().unwrap();
    while killed < kills() {
        let before = changed_at();
        let mut command = site.command(&["build", VERSIONS[1 - current], "--out", "out", "--quiet"]);
        let mut build = command.env("TMPDIR", site.path("tmp")).spawn().unwrap();
        if random.bool() {
            std::thread::sleep(whole_run.mul_f64(random.f64()));
        } else {
            // Writing takes a small part of the time, and matters most.
            while changed_at() == before && !is_over(&mut build) {
                std::thread::sleep(Duration::from_micros(200));
            }
            std::thread::sleep(Duration::from_micros(random.u64(..4000)));
        }
        killed += usize::from(!is_over(&mut build) && kill(build, random.usize(..4)));
        current = version(&site);
    }
    site.succeed(&["build", "site", "--out", "out"]);
    assert!(files(&site.path("out")) == files(&site.path("site.out")));
    assert_eq!(fs::read_dir(site.path("tmp")).unwrap().count(), 0);
}

fn is_over(child: &mut std::process::Child) -> bool {
    child.try_wait().unwrap().is_some()
}

#[test]
#[cfg_attr(windows, ignore = "needs ulimit")]
fn a_build_that_runs_out_of_room_changes_nothing() {
    let site = two_versions();
    site.write("small/a.html", "<html lang=en>heron");
    site.write("small/b.html", "<html lang=en>stork");
    // Its stemmer makes the entry script the largest file.
    site.write("small/c.html", "<html lang=sr>roda");
    // The temporary files of the first are too large, and the entry script of the second.
    for (source, blocks, cause) in [("other", 20, "temporary file"), ("small", 250, "cannot write out/findling.js")] {
        let mut build = limited(&site.command(&["build", source, "--out", "out"]), &format!("-f {blocks}"));
        Output::of(&mut build).assert_fails(1, cause);
        assert!(files(&site.path("out")) == files(&site.path("site.out")));
    }
    Output::of(site.command(&["build", "other", "--out", "out"]).env("TMPDIR", "missing")).assert_fails(1, "missing");
    site.write("empty/readme.txt", "");
    site.run(&["build", "empty", "--out", "out"]).assert_fails(1, "nothing to index");
    assert!(files(&site.path("out")) == files(&site.path("site.out")));
}

#[test]
fn builds_at_once_take_turns() {
    let site = two_versions();
    site.write("empty/readme.txt", "");
    for round in 0..4 {
        if round % 2 == 1 {
            // A build that fails removes the folder that it made, while the others wait for it.
            fs::remove_dir_all(site.path("out")).unwrap();
        }
        std::thread::scope(|scope| {
            for (source, code) in [("empty", 1), ("site", 0), ("other", 0), ("site", 0)] {
                let site = &site;
                scope.spawn(move || assert_eq!(site.run(&["build", source, "--out", "out"]).code, code));
            }
        });
        FOREIGN.iter().for_each(|name| site.write(&format!("out/{name}"), "mine"));
        assert!(files(&site.path("out")) == files(&site.path(&format!("{}.out", VERSIONS[version(&site)]))));
    }
}

#[test]
fn a_standalone_file_is_whole_or_as_it_was() {
    let (site, mut random) = (two_versions(), fastrand::Rng::with_seed(1));
    fs::create_dir(site.path("tmp")).unwrap();
    let build = |source: &str, name: &str| {
        let mut command = site.command(&["build", source, "--standalone", &format!("pages/{name}.html"), "--quiet"]);
        command.env("TMPDIR", site.path("tmp"));
        command
    };
    let read = |name: &str| fs::read(site.path(&format!("pages/{name}.html"))).unwrap();
    let start = Instant::now();
    for mut run in
        [("site", "a"), ("other", "b"), ("site", "c")].map(|(source, name)| build(source, name).spawn().unwrap())
    {
        assert!(run.wait().unwrap().success());
    }
    let whole_run = start.elapsed() / 2;
    assert!(read("a") == read("c") && read("a") != read("b"));
    if cfg!(unix) {
        Output::of(&mut limited(&build("other", "c"), "-f 100")).assert_fails(1, "cannot");
    }
    for round in 0..kills() {
        let run = build(VERSIONS[round % 2], "c").spawn().unwrap();
        std::thread::sleep(whole_run.mul_f64(random.f64()));
        kill(run, round);
        assert!([read("a"), read("b")].contains(&read("c")));
    }
    assert!(build("site", "c").status().unwrap().success());
    assert_eq!((files(&site.path("pages")).len(), fs::read_dir(site.path("tmp")).unwrap().count()), (3, 0));
}
