//! PDF and plain text, from crawls and from folders. Needs `pdftotext`.

use crate::server::{Server, page, reply};
use crate::{Work, has};

/// A PDF with a line of text on each page. `trailer` is added to its trailer's dictionary.
pub fn pdf(pages: &[&str], trailer: &str) -> Vec<u8> {
    let kids: String = (0..pages.len()).map(|page| format!("{} 0 R ", 4 + 2 * page)).collect();
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        format!("<</Type/Pages/Count {}/Kids[{kids}]/MediaBox[0 0 600 800]>>", pages.len()),
        "<</Title(Tea & <Cups>)>>".to_owned(),
    ];
    for text in pages {
        let font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>";
        objects.push(format!("<</Type/Page/Parent 2 0 R/Resources{font}/Contents {} 0 R>>", objects.len() + 2));
        let stream = format!("BT /F 12 Tf 50 700 Td ({text}) Tj ET");
        objects.push(format!("<</Length {}>>stream\n{stream}\nendstream", stream.len()));
    }
    let (mut file, mut table) = (String::from("%PDF-1.4\n"), String::from("0000000000 65535 f \n"));
    for (object, number) in objects.iter().zip(1..) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (size, start) = (objects.len() + 1, file.len());
    let trailer = format!("trailer<</Size {size}/Root 1 0 R/Info 3 0 R{trailer}>>");
    format!("{file}xref\n0 {size}\n{table}{trailer}\nstartxref\n{start}\n%%EOF\n").into()
}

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
fn a_missing_pdftotext_is_named_once() {
    let (site, work) = (Server::new(|_| reply("application/pdf", pdf(&["Leaves"], ""))), Work::new());
    site.set("/", page("Home", "a.pdf b.pdf"));
    let output = work.command(&["build", &site.url("/"), "--delay", "0"]).env("PATH", "").output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success() && said.matches("poppler-utils").count() == 1, "{said}");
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
