//! The blocks that have been fetched, and the list of those that a search has missed.
//!
//! A read never fails. A block that is missing or damaged reads as nothing, and the cache notes it. So a search can
//! carry on through all the reads of one stage, and then ask for everything that it missed in one round trip.

use super::block::{Address, Block, FileName};
use super::block_index::BlockRef;
use super::late::Module;
use std::any::Any;
use std::sync::Arc;
use std::task::Poll;

#[derive(Default)]
pub struct BlockCache {
    /// In the order of their addresses.
    blocks: Vec<CachedBlock>,
    wanted: Vec<Address>,
    damaged: Option<FileName>,
    /// Counts calls of [`Self::trim`], and so searches.
    clock: u32,
    /// How many bytes on either side of a missing block are asked for with it.
    pub(crate) read_ahead: u32,
    modules: [ModuleState; Module::ALL.len()],
}

struct CachedBlock {
    address: Address,
    /// Empty once it is decoded.
    bytes: Vec<u8>,
    decoded: Option<Arc<dyn Any + Send + Sync>>,
    last_used: u32,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum ModuleState {
    #[default]
    Absent,
    Wanted,
    Linked,
}

impl BlockCache {
    fn find(&self, address: Address) -> Result<usize, usize> {
        self.blocks.binary_search_by(|block| block.address.cmp(&address))
    }

    pub fn insert(&mut self, address: Address, bytes: Vec<u8>) {
        if let Err(at) = self.find(address) {
            self.blocks.insert(at, CachedBlock { address, bytes, decoded: None, last_used: self.clock });
        }
    }

    /// A block, which `decode` decodes on its first use.
    pub(super) fn get<T: Any + Send + Sync>(
        &mut self,
        block: &BlockRef,
        decode: impl Fn(Block) -> Option<T>,
    ) -> Option<Arc<T>> {
        let decode = |block: Block| Some(Arc::new(decode(block)?) as Arc<dyn Any + Send + Sync>);
        self.get_any(block, &decode)?.downcast().ok()
    }

    /// Not generic, so that the engine has this code once.
    fn get_any(
        &mut self,
        block: &BlockRef,
        decode: &dyn Fn(Block) -> Option<Arc<dyn Any + Send + Sync>>,
    ) -> Option<Arc<dyn Any + Send + Sync>> {
        let at = self.find_or_want(block)?;
        let cached = &mut self.blocks[at];
        cached.last_used = self.clock;
        if cached.decoded.is_none() {
            cached.decoded = Block::open(&block.key, &std::mem::take(&mut cached.bytes)).and_then(decode);
        }
        let decoded = cached.decoded.clone();
        if decoded.is_none() {
            // Dropped, so that the next search fetches it again.
            self.blocks.remove(at);
            self.damaged = Some(block.address.file);
        }
        decoded
    }

    /// The bits of a block that has no deflated part, such as a list of positions.
    pub fn bits(&mut self, block: &BlockRef) -> Option<Arc<Vec<u8>>> {
        self.get(block, |block: Block| Some(block.bits.to_vec()))
    }

    /// The block's index in the cache. If it is missing, it is noted as wanted.
    pub(super) fn find_or_want(&mut self, block: &BlockRef) -> Option<usize> {
        let at = self.find(block.address).ok();
        if at.is_none() {
            self.want(block.address);
            [-1, 1].into_iter().for_each(|direction| self.want_neighbours(block, direction));
        }
        at
    }

    fn want(&mut self, address: Address) {
        if !self.wanted.contains(&address) {
            self.wanted.push(address);
        }
    }

    /// Blocks that follow one another in a file come in one request, so neighbours cost only their bytes.
    fn want_neighbours(&mut self, block: &BlockRef, direction: isize) {
        let (mut index, mut budget) = (block.index, self.read_ahead);
        while let Some(&next) = block.siblings.get(index.wrapping_add_signed(direction))
            && next.file == block.address.file
            && next.length <= budget
            && self.find(next).is_err()
        {
            self.want(next);
            (index, budget) = (index.wrapping_add_signed(direction), budget - next.length);
        }
    }

    /// Like a block, a module that is missing is noted as wanted.
    pub(super) fn has_module(&mut self, module: Module) -> bool {
        let state = &mut self.modules[module as usize];
        let is_there = !cfg!(target_arch = "wasm32") || *state == ModuleState::Linked;
        if !is_there {
            *state = ModuleState::Wanted;
        }
        is_there
    }

    /// Whether the module was noted as wanted. Afterwards it is not.
    pub(crate) fn take_wanted_module(&mut self, module: Module) -> bool {
        let state = &mut self.modules[module as usize];
        let is_wanted = *state == ModuleState::Wanted;
        if is_wanted {
            *state = ModuleState::Absent;
        }
        is_wanted
    }

    pub(crate) fn mark_linked(&mut self, module: Module) {
        self.modules[module as usize] = ModuleState::Linked;
    }

    /// How the reads since the last step went: they found everything, or they wait for something, or they met
    /// a damaged block in this file.
    pub(crate) fn outcome(&mut self) -> Poll<Result<(), FileName>> {
        if let Some(file) = self.damaged.take() {
            self.wanted.clear();
            for module in Module::ALL {
                self.take_wanted_module(module);
            }
            return Poll::Ready(Err(file));
        }
        if self.has_all() { Poll::Ready(Ok(())) } else { Poll::Pending }
    }

    /// Whether the reads since the last step have missed nothing.
    pub(crate) fn has_all(&self) -> bool {
        self.wanted.is_empty() && !self.modules.contains(&ModuleState::Wanted)
    }

    pub(crate) fn take_wanted(&mut self) -> Vec<Address> {
        std::mem::take(&mut self.wanted)
    }

    /// Drops the blocks that were used longest ago until about `budget` fetched bytes are left.
    /// Call it between searches: one that is under way would ask for its blocks again.
    pub fn trim(&mut self, budget: usize) {
        let mut max_age = self.clock;
        while self.blocks.iter().map(|block| block.address.length as usize).sum::<usize>() > budget {
            max_age /= 2;
            self.blocks.retain(|block| self.clock - block.last_used < max_age);
        }
        self.clock = self.clock.saturating_add(1);
    }
}
