//! `--cache`: whatever has changed, and whatever has become of the cache, a rebuild equals a clean build.

use crate::support::{Site, files, generated, titled, word, zipf};
use findling::Bundle;
use findling_core::Request;
use findling_core::bundle::head::Head;
use findling_core::bundle::{Address, BlockCache, FileName, Section};
use std::fs;
use std::process::Stdio;

const CACHE_FILE: &str = "cache/.findling-cache.sqlite";
const CHINESE: [&str; 4] = ["搜索引擎的核心", "明天发布新版本", "倒排索引", "量子纠缠猫"];
const ENGLISH: [&str; 7] = ["running", "runs", "Run", "maxDelay", "max_delay", "a -verbose", "std::fs"];

fn rebuild(site: &Site) -> String {
    site.build(&["--cache", "cache"]).stderr
}

/// Compares the hits, with all that makes up their scores, and the statistics of all terms.
#[track_caller]
fn assert_equals_clean_build(site: &Site, context: &str) {
    site.build(&["--out", "clean"]);
    let [mut cached, mut clean] = ["site/findling", "clean"].map(|out| Bundle::open(&site.path(out)).unwrap());
    let phrases = (0..4).map(|number| format!("\"{} {}\"", word(number), word(0)));
    let others = CHINESE.into_iter().chain(ENGLISH).chain(["b", "индекс", "banner", "next", "runing", "天发"]);
    for query in (0..30).map(word).chain(phrases).chain(others.map(String::from)) {
        let request = Request { limit: 100, explain: true, sections: 2, ..Request::new(&query) };
        let answer = |bundle: &mut Bundle| serde_json::to_string(&bundle.search(&request).unwrap()).unwrap();
        assert_eq!(answer(&mut cached), answer(&mut clean), "{query} after {context}");
    }
    let terms = |out| site.succeed(&["inspect", out]).stdout.lines().take(4).collect::<String>();
    assert_eq!(terms("site/findling"), terms("clean"), "after {context}");
}

#[derive(Clone)]
struct Page {
    lang: &'static str,
    title: String,
    body: String,
    link: (usize, String),
    is_noindex: bool,
}

fn text(random: &mut fastrand::Rng, words: usize) -> String {
    let mut next = || match random.usize(..20) {
        0 => CHINESE[random.usize(..CHINESE.len())].into(),
        1 => ENGLISH[random.usize(..ENGLISH.len())].into(),
        2 => format!("<b>{}</b> индексы", word(zipf(random, 30))),
        _ => word(zipf(random, 300)),
    };
    (0..words).map(|_| next()).collect::<Vec<_>>().join(" ")
}

fn page(random: &mut fastrand::Rng) -> Page {
    // Some have a paragraph that fills several passages.
    let length = [20, 60, 1200][zipf(random, 3)];
    let (first, heading, second) = (text(random, length), text(random, 2), text(random, 30));
    let (aside, kind) = (word(random.usize(..30)), random.usize(..3));
    Page {
        lang: ["en", "ru", "zh"][zipf(random, 3)],
        title: format!("{} {}", word(zipf(random, 30)), word(random.usize(..300))),
        body: format!("<p>{first}<h2 id=more>{heading}</h2><p>{second}<p class=k{kind} title=t{kind}>{aside}</p>"),
        link: (zipf(random, 20), text(random, 2)),
        is_noindex: false,
    }
}

fn html(page: &Page, template: usize) -> String {
    let Page { lang, title, body, link: (target, anchor_text), is_noindex } = page;
    let robots = if *is_noindex { "<meta name=robots content=noindex>" } else { "" };
    let (name, banner) = [("", ""), (" | Site", "<div class=top>banner <a href=p0.html>next</a></div>")][template % 2];
    format!(
        "<html lang={lang}>{robots}<title>{title}{name}</title>{banner}{body}\
         <p>See also the page <a href=p{target}.html>{anchor_text}</a> for more of this"
    )
}

#[test]
fn after_any_edits_a_rebuild_equals_a_clean_build() {
    const SETTINGS: [&str; 6] = [
        "exclude = '[title=t0]'",
        "exclude = '[title=t1]'",
        "dictionary = '../words.txt'",
        "ranking = 'classic'\n[fields]\nkind = { selector = '.k1', filter = true }",
        "max_files = 9\n[fields]\nkind = { selector = '.k2', filter = true }",
        "",
    ];
    let (site, random) = (Site::empty(), &mut fastrand::Rng::with_seed(1));
    site.write("words.txt", "纠缠猫\n天发\n");
    let mut pages: Vec<Option<Page>> = (0..20).map(|_| Some(page(random))).collect();
    for round in 0..10 {
        let mut edits = Vec::new();
        for _ in 0..4 {
            let (number, kind, other) = (random.usize(1..pages.len()), random.usize(..8), page(random));
            match (kind, &mut pages[number]) {
                (0, Some(page)) => page.title = other.title,
                (1, Some(page)) => page.body = other.body,
                (2, Some(page)) => page.link.0 = other.link.0,
                (3, Some(page)) => page.link.1 = other.link.1,
                (4, Some(page)) => page.is_noindex ^= true,
                (5, Some(page)) => page.lang = other.lang,
                (6, Some(_)) => pages[number] = None,
                (7, Some(_)) => pages.push(pages[number].clone()),
                _ => pages[number] = Some(other),
            }
            edits.push((number, kind));
        }
        for (number, page) in pages.iter().enumerate() {
            let name = format!("site/p{number}.html");
            match page {
                Some(page) => site.write(&name, html(page, round / 2)),
                None => drop(fs::remove_file(site.path(&name))),
            }
        }
        site.write("site/findling.toml", SETTINGS[round.min(SETTINGS.len() - 1)]);
        assert_eq!(rebuild(&site), "");
        assert_equals_clean_build(&site, &format!("round {round}: {edits:?}"));
    }
}

#[test]
fn a_rebuild_writes_only_what_has_changed() {
    let site = generated(5, 150, 400);
    site.write("site/findling.toml", "cache = '../cache'");
    let build = || (site.build(&[]).stdout, files(&site.path("site/findling/data")));
    let (_, first) = build();
    assert_equals_clean_build(&site, "the first build");
    assert!(site.path(CACHE_FILE).exists() && first == files(&site.path("clean/data")));
    let (summary, again) = build();
    assert!(summary.contains(", 0% of it new") && again == first, "{summary}");

    // This gives every page another number.
    site.write("site/a.html", titled("Heron", "<p>A bird"));
    let (_, shifted) = build();
    let kept: usize = shifted.iter().filter(|(name, _)| first.contains_key(*name)).map(|(_, bytes)| bytes.len()).sum();
    assert!(kept * 3 > first.values().map(Vec::len).sum(), "{kept}");
    assert_equals_clean_build(&site, "a new first page");

    let cache_bytes = || site.path(CACHE_FILE).metadata().unwrap().len();
    let before = cache_bytes();
    ["site/f0", "site/f1"].iter().for_each(|folder| fs::remove_dir_all(site.path(folder)).unwrap());
    build();
    assert!(cache_bytes() * 2 < before);
}

#[test]
fn text_that_leaves_the_site_leaves_the_dictionary() {
    const SECRET: &str = "Quixotic merger with Jabberwocky Holdings";
    let site = generated(6, 60, 100);
    let write_memos = |head: &str| {
        (0..8).for_each(|memo| site.write(&format!("site/{memo}.html"), format!("{head}<main>{SECRET} {memo}</main>")))
    };
    let dictionary_has_it = || {
        let script = fs::read_to_string(site.path("site/findling/findling.js")).unwrap();
        let fields: Vec<&str> = script.split_whitespace().skip(4).take(3).collect();
        let [offset, length] = [fields[1], fields[2]].map(|number| number.parse().unwrap());
        let address = Address { file: FileName::from_path(fields[0]).unwrap(), offset, length };
        let read = |at: Address| {
            let file = fs::read(site.path("site/findling").join(at.file.path())).unwrap();
            file[at.offset as usize..][..at.length as usize].to_vec()
        };
        let (head, mut blocks, mut addresses) =
            (Head::read(address, &read(address)).unwrap(), BlockCache::default(), Vec::new());
        head.block_index(Section::Dictionary).collect_addresses(&mut blocks, &mut addresses);
        addresses.into_iter().for_each(|address| blocks.insert(address, read(address)));
        String::from_utf8_lossy(&head.passages().dictionary(&mut blocks).unwrap()).contains("Jabberwocky")
    };
    write_memos("");
    rebuild(&site);
    assert!(dictionary_has_it());
    write_memos("<meta name=robots content=noindex>");
    rebuild(&site);
    assert!(!dictionary_has_it());
}

#[test]
fn a_damaged_cache_changes_no_result() {
    let (site, mut random) = (generated(7, 30, 200), fastrand::Rng::with_seed(7));
    rebuild(&site);
    let (sound, right) = (fs::read(site.path(CACHE_FILE)).unwrap(), files(&site.path("site/findling")));
    let mut flip = |count| {
        let mut flipped = sound.clone();
        (0..count).for_each(|_| flipped[random.usize(100..sound.len())] ^= 1 << random.u8(..8));
        flipped
    };
    let zeroed = [&sound[..100], &vec![0; sound.len() - 100]].concat();
    for damaged in [flip(5), flip(100), flip(5000), sound[..sound.len() / 2].to_vec(), zeroed, vec![]] {
        site.write(CACHE_FILE, damaged);
        assert!(rebuild(&site).lines().all(|line| line.starts_with("warning: cache: the cache failed")));
        assert!(files(&site.path("site/findling")) == right);
    }
    assert_eq!(rebuild(&site), "");
}

#[test]
fn a_cache_harms_no_other_file_and_stays_out_of_the_bundle() {
    let site = Site::unbuilt([("a", "heron")]);
    site.write(CACHE_FILE, "my notes");
    site.run(&["build", "site", "--cache", "cache"]).assert_fails(1, "was not written by Findling");
    site.run(&["build", "site", "--cache", CACHE_FILE]).assert_fails(1, "as a cache");
    assert_eq!(fs::read(site.path(CACHE_FILE)).unwrap(), b"my notes");
    site.run(&["build", "site", "--cache", "site/findling/cache"]).assert_fails(1, "would be published");

    for _ in 0..2 {
        assert!(site.build(&["--cache", "site"]).stdout.starts_with("Indexed 1 page in"));
    }
    assert_eq!(fs::read(site.path("site/a.html")).unwrap(), b"heron");
}

#[test]
fn builds_that_share_a_cache_or_are_killed_leave_it_sound() {
    let site = generated(8, 60, 200);
    let start =
        |out| site.command(&["build", "site", "-q", "--cache", "cache", "--out", out]).stderr(Stdio::piped()).spawn();
    let mut killed = start("killed").unwrap();
    while !site.path("cache/.findling-cache.sqlite-journal").exists() && killed.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    killed.kill().unwrap();
    killed.wait().unwrap();
    for build in ["site/findling", "other"].map(start) {
        let output = build.unwrap().wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
    assert_equals_clean_build(&site, "two builds at once");
    assert!(files(&site.path("other")) == files(&site.path("clean")));
}

#[test]
fn passages_in_the_wrong_file_are_noticed() {
    // The pages are too long to share a block, and so alike that their files are of one size.
    let filler = (0..330).map(|number| word(number * 7)).collect::<Vec<_>>().join(" ");
    let site = Site::of((10..50).map(|page| (format!("p{page}"), format!("<main>heron {page} {filler}</main>"))));
    let search = || site.run(&["search", "site/findling", "heron", "--limit", "40"]);
    let (right, data) = (search().stdout, files(&site.path("site/findling/data")));
    let mut noticed = 0;
    for (name, bytes) in &data {
        let Some(twin) = data.values().find(|other| other.len() == bytes.len() && *other != bytes) else { continue };
        let path = format!("site/findling/data/{}", name.display());
        site.write(&path, twin);
        let output = search();
        if output.stdout != right {
            output.assert_fails(1, &name.display().to_string());
            noticed += 1;
        }
        site.write(&path, bytes);
    }
    assert!(noticed >= 2, "{noticed}");
}
