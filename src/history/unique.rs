//! Looks things up by a key that only one of them has.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Those of `pairs` whose key occurs once.
pub fn unique<K: Eq + Hash, V>(pairs: impl IntoIterator<Item = (K, V)>) -> FxHashMap<K, V> {
    let mut all = FxHashMap::default();
    for (key, value) in pairs {
        all.entry(key).and_modify(|only| *only = None).or_insert(Some(value));
    }
    all.into_iter().filter_map(|(key, only)| Some((key, only?))).collect()
}
