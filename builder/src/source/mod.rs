//! Where pages come from. Every kind of source yields the same [`RawPage`](findling_document::RawPage).

mod access;
mod folder;
mod read;

pub use folder::{Folder, is_hidden, is_public, url_path};
pub use read::ReadOptions;

use anyhow::{Context, Result, bail};
use findling_crawl::{Crawl, CrawlOptions, is_store, is_url, warc};
use findling_document::{Format, records};
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::mem::discriminant;
use std::path::PathBuf;

#[derive(Clone)]
pub enum Source {
    Folder(Folder),
    /// A file of records, such as a CSV table.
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
#[derive(Clone, Default)]
pub struct SourceOptions {
    /// Whether pages from behind a login enter the bundle.
    pub publish_private: bool,

    pub crawl: CrawlOptions,
}

impl Source {
    /// Tells the kind of source that a command-line argument names.
    pub fn parse(argument: &OsStr, options: &SourceOptions) -> Result<Self> {
        let publishes_private = options.publish_private;
        if let Some(url) = argument.to_str().filter(|text| is_url(text)) {
            let crawl = Crawl { urls: vec![url.into()], options: options.crawl.clone(), ..Crawl::default() };
            return Ok(Self::Sites { crawl: Box::new(crawl), publishes_private });
        }
        let path = PathBuf::from(argument);
        if let Some((folder, prefix)) =
            argument.to_str().and_then(|text| text.rsplit_once('=')).filter(|_| !path.exists())
        {
            return Ok(Self::Folder(Folder::new(folder.into(), publishes_private).with_prefix(prefix)?));
        }
        let metadata = path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
        if metadata.is_file() && records::is_records(&path) {
            return Ok(Self::Records(path));
        }
        if metadata.is_file() && warc::is_archive(&path) {
            return Ok(Self::Archives { paths: vec![path], publishes_private });
        }
        if !metadata.is_dir() && Format::of_name(&path.to_string_lossy()).is_none() {
            bail!(
                "{} is not a folder, and not in a format that is read: {}, CSV, TSV, JSON, JSON Lines or WARC",
                path.display(),
                Format::NAMES.replace(" or ", ", ")
            );
        }
        Ok(if is_store(&path) {
            Self::Store { path, peers: Vec::new(), publishes_private }
        } else {
            Self::Folder(Folder::new(path, publishes_private))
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
        let site_root = sources.iter().find_map(Self::site_root).map(PathBuf::from);
        for source in &mut sources {
            if let Self::Folder(folder) = source
                && folder.has_prefix()
            {
                folder.site_root.clone_from(&site_root);
            }
            if let Self::Store { path, peers, .. } = source {
                peers.extend(stores.iter().filter(|store| *store != path).cloned());
            }
        }
        Ok(sources)
    }

    pub fn folder(&self) -> Option<&std::path::Path> {
        match self {
            Self::Folder(folder) => Some(&folder.path),
            _ => None,
        }
    }

    /// For messages.
    pub fn names(sources: &[Self]) -> String {
        sources.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")
    }

    /// Its folder, if that is the root of the site.
    pub fn site_root(&self) -> Option<&std::path::Path> {
        self.folder().filter(|_| matches!(self, Self::Folder(folder) if !folder.has_prefix()))
    }

    /// Where it lies, unless it is on the web.
    pub fn path(&self) -> Option<&std::path::Path> {
        match self {
            Self::Folder(folder) => Some(folder.named_path()),
            Self::Records(path) | Self::Store { path, .. } => Some(path),
            Self::Archives { paths, .. } => paths.first().map(PathBuf::as_path),
            Self::Sites { .. } => None,
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(folder) => folder.named_path().display().fmt(f),
            Self::Records(path) | Self::Store { path, .. } => path.display().fmt(f),
            Self::Archives { paths, .. } => {
                paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(", ").fmt(f)
            }
            Self::Sites { crawl, .. } => crawl.name().fmt(f),
        }
    }
}
