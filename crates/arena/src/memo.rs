//! Remembers what is costly to work out again. Players ask the same few questions all day.

use std::{borrow::Borrow, collections::HashMap, hash::Hash};

use parking_lot::Mutex;

/// When it has `MOST` entries it starts again, and what is common is soon back.
#[derive(Debug)]
pub(crate) struct Memo<K, V, const MOST: usize = 10_000>(Mutex<HashMap<K, V>>);

impl<K, V, const MOST: usize> Default for Memo<K, V, MOST> {
    fn default() -> Self {
        Memo(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone, const MOST: usize> Memo<K, V, MOST> {
    pub(crate) fn find<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        self.0.lock().get(key).cloned()
    }

    pub(crate) fn keep(&self, key: K, value: V) -> V {
        let mut kept = self.0.lock();
        if kept.len() >= MOST {
            kept.clear();
        }
        kept.insert(key, value.clone());
        value
    }

    pub(crate) fn get(&self, key: K, work_out: impl FnOnce() -> V) -> V {
        self.find(&key).unwrap_or_else(|| self.keep(key, work_out()))
    }
}
