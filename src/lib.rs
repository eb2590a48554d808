//! How fast will this language model run on this machine?
//!
//! Text becomes a [`scenario`], presets fill that out into a [`setup`], and the [`estimate`] of a
//! setup is what [`advise`] and [`report`] build on. Nothing here does I/O.
//!
//! ```
//! use tokenpace::estimate::Estimate;
//! use tokenpace::scenario::Reading;
//!
//! let scenario = Reading::of("runtime=simple&params=8&bits=4.8&bw=1000").strictly()?;
//! let estimate = Estimate::of(&scenario.setup(0)?);
//! assert_eq!(estimate.writing.map(|phase| phase.speed.0.round()), Some(125.0));
//! # Ok::<(), tokenpace::scenario::Problem>(())
//! ```

pub mod advise;
pub mod answer;
mod bundled;
pub mod catalog;
pub mod estimate;
pub mod evidence;
pub mod import;
pub mod print;
mod released;
pub mod scenario;
pub mod setup;
pub mod stored;
pub mod table;
pub mod units;

pub use released::report;
