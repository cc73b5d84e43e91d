//! Turns scores into choices: the softmax policy, draws from it, and log-likelihoods with their
//! gradients, in `f32` or `f64`. The work is done by the C library libsoftmax, which is built in.
//!
//! ```
//! let x = [0.1, 0.0, 0.2];
//! let mut probs = [0.0; 3];
//! softmax::compute(&softmax::Policy { beta: 5.0, xi: 0.0 }, &x, &mut probs)?;
//! assert_eq!(format!("{probs:.8?}"), "[0.30719589, 0.18632372, 0.50648039]");
//! # Ok::<(), softmax::Error>(())
//! ```
//!
//! For a row of scores x with m options on offer:
//!
//! | Name | Definition |
//! |---|---|
//! | the policy s | exp(βxᵢ) / Σ exp(βxⱼ) |
//! | the policy with noise p | (1 − ξ) sᵢ + ξ / m |
//! | the categorical q | s at β = 1, clamped to `min_prob` and `max_prob`, then renormalised |
//!
//! A score of −∞ is an option that is not on offer. Options count from 0. A generator is a closure
//! or a [`Prng`]. No function allocates.
//!
//! The functions here take one row. Those of [`batch`] take many.

#[macro_use]
mod operations;

pub mod batch;
mod error;
mod ffi;
mod layout;
mod parameters;
mod random;
mod row;
mod slices;

pub use error::Error;
pub use ffi::{Real, backend, version};
pub use layout::Batch;
pub use parameters::{Cut, Policy};
pub use random::{Prng, Uniform};
pub use row::*;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;
