//! The things of a world. A world that is revised shares with the earlier one each thing that has not changed.

use std::ops::{Index, IndexMut, RangeFull};
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Thing;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Things(Vec<Arc<Thing>>);

type Iter<'a> = std::iter::Map<std::slice::Iter<'a, Arc<Thing>>, fn(&Arc<Thing>) -> &Thing>;

impl Things {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, index: usize) -> Option<&Thing> {
        self.0.get(index).map(Arc::as_ref)
    }

    pub fn push(&mut self, thing: impl Into<Arc<Thing>>) {
        self.0.push(thing.into());
    }

    pub fn iter(&self) -> Iter<'_> {
        self.0.iter().map(Arc::as_ref)
    }

    pub fn par_iter(&self) -> impl IndexedParallelIterator<Item = &Thing> {
        self.0.par_iter().map(Arc::as_ref)
    }
}

/// `things[..]` gives the things as they are shared.
impl Index<RangeFull> for Things {
    type Output = [Arc<Thing>];

    fn index(&self, _: RangeFull) -> &[Arc<Thing>] {
        &self.0
    }
}

impl Index<usize> for Things {
    type Output = Thing;

    fn index(&self, index: usize) -> &Thing {
        &self.0[index]
    }
}

impl IndexMut<usize> for Things {
    fn index_mut(&mut self, index: usize) -> &mut Thing {
        Arc::make_mut(&mut self.0[index])
    }
}

impl<'a> IntoIterator for &'a Things {
    type Item = &'a Thing;
    type IntoIter = Iter<'a>;

    fn into_iter(self) -> Iter<'a> {
        self.iter()
    }
}
