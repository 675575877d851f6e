//! A bundle as one HTML file, which works from `file://` with no network.

use super::entry::{self, SCRIPT_NAME};
use super::files;
use super::folder::PAGE_NAMES;
use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use findling_common::files::FolderLock;
use findling_document::GENERATOR;
use std::fs;
use std::path::Path;

/// Fails now, and not after the build, if `file` is someone else's or cannot be written.
pub fn check(file: &Path) -> Result<()> {
    files::ensure_free_or_ours(file, &files::page_mark())?;
    let folder = folder_of(file);
    fs::create_dir_all(folder)
        .and_then(|()| tempfile::tempfile_in(folder))
        .with_context(|| format!("cannot write to {}", folder.display()))?;
    Ok(())
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The language that the bundle's own search page was given.
fn page_language(bundle: &Path) -> Option<String> {
    let mut pages = PAGE_NAMES.iter().filter_map(|name| fs::read_to_string(bundle.join(name)).ok());
    let page = pages.find(|page| page.contains(&files::page_mark()))?;
    Some(page.split_once("lang=\"")?.1.split_once('"')?.0.into())
}

/// Packs the bundle in the folder `bundle` into `file`, and returns its size. `data_files` are the paths of the files
/// in it that searches may read.
pub fn write(bundle: &Path, data_files: &[String], file: &Path, site_folder: Option<&Path>) -> Result<u64> {
    // Outside the site, it links as if it lay at the site's root.
    let depth = || {
        Some(folder_of(file).canonicalize().ok()?.strip_prefix(site_folder?.canonicalize().ok()?).ok()?.iter().count())
    };
    let root = format!("./{}", "../".repeat(depth().unwrap_or(0)));

    let language = page_language(bundle).unwrap_or_else(|| "en".into());
    let mut html = format!(
        "<!doctype html>\n<html lang=\"{language}\">\n<meta charset=\"utf-8\">\n<meta name=\"generator\" content=\"{GENERATOR}\">\n\
         <meta name=\"robots\" content=\"noindex\">\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta name=\"color-scheme\" content=\"light dark\">\n<title>Search</title>\n<body>\n\
         <noscript>Search needs JavaScript.</noscript>\n"
    );
    for name in data_files {
        html.push_str(&format!("<script type=\"text/plain\" id=\"{name}\">"));
        BASE64_STANDARD.encode_string(fs::read(bundle.join(name))?, &mut html);
        html.push_str("</script>\n");
    }
    html.push_str(&format!(
        "<script type=\"text/plain\" id=\"licenses\">\n{}</script>\n",
        findling_dist::RUNTIME_NOTICES
    ));
    let script = fs::read_to_string(bundle.join(SCRIPT_NAME))?;
    let constants = entry::constants(&script);
    html.push_str(&format!("<script>\n{constants}\nconst ROOT=\"{root}\";\n{}</script>\n", findling_dist::STANDALONE));
    let _lock = FolderLock::acquire(folder_of(file))?;
    let _ = fs::remove_file(file.with_file_name(files::UNFINISHED_NAME));
    files::replace(file, html.as_bytes())?;
    Ok(html.len() as u64)
}
