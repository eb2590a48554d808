//! The views beside the calculator.

mod accuracy;
mod article;
mod check;
mod find;
mod search;
mod serve;

pub use accuracy::{accuracy, nearby_runs};
pub use article::{guide, method};
pub use check::{check, pasted};
pub use find::{framed_hardware, framed_models, hardware, models, quants};
pub use serve::{framed_plan, serve};
