//! Searches a bundle on disk, by reading the blocks that the engine asks for.

mod pool;

pub use pool::{Pool, Searcher};

use anyhow::{Context, Result, ensure};
use findling_core::bundle::head::{Head, Site};
use findling_core::bundle::{Address, BlockCache, PerSection};
use findling_core::search::delegation::Engine;
use findling_core::search::{Hit, Listing};
use findling_core::{Index, Request, Results, Step};
use findling_index::{SCRIPT_NAME, head_address, names_in, similar};
use positioned_io::ReadAt;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::pin::pin;

const CACHE_BYTES: usize = 16 << 20;

pub struct Bundle {
    folder: PathBuf,
    index: Index,
    /// What the JS API tells of it before any search, as a JavaScript object.
    pub(crate) names: String,
}

impl Bundle {
    pub fn is_at(path: &Path) -> bool {
        path.join(SCRIPT_NAME).is_file()
    }

    /// Opens the bundle in `path`, or in the `findling` folder of the site at `path`.
    pub fn open(path: &Path) -> Result<Self> {
        let folder =
            if !Self::is_at(path) && path.join("findling").is_dir() { path.join("findling") } else { path.into() };
        let script = folder.join(SCRIPT_NAME);
        let text = fs::read(&script)
            .with_context(|| format!("{} holds no bundle: cannot read {SCRIPT_NAME}", folder.display()))?;
        let text = String::from_utf8_lossy(&text);
        let address = head_address(&text).with_context(|| format!("cannot use {}", script.display()))?;
        let index = Index::open(address, &read_block(&folder, address)?)?;
        Ok(Self { folder, index, names: names_in(&text).unwrap_or_default().into() })
    }

    /// Opens the bundle and uses it. A build may replace it meanwhile, and then the new one is used.
    pub fn with<T>(path: &Path, mut call: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        let is_gone = |error: &anyhow::Error| {
            error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == std::io::ErrorKind::NotFound)
        };
        let mut attempt = || call(&mut Self::open(path)?);
        attempt().or_else(|error| if is_gone(&error) { attempt() } else { Err(error) })
    }

    pub fn site(&self) -> &Site {
        &self.index.head.site
    }

    pub fn search(&mut self, request: &Request) -> Result<Results> {
        self.run(self.index.search(request))
    }

    /// For a lexicon-only bundle, whose pages `engine` has.
    pub(crate) fn search_through(
        &self,
        engine: &impl Engine<Error = anyhow::Error>,
        request: &Request,
    ) -> Result<Results> {
        self.run(self.index.search_through(engine, request))?
    }

    pub fn browse(&self, request: &Request) -> Result<Listing> {
        self.run(self.index.browse(request))
    }

    /// The pages that are most like the one at `url`.
    pub fn similar(&self, url: &str, limit: usize) -> Result<Vec<Hit>> {
        let path = self.folder.join(similar::SCRIPT_NAME);
        ensure!(path.exists(), similar::Error::NotBuilt);
        let script = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let tree = similar::Tree::from_script(&String::from_utf8_lossy(&script))
            .with_context(|| format!("{} is damaged: rebuild the bundle", path.display()))?;
        tree.similar(url, limit, |address| read_block(&self.folder, address))
    }

    /// The URL and title of each page, from the directory.
    pub fn pages(&self) -> Result<Vec<(String, String)>> {
        let (mut pages, mut categories) = (Vec::new(), vec![String::new()]);
        while let Some(path) = categories.pop() {
            let request = Request { category: Some(path), limit: usize::MAX, ..Request::new("") };
            let listing = self.browse(&request)?;
            pages.extend(listing.pages.into_iter().map(|page| (page.url, page.title)));
            categories.extend(listing.categories.into_iter().map(|category| category.path));
        }
        Ok(pages)
    }

    /// The paths of the files that searches may read.
    pub fn data_files(&mut self) -> Result<Vec<String>> {
        Ok(self.run(self.index.files())?.iter().map(|(file, _)| file.path()).collect())
    }

    /// Where the blocks of each section lie.
    pub(crate) fn blocks(&self) -> Result<PerSection<Vec<Address>>> {
        self.run(self.index.blocks())
    }

    /// Reads from the bundle's tables.
    pub(crate) fn read<T>(&self, read: impl Fn(&Head, &mut BlockCache) -> T) -> Result<T> {
        self.run(self.index.read(|cache| read(&self.index.head, cache)))
    }

    fn run<T>(&self, call: impl Future<Output = Result<T, findling_core::Error>>) -> Result<T> {
        self.index.trim(CACHE_BYTES);
        let mut call = pin!(call);
        loop {
            match self.index.step(call.as_mut())? {
                Step::Done(answer) => return Ok(answer),
                Step::Link(..) => unreachable!("native code has all its modules"),
                Step::Need(addresses) => {
                    for address in addresses {
                        self.index.supply(address, read_block(&self.folder, address)?);
                    }
                }
            }
        }
    }
}

fn read_block(folder: &Path, address: Address) -> Result<Vec<u8>> {
    let path = folder.join(address.file.path());
    let mut bytes = vec![0; address.length as usize];
    match File::open(&path).and_then(|file| file.read_exact_at(address.offset.into(), &mut bytes)) {
        Err(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => {
            Err(findling_core::Error::Damaged(address.file).into())
        }
        read => read.map(|()| bytes).with_context(|| format!("cannot read {}", path.display())),
    }
}
