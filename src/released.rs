//! Paths and functions of release 1.0 whose work is done elsewhere. Nothing new belongs here.

/// Parts of [`crate::answer`], under the name that release 1.0 gave them.
pub mod report {
    pub use crate::advise::{Row, Table};
    pub use crate::answer::{
        Warning, assumptions, embed, json, notices, timeline, warnings, words,
    };
}
