//! A damaged bundle gives the right answer or names the file, and never anything else.

use crate::support::{Site, files, generated, word};

#[test]
fn any_damage_to_any_file_is_named_or_does_not_matter() {
    let (site, mut random) = (generated(1, 30, 200), fastrand::Rng::with_seed(1));
    site.build(&["--max-files", "15"]);
    let query = format!("\"{} {}\" OR {} b", word(0), word(1), word(2));
    let search = || site.run(&["search", "site/findling", &query, "--limit", "30", "--json", "--explain"]);
    let right = search().stdout;
    let all = files(&site.path("site/findling"));
    let mut noticed = Vec::new();
    for (name, bytes) in all.iter().filter(|(name, _)| name.starts_with("data") || name.ends_with("findling.js")) {
        let (path, file_name) =
            (format!("site/findling/{}", name.display()), name.file_name().unwrap().to_str().unwrap());
        let swapped = all.iter().find(|(other, _)| other.parent() == name.parent() && *other != name).unwrap().1;
        let mut flip = |count| {
            let mut flipped = bytes.clone();
            (0..count)
                .for_each(|_| flipped[random.usize(200.min(bytes.len() / 2)..bytes.len())] ^= 1 << random.u8(..8));
            flipped
        };
        let error_page = "<!doctype html><title>Not found</title>".repeat(bytes.len() / 30).into_bytes();
        let halved = bytes[..bytes.len() / 2].to_vec();
        let damages = [flip(1), flip(1), flip(100), halved, vec![], vec![0; bytes.len()], swapped.clone(), error_page];
        for damaged in damages.into_iter().map(Some).chain([None]) {
            match damaged {
                Some(damaged) => site.write(&path, damaged),
                None => std::fs::remove_file(site.path(&path)).unwrap(),
            }
            let output = search();
            if output.stdout != right {
                output.assert_fails(1, file_name);
                assert_eq!(output.stdout, "");
                noticed.push(file_name);
            }
        }
        site.write(&path, bytes);
    }
    noticed.dedup();
    assert!(noticed.len() >= 4 && noticed.contains(&"findling.js"), "{noticed:?}");
}

#[test]
fn a_rebuild_mends_damaged_data() {
    let site = Site::of([("a", "heron")]);
    for (name, bytes) in files(&site.path("site/findling/data")) {
        site.write(&format!("site/findling/data/{}", name.display()), vec![0; bytes.len()]);
    }
    site.write("site/findling/findling.js", "");
    site.build(&[]);
    assert_eq!(site.find("heron"), "a");
}

#[test]
fn an_entry_script_is_checked_whatever_its_line_ends() {
    let site = Site::of([("a", "heron")]);
    let script = std::fs::read_to_string(site.path("site/findling/findling.js")).unwrap();
    site.write("site/findling/findling.js", script.replace('\n', "\r\n"));
    assert_eq!(site.find("heron"), "a");
    site.write("site/findling/findling.js", &script[..script.len() - 10]);
    site.run(&["search", "site", "heron"]).assert_fails(1, "findling.js");
}

#[test]
fn a_bundle_of_another_format_is_to_be_rebuilt() {
    let site = Site::empty();
    site.write("site/findling.js", "// Findling bundle 999 anything\n");
    site.run(&["search", "site", "text"]).assert_fails(1, "rebuild the bundle");
}
