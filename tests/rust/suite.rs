//! The crate against the definitions, and against misuse.

mod definitions;
mod errors;
mod generators;
mod layouts;
mod operations;
