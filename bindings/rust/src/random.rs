//! Sources of uniforms.

use std::any::Any;
use std::ffi::{c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::{Error, ffi};

/// The library's generator, xoshiro256++. A seed gives the same stream as in C.
///
/// ```
/// let mut prng = softmax::Prng::new(1);
/// assert_eq!(softmax::sample(&[0.0, 2.5, 0.0], &mut prng), Ok(1));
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
        // SAFETY: the state has the layout of a softmax_prng.
        unsafe { ffi::softmax_prng_uniform((&raw mut self.0).cast()) }
    }
}

/// A source of uniforms in \[0, 1\]: any `FnMut() -> f64`, or a `&mut` [`Prng`].
///
/// It is asked once per row, in row order. If a closure panics, the panic goes on once the C
/// function has returned.
pub trait Uniform: Lend {}

impl<T: Lend> Uniform for T {}

pub trait Lend {
    /// Runs a call of C with this generator, which is valid until the call returns.
    fn lend(self, call: impl FnOnce(&ffi::Rng) -> Status) -> Status;
}

type Status = Result<c_int, Error>;

impl Lend for &mut Prng {
    #[inline]
    fn lend(self, call: impl FnOnce(&ffi::Rng) -> Status) -> Status {
        call(&ffi::Rng {
            uniform: ffi::softmax_prng_uniform,
            state: (&raw mut self.0).cast(),
        })
    }
}

impl<F: FnMut() -> f64> Lend for F {
    #[inline]
    fn lend(self, call: impl FnOnce(&ffi::Rng) -> Status) -> Status {
        let mut guarded = Guarded {
            closure: self,
            panic: None,
        };
        let status = call(&ffi::Rng {
            uniform: Guarded::<F>::next,
            state: (&raw mut guarded).cast(),
        });
        match guarded.panic {
            Some(panic) => resume_unwind(panic),
            None => status,
        }
    }
}

/// A panic must not unwind through C, so it waits here.
struct Guarded<F> {
    closure: F,
    panic: Option<Box<dyn Any + Send>>,
}

impl<F: FnMut() -> f64> Guarded<F> {
    unsafe extern "C" fn next(state: *mut c_void) -> f64 {
        // SAFETY: the library calls this with the state from lend, on the calling thread.
        let this = unsafe { &mut *state.cast::<Self>() };
        if this.panic.is_none() {
            match catch_unwind(AssertUnwindSafe(&mut this.closure)) {
                Ok(uniform) => return uniform,
                Err(panic) => this.panic = Some(panic),
            }
        }
        f64::NAN
    }
}

/// Gives the status of a C call, which sees the generator, if it has one, as C's type.
macro_rules! call_with {
    (; $call:expr) => {
        $call
    };
    ($rng:ident; $call:expr) => {
        $rng.lend(|$rng| Ok($call))?
    };
}
pub(crate) use call_with;
