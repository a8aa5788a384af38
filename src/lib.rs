//! whyrule

pub mod model;
pub mod parse;
pub mod text;
pub mod workspace;
