//! What a release promises: old settings, help, completions and licence notices.

use crate::support::{Site, files};
use serde_json::{Value, json};
use std::path::Path;

#[test]
fn the_settings_of_the_first_release_are_read_whole() {
    let page = |text: &str, day: u8| {
        format!(
            "<title>Day {day}</title><meta name=author content=Heron><main>stray</main><div id=post><h2>Notes</h2>\
             {text} <b>bold</b> <i class=advert>advert</i> <i id=related>related</i> <a href=a.html>first</a>\
             <i class=topic>Tea</i> <time data-day=2020-01-0{day}>then</time></div>"
        )
    };
    let site = Site::unbuilt([("a", page("торговля approved", 1)), ("b", page("他喜欢茶多 贸易", 2))]);
    for (name, bytes) in files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/settings-v1")) {
        site.write(name.to_str().unwrap(), bytes);
    }
    assert_eq!(site.build(&[]).stderr, "");
    let search = |query: &str| -> Value {
        let found = site.succeed(&["search", "published/search", query, "--json", "--sort", "date:desc"]);
        serde_json::from_str(&found.stdout).unwrap()
    };
    let trade = search("trade");
    assert_eq!([&trade["total"], &trade["facets"]["topic"]], [&json!(2), &json!({ "Tea": 2 })]);
    assert!(trade["hits"][0]["url"].as_str().unwrap().starts_with("https://example.org/docs/b.html"));
    assert_eq!(
        trade["hits"][0]["meta"],
        json!({ "author": "Heron", "date": "2020-01-02", "title": "Day 2", "topic": "Tea" })
    );
    assert_eq!(["stray", "advert", "related", "approved"].map(|word| search(word)["total"].clone()), [0, 0, 0, 1]);

    // No line is passed over: the bundle is another without it.
    let settings = std::fs::read_to_string(site.path("findling.toml")).unwrap();
    let bundle_of = |settings: &str| {
        site.write("findling.toml", settings);
        site.build(&["--out", "again"]);
        std::fs::read(site.path("again/findling.js")).unwrap()
    };
    let (dictionary, others): (Vec<_>, Vec<_>) =
        settings.lines().filter(|line| line.contains(" = ")).skip(1).partition(|line| line.starts_with("dictionary"));
    // Only the dictionary needs Chinese, which is slow to load.
    for (text, lines) in [("他喜欢茶多", dictionary), ("other words", others)] {
        site.write("site/b.html", page(text, 2));
        let whole = bundle_of(&settings);
        lines.iter().for_each(|line| assert!(bundle_of(&settings.replace(line, "")) != whole, "{line}"));
    }
}

#[test]
fn completions_are_written_for_each_shell() {
    let site = Site::empty();
    for shell in ["bash", "zsh", "fish", "PowerShell", "elvish"] {
        assert!(site.succeed(&["completions", shell]).stdout.contains("base-url"), "{shell}");
    }
    site.run(&["completions", "dos"]).assert_fails(2, "bash");
}

#[test]
#[cfg_attr(windows, ignore = "needs bash")]
fn bash_completes_a_flag() {
    let site = Site::empty();
    site.write("script", site.succeed(&["completions", "bash"]).stdout);
    let press_tab = "source ./script; COMP_WORDS=(findling build --stand); COMP_CWORD=2; \
                     _findling findling --stand build; echo $COMPREPLY";
    let offered = std::process::Command::new("bash").args(["-c", press_tab]).current_dir(site.path("")).output();
    assert_eq!(offered.unwrap().stdout, b"--standalone\n");
}

#[test]
fn the_notices_name_code_and_data() {
    let site = Site::empty();
    let (binary, runtime) = (site.succeed(&["licenses"]).stdout, site.succeed(&["licenses", "--runtime"]).stdout);
    for name in ["Martin Porter", "OpenCC", "Rust standard library", "wasm-bindgen", "Permission is hereby granted"] {
        assert!(binary.contains(name) && runtime.contains(name), "{name}");
    }
    for name in ["Sun Junyi", "reqwest", "Mozilla Public License"] {
        assert!(binary.contains(name) && !runtime.contains(name), "{name}");
    }
}

#[test]
fn each_search_option_is_in_the_types_the_manual_and_the_help() {
    let site = Site::of([("a", "tea")]);
    let types = std::fs::read_to_string(site.path("site/findling/findling.d.ts")).unwrap();
    let manual = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/api.md")).unwrap();
    let help = site.succeed(&["search", "--help"]).stdout;
    for option in findling_core::Request::OPTIONS {
        assert!(types.contains(&format!("  {}?: ", option.name)), "{}", option.name);
        assert!(manual.contains(&format!("| `{}` |", option.name)), "{}", option.name);
        assert!(help.contains(&format!("--{} ", option.parameter)), "{}", option.name);
    }
}
