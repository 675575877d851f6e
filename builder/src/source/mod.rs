//! Where pages come from. Every kind of source yields the same [`RawPage`].

mod document;
mod error_pages;
pub mod folder;
mod pdf;
mod records;
mod size;
mod store;
pub mod warc;

pub use document::{Format, is_page_source};
pub use folder::{is_hidden, is_public, url_path};
pub use size::{MAX_PAGE_BYTES, read_within_limit, too_large};

use crate::crawl::store::{Store, is_store};
use crate::crawl::{Crawl, CrawlOptions, is_url};
use crate::progress::Progress;
use crate::report::Skip;
use anyhow::{Context, Result, bail};
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::mem::discriminant;
use std::path::PathBuf;
use url::Url;

/// A folder's pages get URLs under this root while their links are resolved. It never enters a bundle.
pub const FOLDER_ROOT: &str = "https://folder.invalid/";

#[derive(Clone)]
pub enum Source {
    Folder(PathBuf),
    /// A JSON Lines file.
    Records(PathBuf),
    /// The folder of a crawl store.
    Store {
        path: PathBuf,
        /// The other stores of the build, which may have seen a page later.
        peers: Vec<PathBuf>,
        publishes_private: bool,
    },
    /// WARC files, which are read as one.
    Archives {
        paths: Vec<PathBuf>,
        publishes_private: bool,
    },
    /// Live sites, crawled anew for each build.
    Sites {
        crawl: Box<Crawl>,
        publishes_private: bool,
    },
}

/// How to read sources that are crawled.
#[derive(Clone, Default, clap::Args)]
pub struct SourceOptions {
    /// Let pages that were fetched with credentials into the bundle, where anyone can read them
    #[arg(long)]
    pub publish_private: bool,
    #[command(flatten)]
    pub crawl: CrawlOptions,
}

/// A page as it was stored or served.
#[derive(Hash)]
pub struct RawPage {
    pub url: Url,
    /// What it was. Its `bytes` are HTML by now.
    pub format: Format,
    pub bytes: Vec<u8>,
    /// The `charset` of its `Content-Type` header.
    pub charset: Option<String>,
    /// The category of the seed that led to it, with `/` between its levels.
    pub category: Option<String>,
    /// Named values that come with the page instead of standing in it.
    pub fields: Vec<crate::extract::Field>,
}

/// Takes the name of each page, as the user knows it, with the page or the reason to skip it.
/// It is called from many threads, in any order.
pub type Visitor<'a> = dyn Fn(String, Result<RawPage, Skip>) -> Result<()> + Sync + 'a;

impl Source {
    /// Tells the kind of source that a command-line argument names.
    pub fn parse(argument: &OsStr, options: &SourceOptions) -> Result<Self> {
        let publishes_private = options.publish_private;
        if let Some(url) = argument.to_str().filter(|text| is_url(text)) {
            let crawl = Crawl { urls: vec![url.into()], options: options.crawl.clone(), ..Crawl::default() };
            return Ok(Self::Sites { crawl: Box::new(crawl), publishes_private });
        }
        let path = PathBuf::from(argument);
        let metadata = path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
        if metadata.is_file() && records::is_records(&path) {
            return Ok(Self::Records(path));
        }
        if metadata.is_file() && warc::is_archive(&path) {
            return Ok(Self::Archives { paths: vec![path], publishes_private });
        }
        if !metadata.is_dir() {
            bail!(
                "{} is not a folder: name the folder of a site or a crawl store, or a .jsonl or .warc file",
                path.display()
            );
        }
        Ok(if is_store(&path) {
            Self::Store { path, peers: Vec::new(), publishes_private }
        } else {
            Self::Folder(path)
        })
    }

    /// The same for several. All URLs make one crawl, so that their sites are fetched side by side.
    pub fn parse_all(arguments: &[OsString], options: &SourceOptions) -> Result<Vec<Self>> {
        let mut sources = Vec::new();
        for argument in arguments {
            let source = Self::parse(argument, options)?;
            let like = sources.iter_mut().find(|other| discriminant(*other) == discriminant(&source));
            match (source, like) {
                (Self::Archives { paths: more, .. }, Some(Self::Archives { paths, .. })) => paths.extend(more),
                (Self::Sites { crawl: more, .. }, Some(Self::Sites { crawl, .. })) => crawl.urls.extend(more.urls),
                (source, _) => sources.push(source),
            }
        }
        let is_store = |source: &&Self| matches!(source, Self::Store { .. });
        let stores: Vec<PathBuf> = sources.iter().filter(is_store).filter_map(Self::path).map(PathBuf::from).collect();
        for source in &mut sources {
            if let Self::Store { path, peers, .. } = source {
                peers.extend(stores.iter().filter(|store| *store != path).cloned());
            }
        }
        Ok(sources)
    }

    pub fn folder(&self) -> Option<&std::path::Path> {
        match self {
            Self::Folder(path) => Some(path),
            _ => None,
        }
    }

    /// Where it lies, unless it is on the web.
    pub fn path(&self) -> Option<&std::path::Path> {
        match self {
            Self::Folder(path) | Self::Records(path) | Self::Store { path, .. } => Some(path),
            Self::Archives { paths, .. } => paths.first().map(PathBuf::as_path),
            Self::Sites { .. } => None,
        }
    }

    pub(crate) fn read(&self, progress: Progress, visit: &Visitor) -> Result<()> {
        match self {
            Self::Folder(root) => folder::read(root, progress, visit),
            Self::Records(path) => records::read(path, progress, visit),
            Self::Archives { paths, publishes_private } => warc::read(paths, *publishes_private, progress, visit),
            Self::Store { path, peers, publishes_private } => {
                let peers = peers.iter().map(|peer| Store::open(peer)).collect::<Result<Vec<_>>>()?;
                let store = Store::open(path)?;
                store::read(&store, &peers, *publishes_private, progress, visit).map_err(|error| store.explain(error))
            }
            Self::Sites { crawl, publishes_private } => {
                store::read(&crawl.run_once(progress)?, &[], *publishes_private, progress, visit)
            }
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(path) | Self::Records(path) | Self::Store { path, .. } => path.display().fmt(f),
            Self::Archives { paths, .. } => {
                paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(", ").fmt(f)
            }
            Self::Sites { crawl, .. } => crawl.name().fmt(f),
        }
    }
}
