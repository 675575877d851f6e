//! Searches the export that a cluster serves, and follows it to the next.

use super::client::{Cluster, Patience, is_not_found};
use super::lexicon::{self, FileList, Stored};
use super::query::Pages;
use crate::build::scratch::Scratch;
use crate::search::{Pool, Searcher};
use anyhow::{Context, Result};
use findling_core::{Request, Results};
use findling_crawl::NetworkOptions;
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};

/// A reader is waiting, and the search box gives up after 12 seconds.
const PATIENCE: Patience =
    Patience { timeout: Duration::from_secs(10), when_busy: Duration::from_secs(1), when_down: Duration::from_secs(1) };
const CHECK_INTERVAL: Duration = Duration::from_secs(5);

pub struct ClusterSearcher {
    cluster: Cluster,
    current: RwLock<Arc<Export>>,
    /// When the cluster was last asked for a new export. It is locked while that goes on.
    checked: Mutex<Instant>,
}

struct Export {
    list: Stored<FileList>,
    lexicon: Pool,
    _folder: Scratch,
}

impl Export {
    fn open(cluster: &Cluster, list: Stored<FileList>) -> Result<Self> {
        let folder = Scratch::new()?;
        lexicon::download(cluster, &list, folder.path())?;
        let lexicon = Pool::open(folder.path()).with_context(|| format!("cannot use {}: export again", list.index))?;
        Ok(Self { list, lexicon, _folder: folder })
    }

    /// It names the index and not the alias, as its pages' numbers belong with this lexicon.
    fn search(&self, cluster: &Cluster, request: &Request) -> Result<Results> {
        let index = self.list.index.strip_suffix(lexicon::ENDING).context("the lexicon's index has a wrong name")?;
        self.lexicon.with(|bundle| bundle.search_through(&Pages { cluster, index }, request))
    }
}

impl ClusterSearcher {
    /// `addresses` are as `--opensearch` takes them.
    pub fn connect(addresses: &[String], network: &NetworkOptions) -> Result<Self> {
        let cluster = Cluster::new(addresses, network, PATIENCE)?;
        let list = lexicon::current(&cluster).map_err(|error| match is_not_found(&error) {
            true => anyhow::anyhow!("the cluster has no export named {}: run `findling export` first", cluster.name),
            false => error,
        })?;
        let current = RwLock::new(Export::open(&cluster, list)?.into());
        Ok(Self { cluster, current, checked: Instant::now().into() })
    }

    fn current(&self) -> Arc<Export> {
        self.current.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn follow(&self, checked: &mut Instant) -> Result<()> {
        *checked = Instant::now();
        let list = lexicon::current(&self.cluster)?;
        if list != self.current().list {
            let next = Export::open(&self.cluster, list)?.into();
            *self.current.write().unwrap_or_else(PoisonError::into_inner) = next;
        }
        Ok(())
    }

    /// One caller checks for a new export from time to time, and the others go on meanwhile.
    fn latest(&self) -> Arc<Export> {
        if let Ok(mut checked) = self.checked.try_lock()
            && checked.elapsed() > CHECK_INTERVAL
        {
            // If the cluster is down, the search will say so.
            let _ = self.follow(&mut checked);
        }
        self.current()
    }
}

impl Searcher for ClusterSearcher {
    fn search(&self, request: &Request) -> Result<Results> {
        match self.latest().search(&self.cluster, request) {
            // A new export has deleted this one.
            Err(error) if is_not_found(&error) => {
                self.follow(&mut self.checked.lock().unwrap_or_else(PoisonError::into_inner))?;
                self.current().search(&self.cluster, request)
            }
            searched => searched,
        }
    }

    fn with_bundles(&self, call: &mut dyn FnMut(&Pool)) {
        call(&self.latest().lexicon)
    }
}
