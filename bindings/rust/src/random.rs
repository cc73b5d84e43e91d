//! Sources of uniforms.

use std::any::Any;
use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::ffi;

/// The library's generator, xoshiro256++. A seed gives the same stream as in C.
///
/// ```
/// let mut prng = softmax::Prng::new(1);
/// assert_eq!(softmax::sample(&[0.0, 2.5, 0.0], || prng.uniform()), Ok(1));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prng([u64; 4]);

impl Prng {
    /// Fills the state from the seed with SplitMix64.
    pub fn new(seed: u64) -> Self {
        let mut state = [0; 4];
        ffi::softmax_prng_seed(&mut state, seed);
        Self(state)
    }

    /// The next multiple of 2⁻⁵³ from 0 up to, but not including, 1.
    #[inline]
    pub fn uniform(&mut self) -> f64 {
        ffi::softmax_prng_uniform(&mut self.0)
    }
}

/// A closure that C can call. A panic must not unwind through C, so it waits here.
pub struct Generator<F> {
    uniform: F,
    panic: Option<Box<dyn Any + Send>>,
}

impl<F: FnMut() -> f64> Generator<F> {
    pub fn new(uniform: F) -> Self {
        Self {
            uniform,
            panic: None,
        }
    }

    /// Valid until `self` is next used or moved.
    pub fn as_c(&mut self) -> ffi::Rng {
        ffi::Rng {
            uniform: Self::next,
            state: (&raw mut *self).cast(),
        }
    }

    /// Resumes the closure's panic, if there was one.
    pub fn finish(self) {
        if let Some(panic) = self.panic {
            resume_unwind(panic);
        }
    }

    unsafe extern "C" fn next(state: *mut c_void) -> f64 {
        // SAFETY: the library calls this with the state from as_c, on the calling thread.
        let this = unsafe { &mut *state.cast::<Self>() };
        if this.panic.is_none() {
            match catch_unwind(AssertUnwindSafe(&mut this.uniform)) {
                Ok(uniform) => return uniform,
                Err(panic) => this.panic = Some(panic),
            }
        }
        f64::NAN
    }
}
