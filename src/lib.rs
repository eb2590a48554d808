//! How fast will this language model run on this machine?
//!
//! Text becomes a [`scenario`], and an [`answer`] is all that is said about it. Nothing here does I/O.
//!
//! ```
//! use tokenpace::answer::Answer;
//! use tokenpace::scenario::Reading;
//!
//! let scenario = Reading::of("runtime=simple&params=8&bits=4.8&bw=1000").strictly()?;
//! let answer = Answer::of(&scenario)?;
//! assert_eq!(answer.first().obstacle(), None);
//! assert_eq!(answer.verdict().0, "It decodes at 125 tok/s.");
//! # Ok::<(), tokenpace::scenario::Problem>(())
//! ```

pub mod advise;
pub mod answer;
mod bundled;
pub mod catalog;
pub mod estimate;
pub mod evidence;
pub mod import;
pub mod names;
pub mod print;
mod ranking;
mod released;
pub mod scenario;
pub mod setup;
pub mod stored;
pub mod table;
pub mod units;

pub use released::report;
