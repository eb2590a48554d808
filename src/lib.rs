//! How fast will this language model run on this machine?

pub mod catalog;
pub mod estimate;
pub mod evidence;
pub mod import;
pub mod print;
pub mod scenario;
pub mod setup;
pub mod units;
