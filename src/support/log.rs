//! A list that only grows, and whose copies share nearly all of it.

use std::ops::Index;
use std::sync::Arc;

const CHUNK: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub struct Log<T> {
    /// All but the last are full.
    chunks: Vec<Arc<Vec<T>>>,
}

impl<T> Default for Log<T> {
    fn default() -> Self {
        Self { chunks: Vec::new() }
    }
}

impl<T: Clone> Log<T> {
    pub fn push(&mut self, item: T) {
        match self.chunks.last_mut().filter(|chunk| chunk.len() < CHUNK) {
            Some(chunk) => Arc::make_mut(chunk).push(item),
            None => self.chunks.push(Arc::new(vec![item])),
        }
    }
}

impl<T> Log<T> {
    pub fn len(&self) -> usize {
        self.chunks.last().map_or(0, |last| (self.chunks.len() - 1) * CHUNK + last.len())
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator + Clone {
        self.iter_from(0)
    }

    pub fn iter_from(&self, first: usize) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator + Clone {
        (first..self.len()).map(|index| &self[index])
    }
}

impl<T: PartialEq> Log<T> {
    /// This is quick if one has grown from a copy of the other.
    pub fn starts_with(&self, start: &Self) -> bool {
        let agrees = |(own, other): (&Arc<Vec<T>>, &Arc<Vec<T>>)| Arc::ptr_eq(own, other) || own.starts_with(other);
        start.len() <= self.len() && self.chunks.iter().zip(&start.chunks).all(agrees)
    }
}

impl<T> Index<usize> for Log<T> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        &self.chunks[index / CHUNK][index % CHUNK]
    }
}
