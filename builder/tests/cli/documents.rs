//! What is read from each format of document.

use crate::shared::{everything, pdf, sample};
use crate::support::{Site, word};
use serde_json::json;
use std::io::{Cursor, Write};

fn zip<N: AsRef<str>, P: AsRef<[u8]>>(parts: impl IntoIterator<Item = (N, P)>) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        archive.start_file(name.as_ref(), zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn docx(body: &str, styles: &str) -> Vec<u8> {
    let document = format!("<document><body>{body}</body></document>");
    zip([("word/document.xml", document), ("word/styles.xml", format!("<styles>{styles}</styles>"))])
}

fn odt(body: &str, styles: &str) -> Vec<u8> {
    zip([("content.xml", format!("<content>{styles}<body><text>{body}</text></body></content>"))])
}

fn epub(chapters: &[&str], more: &[(&str, &str)]) -> Vec<u8> {
    let entry = |n| format!("<item id='c{n}' href='text/c%20{n}.xhtml'/><itemref idref='c{n}'/>");
    let mut parts = vec![
        ("META-INF/container.xml".into(), "<container><rootfile full-path='book/p.opf'/></container>".into()),
        ("book/p.opf".into(), format!("<package>{}</package>", String::from_iter((0..chapters.len()).map(entry)))),
    ];
    parts.extend(chapters.iter().zip(0..).map(|(html, n)| (format!("book/text/c {n}.xhtml"), html.to_string())));
    parts.extend(more.iter().map(|(name, text)| (name.to_string(), text.to_string())));
    zip(parts)
}

#[track_caller]
fn assert_no_secret(site: &Site) {
    assert!(!everything(&site.path("site/findling")).to_lowercase().contains("secret"));
}

#[track_caller]
fn assert_finds(site: &Site, name: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert_eq!(site.find(&format!("\"{phrase}\"")), name, "{phrase}");
    }
}

#[test]
fn a_word_processor_s_file_gives_what_its_reader_sees() {
    for name in ["writer.docx", "writer.odt"] {
        let site = Site::of([(name, sample(name))]);
        let seen = ["the teapot with inserted care", "pour slowly and wait", "footnoted remark", "boxed advice"];
        assert_finds(&site, name, &seen);
        assert_finds(&site, name, &["listed oolong", "зелёный чай", "乌龙茶", "shizuoka", "letterhead", "grey heron"]);
        assert_no_secret(&site);
        let hit = &site.search("oolong")["hits"][0];
        assert_eq!([&hit["title"], &hit["meta"]["author"], &hit["section"]], ["Tea & Cups", "Grey Heron", "Kinds"]);
        assert_eq!(site.search_with("oolong", &["--language", "en"])["total"], 1);
    }
}

#[test]
fn pandoc_s_files_and_their_markdown_give_the_same() {
    for name in ["pandoc.docx", "pandoc.epub", "pandoc.md"] {
        let site = Site::of([(name, sample(name))]);
        assert_finds(&site, name, &["самовар стоит на столе", "медный тульский", "иван журавль"]);
        assert_no_secret(&site);
        let hit = &site.search_with("кипяток OR листья", &["--language", "ru"])["hits"][0];
        assert_eq!([&hit["title"], &hit["section"]], ["О чае", "Заварка"], "{name}");
        assert!(hit["meta"]["author"].as_str().unwrap().starts_with("Анна Цапля"));
    }
}

#[test]
fn a_pdf_needs_no_other_program() {
    let site = Site::unbuilt([("a.pdf", sample("writer.pdf"))]);
    assert!(site.command(&["build", "site"]).env("PATH", "").output().unwrap().status.success());
    assert_finds(&site, "a.pdf", &["warm the teapot", "зелёный чай", "乌龙茶", "sencha shizuoka", "grey heron"]);
    assert_eq!(site.search("oolong")["hits"][0]["title"], "Tea & Cups");
}

#[test]
fn a_pdf_s_glyphs_become_words_by_their_positions() {
    let drawn = [
        r"hyphen-) Tj 0 -14 Td (ated word) Tj 0 -14 Td [(ker) 40 (ned) -300 (apart)] TJ (",
        r") Tj 3 Tc (SPACED OUT) Tj 0 Tc 0 -14 Td (doubled) Tj 0.3 0 Td (doubled) Tj 0 -14 Td [(r\302) 445 (esum) 0 (\302) 445 (e)] TJ (",
        r") Tj /Span <</ActualText (replaced)>> BDC (xyz) Tj EMC 0 -14 Td 3 Tr (scanned) Tj 0 -900 Td (secret",
    ];
    let site = Site::of([("a.pdf", pdf(&drawn, ""))]);
    assert_finds(&site, "a.pdf", &["hyphenated word kerned apart", "spaced out doubled résumé", "replaced scanned"]);
    assert_no_secret(&site);
}

#[test]
fn word_s_markup_for_what_readers_do_not_see_keeps_it_out() {
    let run = |text: &str| format!("<r><t>{text}</t></r>");
    let mark = |kind: &str| format!("<r><fldChar fldCharType='{kind}'/></r>");
    let field = |code: &str, result: &str| [&mark("begin"), code, &mark("separate"), result, &mark("end")].concat();
    let secret = run("secret");
    let code = format!("<r><instrText>IF secret</instrText></r>{}", field("", &secret));
    let body = format!(
        "<p><pPr><pStyle val='T'/></pPr>{}</p><p>{}<moveFrom>{secret}</moveFrom><moveTo>{}</moveTo></p>
         <p><pPr><pStyle val='Loop'/></pPr>{secret}<r><rPr><vanish val='0'/></rPr><t>unhidden</t></r></p>
         <p><pPr><rPr><vanish/></rPr></pPr><r><rPr><rPrChange><rPr><vanish/></rPr></rPrChange></rPr><t>shown</t></r></p>
         <tbl><tr><trPr><del/></trPr><tc><p>{secret}</p></tc></tr></tbl>
         <sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent><p>{secret}</p></sdtContent></sdt>
         <p><r><AlternateContent><Choice><p>{}</p></Choice><Fallback><p>{secret}</p></Fallback></AlternateContent></r></p>",
        run("&lt;b&gt;Report"),
        field(&code, &run("result ")),
        run("moved"),
        run("boxed"),
    );
    let styles = "<style styleId='T'><name val='Title'/></style><style styleId='Loop'><basedOn val='H'/></style>
        <style styleId='H'><basedOn val='Loop'/><rPr><vanish/></rPr></style>";
    let site = Site::of([("a.docx", docx(&body, styles))]);
    assert_finds(&site, "a.docx", &["result moved", "unhidden", "shown", "boxed"]);
    assert_eq!(site.search("boxed")["hits"][0]["title"], "<b>Report");
    assert_no_secret(&site);
}

#[test]
fn the_same_holds_for_libreoffice_and_for_books() {
    let body = "<tracked-changes><changed-region id='d'><deletion/></changed-region></tracked-changes>
        <p>kept <change-start change-id='d'/>secret</p><p>secret<change-end change-id='d'/>rest</p>
        <section display='none'><p>secret</p></section><section display='condition' is-hidden='true'><p>secret</p></section>
        <p>secret<hidden-paragraph is-hidden='true'/></p><p>two<s/>words<hidden-text>secret</hidden-text></p>";
    let chapters = [
        "<html><head><title/><link rel='stylesheet' href='../s.css'/></head><body><p class='x'>secret</p>
         <dl><dt><a href='c%201.xhtml#end'>Closing</a></dt></dl><p>Opening <a href='../../index.html'>misleading</a></p><div hidden=''>secret</body></html>",
        "<html><body><script/><h2 id='end'>End</h2><p>Closing chapter</p></body></html>",
    ];
    let book = epub(&chapters, &[("book/s.css", ".x { display: none }"), ("book/unlisted.xhtml", "secret")]);
    let home = b"<a href=a.odt>one</a> <a href=b.epub>other</a>".to_vec();
    let site = Site::of([("a.odt", odt(body, "")), ("b.epub", book), ("index.html", home)]);
    assert_finds(&site, "a.odt", &["kept", "rest", "two words"]);
    assert_finds(&site, "b.epub", &["closing chapter"]);
    assert_eq!(site.search("closing")["hits"][0]["section"], "End");
    assert_eq!(site.find("misleading"), "b.epub");
    assert_no_secret(&site);
}

#[test]
fn a_book_may_be_packed_with_its_folder_and_lack_a_part() {
    let book = zip([
        ("b/META-INF/container.xml", "<rootfile full-path='p.opf'/>"),
        (
            "b/p.opf",
            "<p><item id='a' href='lost.html'/><item id='b' href='c.html'/><itemref idref='a'/><itemref idref='b'/></p>",
        ),
        ("b/c.html", "<p>Chapter</p>"),
    ]);
    assert_eq!(Site::of([("a.epub", book)]).find("chapter"), "a.epub");
}

#[test]
fn a_bitmap_font_without_names_is_read_by_its_codes() {
    let glyph = "<</Type/Font/Subtype/Type3/FontBBox[0 0 1 1]/FontMatrix[.001 0 0 .001 0 0]/CharProcs<<>>/FirstChar 0";
    let font = format!("{glyph}/LastChar 255/Widths[{}]/Encoding<</Differences[]>>>>", "500 ".repeat(256));
    let file = String::from_utf8(pdf(&[r"\361\340\354\356\342\340\360", r"a caf\351 of\034ce"], "")).unwrap();
    let site = Site::of([("a.pdf", file.replace("<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>", &font))]);
    assert_finds(&site, "a.pdf", &["самовар", "café", "office"]);
}

#[test]
fn any_cutting_into_runs_gives_the_visible_words() {
    let mut random = fastrand::Rng::with_seed(7);
    let (mut in_docx, mut in_odt, mut visible) = (String::new(), String::new(), Vec::new());
    for number in 0..60 {
        let (text, is_hidden) = (word(number) + " ", random.u8(..4) == 0);
        let (start, end) = text.split_at(random.usize(..text.len()));
        for piece in [start, end] {
            let (property, style) =
                if is_hidden { ("<vanish/>", "H") } else { [("", ""), ("<b/>", "B")][random.usize(..2)] };
            in_docx += &format!("<r><rPr>{property}</rPr><t>{piece}</t></r>");
            in_odt += &format!("<span style-name='{style}'>{piece}</span>");
        }
        visible.extend((!is_hidden).then(|| word(number)));
    }
    let styles = "<style name='H' family='text'><text-properties display='none'/></style>
        <style name='B' family='text'><text-properties font-weight='bold'/></style>";
    let files =
        [("a.docx", docx(&format!("<p>{in_docx}</p>"), "")), ("a.odt", odt(&format!("<p>{in_odt}</p>"), styles))];
    let site = Site::unbuilt(files);
    for name in ["a.docx", "a.odt"] {
        let shown = site.succeed(&["inspect", "site", name]).stdout;
        assert!(shown.contains(&visible.join(" ")), "{shown}");
    }
}

#[test]
fn a_declared_language_counts_only_if_the_text_is_in_its_script() {
    let styles = "<rPrDefault><rPr><lang val='en-US' eastAsia='zh-CN'/></rPr></rPrDefault>";
    let file = |text| docx(&format!("<p><r><t>{text} 2024</t></r></p>"), styles);
    let site =
        Site::of([("en.docx", file("Green tea")), ("zh.docx", file("绿茶产于 Hangzhou")), ("ru.docx", file("Чай"))]);
    for (language, name) in [("en", "en.docx"), ("zh", "zh.docx")] {
        assert_eq!(crate::support::names(&site.search_with("2024", &["--language", language])), name);
    }
}

#[test]
fn front_matter_gives_what_is_for_readers_and_keeps_drafts_out() {
    let site = Site::unbuilt([
        ("toml.md", "+++\ntitle = 'Kettles'\ndate = 2021-03-04\ntags = ['copper']\ntodo = 'secret'\n+++\nBoil"),
        (
            "crlf.md",
            "\u{FEFF}---\r\nauthor: {name: Heron, email: secret@example.org}\r\n---\r\n![](a.png)\r\n\r\n# `Cups`\r\n",
        ),
        (
            "ruled.md",
            "---\nAn epigraph\n\n---\nPlain `{/* sample */}` <title> {% comment %}secret{% endcomment %} %%secret%% ending",
        ),
        ("hugo.md", "{\"draft\": true}\nsecret"),
        ("pelican.md", "Title: Tea\nStatus: draft\n\nsecret"),
        ("yaml-draft.md", "---\nDraft: yes\n---\nsecret"),
        ("toml-draft.md", "\n+++\ndraft = true\n+++\nsecret"),
        ("jekyll.md", "---\npublished: false\n---\nsecret"),
        ("noindex.md", "---\nrobots: noindex\n---\nsecret"),
        ("broken.md", "---\ntitle: a: b\ndraft: true\n---\nsecret"),
        ("unclosed.md", "---\ndraft: true\n\nsecret"),
    ]);
    let built = site.build(&[]);
    assert!(built.stdout.contains("Skipped 5 pages (draft or private)"), "{}", built.stdout);
    assert!(built.stderr.contains("broken.md: its front matter is not YAML") && built.stderr.contains("line 2"));
    assert_no_secret(&site);
    let hit = &site.search("copper")["hits"][0];
    assert_eq!((&hit["title"], &hit["meta"]), (&json!("Kettles"), &json!({"date": "2021-03-04", "title": "Kettles"})));
    assert_eq!(site.search("heron")["hits"][0]["title"], "Cups");
    assert_finds(&site, "ruled.md", &["epigraph", "plain sample title ending"]);

    site.write("findling.toml", "[fields]\nauthor = false");
    site.build(&[]);
    assert_eq!(site.find("heron"), "");
}

/// A page's content that is compressed twice, and unpacks to 4 GB.
fn pdf_bomb() -> Vec<u8> {
    let mut deflater = flate2::Compress::new(flate2::Compression::best(), false);
    let mut block = Vec::with_capacity(1 << 16);
    deflater.compress_vec(&[b' '; 1 << 20], &mut block, flate2::FlushCompress::Full).unwrap();
    let mut outer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    outer.write_all(&[b"\x78\x9C".as_slice(), &block.repeat(4000), b"\x03\x00"].concat()).unwrap();
    let stream = outer.finish().unwrap();
    let start = format!(
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj\n\
         3 0 obj<</Type/Page/Parent 2 0 R/Contents 4 0 R>>endobj\n\
         4 0 obj<</Filter[/FlateDecode/FlateDecode]/Length {}>>stream\n",
        stream.len()
    );
    [start.as_bytes(), &stream, b"\nendstream endobj\ntrailer<</Root 1 0 R>>"].concat()
}

#[test]
fn a_bomb_or_a_damaged_file_costs_only_itself() {
    let whole = sample("writer.docx");
    let drm = [("META-INF/encryption.xml", "<e><CipherReference URI='book/text/c%200.xhtml'/></e>")];
    let locked = zip([("META-INF/manifest.xml", "<m><encryption-data/></m>")]);
    let bad = [
        (
            "bomb.docx",
            zip([("word/document.xml", vec![b' '; 50_000_001])]),
            "when unpacked, it is larger than the limit",
        ),
        ("bomb.pdf", pdf_bomb(), "reading it takes more memory than the limit of 1 GB"),
        ("deep.odt", odt(&("<p>".repeat(50_000) + &"</p>".repeat(50_000)), ""), "its XML is nested deeper"),
        ("cut.docx", whole[..whole.len() / 2].into(), "a damaged document"),
        ("xml.docx", docx("<p>", ""), "a damaged document: word/document.xml is not XML"),
        ("other.odt", whole.clone(), "a damaged document, or one in another format"),
        ("locked.docx", b"\xD0\xCF\x11\xE0".into(), "an encrypted document"),
        ("locked.odt", locked, "an encrypted document"),
        ("drm.epub", epub(&["x"], &drm), "an encrypted EPUB"),
    ];
    let site = Site::unbuilt(bad.iter().map(|(name, bytes, _)| (*name, bytes)).chain([("good.docx", &whole)]));
    let warnings = site.build(&[]).stderr;
    for (name, _, cause) in bad {
        assert!(warnings.contains(&format!("skipped {name}: {cause}")), "{name}: {warnings}");
    }
    assert_eq!(site.find("oolong"), "good.docx");
}

#[test]
fn a_cache_keeps_a_document_by_its_bytes_alone() {
    let site = Site::unbuilt([("a.docx", sample("writer.docx"))]);
    let row_with = |text: &str| -> u32 {
        let cache = rusqlite::Connection::open(site.path("cache/.findling-cache.sqlite")).unwrap();
        let sql = "SELECT coalesce(max(rowid), 0) FROM entries WHERE instr(value, CAST(? AS BLOB))";
        cache.query_row(sql, [text], |row| row.get(0)).unwrap()
    };
    site.build(&["--cache", "cache"]);
    // Only the document's entry has markup. Reading the file again would give it a new row.
    let row = row_with("<td><p>Sencha");
    std::fs::rename(site.path("site/a.docx"), site.path("site/b.docx")).unwrap();
    site.write("findling.toml", "exclude = 'table'");
    site.build(&["--cache", "cache"]);
    assert!(row > 0 && row_with("<td><p>Sencha") == row);
    assert_eq!([site.find("oolong"), site.find("sencha")], ["b.docx", ""]);
    site.write("site/b.docx", sample("pandoc.docx"));
    site.build(&["--cache", "cache"]);
    assert_eq!([site.find("oolong"), site.find("самовар")], ["", "b.docx"]);
}
