//! An open bundle: its head, and the blocks that have been supplied.

use crate::bundle::directory::Directory;
use crate::bundle::head::Head;
use crate::bundle::{Address, Cache, FileName, lexicon};
use crate::{Error, Extras, HitCode, Module};
use std::cell::RefCell;
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

pub struct Index {
    pub head: Head,
    head_address: Address,
    cache: RefCell<Cache>,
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
        let (unlinked, mut step) = (std::mem::take(&mut cache.unlinked), None);
        for module in [Module::HitCode, Module::Extras].into_iter().filter(|&module| unlinked >> module as u8 & 1 == 1)
        {
            let link = self.head.later.exact(cache, &[module as u8]).flatten();
            step = link.and_then(|link| lexicon::read_list(cache, &link)).map(|code| Step::Link(module, code));
        }
        match (cache.outcome(), step) {
            (Poll::Ready(Err(error)), _) => Err(error),
            (Poll::Ready(Ok(())), Some(step)) => Ok(step),
            _ => Ok(Step::Need(cache.take_wanted())),
        }
    }

    pub fn linked(&self, module: Module) {
        self.cache.borrow_mut().linked |= 1 << module as u8;
    }

    /// Waits for `get` to give something.
    pub fn wait_for<T>(&self, mut get: impl FnMut(&mut Cache) -> Option<T>) -> impl Future<Output = Result<T, Error>> {
        poll_fn(move |_| {
            let cache = &mut self.cache.borrow_mut();
            let value = get(cache);
            cache.outcome().map_ok(|()| value.expect("a read that gives nothing has noted what it lacks"))
        })
    }

    pub fn extras(&self) -> impl Future<Output = Result<Extras, Error>> {
        self.wait_for(Cache::extras)
    }

    /// Waits for all that hits need, but for their passages.
    pub fn hit_code(&self) -> impl Future<Output = Result<HitCode, Error>> {
        self.wait_for(|cache| self.head.passages.dictionary(cache).and(cache.hit_code()))
    }

    pub fn supply(&self, address: Address, bytes: Vec<u8>) {
        self.cache.borrow_mut().insert(address, bytes);
    }

    /// Has each missing block bring along its neighbours, up to this many bytes on either side.
    pub fn read_ahead(&self, bytes: u32) {
        self.cache.borrow_mut().reach = bytes;
    }

    /// See [`Cache::trim`].
    pub fn trim(&self, budget: usize) {
        self.cache.borrow_mut().trim(budget);
    }

    /// Repeats `read` until it has found all the blocks that it looks for.
    pub fn read<T>(&self, mut read: impl FnMut(&mut Cache) -> T) -> impl Future<Output = Result<T, Error>> {
        self.wait_for(move |cache| Some(read(cache)))
    }

    /// The data files in the order of their names, each with its size.
    pub async fn files(&self) -> Result<Vec<(FileName, u32)>, Error> {
        let mut files: Vec<(FileName, u32)> = Vec::new();
        for block in self.blocks().await?.iter().flatten().chain([&self.head_address]) {
            let end = block.offset.saturating_add(block.length);
            match files.binary_search_by(|(file, _)| file.cmp(&block.file)) {
                Ok(at) => files[at].1 = end.max(files[at].1),
                Err(at) => files.insert(at, (block.file, end)),
            }
        }
        Ok(files)
    }

    /// Where the blocks of each part of the bundle lie.
    pub fn blocks(&self) -> impl Future<Output = Result<Vec<Vec<Address>>, Error>> {
        self.read(|cache| {
            let addresses = |directory: &Directory| {
                let mut addresses = Vec::new();
                directory.collect_addresses(cache, &mut addresses);
                addresses
            };
            self.head.directories().into_iter().map(addresses).collect()
        })
    }
}
