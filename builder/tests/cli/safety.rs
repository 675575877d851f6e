//! What must not be published, and what must not be lost.

use crate::support::{Site, files};
use findling_core::bundle::Block;

/// All that can be read from a bundle: each file as it is, and each block inflated.
fn everything(site: &Site) -> String {
    let folder = site.path("site/findling");
    let files = files(&folder);
    let mut bytes = files.values().cloned().collect::<Vec<_>>().concat();
    for (_, file) in files.iter().filter(|(name, _)| name.starts_with("data")) {
        let mut rest = file.as_slice();
        while !rest.is_empty() {
            let ((block, _checksum), after): ((Block, [u8; 4]), _) = postcard::take_from_bytes(rest).unwrap();
            // What a passage takes from the dictionary is in the head as well.
            bytes.extend(block.plain(&[0; 32 << 10]).unwrap());
            rest = after;
        }
    }
    String::from_utf8_lossy(&bytes).into()
}

#[test]
fn private_text_never_enters_the_bundle() {
    let site = Site::unbuilt([
        ("a.html", r#"<meta name="ROBOTS" content="nofollow, NOINDEX"><title>zqhiddena</title>zqhiddenb <a href=open.html>zqhiddenc</a>"#),
        ("b.html", "<meta name=findling content=none>zqhiddend"),
        (".drafts/c.html", "zqhiddene"),
        ("notes.txt", "zqhiddenf"),
        (
            "open.html",
            "<p>visible<script>zqhiddeng</script><style>.zqhiddenh{}</style><!-- zqhiddeni --><template>zqhiddenj</template>
             <noscript>zqhiddenk</noscript><textarea>zqhiddenl</textarea><input value=zqhiddenm><span hidden>zqhiddenn</span>
             <div data-findling-ignore>zqhiddeno <main>zqhiddenp</main><h2>zqhiddenq</h2><a href=other.html>zqhiddenr</a><a href=notes.txt>x</a></div>",
        ),
        ("other.html", r#"<main>visible too <i data-pagefind-ignore>zqhiddens</i> <a href="https://me:zqhiddent@example.org/">x</a></main>"#),
    ]);
    site.write("outside/x.html", "zqhiddenu");
    #[cfg(unix)]
    for (target, link) in [
        ("outside", "site/linked"),
        ("outside/x.html", "site/x.html"),
        ("site/.drafts/c.html", "site/c.html"),
        ("site", "site/loop"),
    ] {
        std::os::unix::fs::symlink(site.path(target), site.path(link)).unwrap();
    }
    site.build(&[]);
    let everything = everything(&site);
    assert!(everything.contains("visible too"));
    assert!(
        !everything.contains("qhidden")
            && !everything.contains(site.path("").to_str().unwrap())
            && !everything.contains("folder.invalid")
    );
    assert_eq!(site.find("zqhidden"), "");
}

#[test]
fn error_pages_and_our_own_output_are_not_indexed() {
    let site = Site::of([
        ("a", "search"),
        ("404", "search lost"),
        ("ru/404/index.html", "search gone"),
        ("posts/500", "search post"),
    ]);
    assert!(!site.build(&["--out", "site/other"]).stdout.contains("findling/index.html"));
    site.build(&[]);
    assert_eq!(site.find_set("search"), "a posts/500");
}

#[test]
fn a_rebuild_removes_only_its_own_old_files() {
    let site = Site::of([("a", "first words")]);
    let old = files(&site.path("site/findling/data"));
    let foreign = ["notes.txt", "data/mine.bin", "data/0123456789ab.bin", "data/deep/file"];
    foreign.iter().for_each(|name| site.write(&format!("site/findling/{name}"), "mine"));
    site.write("site/a.html", "second words");
    site.build(&[]);
    assert!(foreign.iter().all(|name| std::fs::read(site.path(&format!("site/findling/{name}"))).unwrap() == b"mine"));
    site.build(&["--out", "fresh"]);
    let fresh = files(&site.path("fresh/data"));
    assert!(old.keys().any(|name| !fresh.contains_key(name)));
    assert!(old.keys().all(|name| site.path("site/findling/data").join(name).exists() == fresh.contains_key(name)));
    assert_eq!(site.find("second"), "a");
}

#[test]
fn a_foreign_file_is_never_overwritten() {
    let site = Site::unbuilt([("index", "home page")]);
    assert!(site.build(&["--out", "site"]).stdout.contains("findling.html"));
    assert_eq!(std::fs::read(site.path("site/index.html")).unwrap(), b"home page");
    site.write("out/findling.js", "my script");
    site.run(&["build", "site", "--out", "out"]).assert_fails(1, "findling.js was not written by Findling");
    assert_eq!(files(&site.path("out")).into_values().collect::<Vec<_>>(), [b"my script"]);
}

#[test]
fn a_failed_or_killed_build_leaves_the_last_bundle_working() {
    let site = crate::support::generated(5, 60, 300);
    site.write("site/kept.html", "heron");
    site.build(&[]);
    site.write("empty/readme.txt", "");
    site.run(&["build", "empty", "--out", "site/findling"]).assert_fails(1, "no HTML pages");
    for round in 0..8 {
        site.write("site/f0/changing.html", format!("round {round}"));
        let before = std::fs::read_dir(site.path("site/findling/data")).unwrap().count();
        let mut build = site.command(&["build", "site", "--quiet"]).spawn().unwrap();
        // The moment that matters is while files are being written.
        while build.try_wait().unwrap().is_none()
            && std::fs::read_dir(site.path("site/findling/data")).unwrap().count() <= before + round
        {}
        build.kill().unwrap();
        build.wait().unwrap();
        assert_eq!(site.find("heron"), "kept");
    }
    site.build(&[]);
    site.build(&["--out", "fresh"]);
    assert!(files(&site.path("site/findling")) == files(&site.path("fresh")));
}

#[test]
fn markup_in_text_stays_text() {
    let site = Site::of([("a", "<title>&lt;b&gt;Tabs</title>Write &lt;img src=\"x\" onerror='go()'&gt; &amp; tabs")]);
    assert_eq!(
        site.excerpt("write"),
        "<mark>Write</mark> &lt;img src=&quot;x&quot; onerror=&#39;go()&#39;&gt; &amp; tabs"
    );
    assert_eq!(site.search("tabs")["hits"][0]["title"], "<b>Tabs");
}
