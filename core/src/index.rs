//! An open bundle: its head, and the blocks that have been supplied.
//!
//! Nothing here fetches. Each async method waits when it lacks blocks, [`Index::step`] names them, and the caller
//! supplies them and steps again. So the browser, the CLI and the server share all code but that loop.

use crate::bundle::head::Head;
use crate::bundle::late::Module;
use crate::bundle::{Address, BlockCache, FileName, PerSection, Section};
use crate::error::Error;
use std::cell::RefCell;
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

pub struct Index {
    pub head: Head,
    head_address: Address,
    cache: RefCell<BlockCache>,
}

/// Where a call stands after a step.
pub enum Step<T> {
    Done(T),
    /// Supply these blocks and step again.
    Need(Vec<Address>),
    /// Instantiate this gzipped wasm beside the engine, call [`Index::linked`] and step again. Only in wasm.
    Link(Module, Arc<Vec<u8>>),
}

impl Index {
    /// Opens a bundle from its head block.
    pub fn open(address: Address, head: &[u8]) -> Result<Self, Error> {
        let head = Head::read(address, head).ok_or(Error::Damaged(address.file))?;
        Ok(Self { head, head_address: address, cache: RefCell::default() })
    }

    /// Runs one of this index's async methods as far as it gets. Several may be under way at once.
    pub fn step<T>(&self, call: Pin<&mut (impl Future<Output = Result<T, Error>> + ?Sized)>) -> Result<Step<T>, Error> {
        if let Poll::Ready(answer) = call.poll(&mut Context::from_waker(Waker::noop())) {
            return answer.map(Step::Done);
        }
        let cache = &mut *self.cache.borrow_mut();
        let mut link = None;
        for module in Module::ALL {
            if cache.take_wanted_module(module) {
                let code = self.head.block_index(Section::LateModules).bits(cache, &module.key());
                link = code.map(|code| Step::Link(module, code)).or(link);
            }
        }
        match (cache.outcome(), link) {
            (Poll::Pending, _) => Ok(Step::Need(cache.take_wanted())),
            (Poll::Ready(Err(file)), _) => Err(Error::Damaged(file)),
            // The call waits, and for no block. So it waits for a module, which the head must list.
            (Poll::Ready(Ok(())), link) => link.ok_or(Error::Damaged(self.head_address.file)),
        }
    }

    pub fn linked(&self, module: Module) {
        self.cache.borrow_mut().mark_linked(module);
    }

    pub fn supply(&self, address: Address, bytes: Vec<u8>) {
        self.cache.borrow_mut().insert(address, bytes);
    }

    /// Has each missing block bring along its neighbours, up to this many bytes on either side.
    pub fn read_ahead(&self, bytes: u32) {
        self.cache.borrow_mut().read_ahead = bytes;
    }

    /// See [`BlockCache::trim`].
    pub fn trim(&self, budget: usize) {
        self.cache.borrow_mut().trim(budget);
    }

    /// Repeats `read` until a run of it finds all the blocks that it looks for, and gives that run's value.
    pub fn read<T>(&self, mut read: impl FnMut(&mut BlockCache) -> T) -> impl Future<Output = Result<T, Error>> {
        self.wait_for(move |cache| Some(read(cache)))
    }

    /// Like [`Self::read`], for a function that gives `None` only when the cache lacks something.
    pub fn wait_for<T>(
        &self,
        mut get: impl FnMut(&mut BlockCache) -> Option<T>,
    ) -> impl Future<Output = Result<T, Error>> {
        poll_fn(move |_| {
            let cache = &mut self.cache.borrow_mut();
            let value = get(cache);
            let value = |()| value.expect("a read that gives nothing has noted what it lacks");
            cache.outcome().map(|outcome| outcome.map(value).map_err(Error::Damaged))
        })
    }

    /// The data files in the order of their names, each with its size.
    pub async fn files(&self) -> Result<Vec<(FileName, u32)>, Error> {
        let mut files: Vec<(FileName, u32)> = Vec::new();
        for block in self.blocks().await?.values().iter().flatten().chain([&self.head_address]) {
            let end = block.offset.saturating_add(block.length);
            match files.binary_search_by(|(file, _)| file.cmp(&block.file)) {
                Ok(at) => files[at].1 = end.max(files[at].1),
                Err(at) => files.insert(at, (block.file, end)),
            }
        }
        Ok(files)
    }

    /// Where the blocks of each section lie, with the nodes of its block index.
    pub fn blocks(&self) -> impl Future<Output = Result<PerSection<Vec<Address>>, Error>> {
        self.read(|cache| {
            PerSection::from_fn(|section| {
                let mut addresses = Vec::new();
                self.head.block_index(section).collect_addresses(cache, &mut addresses);
                addresses
            })
        })
    }
}
