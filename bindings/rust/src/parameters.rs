//! What shapes a distribution.

use std::slice;

use crate::ffi;

/// How scores become probabilities. The default is the plain softmax.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Policy {
    /// The inverse temperature β, any finite value: 0 is uniform, and a negative one prefers small
    /// scores.
    pub beta: f64,
    /// The irreducible noise ξ (a lapse rate), from 0 to 1.
    pub xi: f64,
}

impl Default for Policy {
    fn default() -> Self {
        Self { beta: 1.0, xi: 0.0 }
    }
}

/// Lets a batch take one policy where it takes a slice of them.
impl AsRef<[Policy]> for Policy {
    fn as_ref(&self) -> &[Policy] {
        slice::from_ref(self)
    }
}

/// Which options survive truncation. The default cuts nothing.
///
/// The options on offer are ranked, the likeliest first and the lower index first among equals.
/// Then the three limits apply in order. The leader always survives, and ξ plays no part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cut {
    /// Keeps this many, ties or not; 0 is no limit.
    pub top_k: usize,
    /// Of those, keeps the fewest whose share reaches this. It is above 0, and 1 is no limit.
    pub top_p: f64,
    /// Of those, keeps the ones that are this likely beside the leader; 0 is no limit.
    pub min_p: f64,
    /// Measures the cut at β = 1, as llama.cpp does, and not at the policy's β.
    pub before_beta: bool,
}

impl Default for Cut {
    fn default() -> Self {
        Self {
            top_k: 0,
            top_p: 1.0,
            min_p: 0.0,
            before_beta: false,
        }
    }
}

impl Cut {
    /// The entries that [`top`](crate::top) needs for a row of so many options.
    #[inline]
    pub fn width(&self, options: usize) -> usize {
        match self.top_k {
            0 => options,
            top_k => top_k.min(options),
        }
    }

    #[inline]
    pub(crate) fn to_c(self) -> ffi::Cut {
        ffi::Cut {
            top_k: self.top_k,
            top_p: self.top_p,
            min_p: self.min_p,
            before_beta: self.before_beta.into(),
        }
    }
}
