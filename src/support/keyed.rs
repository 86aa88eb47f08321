//! A cache of one value, which cannot go stale because it remembers what it was made from.

pub struct Keyed<K, V>(Option<(K, V)>);

impl<K, V> Default for Keyed<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq + Clone, V> Keyed<K, V> {
    pub fn get(&mut self, key: &K, make: impl FnOnce() -> V) -> &V {
        self.0.take_if(|(known, _)| known != key);
        &self.0.get_or_insert_with(|| (key.clone(), make())).1
    }
}

/// A shared value that is compared by its address, because it is too large to compare by content.
pub struct ByAddress<T>(pub std::sync::Arc<T>);

impl<T> From<T> for ByAddress<T> {
    fn from(value: T) -> Self {
        Self(value.into())
    }
}

impl<T> Clone for ByAddress<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for ByAddress<T> {
    fn eq(&self, other: &Self) -> bool {
        std::sync::Arc::ptr_eq(&self.0, &other.0)
    }
}
