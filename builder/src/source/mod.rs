//! Where pages come from. Every kind of source yields the same [`RawPage`].

mod folder;

pub use folder::{is_public, url_path};

use crate::progress::Progress;
use crate::report::Skip;
use anyhow::{Context, Result, bail};
use std::fmt;
use std::path::PathBuf;
use url::Url;

/// Pages past this size are refused.
pub const MAX_PAGE_BYTES: u64 = 50_000_000;

/// A folder's pages get URLs under this root while their links are resolved. It never enters a bundle.
pub const FOLDER_ROOT: &str = "https://folder.invalid/";

#[derive(Clone, Debug)]
pub enum Source {
    Folder(PathBuf),
}

/// A page as it was stored or served.
pub struct RawPage {
    pub url: Url,
    pub bytes: Vec<u8>,
    /// The `charset` of its `Content-Type` header.
    pub charset: Option<String>,
    /// The category of the seed that led to it, with `/` between its levels.
    pub category: Option<String>,
}

/// Takes the name of each page, as the user knows it, with the page or the reason to skip it.
/// It is called from many threads, in any order.
pub type Visitor<'a> = dyn Fn(String, Result<RawPage, Skip>) -> Result<()> + Sync + 'a;

impl Source {
    /// Tells the kind of source that a command-line argument names.
    pub fn parse(argument: &std::ffi::OsStr) -> Result<Self> {
        let path = PathBuf::from(argument);
        let metadata = path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
        if !metadata.is_dir() {
            bail!("{} is not a folder: name the folder that holds the site's HTML pages", path.display());
        }
        Ok(Self::Folder(path))
    }

    pub fn folder(&self) -> Option<&std::path::Path> {
        match self {
            Self::Folder(path) => Some(path),
        }
    }

    pub(crate) fn read(&self, progress: Progress, visit: &Visitor) -> Result<()> {
        match self {
            Self::Folder(root) => folder::read(root, progress, visit),
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(path) => path.display().fmt(f),
        }
    }
}
