//! Making each distinct node only once.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Node, NodeId, Tile};

/// Makes nodes, and hands back an earlier one where it has the same cells.
#[derive(Default)]
pub struct Interner {
    /// By hash, so that a tile is not stored twice. A collision only costs some sharing.
    leaves: FxHashMap<u64, Node>,
    branches: FxHashMap<[NodeId; 4], Node>,
    bytes: usize,
}

impl Interner {
    pub fn leaf(&mut self, tile: Tile) -> Node {
        let entry = self.leaves.entry(FxBuildHasher.hash_one(&tile));
        if let Entry::Occupied(known) = &entry
            && known.get().tile() == Some(&tile)
        {
            return known.get().clone();
        }
        let leaf = Node::leaf(tile);
        self.bytes += leaf.own_bytes() + 3 * size_of::<(u64, Node)>();
        entry.insert_entry(leaf.clone());
        leaf
    }

    pub fn branch(&mut self, children: [Node; 4]) -> Node {
        let entry = self.branches.entry(children.each_ref().map(Node::id));
        let make = || {
            self.bytes += Node::BRANCH_BYTES + 3 * size_of::<([NodeId; 4], Node)>();
            Node::branch(children)
        };
        entry.or_insert_with(make).clone()
    }

    /// Roughly the most memory that the nodes and their tables have held.
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}
