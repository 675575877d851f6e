//! Reads the files of a folder.

use super::error_pages::is_error_page;
use super::{FOLDER_ROOT, Format, MAX_PAGE_BYTES, RawPage, Visitor, too_large};
use crate::progress::Progress;
use crate::report::Skip;
use anyhow::{Context, Result};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use rayon::prelude::*;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use url::Url;
use walkdir::WalkDir;

/// A colon is encoded too, so that no file name can pass for a scheme such as `javascript:`.
const UNSAFE_IN_SEGMENT: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'@').remove(b',');

/// A relative path as a URL has it.
pub fn url_path(relative: &Path) -> String {
    relative
        .iter()
        .map(|name| percent_encode(name.as_encoded_bytes(), UNSAFE_IN_SEGMENT).to_string())
        .collect::<Vec<_>>()
        .join("/")
}

pub fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// Whether `path` really lies in `root`, which must be canonical, and not in a dot-folder of it.
pub fn is_public(root: &Path, path: &Path) -> bool {
    path.canonicalize().is_ok_and(|real| real.strip_prefix(root).is_ok_and(|inside| !inside.iter().any(is_hidden)))
}

fn format(path: &Path) -> Option<Format> {
    Format::of_name(&path.file_name()?.to_string_lossy())
}

fn is_html(path: &Path) -> bool {
    format(path).is_some_and(Format::is_page)
}

pub fn name(relative: &Path) -> String {
    relative.iter().map(OsStr::to_string_lossy).collect::<Vec<_>>().join("/")
}

fn walk(root: &Path) -> impl Iterator<Item = Result<walkdir::DirEntry, walkdir::Error>> {
    WalkDir::new(root).min_depth(1).into_iter().filter_entry(|entry| !is_hidden(entry.file_name()))
}

/// The relative paths of the PDF and text files. Only the pages can tell which of them to read.
pub fn documents(folder: &Path) -> Result<Vec<PathBuf>> {
    let root = folder.canonicalize()?;
    let paths = walk(&root).flatten().map(walkdir::DirEntry::into_path);
    let files =
        paths.filter(|path| format(path).is_some() && !is_html(path) && path.is_file() && is_public(&root, path));
    files.map(|path| Ok(path.strip_prefix(&root)?.into())).collect()
}

pub fn read(folder: &Path, progress: Progress, visit: &Visitor) -> Result<()> {
    let root = folder.canonicalize().with_context(|| format!("cannot read {}", folder.display()))?;
    let relative = |path: &Path| path.strip_prefix(&root).unwrap_or(path).to_owned();

    let mut files = Vec::new();
    for entry in walk(&root) {
        match entry {
            // A link to a folder inside the site leads to pages that the walk reaches anyway.
            Ok(entry) if entry.path_is_symlink() && (is_html(entry.path()) || entry.path().is_dir()) => {
                match entry.path().metadata() {
                    Err(error) => visit(name(&relative(entry.path())), Err(Skip::Unreadable(error.to_string())))?,
                    Ok(_) if !is_public(&root, entry.path()) => {
                        visit(name(&relative(entry.path())), Err(Skip::LeavesFolder))?
                    }
                    Ok(target) => files.extend(target.is_file().then(|| relative(entry.path()))),
                }
            }
            Ok(entry) => {
                files.extend((entry.file_type().is_file() && is_html(entry.path())).then(|| relative(entry.path())))
            }
            Err(error) if error.depth() == 0 => {
                return Err(io::Error::from(error)).with_context(|| format!("cannot read {}", folder.display()));
            }
            Err(error) => {
                let cause = error.io_error().map_or_else(|| error.to_string(), io::Error::to_string);
                visit(name(&relative(error.path().unwrap_or(&root))), Err(Skip::Unreadable(cause)))?;
            }
        }
    }

    let bar = progress.bar("Reading", files.len());
    files.par_iter().with_max_len(16).try_for_each(|file| {
        bar.inc(1);
        let is_error = is_error_page(&name(file), |path| root.join(path).exists());
        let page = if is_error { Err(Skip::ErrorPage) } else { read_page(&root, file) };
        visit(name(file), page)
    })
}

pub fn read_page(root: &Path, relative: &Path) -> Result<RawPage, Skip> {
    let read = || {
        let mut file = File::open(root.join(relative))?;
        if file.metadata()?.len() > MAX_PAGE_BYTES {
            return Err(io::Error::other(too_large()));
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = read().map_err(|error| Skip::Unreadable(error.to_string()))?;
    let url = Url::parse(&(FOLDER_ROOT.to_owned() + &url_path(relative)))
        .map_err(|error| Skip::Unreadable(error.to_string()))?;
    RawPage::new(url, format(relative).unwrap_or(Format::Html), bytes, None)
}
