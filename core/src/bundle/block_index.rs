//! A block index maps sorted keys to the blocks of one section. It is a static B-tree whose root lies in the head.
//!
//! A small index is all root, and costs no round trip. A large one grows levels instead of
//! growing the head.

use super::block::{ALIGNMENT, Address, Block, FileName, decode};
use super::cache::BlockCache;
use super::sorted_keys::SortedKeys;
use crate::gamma::{BitReader, unzigzag};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Where a block lies, and the key that it is filed under.
pub struct BlockRef {
    pub key: Vec<u8>,
    pub address: Address,
    /// For reading ahead: all children of its node, and its own index among them.
    pub(super) siblings: Arc<Vec<Address>>,
    pub(super) index: usize,
}

pub struct BlockIndex {
    /// 0 when the children are the blocks themselves, and not further nodes.
    height: u8,
    keys: SortedKeys,
    children: Arc<Vec<Address>>,
}

#[derive(Serialize, Deserialize)]
struct Node<'a> {
    height: u8,
    keys: &'a [u8],
}

impl BlockIndex {
    /// Decodes a node that lies in `own_file`. The bits are runs of blocks that follow one another
    /// in a file: a flag and the name if it is another file, the offset, the count and the lengths.
    pub(super) fn read(block: Block, own_file: FileName) -> Option<Self> {
        let plain = block.plain(&[])?;
        let node: Node = decode(&plain)?;
        let keys = SortedKeys::read(node.keys)?;
        let mut bits = BitReader::new(block.bits);
        let (low, center) = (bits.field(4), bits.number(0));
        let mut children = Vec::with_capacity(keys.len());
        while children.len() < keys.len() {
            let file = if bits.field(1) == 1 { FileName([(); 6].map(|()| bits.field(8) as u8)) } else { own_file };
            let mut offset = bits.number(0).checked_mul(ALIGNMENT)?;
            for _ in 0..(bits.number(0) as usize + 1).min(keys.len() - children.len()) {
                let length = unzigzag(bits.number(low), center).checked_mul(ALIGNMENT)?;
                children.push(Address { file, offset, length });
                offset = offset.checked_add(length)?;
            }
        }
        Some(Self { height: node.height, keys, children: Arc::new(children) })
    }

    /// The blocks that may hold keys from `first` to `last`: the last one filed at or before
    /// `first`, and those after it up to `last`. `None` while a node is still to be fetched.
    pub fn between(&self, cache: &mut BlockCache, first: &[u8], last: &[u8]) -> Option<Vec<BlockRef>> {
        let mut blocks = Vec::new();
        let mut is_complete = true;
        for index in self.keys.count_up_to(first).saturating_sub(1)..self.keys.count_up_to(last) {
            let child = self.child(index);
            if self.height == 0 {
                blocks.push(child);
                continue;
            }
            match self.node(cache, &child).and_then(|node| node.between(cache, first, last)) {
                Some(below) => blocks.extend(below),
                None => is_complete = false,
            }
        }
        is_complete.then_some(blocks)
    }

    pub fn is_empty(&self) -> bool {
        self.children.is_empty()
    }

    fn child(&self, index: usize) -> BlockRef {
        BlockRef {
            key: self.keys.get(index).to_vec(),
            address: self.children[index],
            siblings: self.children.clone(),
            index,
        }
    }

    fn node(&self, cache: &mut BlockCache, child: &BlockRef) -> Option<Arc<Self>> {
        cache.get(child, |block: Block| Self::read(block, child.address.file).filter(|node| node.height < self.height))
    }

    /// Adds the addresses of all its nodes and blocks.
    pub fn collect_addresses(&self, cache: &mut BlockCache, addresses: &mut Vec<Address>) {
        addresses.extend_from_slice(&self.children);
        for index in (0..self.children.len()).filter(|_| self.height > 0) {
            self.node(cache, &self.child(index)).iter().for_each(|node| node.collect_addresses(cache, addresses));
        }
    }

    /// The block filed under exactly `key`, if any. The outer `None` is as for [`Self::between`].
    pub fn exact(&self, cache: &mut BlockCache, key: &[u8]) -> Option<Option<BlockRef>> {
        Some(self.between(cache, key, key)?.pop().filter(|block| block.key == key))
    }

    /// The [bits](BlockCache::bits) of the block filed under exactly `key`.
    pub fn bits(&self, cache: &mut BlockCache, key: &[u8]) -> Option<Arc<Vec<u8>>> {
        let block = self.exact(cache, key)??;
        cache.bits(&block)
    }
}

#[cfg(not(target_arch = "wasm32"))]
pub use writer::{Child, Location, Root, Sink, write};

#[cfg(not(target_arch = "wasm32"))]
mod writer {
    use super::super::{block::encode, sorted_keys};
    use super::{ALIGNMENT, Block, FileName, Node};
    use crate::gamma::{BitWriter, best_split, zigzag};
    use std::io;

    /// A first search fetches about one node for each hit, so nodes are as small as the root's budget lets them be.
    const CHILDREN_PER_NODE: [usize; 3] = [96, 192, 384];
    /// About what a node takes in its parent.
    const BYTES_PER_CHILD: usize = 8;

    /// Where blocks go: a run of files, of which the last is still open.
    pub trait Sink {
        /// Adds a block to the open file, and returns the block's number.
        fn push(&mut self, block: &[u8]) -> io::Result<usize>;
        fn locate(&self, block: usize) -> Location;
    }

    /// An [`super::Address`] while files are still being written.
    pub struct Location {
        /// `None` for the open file. It has no name yet, since a name is a hash of the content.
        pub file: Option<FileName>,
        pub offset: u32,
        pub length: u32,
    }

    /// A block by its number in the [`Sink`], and the key to file it under.
    #[derive(Clone)]
    pub struct Child {
        pub key: Vec<u8>,
        pub block: usize,
    }

    /// Writes nodes until the root fits in `root_budget` bytes, and returns the root's children
    /// with its height. A node can only be encoded just before it is pushed, as it refers to the
    /// open file as its own: so the root is encoded with the head, by [`Root::encode`].
    pub fn write(sink: &mut dyn Sink, children: Vec<Child>, root_budget: usize) -> io::Result<Root> {
        let mut root = Root { height: 0, children };
        // A child takes a byte or more, which spares encoding a root that cannot fit.
        while root.children.len() > 1
            && (root.children.len() > root_budget || root.encode(sink, b"").len() > root_budget)
        {
            let mut nodes = Vec::new();
            let fits = |&size: &usize| root.children.len() / size * BYTES_PER_CHILD * 4 <= root_budget;
            let [.., largest] = CHILDREN_PER_NODE;
            for children in root.children.chunks(CHILDREN_PER_NODE.into_iter().find(fits).unwrap_or(largest)) {
                let key = children[0].key.clone();
                let node = Root { height: root.height, children: children.to_vec() }.encode(sink, &key);
                nodes.push(Child { key, block: sink.push(&node)? });
            }
            root = Root { height: root.height + 1, children: nodes };
        }
        Ok(root)
    }

    pub struct Root {
        height: u8,
        children: Vec<Child>,
    }

    impl Root {
        pub fn encode(&self, sink: &dyn Sink, key: &[u8]) -> Vec<u8> {
            let locations: Vec<_> = self.children.iter().map(|child| sink.locate(child.block)).collect();
            let mut lengths: Vec<u32> = locations.iter().map(|block| block.length / ALIGNMENT).collect();
            lengths.sort_unstable();
            let center = lengths.get(lengths.len() / 2).copied().unwrap_or(0);
            let low = best_split(lengths.iter().map(|&length| zigzag(length, center)));
            let mut bits = BitWriter::default();
            bits.bits(low, 4);
            bits.gamma(center + 1);
            for run in locations.chunk_by(|a, b| a.file == b.file && a.offset + a.length == b.offset) {
                let Location { file, offset, .. } = run[0];
                bits.bits(file.is_some().into(), 1);
                file.iter().flat_map(|name| name.0).for_each(|byte| bits.bits(byte.into(), 8));
                bits.gamma(offset / ALIGNMENT + 1);
                bits.gamma(run.len() as u32);
                run.iter().for_each(|block| bits.split_gamma(zigzag(block.length / ALIGNMENT, center), low));
            }
            let keys = &sorted_keys::write(self.children.iter().map(|child| child.key.as_slice()));
            Block::seal(key, &encode(&Node { height: self.height, keys }), &[], &bits.finish())
        }
    }
}
