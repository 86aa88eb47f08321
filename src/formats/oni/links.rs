//! Checks that a table of child links has no cycle, so that later traversals need no guard.

use crate::formats::{Cause, Result, Within, fail, limits};

/// The number of nodes on the longest path. Fails on a link out of the table, or on a cycle.
pub fn longest_path<I: Iterator<Item = u32>>(count: usize, children: impl Fn(usize) -> I) -> Result<usize> {
    let mut parent_counts = vec![0u32; count];
    for node in 0..count {
        for child in children(node) {
            limits::check_index("node", child as usize, count).within(format_args!("node {node}"))?;
            parent_counts[child as usize] += 1;
        }
    }
    // This is a topological sort by layers. A node that never loses its last parent is on a cycle or below one.
    let mut layer: Vec<usize> = (0..count).filter(|&node| parent_counts[node] == 0).collect();
    let mut depth = 0;
    while !layer.is_empty() {
        depth += 1;
        for child in std::mem::take(&mut layer).into_iter().flat_map(&children) {
            parent_counts[child as usize] -= 1;
            if parent_counts[child as usize] == 0 {
                layer.push(child as usize);
            }
        }
    }
    match parent_counts.iter().position(|&left| left > 0) {
        Some(node) => fail!(Cause::Cycle { node, count }),
        None => Ok(depth),
    }
}
