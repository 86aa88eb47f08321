//! Matching what two builds have in common.

use std::collections::HashMap;
use std::hash::Hash;

/// Takes the pairs with equal keys out of the old and the new list, each in its order. `key` is told which list an item
/// is from, as 0 or 1, and an item without a key stays.
pub fn pair_off<T, K: Eq + Hash>([old, new]: [&mut Vec<T>; 2], key: impl Fn(usize, &T) -> Option<K>) -> Vec<[T; 2]> {
    let mut waiting: HashMap<K, Vec<usize>> = HashMap::new();
    for (index, key) in old.iter().enumerate().rev().filter_map(|(index, item)| Some((index, key(0, item)?))) {
        waiting.entry(key).or_default().push(index);
    }
    let mut unpaired: Vec<Option<T>> = old.drain(..).map(Some).collect();
    let mut pairs = Vec::new();
    for item in std::mem::take(new) {
        match key(1, &item).and_then(|key| unpaired[waiting.get_mut(&key)?.pop()?].take()) {
            Some(twin) => pairs.push([twin, item]),
            None => new.push(item),
        }
    }
    old.extend(unpaired.into_iter().flatten());
    pairs
}
