//! Reads the files of a folder.

use super::access::Access;
use anyhow::{Context, Result, ensure};
use findling_common::Progress;
use findling_document::web::links::{self, FOLDER_ROOT};
use findling_document::{Format, MAX_PAGE_BYTES, PageSink, RawPage, Skip, too_large, unread};
use findling_index::corpus::{SourceNotes, UnreadDocument};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use rayon::prelude::*;
use std::ffi::OsStr;
use std::fs;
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

/// Whether a file is a page or a document, be it in a format that is not read.
fn is_wanted(path: &Path) -> bool {
    !is_lock_file(path) && (format(path).is_some() || unread::by_name(&path.to_string_lossy()).is_some())
}

/// Word keeps a file with the user's name beside an open document.
fn is_lock_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"~$"))
}

#[derive(Clone)]
pub struct Folder {
    pub path: PathBuf,
    /// The only file of it that is read, if the source is a single file.
    only_file: Option<PathBuf>,
    /// Where its pages are published. It ends in `/`.
    url: String,
    /// For a folder with a path of its own: the one that is the site's root, whose rules hold for it too.
    pub(super) site_root: Option<PathBuf>,
    publishes_private: bool,
}

impl Folder {
    /// `path` may also be that of one file.
    pub fn new(path: PathBuf, publishes_private: bool) -> Self {
        let (path, only_file) = match path.parent().filter(|_| path.is_file()) {
            Some(parent) => (if parent == Path::new("") { ".".into() } else { parent.into() }, Some(path)),
            None => (path, None),
        };
        Self { path, only_file, url: FOLDER_ROOT.into(), site_root: None, publishes_private }
    }

    /// The folder or file that the user named.
    pub fn named_path(&self) -> &Path {
        self.only_file.as_ref().unwrap_or(&self.path)
    }

    /// `prefix` is a path from the site's root, or a whole URL.
    pub(super) fn with_prefix(self, prefix: &str) -> Result<Self> {
        ensure!(
            self.path.is_dir(),
            "cannot read {}={prefix}: no such file, and no folder before the =",
            self.path.display()
        );
        let url = links::resolve(&Url::parse(FOLDER_ROOT)?, prefix).filter(|url| url.query().is_none());
        let url = url.with_context(|| format!("\"{prefix}\" is no path such as /blog/ and no http(s) address"))?;
        Ok(Self { url: format!("{}/", url.as_str().trim_end_matches('/')), ..self })
    }

    pub fn has_prefix(&self) -> bool {
        self.url != FOLDER_ROOT
    }

    /// Its URL from the site's root, unless it is on another host.
    pub fn path_in_site(&self) -> Option<&str> {
        self.url.strip_prefix(FOLDER_ROOT)
    }

    pub fn url_of(&self, relative: &Path) -> String {
        self.url.clone() + &url_path(relative)
    }

    /// The file that has the page at `url`.
    pub fn file_at(&self, url: &str) -> PathBuf {
        self.path.join(&*percent_decode_str(url.strip_prefix(&self.url).unwrap_or(url)).decode_utf8_lossy())
    }

    /// For messages.
    pub fn name_of(&self, relative: &Path) -> String {
        let url = self.url_of(relative);
        percent_decode_str(url.strip_prefix(FOLDER_ROOT).unwrap_or(&url)).decode_utf8_lossy().into_owned()
    }

    pub(super) fn read(&self, base_url: Option<&str>, progress: Progress, visit: &PageSink) -> Result<SourceNotes<'_>> {
        let root = self.path.canonicalize().with_context(|| format!("cannot read {}", self.path.display()))?;
        let mut files = self.list(&root, visit)?;
        files.retain(|file| file.path != Path::new("robots.txt") && !file.path.ends_with(findling_dist::NOTICES_NAME));
        // Pages that the folder's rules shut out count too: such a folder is still a site.
        let is_page = |path: &PathBuf| format(path).is_some_and(Format::is_page);
        let is_collection = files.iter().filter(|file| is_page(&file.path)).all(|file| self.is_own_output(&file.path));
        let base = Url::parse(FOLDER_ROOT)?.join(base_url.unwrap_or_default())?;
        let prefix = self.path_in_site();
        let published = base.join(prefix.unwrap_or(&self.url))?;
        let mut rule_folders =
            vec![RuleFolder { path: &self.path, url_path: published.path(), subfolder: PathBuf::new() }];
        if let Some((root, prefix)) = self.site_root.as_ref().zip(prefix) {
            let subfolder = PathBuf::from(&*percent_decode_str(prefix).decode_utf8_lossy());
            rule_folders.push(RuleFolder { path: root, url_path: base.path(), subfolder });
        }
        let mut notes = SourceNotes::default();
        for RuleFolder { path: folder, url_path, subfolder } in rule_folders {
            let paths: Vec<PathBuf> = files.iter().map(|file| subfolder.join(&file.path)).collect();
            let mut access = Access::read(folder, url_path, &paths, self.publishes_private)?;
            for (file, path) in std::mem::take(&mut files).into_iter().zip(paths) {
                // The rules for the target of a symbolic link hold for the link too, or it would publish a private
                // file.
                let behind =
                    file.target.as_ref().map(|target| access.reason_to_skip(&subfolder.join(target))).transpose()?;
                match access.reason_to_skip(&path)?.or(behind.flatten()) {
                    Some(reason) => visit(self.name_of(&file.path), Err(reason))?,
                    None => files.push(file),
                }
            }
            notes.warnings.extend(access.warnings());
        }

        let (pages, documents): (Vec<_>, Vec<_>) = files.into_iter().map(|file| file.path).partition(is_page);
        notes.documents.extend(documents.into_iter().map(|file| UnreadDocument {
            url: self.url_of(&file),
            name: self.name_of(&file),
            is_in_collection: is_collection,
            read: Box::new(move || self.read_document(&file)),
        }));
        let bar = progress.bar("Reading", pages.len());
        pages.par_iter().with_max_len(16).try_for_each(|file| {
            bar.inc(1);
            visit(self.name_of(file), self.read_page(file))
        })?;
        Ok(notes)
    }

    /// Whether a page is the search page of an earlier build.
    fn is_own_output(&self, relative: &Path) -> bool {
        let extracted = self.read_page(relative).map(|page| findling_document::extract(&page, &Default::default()));
        matches!(extracted, Ok(Err(skipped)) if skipped.reason == Skip::OwnOutput)
    }

    /// The pages and documents. `root` is the folder's canonical path.
    fn list(&self, root: &Path, visit: &PageSink) -> Result<Vec<File>> {
        let relative = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();
        let skip = |path: &Path, reason| visit(self.name_of(&relative(path)), Err(reason));
        if let Some(name) = self.only_file.as_deref().and_then(Path::file_name) {
            let target = root.join(name).canonicalize().ok().filter(|real| real.starts_with(root));
            return Ok(vec![File { path: name.into(), target: target.map(|target| relative(&target)) }]);
        }
        let mut files = Vec::new();
        for entry in WalkDir::new(root).min_depth(1).into_iter().filter_entry(|entry| !is_hidden(entry.file_name())) {
            match entry {
                Ok(entry) if entry.file_type().is_file() && is_wanted(entry.path()) => {
                    files.push(File { path: relative(entry.path()), target: None })
                }
                Ok(entry) if entry.path_is_symlink() && (is_wanted(entry.path()) || entry.path().is_dir()) => {
                    match entry.path().canonicalize() {
                        Err(error) => skip(entry.path(), Skip::Unreadable(error.to_string()))?,
                        Ok(target) if !is_public(root, &target) => skip(entry.path(), Skip::LeavesFolder)?,
                        Ok(target) if target.is_file() => {
                            files.push(File { path: relative(entry.path()), target: Some(relative(&target)) })
                        }
                        // A link to a folder inside the site leads to pages that the walk reaches anyway.
                        Ok(_) => {}
                    }
                }
                Ok(_) => {}
                Err(error) if error.depth() == 0 => {
                    return Err(io::Error::from(error)).with_context(|| format!("cannot read {}", self.path.display()));
                }
                Err(error) => {
                    let cause = error.io_error().map_or_else(|| error.to_string(), io::Error::to_string);
                    skip(error.path().unwrap_or(root), Skip::Unreadable(cause))?;
                }
            }
        }
        Ok(files)
    }

    fn read_document(&self, relative: &Path) -> Result<RawPage, Skip> {
        // Jekyll and Hexo keep unpublished posts there, with no mark of their own.
        let draft = relative.iter().any(|name| name == "_drafts").then_some(Skip::Draft);
        draft.or(unread::by_name(&relative.to_string_lossy())).map_or_else(|| self.read_page(relative), Err)
    }

    fn read_page(&self, relative: &Path) -> Result<RawPage, Skip> {
        let read = || {
            let mut file = fs::File::open(self.path.join(relative))?;
            if file.metadata()?.len() > MAX_PAGE_BYTES {
                return Err(io::Error::other(too_large()));
            }
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes).map(|_| bytes)
        };
        let bytes = read().map_err(|error| Skip::Unreadable(error.to_string()))?;
        let url = Url::parse(&self.url_of(relative)).map_err(|error| Skip::Unreadable(error.to_string()))?;
        Ok(RawPage::new(url, format(relative).unwrap_or(Format::Html), bytes, None))
    }

    /// Why a file that exists was not looked at.
    pub fn why_passed_over(&self, relative: &Path) -> Option<String> {
        let (root, real) = (self.path.canonicalize().ok()?, self.path.join(relative).canonicalize().ok()?);
        Some(match real.strip_prefix(root) {
            _ if relative.iter().any(is_hidden) => "dot-files and dot-folders are never read".into(),
            Err(_) => Skip::LeavesFolder.to_string(),
            Ok(_) if real.is_dir() => "it is a folder with no index page".into(),
            Ok(_) if relative == Path::new("robots.txt") => "it holds rules for robots".into(),
            Ok(_) if self.only_file.is_some() => format!("the source is {} alone", self.named_path().display()),
            Ok(_) if is_lock_file(relative) => "it is the lock file of a document that is open in Office".into(),
            Ok(_) if format(relative).is_none() => format!("it is not {}", Format::NAMES),
            Ok(inside) if inside != relative => format!("it is {} behind a symbolic link", self.name_of(inside)),
            Ok(_) => Skip::OwnOutput.to_string(),
        })
    }
}

/// A folder whose robots.txt, `_headers` and `.htaccess` files hold for the one that is being read.
struct RuleFolder<'a> {
    path: &'a Path,
    /// The path of the URL at which it is published.
    url_path: &'a str,
    /// Where the folder that is being read is published below it. Empty if they are the same.
    subfolder: PathBuf,
}

/// By its path in the folder.
struct File {
    path: PathBuf,
    /// Where it leads, if it is a symbolic link.
    target: Option<PathBuf>,
}
