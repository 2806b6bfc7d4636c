//! What patterns at rest cost.

use rustc_hash::FxHashSet;

use super::{Cells, Node, NodeId};

/// The memory of the distinct nodes of these patterns.
pub fn bytes_held<'a>(patterns: impl IntoIterator<Item = &'a Cells>) -> usize {
    fn add(node: &Node, seen: &mut FxHashSet<NodeId>) -> usize {
        if node.is_empty() || !seen.insert(node.id()) {
            return 0;
        }
        let children = node.tile().is_none().then(|| node.children()).into_iter().flatten();
        node.own_bytes() + children.map(|child| add(child, seen)).sum::<usize>()
    }
    let mut seen = FxHashSet::default();
    patterns.into_iter().map(|cells| add(cells.root(), &mut seen)).sum()
}
