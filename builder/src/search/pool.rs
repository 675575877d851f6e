//! Searches on many threads at once.

use super::Bundle;
use anyhow::Result;
use findling_core::{Request, Results};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// What a server answers from: a bundle, or a cluster.
pub trait Searcher: Send + Sync {
    fn search(&self, request: &Request) -> Result<Results>;

    /// For all but searches, such as browsing. A cluster's bundles are lexicon-only.
    fn with_bundles(&self, call: &mut dyn FnMut(&Pool));
}

/// An open bundle serves one thread at a time, so each thread that needs one gets its own.
pub struct Pool {
    folder: PathBuf,
    idle: Mutex<Idle>,
}

struct Idle {
    /// Counts the builds.
    build: u64,
    bundles: Vec<Bundle>,
}

impl Pool {
    pub fn open(folder: &Path) -> Result<Self> {
        Ok(Self { folder: folder.into(), idle: Idle { build: 0, bundles: vec![Bundle::open(folder)?] }.into() })
    }

    fn idle(&self) -> MutexGuard<'_, Idle> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// To be called when the folder has a new build.
    pub fn renew(&self) {
        let mut idle = self.idle();
        *idle = Idle { build: idle.build + 1, bundles: Vec::new() };
    }

    pub fn with<T>(&self, call: impl FnOnce(&mut Bundle) -> Result<T>) -> Result<T> {
        let (build, bundle) = {
            let mut idle = self.idle();
            (idle.build, idle.bundles.pop())
        };
        let mut bundle = bundle.map_or_else(|| Bundle::open(&self.folder), Ok)?;
        let answer = call(&mut bundle);
        let mut idle = self.idle();
        if idle.build == build {
            idle.bundles.push(bundle);
        }
        answer
    }
}

impl Searcher for Pool {
    fn search(&self, request: &Request) -> Result<Results> {
        self.with(|bundle| bundle.search(request))
    }

    fn with_bundles(&self, call: &mut dyn FnMut(&Pool)) {
        call(self)
    }
}
