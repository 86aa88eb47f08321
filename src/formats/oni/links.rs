//! Proves that a table of child links ends, so that later walks need no guard.

use crate::formats::{Result, require};

/// The number of nodes on the longest path. Fails on a link out of the table, or on a cycle.
pub fn longest_path<I: Iterator<Item = u32>>(count: usize, children: impl Fn(usize) -> I) -> Result<usize> {
    let mut parents = vec![0u32; count];
    for node in 0..count {
        for child in children(node) {
            require!((child as usize) < count, "node {node} links to node {child}, but there are {count}");
            parents[child as usize] += 1;
        }
    }
    // Peel the table from its roots. What is never freed hangs on a cycle.
    let mut layer: Vec<usize> = (0..count).filter(|&node| parents[node] == 0).collect();
    let mut depth = 0;
    while !layer.is_empty() {
        depth += 1;
        for child in std::mem::take(&mut layer).into_iter().flat_map(&children) {
            parents[child as usize] -= 1;
            if parents[child as usize] == 0 {
                layer.push(child as usize);
            }
        }
    }
    let stuck = parents.iter().position(|&left| left > 0);
    require!(stuck.is_none(), "a cycle of links leads to node {} of {count}", stuck.unwrap_or_default());
    Ok(depth)
}
