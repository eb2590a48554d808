//! How fast will this language model run on this machine?

pub mod advise;
pub mod catalog;
pub mod estimate;
pub mod evidence;
pub mod import;
pub mod print;
pub mod report;
pub mod scenario;
pub mod setup;
pub mod stored;
pub mod units;
