//! Records from tables and JSON arrays.

use crate::shared::everything;
use crate::support::{Output, Site, word};
use serde_json::json;

fn build(name: &str, bytes: impl AsRef<[u8]>, settings: &str) -> (Site, Output) {
    let site = Site::empty();
    site.write(name, bytes);
    site.write("findling.toml", settings);
    let output = site.run(&["build", name, "--out", "site/findling"]);
    (site, output)
}

#[test]
fn any_way_of_saving_a_table_gives_the_bundle_of_its_json_lines() {
    let mut random = fastrand::Rng::with_seed(3);
    let marks = [" ", ", ", "; ", "\t", " \"", "\n", "\n\n# ", " | ", " чай "];
    let mut cell = |n| format!("{}{}{}", word(n), marks[random.usize(..marks.len())], word(n + 1));
    let rows: Vec<[String; 4]> = (0..30).map(|n| [format!("/p{n}"), cell(n), cell(n + 40), cell(n % 3)]).collect();
    let objects =
        Vec::from_iter(rows.iter().map(|[url, title, text, kind]| {
            json!({"url": url, "title": title, "text": text, "Kind": kind}).to_string()
        }));
    let bundle = |name: &str, bytes: &[u8]| {
        let (site, output) = build(name, bytes, "");
        assert_eq!(output.stderr, "", "{name}");
        crate::support::files(&site.path("site/findling"))
    };
    let expected = bundle("a.jsonl", objects.join("\n").as_bytes());
    let table = |top: &str, header: [&str; 4], separator: &str, end: &str| {
        let quoted = |cell: &String| format!("\"{}\"", cell.replace('"', "\"\""));
        let lines = rows.iter().map(|row| row.each_ref().map(quoted).join(separator) + end);
        [top, &header.join(separator), end, &String::from_iter(lines)].concat()
    };
    let utf16 = |text: String| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let files = [
        ("a.csv", table("", ["url", "title", "text", "Kind"], ",", "\n").into_bytes()),
        ("b.CSV", table("\u{FEFF}sep=;\r\n", ["URL", " Name ", "Description", "Kind"], ";", "\r\n").into()),
        (
            "c.tsv",
            utf16(table("\u{FEFF}Books, 2024\t\t\r\t\r", ["Ссылка", "Название", "ОПИСАНИЕ", "Kind"], "\t", "\r")),
        ),
        ("d.json", format!("[{}]", objects.join(",")).into()),
        ("e.json", format!("{{\"total\": 30, \"items\": [\n{}]}}", objects.join(",\n")).into()),
    ];
    for (name, bytes) in files {
        assert!(bundle(name, &bytes) == expected, "{name}");
    }
}

#[test]
fn settings_map_columns_and_build_addresses() {
    let table = "Шифр;Книга;Том;Автор;Темы;Обложка;Год;Статус;Заметки\n\
        Ч 1/2?;О чае;2;Цапля;чай | история;img/a b.png;1901;;secret\n\
        Ч-3;secret;;;;;;Черновик;\n\
        #Н/Д;Без шифра;;;;;;;\n";
    let settings = r#"
        [[records]]
        file = "other.csv"
        url = "Elsewhere"
        [[records]]
        file = "books.csv"
        encoding = "windows-1251"
        url = "https://example.org/item?id={шифр}"
        title = "{Книга} {Том}"
        split = { "Темы" = "|" }
        fields = { author = "Автор", image = "/covers/{+Обложка}", state = "Статус" }
        [fields]
        "заметки" = false
    "#;
    let (site, output) = build("books.csv", encoding_rs::WINDOWS_1251.encode(table).0, settings);
    assert!(output.stderr.contains("books.csv:4: it has no \"url\""), "{}", output.stderr);
    let found = site.search("цапля");
    let hit = &found["hits"][0];
    assert_eq!([&hit["url"], &hit["title"]], ["https://example.org/item?id=%D0%A7%201%2F2%3F", "О чае 2"]);
    assert_eq!([&hit["meta"]["author"], &hit["meta"]["image"]], ["Цапля", "/covers/img/a b.png"]);
    assert_eq!(found["facets"]["Темы"], json!({"история": 1, "чай": 1}));
    assert!(found["facets"]["Год"].is_null() && hit["meta"]["Автор"].is_null());
    assert!(!everything(&site.path("site/findling")).contains("secret"));
    assert!(site.succeed(&["inspect", "books.csv", "books.csv:2"]).stdout.contains("О чае 2"));
}

#[test]
fn a_column_that_is_held_back_is_not_taken_for_the_text() {
    let (site, _) =
        build("a.csv", "url,title,Description,Internal note\n/a,Tea,secret,secret", "[fields]\ndescription = false");
    assert_eq!(site.find("tea"), "a");
    assert!(!everything(&site.path("site/findling")).contains("secret"));
}

#[test]
fn a_fault_is_named_with_its_place_and_its_cure() {
    let cases: [(&str, &[u8], &str, &str); 8] = [
        (
            "a.csv",
            b"Books\nID;Title\n1;Tea",
            "",
            "no column holds an address: its columns are ID, Title. Under [records]",
        ),
        ("a.csv", b"url,Book\n/a,Tea", "", "no column holds a title"),
        ("a.csv", b"ID,Title\n1,Tea", "[records]\nurl = '/{Code}'", "it has no column \"Code\""),
        ("a.csv", b"ID,Title\n1,Tea", "[records]\nurl = '/{ID'", "findling.toml:2: a { is not closed"),
        ("a.csv", b"url,title\n/a,\"Tea\n/b,\"Cup\"\n", "", "the row on line 2 is left open"),
        ("a.csv", b"url,title\n/a,\xD7\xE0\xE9", "", "a.csv:2: this is not UTF-8 text"),
        ("a.json", b"[{\"url\": \"/a\"},\n{]", "", "line 2"),
        ("a.json", b"{\"url\": \"/a\"}\n{}", "", "name it .jsonl"),
    ];
    for (name, bytes, settings, cause) in cases {
        build(name, bytes, settings).1.assert_fails(1, cause);
    }
    let (site, output) = build("a.csv", "url,title,\n/a,\"Green\ntea\",1\n/b,Tea,black,2\n", "");
    assert!(output.stderr.contains("a.csv:4: it has more cells") && output.stderr.contains("column 3 has no heading"));
    assert_eq!(site.find("tea"), "a");
}

#[test]
fn no_spelling_makes_a_facet_of_numbers_or_dates() {
    let site = Site::empty();
    let cells = "$12.50;1.2E+03;１２;14/03/2021;14 Mar 2021;March 4, 2021;2021年3月4日;128 GB";
    site.write("books.csv", format!("url;title;a;b;c;d;e;f;g;storage\n/1;Tea;{cells}\n/2;More tea;{cells}"));
    site.succeed(&["build", "books.csv", "--out", "site/findling"]);
    assert_eq!(site.search("tea")["facets"], json!({"storage": {"128 GB": 2}}));
}
