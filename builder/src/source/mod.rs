//! Where pages come from. Every kind of source yields the same [`RawPage`].

mod access;
mod document;
mod folder;
mod pdf;
mod records;
mod size;
mod store;
pub mod warc;

pub use document::{Format, is_page_source};
pub use folder::{Folder, is_hidden, is_public, url_path};
pub use records::url_on_line;
pub use size::{MAX_PAGE_BYTES, read_within_limit, too_large};

use crate::build::BuildOptions;
use crate::crawl::store::{Store, is_store};
use crate::crawl::{Crawl, CrawlOptions, is_url};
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
    Folder(Folder),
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
    /// Let pages from behind a login into the bundle, where anyone can read them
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

/// What reading a source gives beside its pages.
#[derive(Default)]
pub struct Notes {
    /// A folder's PDF and text files. Only its pages can tell which of them to read.
    pub documents: Vec<PathBuf>,
    /// The fields of records that are published.
    pub fields: Vec<String>,
    /// Those that the settings hold back.
    pub withheld_fields: Vec<String>,
    pub warnings: Vec<(String, String)>,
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
        if !metadata.is_dir() {
            bail!(
                "{} is not a folder: name the folder of a site or a crawl store, or a .jsonl or .warc file",
                path.display()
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

    /// For messages: the file that has the page at `url`, or else the source itself.
    pub fn place_of(&self, url: &str) -> String {
        match self {
            Self::Folder(folder) => folder.file_at(url).display().to_string(),
            _ => self.to_string(),
        }
    }

    /// Where it lies, unless it is on the web.
    pub fn path(&self) -> Option<&std::path::Path> {
        match self {
            Self::Folder(Folder { path, .. }) | Self::Records(path) | Self::Store { path, .. } => Some(path),
            Self::Archives { paths, .. } => paths.first().map(PathBuf::as_path),
            Self::Sites { .. } => None,
        }
    }

    pub(crate) fn read(&self, options: &BuildOptions, visit: &Visitor) -> Result<Notes> {
        let progress = options.progress();
        let read = match self {
            Self::Folder(folder) => return folder.read(options.base_url.as_deref(), progress, visit),
            Self::Records(path) => return records::read(path, &options.rules.fields, progress, visit),
            Self::Archives { paths, publishes_private } => warc::read(paths, *publishes_private, progress, visit),
            Self::Store { path, peers, publishes_private } => {
                let peers = peers.iter().map(|peer| Store::open(peer)).collect::<Result<Vec<_>>>()?;
                let store = Store::open(path)?;
                store::read(&store, &peers, *publishes_private, progress, visit).map_err(|error| store.explain(error))
            }
            Self::Sites { crawl, publishes_private } => {
                let (store, warnings) = crawl.run_once(&options.published, progress)?;
                store::read(&store, &[], *publishes_private, progress, visit)?;
                let warnings = warnings.into_iter().map(|warning| ("crawl".into(), warning)).collect();
                return Ok(Notes { warnings, ..Notes::default() });
            }
        };
        read.map(|()| Notes::default())
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(Folder { path, .. }) | Self::Records(path) | Self::Store { path, .. } => path.display().fmt(f),
            Self::Archives { paths, .. } => {
                paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(", ").fmt(f)
            }
            Self::Sites { crawl, .. } => crawl.name().fmt(f),
        }
    }
}
