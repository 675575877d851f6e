//! Documents from crawls and archives, and those that a folder's pages link to.

use crate::server::{Server, page, reply};
use crate::shared::{pdf, sample};
use crate::{Work, has};

#[test]
fn a_hit_in_a_crawled_pdf_opens_its_page_and_a_bad_one_costs_only_itself() {
    let site = Server::linking("/a.pdf /b.pdf /notes /broken.pdf /locked.pdf /scan.pdf /x.rst.txt /twin /twin.txt");
    let key = "a".repeat(32);
    let lock = format!("/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -1/O({key})/U({key})>>");
    site.set("/a.pdf", reply("application/pdf", pdf(&["Leaves", "", "</pre> <b>samovar &lt;"], "")));
    site.set("/b.pdf", reply("application/octet-stream", pdf(&["Kettle"], "")));
    site.set("/broken.pdf", reply("application/pdf", "%PDF-1.4 and no more"));
    site.set("/locked.pdf", reply("application/pdf", pdf(&["Secret"], &lock)));
    site.set("/scan.pdf", reply("application/pdf", pdf(&[""], "")));
    site.set("/notes", reply("text/plain; charset=koi8-r", encoding_rs::KOI8_R.encode("Заметки\r\n\r\nо чае").0));
    for source in ["/x.rst.txt", "/twin.txt"] {
        site.set(source, reply("text/plain", "markup"));
    }
    site.set("/twin", reply("text/html", "<p data-findling-body>Only marked pages count, and documents"));
    let work = Work::new();
    work.crawl(&[&site.url("/")]);
    let said = work.expect(0, &["build", "store"]);
    for part in ["broken.pdf: a damaged PDF", "locked.pdf: an encrypted PDF", "scan.pdf: a PDF without text"] {
        has(&said, part);
    }
    assert_eq!(work.hits("samovar"), [site.url("/a.pdf#page=3")]);
    let shown = work.expect(0, &["search", "findling", "samovar", "--json"]);
    ["Tea & <Cups>", "Page 3", "&lt;/pre&gt; &lt;b&gt;", "&amp;lt;"].into_iter().for_each(|part| has(&shown, part));
    assert_eq!(work.hits("kettle"), [site.url("/b.pdf#page=1")]);
    assert_eq!(work.hits("чай OR заметки"), [site.url("/notes")]);
    assert!(work.hits("markup").is_empty() && work.hits("\"page 3\"").is_empty());
}

#[test]
fn a_folder_gives_only_the_documents_that_a_published_page_links_to() {
    let work = Work::new();
    let links = ["a%20b.pdf#page=2", "/zh.txt?v=1", "_sources/x.txt", "src/guide.txt", ".git/x.txt", "out.txt"];
    work.write("site/guide.html", links.map(|href| format!("<a href='{href}'>file</a>")).concat());
    work.write("site/draft.html", "<meta name=robots content=noindex><a href=draft-notes.txt>file</a>");
    work.write("site/a b.pdf", pdf(&["Leaves", "Samovar"], ""));
    work.write("site/zh.txt", "\u{FEFF}说明\r\n\r\n我们喝乌\r\n龙茶");
    work.write("site/unlinked.pdf", pdf(&["secret"], ""));
    for name in ["_sources/x.txt", "src/guide.txt", ".git/x.txt", "draft-notes.txt", "../outside.txt"] {
        work.write(&format!("site/{name}"), "secret");
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(work.path("outside.txt"), work.path("site/out.txt")).unwrap();
    has(&work.expect(0, &["build", "site", "--out", "findling", "--base-url", "/"]), "Indexed 3 pages");
    assert_eq!(work.hits("samovar"), ["/a%20b.pdf#page=2"]);
    assert_eq!(work.hits("\"乌龙茶\""), ["/zh.txt"]);
    assert!(work.hits("secret").is_empty());
}

#[test]
fn documents_are_read_from_a_crawl_and_its_archive_and_other_formats_are_named() {
    let links = "/a.docx /b.odt /c.epub /d.md /raw /download /slides.pptx /old /guide /guide.md /hidden";
    let (site, work) = (Server::linking(links), Work::new());
    site.set("/a.docx", reply("application/octet-stream", sample("writer.docx")));
    site.set("/b.odt", reply("application/vnd.oasis.opendocument.text", sample("writer.odt")));
    site.set("/c.epub", reply("application/zip", sample("pandoc.epub")));
    site.set("/d.md", reply("text/plain", "# Kettles\n\nA **whistle**. <!-- secret -->"));
    let docx = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";
    site.set("/download", reply(docx, sample("pandoc.docx")));
    site.set("/raw", reply("text/markdown", "Another whistle"));
    site.set("/old", reply("application/msword", "old"));
    site.set("/guide.md", reply("text/markdown", "secret"));
    site.set("/hidden", reply("text/html", "<meta name=robots content=noindex><a href=/src/page.md>Source</a>"));
    site.set("/src/page.md", reply("text/markdown", "secret"));
    work.crawl(&[&site.url("/")]);
    work.expect(0, &["export", "--store", "store", "site.warc.gz"]);
    let said = work.expect(0, &["build", "store"]);
    has(&said, &format!("2 pages (in a format that is not read): {}, {}", site.url("/old"), site.url("/slides.pptx")));
    assert!(work.hits("secret").is_empty());
    for source in ["store", "site.warc.gz"] {
        has(&work.expect(0, &["build", source]), "slides.pptx");
        let mut found = work.hits("footnoted OR самовар OR whistle OR secret");
        found.iter_mut().for_each(|url| url.truncate(url.find('#').unwrap_or(url.len())));
        found.sort();
        assert_eq!(found, ["/a.docx", "/b.odt", "/c.epub", "/d.md", "/download", "/raw"].map(|path| site.url(path)));
    }
}

#[test]
fn more_large_files_than_fit_in_memory_take_turns() {
    let (site, work) = (Server::new(|_| reply("application/pdf", vec![b' '; 3_000_000])), Work::new());
    site.set("/", page("Home", &(0..20).map(|number| format!("{number}.pdf ")).collect::<String>()));
    has(&work.crawl(&[&site.url("/"), "--per-host", "20"]), "21 fetched");
}

#[test]
fn xhtml_gives_its_text_and_links() {
    let (site, work) = (Server::linking(""), Work::new());
    let xhtml =
        "<?xml version='1.0' encoding='koi8-r'?><html><script src='a.js'/><p>чай <a href='/next'>on</a></p></html>";
    site.set("/", reply("application/xhtml+xml", encoding_rs::KOI8_R.encode(xhtml).0));
    work.crawl(&[&site.url("/")]);
    assert_eq!(work.pages(), ["/", "/next"]);
    work.expect(0, &["build", "store"]);
    assert_eq!(work.hits("чай"), [site.url("/")]);
}
