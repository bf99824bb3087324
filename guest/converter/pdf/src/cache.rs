//! A cache that is bounded by the memory that its values hold.

use std::cell::RefCell;
use std::collections::BTreeMap;

/// A cache grows to hold several of its largest values, which would otherwise evict each other, but
/// not beyond this many bytes.
const MAX_GROWN: usize = 16 << 20;
const LARGE_VALUES_HELD: usize = 6;

/// Evicts roughly what was least recently used. New values go into a young generation. When that is
/// full it becomes the old one, and the former old one is dropped. A value that is found in the old
/// generation moves back to the young one.
pub struct Cache<K, V>(RefCell<Generations<K, V>>);

struct Generations<K, V> {
    young: BTreeMap<K, (V, usize)>,
    old: BTreeMap<K, (V, usize)>,
    young_weight: usize,
    capacity: usize,
}

impl<K: Ord, V: Clone> Cache<K, V> {
    /// Holds about `capacity` bytes while its values are small, and never fewer than two.
    pub fn new(capacity: usize) -> Self {
        let (young, old) = Default::default();
        Self(RefCell::new(Generations { young, old, young_weight: 0, capacity }))
    }

    pub fn get(&self, key: K) -> Option<V> {
        if let Some((value, _)) = self.0.borrow().young.get(&key) {
            return Some(value.clone());
        }
        let (value, weight) = self.0.borrow_mut().old.remove(&key)?;
        self.insert(key, value.clone(), weight);
        Some(value)
    }

    pub fn insert(&self, key: K, value: V, weight: usize) {
        let cache = &mut *self.0.borrow_mut();
        cache.capacity =
            cache.capacity.max(weight.saturating_mul(LARGE_VALUES_HELD).min(MAX_GROWN));
        if cache.young_weight + weight > cache.capacity / 2 {
            cache.old = std::mem::take(&mut cache.young);
            cache.young_weight = 0;
        }
        cache.young_weight += weight;
        cache.young.insert(key, (value, weight));
    }

    pub fn clear(&self) {
        let capacity = self.0.borrow().capacity;
        self.0.swap(&Self::new(capacity).0);
    }
}
