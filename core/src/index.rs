//! An open bundle: its head, and the blocks that have been supplied.

use crate::bundle::directory::Directory;
use crate::bundle::head::Head;
use crate::bundle::{Address, Cache, lexicon};
use crate::{Error, Extras};
use std::cell::RefCell;
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

pub struct Index {
    pub head: Head,
    cache: RefCell<Cache>,
}

/// Where a call stands after a step.
pub enum Step<T> {
    Done(T),
    /// Supply these blocks and step again.
    Need(Vec<Address>),
    /// Instantiate this gzipped wasm beside the engine, call [`Index::link_extras`] and step again. Only in wasm.
    Link(Arc<Vec<u8>>),
}

impl Index {
    /// Opens a bundle from its head block.
    pub fn open(address: Address, head: &[u8]) -> Result<Self, Error> {
        let head = Head::read(address, head).ok_or(Error::Damaged(address.file))?;
        Ok(Self { head, cache: RefCell::default() })
    }

    /// Runs one of this index's async methods as far as it gets. Several may be under way at once.
    pub fn step<T>(&self, call: Pin<&mut (impl Future<Output = Result<T, Error>> + ?Sized)>) -> Result<Step<T>, Error> {
        if let Poll::Ready(answer) = call.poll(&mut Context::from_waker(Waker::noop())) {
            return answer.map(Step::Done);
        }
        let cache = &mut *self.cache.borrow_mut();
        let wanted = std::mem::take(&mut cache.wants_extras).then(|| self.head.extras.exact(cache, &[])?).flatten();
        let extras = wanted.and_then(|link| lexicon::read_list(cache, &link));
        match (cache.outcome(), extras) {
            (Poll::Ready(Err(error)), _) => Err(error),
            (Poll::Ready(Ok(())), Some(extras)) => Ok(Step::Link(extras)),
            _ => Ok(Step::Need(cache.take_wanted())),
        }
    }

    pub fn link_extras(&self) {
        self.cache.borrow_mut().has_extras = true;
    }

    pub async fn extras(&self) -> Result<Extras, Error> {
        self.read(|cache| cache.extras()).await.map(|_| Extras(()))
    }

    pub fn supply(&self, address: Address, bytes: Vec<u8>) {
        self.cache.borrow_mut().insert(address, bytes);
    }

    /// See [`Cache::trim`].
    pub fn trim(&self, budget: usize) {
        self.cache.borrow_mut().trim(budget);
    }

    /// Repeats `read` until it has found all the blocks that it looks for.
    pub fn read<T>(&self, mut read: impl FnMut(&mut Cache) -> T) -> impl Future<Output = Result<T, Error>> {
        poll_fn(move |_| {
            let cache = &mut self.cache.borrow_mut();
            let value = read(cache);
            cache.outcome().map_ok(|()| value)
        })
    }

    /// Where the blocks of each part of the bundle lie.
    pub fn blocks(&self) -> impl Future<Output = Result<Vec<Vec<Address>>, Error>> {
        self.read(|cache| {
            let addresses = |cache: &mut Cache, directory: &Directory| {
                let mut addresses = Vec::new();
                directory.collect_addresses(cache, &mut addresses);
                addresses
            };
            cache
                .with_extras(|cache| {
                    self.head.directories().iter().map(|directory| addresses(cache, directory)).collect()
                })
                .unwrap_or_default()
        })
    }
}
