//! The blocks at hand, and the list of those that a search missed.
//!
//! A read never fails: a block that is missing or damaged reads as nothing and is noted. A search
//! so learns of all that one step needs, and asks for it in one round trip.

use super::block::{Address, Block, FileName};
use super::directory::Link;
use crate::{Error, Extras, HitCode, Module};
use std::any::Any;
use std::sync::Arc;
use std::task::Poll;

#[derive(Default)]
pub struct Cache {
    /// In the order of their addresses.
    slots: Vec<Slot>,
    wanted: Vec<Address>,
    damaged: Option<FileName>,
    clock: u32,
    /// How many bytes on either side of a missing block are asked for with it.
    pub(crate) reach: u32,
    /// A bit for each [`Module`].
    pub(crate) linked: u8,
    pub(crate) unlinked: u8,
}

struct Slot {
    address: Address,
    bytes: Vec<u8>,
    decoded: Option<Arc<dyn Any + Send + Sync>>,
    last_used: u32,
}

impl Cache {
    fn find(&self, address: Address) -> Result<usize, usize> {
        self.slots.binary_search_by(|slot| slot.address.cmp(&address))
    }

    pub fn insert(&mut self, address: Address, bytes: Vec<u8>) {
        if let Err(at) = self.find(address) {
            self.slots.insert(at, Slot { address, bytes, decoded: None, last_used: self.clock });
        }
    }

    /// The block behind `link`, decoded on its first use.
    pub(super) fn get<T: Any + Send + Sync>(
        &mut self,
        link: &Link,
        decode: impl Fn(Block) -> Option<T>,
    ) -> Option<Arc<T>> {
        let decode = |block: Block| Some(Arc::new(decode(block)?) as Arc<dyn Any + Send + Sync>);
        self.get_any(link, &decode)?.downcast().ok()
    }

    fn get_any(
        &mut self,
        link: &Link,
        decode: &dyn Fn(Block) -> Option<Arc<dyn Any + Send + Sync>>,
    ) -> Option<Arc<dyn Any + Send + Sync>> {
        let at = self.slot(link)?;
        let slot = &mut self.slots[at];
        slot.last_used = self.clock;
        if slot.decoded.is_none() {
            slot.decoded = Block::open(&link.key, &std::mem::take(&mut slot.bytes)).and_then(decode);
        }
        let decoded = slot.decoded.clone();
        if decoded.is_none() {
            // Dropped, so that the next search fetches it again.
            self.slots.remove(at);
            self.damaged = Some(link.address.file);
        }
        decoded
    }

    /// Where a block is. One that is missing is noted.
    pub(super) fn slot(&mut self, link: &Link) -> Option<usize> {
        let slot = self.find(link.address).ok();
        if slot.is_none() {
            self.want(link.address);
            [-1, 1].into_iter().for_each(|direction| self.want_neighbours(link, direction));
        }
        slot
    }

    fn want(&mut self, address: Address) {
        if !self.wanted.contains(&address) {
            self.wanted.push(address);
        }
    }

    /// Blocks that follow one another in a file come in one request.
    fn want_neighbours(&mut self, link: &Link, direction: isize) {
        let ((siblings, mut index), mut reach) = ((&link.siblings.0, link.siblings.1), self.reach);
        while let Some(&next) = siblings.get(index.wrapping_add_signed(direction))
            && next.file == link.address.file
            && next.length <= reach
            && self.find(next).is_err()
        {
            self.want(next);
            (index, reach) = (index.wrapping_add_signed(direction), reach - next.length);
        }
    }

    /// Like a block, a module is noted when missing. Native code has them all from the start.
    fn has(&mut self, module: Module) -> bool {
        let missing = if cfg!(target_arch = "wasm32") { 1 << module as u8 & !self.linked } else { 0 };
        self.unlinked |= missing;
        missing == 0
    }

    pub fn hit_code(&mut self) -> Option<HitCode> {
        self.has(Module::HitCode).then_some(HitCode(()))
    }

    pub fn extras(&mut self) -> Option<Extras> {
        self.has(Module::Extras).then_some(Extras(()))
    }

    /// Runs `run` among the [`Extras`].
    pub fn with_extras<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> Option<T> {
        Some(self.extras()?.run(|| run(self)))
    }

    /// Whether the reads since the last step found all that they looked for.
    pub(crate) fn has_all(&self) -> bool {
        self.wanted.is_empty() && self.unlinked == 0 && self.damaged.is_none()
    }

    /// The same for a future.
    pub(crate) fn outcome(&mut self) -> Poll<Result<(), Error>> {
        if let Some(file) = self.damaged.take() {
            (self.wanted, self.unlinked) = (Vec::new(), 0);
            return Poll::Ready(Err(Error::Damaged(file)));
        }
        if self.has_all() { Poll::Ready(Ok(())) } else { Poll::Pending }
    }

    pub(crate) fn take_wanted(&mut self) -> Vec<Address> {
        std::mem::take(&mut self.wanted)
    }

    /// Drops the blocks that were used longest ago until about `budget` fetched bytes are left.
    /// Call it between searches: one that is under way would ask for its blocks again.
    pub fn trim(&mut self, budget: usize) {
        let mut max_age = self.clock;
        while self.slots.iter().map(|slot| slot.address.length as usize).sum::<usize>() > budget {
            max_age /= 2;
            self.slots.retain(|slot| self.clock - slot.last_used < max_age);
        }
        self.clock = self.clock.saturating_add(1);
    }
}
