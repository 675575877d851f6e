//! What the targets in `bin/` share. `scripts/fuzz` runs them.

use findling::{BuildOptions, Folder, IndexOptions, Source};
use findling_core::Results;
use std::path::{Path, PathBuf};

/// Builds the example site, and a page with fields, into a bundle with one data file.
pub fn example_bundle(name: &str) -> PathBuf {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let out = here.join("target/bundles").join(name);
    let sources = [
        Source::Folder(Folder::new(here.join("../examples/site"), false)),
        Source::Records(here.join("records.jsonl")),
    ];
    let glossary = vec![vec!["green tea".into(), "绿茶".into(), "зелёный чай".into()]];
    let index = IndexOptions { max_files: Some(1), glossary, ..IndexOptions::default() };
    findling::build(&sources, &out, &BuildOptions { index, ..BuildOptions::default() }).unwrap();
    out
}

/// An excerpt is escaped HTML whose only tag is `<mark>`.
pub fn check_excerpts(results: &Results) {
    for hit in &results.hits {
        assert_eq!(hit.excerpt.matches("<mark>").count(), hit.excerpt.matches("</mark>").count(), "{hit:?}");
        assert!(!hit.excerpt.replace("<mark>", "").replace("</mark>", "").contains(['<', '>']), "{hit:?}");
    }
}
