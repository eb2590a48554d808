//! Gathers the caches of single layers into groups of like layers.

use crate::catalog::{Cache, CacheKind};

#[derive(Default)]
pub struct Caches(Vec<Group>);

struct Group {
    rows: Cache,
    owners: f64,
    readers: f64,
}

/// Whether a layer stores the rows that it reads, or reads an earlier layer's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Owns,
    Borrows,
}

impl Caches {
    pub fn add(&mut self, rows: Cache, access: Access) {
        let owners = if access == Access::Owns { 1.0 } else { 0.0 };
        match self.0.iter_mut().find(|group| group.rows == rows) {
            Some(group) => {
                group.owners += owners;
                group.readers += 1.0;
            }
            // A layer that finds nothing to borrow has to keep its own rows.
            None => self.0.push(Group { rows, owners: 1.0, readers: 1.0 }),
        }
    }

    pub fn finish(self) -> Vec<Cache> {
        let cache = |Group { rows, owners, readers }| Cache {
            layers: owners,
            readers: (readers != owners).then_some(readers),
            ..rows
        };
        self.0.into_iter().map(cache).collect()
    }
}

pub fn pairs(heads: f64, key: f64, value: f64) -> Cache {
    Cache { kind: CacheKind::Pairs, heads, width: key.midpoint(value), ..Cache::default() }
}

pub fn latent(width: f64) -> Cache {
    Cache { kind: CacheKind::Latent, heads: 1.0, width, ..Cache::default() }
}

pub fn index(width: f64, queries: Option<f64>) -> Cache {
    Cache { kind: CacheKind::Index, heads: 1.0, width, queries, ..Cache::default() }
}

/// A compression ratio as a cache's stride, which is absent for one row a token.
pub fn stride(ratio: f64) -> Option<f64> {
    (ratio > 1.0).then_some(ratio)
}
