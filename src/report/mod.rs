//! An estimate in words, tables and JSON, which the page and the command line each lay out.

mod accuracy;
pub mod embed;
pub mod json;
mod notices;
mod table;
pub mod timeline;
pub mod words;

pub use notices::{Notice, notices};
pub use table::{Row, Table};
