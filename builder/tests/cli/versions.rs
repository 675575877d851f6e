//! Sibling folders that hold versions of one manual.

use crate::support::{FILLER, Site, names, titled, word};
use serde_json::json;

/// Two pages in each folder. One stays the same, and the other has a word for its folder.
fn manual(folders: &[&str]) -> Site {
    let pages = folders.iter().enumerate().flat_map(|(n, folder)| {
        let field = format!("<i data-findling-filter=release:{n}></i><i data-findling-filter=kind:guide></i>");
        [
            (format!("{folder}buttons.html"), titled("Buttons", &format!("Round buttons. {FILLER}"))),
            (format!("{folder}tables.html"), titled("Tables", &format!("{field}Wide tables {}. {FILLER}", word(n)))),
        ]
    });
    Site::of(pages)
}

#[test]
fn a_page_is_one_hit_from_the_newest_version() {
    for folders in [
        ["9.10/", "9.5/", "8.x/"],
        ["docs/latest/", "docs/v10/", "docs/v2/"],
        ["16/", "9.6/", "devel/"],
        ["docs/", "docs/1.0/", "docs/next/"],
    ] {
        let site = manual(&folders);
        assert_eq!(["buttons", "tables"].map(|name| site.find(name).replace(name, "")), [folders[0]; 2]);
        assert!(site.build(&[]).stdout.contains(&format!("Versions, newest first: {}\n", folders.join(", "))));
    }
}

#[test]
fn an_older_version_is_the_hit_when_it_matches_better_or_is_asked_for() {
    let site = manual(&["v3/", "v2/", "v1/"]);
    assert_eq!(site.find(&format!("wide tables {}", word(1))), "v2/tables");
    assert_eq!(site.find(&format!("tables -{}", word(0))), "v2/tables");
    assert_eq!(names(&site.search_with("", &["--category", "v1"])), "v1/buttons v1/tables");
    assert_eq!(site.find("buttons site:v2"), "v2/buttons");
    let results = site.search_with("tables", &["--filter", "release:2"]);
    assert_eq!((names(&results).as_str(), &results["total"]), ("v1/tables", &json!(1)));
    assert_eq!(
        site.search("tables")["facets"],
        json!({ "kind": { "guide": 1 }, "release": { "0": 1, "1": 1, "2": 1 } })
    );

    site.write("site/v1/frames.html", titled("Frames", "kiln"));
    site.write("site/v3/panels.html", titled("Panels", &format!("kiln. {FILLER}")));
    site.build(&[]);
    assert_eq!(site.find("kiln"), "v3/panels v1/frames");
    assert!(site.succeed(&["inspect", "site", "v1/tables.html"]).stdout.contains("merged with v3/tables.html"));
}

#[test]
fn years_chapters_and_release_notes_are_no_versions() {
    assert_eq!(manual(&["2023/", "2024/"]).search("tables")["total"], 2);
    let text = |seed: usize| (0..20).map(|n| word(seed * 20 + n)).collect::<Vec<_>>().join(" ");
    for (folders, files) in [(["1", "2", "3"], &["index", "exercises"][..]), (["v1.0", "v1.1", "v2.0"], &["index"])] {
        let pages = (0..3).flat_map(|n| {
            let page = move |(k, file): (usize, &&str)| {
                (
                    format!("{}/{file}.html", folders[n]),
                    titled(file, &format!("<p>{FILLER}<p>kiln {}", text(n * 2 + k))),
                )
            };
            files.iter().enumerate().map(page)
        });
        assert_eq!(Site::of(pages).search("kiln")["total"], 3 * files.len(), "{folders:?}");
    }
}

#[test]
fn the_settings_overrule() {
    let site = manual(&["v2/", "v1/", "bookworm/", "trixie/"]);
    site.write("findling.toml", "versions = false");
    site.build(&[]);
    assert_eq!(site.search("tables")["total"], 4);
    site.write("findling.toml", "versions = [['trixie', '/bookworm/', 'sid'], ['v1', 'v2']]");
    assert!(site.build(&[]).stderr.contains("versions: no page lies under \"sid\""));
    assert_eq!(site.find_set("tables"), "trixie/tables v1/tables");
}
