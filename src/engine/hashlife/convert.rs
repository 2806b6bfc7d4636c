//! Between the two quadtrees. A tile is a node of level 1 here, so levels differ by one.

use rustc_hash::FxHashMap;

use super::HashLife;
use super::leaf::{self, Leaf};
use super::store::{EMPTY, Id, Store};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::pattern::{Cells, Node, NodeId, TILE, Tile};

impl HashLife {
    /// Replaces the pattern, and keeps the results worked out so far.
    pub fn load(&mut self, cells: &Cells) {
        self.level = cells.level() + 1;
        self.root = import(&mut self.store, cells.root(), self.level, &mut FxHashMap::default());
        self.origin = cells.origin().clone();
    }

    pub fn cells(&self, budget: &Budget) -> Result<Cells> {
        let mut export =
            Export { store: &self.store, made: FxHashMap::default(), bytes: 0, budget };
        Ok(Cells::from_root(
            export.node(self.level, self.root)?,
            self.level - 1,
            self.origin.clone(),
        ))
    }
}

fn import(store: &mut Store, node: &Node, level: usize, known: &mut FxHashMap<NodeId, Id>) -> Id {
    if node.is_empty() {
        return EMPTY;
    }
    if let Some(&id) = known.get(&node.id()) {
        return id;
    }
    let children = match node.tile() {
        Some(tile) => [0, 1, 2, 3].map(|quarter| {
            let cut = |plane| {
                leaf::cut(tile.plane(plane), quarter % 2 * TILE / 2, quarter / 2 * TILE / 2)
            };
            let planes: smallvec::SmallVec<[Leaf; 1]> = (0..store.leaves.planes).map(cut).collect();
            store.leaf(&planes)
        }),
        None => node.children().each_ref().map(|child| import(store, child, level - 1, known)),
    };
    let id = store.branch(level, children);
    known.insert(node.id(), id);
    id
}

struct Export<'a> {
    store: &'a Store,
    made: FxHashMap<(usize, Id), Node>,
    bytes: usize,
    budget: &'a Budget,
}

impl Export<'_> {
    fn node(&mut self, level: usize, id: Id) -> Result<Node> {
        if id == EMPTY {
            return Ok(Node::Empty);
        }
        if let Some(node) = self.made.get(&(level, id)) {
            return Ok(node.clone());
        }
        let children @ [a, b, c, d] = self.store.children(level, id);
        let node = if level == 1 {
            let leaves = children.map(|leaf| self.store.leaves.get(leaf));
            Node::leaf(Tile::from_fn(self.store.leaves.planes, |plane| leaf::join(leaves, plane)))
        } else {
            let mut quarter = |child| self.node(level - 1, child);
            Node::branch([quarter(a)?, quarter(b)?, quarter(c)?, quarter(d)?])
        };
        self.bytes += node.own_bytes();
        self.budget.afford(self.bytes)?;
        self.budget.poll()?;
        self.made.insert((level, id), node.clone());
        Ok(node)
    }
}
