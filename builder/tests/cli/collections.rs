//! Which documents of a folder are published.

use crate::shared::{everything, pdf};
use crate::support::Site;

#[test]
fn a_folder_without_html_is_a_collection_in_each_build() {
    let site = Site::unbuilt([
        ("notes/a b.md", "# Tea"),
        ("b.txt", "Green tea"),
        ("slides.pptx", "secret"),
        ("list.csv", "url,title\n/a,secret"),
        ("~$open.docx", "secret"),
        (".trash/c.md", "secret"),
        ("_drafts/d.md", "secret"),
        ("staff/e.md", "secret"),
        ("robots.txt", "User-agent: *\nDisallow: /staff/"),
    ]);
    site.write("site/c.PDF", pdf(&["Black tea"], ""));
    // Later builds find the search page and the single file of the earlier ones.
    for flags in [&["--out", "site/findling", "--standalone", "site/all.html"][..], &[]] {
        let built = site.build(flags);
        assert_eq!(site.find_set("tea"), "b.txt c.PDF notes/a%20b.md");
        for line in
            ["(in a format that is not read): slides.pptx", "name it as a source): list.csv", "private): _drafts"]
        {
            assert!(built.stdout.contains(line), "{}", built.stdout);
        }
        assert!(!built.stderr.contains("open.docx") && !everything(&site.path("site/findling")).contains("secret"));
    }
}

#[test]
fn a_single_file_is_read_without_its_neighbours() {
    let site = Site::unbuilt([("a.md", "Green tea"), ("b.md", "Black tea"), ("c.html", "White tea")]);
    site.succeed(&["build", "site/a.md"]);
    assert_eq!(site.find("tea"), "a.md");
    site.succeed(&["build", "site/c.html", "site/b.md=/files/"]);
    assert_eq!(site.find_set("tea"), "c files/b.md");
    site.write("site/.htaccess", "Require all denied");
    site.run(&["build", "site/a.md"]).assert_fails(1, "closed to the public");
}

#[test]
fn a_site_publishes_neither_unlinked_documents_nor_the_sources_of_its_pages() {
    let links = ["linked.md", "index.md", "guide/_index.md", "hidden.md", "faq.html.md", "slides.ppt"];
    let site = Site::unbuilt([
        ("index.html", links.map(|href| format!("<a href={href}>file</a>")).concat().as_str()),
        ("guide/index.html", "<a href=/content/guide.md>Edit</a>"),
        ("faq.html", "Questions"),
        ("hidden.html", "<meta name=robots content=noindex>secret"),
        ("linked.md", "Green tea"),
    ]);
    for name in links[1..].iter().chain(&["content/guide.md", "content/unlinked.md"]) {
        site.write(&format!("site/{name}"), "secret");
    }
    let summary = site.build(&[]).stdout;
    assert!(summary.contains("5 pages (source of a page)") && summary.contains("not read): slides.ppt"), "{summary}");
    assert_eq!(site.find("tea"), "linked.md");
    assert!(!everything(&site.path("site/findling")).contains("secret"));
}

#[test]
fn a_site_whose_pages_are_all_left_out_is_no_collection() {
    let site =
        Site::unbuilt([("a.html", "Staff"), ("b.md", "secret"), ("robots.txt", "User-agent: findling\nDisallow: /a")]);
    site.run(&["build", "site"]).assert_fails(1, "nothing to index");
}

#[test]
fn a_collection_that_a_site_links_into_gets_a_warning() {
    let site = Site::unbuilt([("index", "<a href=/files/a.md>Notes</a>")]);
    site.write("files/a.md", "Green tea");
    site.write("files/b.md", "Black tea");
    let warnings = site.build(&["files=/files/"]).stderr;
    assert!(warnings.contains("no page links to are published too: files/b.md"), "{warnings}");
    assert_eq!(site.find_set("tea"), "files/a.md files/b.md");
}
