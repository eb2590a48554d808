//! Models, devices, quants and workloads: typed views of `data/`.

mod shape;

pub use shape::{Bits, Cache, CacheKind, Experts, Recurrent, Shape, Stored};
