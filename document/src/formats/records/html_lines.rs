//! Reads a file named `*.html.jsonl`, each line of which is a whole web page: `{"url": "/about/", "html": "<h1>…"}`.
//! Programs hand over in it the pages that they have in no file.

use super::lines::{Line, lines, parse};
use crate::formats::{Format, PageSink, RawPage};
use crate::skip::Skip;
use crate::web::links::{self, FOLDER_ROOT};
use anyhow::{Context, Result};
use encoding_rs::UTF_8;
use rayon::prelude::*;
use std::path::Path;
use url::Url;

pub fn is_html_lines(path: &Path) -> bool {
    path.to_string_lossy().to_ascii_lowercase().ends_with(".html.jsonl")
}

pub fn read_html_lines(path: &Path, visit: &PageSink) -> Result<()> {
    let cannot_read = || format!("cannot read {}", path.display());
    lines(path).with_context(cannot_read)?.par_bridge().try_for_each(|line| {
        let Line { number, bytes } = line.with_context(cannot_read)?;
        let place = format!("{}:{number}", path.display());
        match page(&bytes) {
            Ok(page) => visit(format!("{place} {}", page.url.as_str().replace(FOLDER_ROOT, "/")), Ok(page)),
            Err(error) => visit(place, Err(Skip::Unreadable(error.to_string()))),
        }
    })
}

fn page(line: &[u8]) -> Result<RawPage> {
    let object = parse(line)?;
    let text =
        |key: &str| object.get(key).and_then(|value| value.as_str()).with_context(|| format!("it has no \"{key}\""));
    let url = links::resolve(&Url::parse(FOLDER_ROOT)?, text("url")?);
    let url = url.context("its \"url\" is neither a path nor an http(s) address")?;
    Ok(RawPage::new(url, Format::Html, text("html")?.into(), Some(UTF_8.name().into())))
}
