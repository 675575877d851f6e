//! What must not be published, and what must not be lost.

use crate::shared::everything;
use crate::support::{Site, files};

#[test]
fn private_text_never_enters_the_bundle() {
    let site = Site::unbuilt([
        ("a.html", r#"<meta name="ROBOTS" content="nofollow, NOINDEX"><title>zqhiddena</title>zqhiddenb <a href=open.html>zqhiddenc</a>"#),
        ("b.html", "<meta name=findling content=none>zqhiddend"),
        (".drafts/c.html", "zqhiddene"),
        ("notes.txt", "zqhiddenf"),
        ("docs/.old/a.html", "zqhiddenaa"),
        (".env.html", "zqhiddenab"),
        (".drafts/linked.txt", "zqhiddenac"),
        ("404.html", "zqhiddenad <a href=open.html>zqhiddenae</a> <a href=notes.txt>x</a>"),
        ("more.txt", "zqhiddenaf"),
        ("_sources/more.rst.txt", "zqhiddenag"),
        ("late.html", "<p>zqhiddenah</p><meta name=robots content=noindex>"),
        (
            "more.html",
            "<h1>More<script>zqhiddenai</script><i data-findling-ignore>zqhiddenaj</i></h1>
             <a href=more.txt>a</a> <a href=_sources/more.rst.txt>b</a> <a href=.drafts/linked.txt>c</a> <a href=out.txt>d</a>
             <a href=open.html>open<i data-findling-ignore>zqhiddenak</i><style>zqhiddenal</style></a>
             <p data-findling-meta=note data-findling-filter=note>n<script>zqhiddenam</script><!-- zqhiddenan -->
             <i data-findling-ignore>zqhiddenao</i><i class=secret>zqhiddenap</i></p>
             <section id=zqhiddenaq data-findling-section=zqhiddenar data-findling-ignore>x</section><h2>Next</h2>
             <p data-findling-ignore=all data-findling-meta=a:zqhiddenas></p><svg><script>zqhiddenat</script></svg>
             <p onclick=zqhiddenau() style=--zqhiddenav:0><script type=application/ld+json>\"zqhiddenaw\"</script>
             <![CDATA[zqhiddenax]]><?php zqhiddenay ?><a href=file:///home/zqhiddenaz>e</a><!-- zqhiddenba",
        ),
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
        ("outside/x.html", "site/out.txt"),
        ("site/.drafts/c.html", "site/c.html"),
        ("site", "site/loop"),
    ] {
        std::os::unix::fs::symlink(site.path(target), site.path(link)).unwrap();
    }
    site.write("site/findling/index.html", r#"<meta name="generator" content="Findling">zqhiddenv"#);
    site.write("site/findling.toml", "exclude = ['.secret'] # zqhiddenw");
    site.write("records.jsonl", r#"{"url": "https://me:zqhiddenx@example.org/a", "text": "record"}"#);
    site.build(&["records.jsonl", "--base-url", "https://me:zqhiddeny@example.org/"]);
    let everything = everything(&site.path("site/findling"));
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
    assert!(!site.build(&["--out", "site/other"]).stdout.contains("findling/"));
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
fn markup_in_text_stays_text() {
    let site = Site::of([("a", "<title>&lt;b&gt;Tabs</title>Write &lt;img src=\"x\" onerror='go()'&gt; &amp; tabs")]);
    assert_eq!(
        site.excerpt("write"),
        "<mark>Write</mark> &lt;img src=&quot;x&quot; onerror=&#39;go()&#39;&gt; &amp; tabs"
    );
    assert_eq!(site.search("tabs")["hits"][0]["title"], "<b>Tabs");
}

#[test]
fn what_keeps_text_private_may_have_any_case_and_spaces() {
    let site = Site::unbuilt([
        ("a.html", "<meta name=' Robots ' content=' NoIndex '>zqhiddena"),
        ("b.html", "<meta name=' FINDLING' content='\tNONE\n'>zqhiddenb"),
        ("c.html", "<meta name=Generator content=' findling '>zqhiddenc"),
        ("notes.txt", "zqhiddend"),
        (
            "open.html",
            "<p>visible <a href=notes.txt REL=' NoFollow '>x</a>
             <p DATA-FINDLING-IGNORE=ALL data-findling-meta=a:zqhiddene>
             <p data-pagefind-ignore=' All '><i data-findling-filter=b>zqhiddenf</i>
             <p aria-hidden=' TRUE ' role=dialog>zqhiddeng<p HIDDEN=' Hidden '>zqhiddenh<p style='DISPLAY:\n\tNone'>zqhiddeni",
        ),
    ]);
    site.write(
        "records.jsonl",
        r#"{"url": "/d", "text": "zqhiddenj", " NoIndex": " TRUE "}
           {"url": "/e", "text": "zqhiddenk", "Robots": " NOINDEX "}
           {"url": "/f", "text": "visible record", "noindex": " False "}"#,
    );
    site.build(&["records.jsonl"]);
    assert!(!everything(&site.path("site/findling")).contains("qhidden"));
    assert_eq!(site.find_set("visible"), "f open");
}
