//! The part of softmax.h that a batch of choices needs, behind a safe function.

use std::any::Any;
use std::ffi::{c_void, CStr};
use std::os::raw::{c_char, c_int};
use std::panic::{catch_unwind, resume_unwind, AssertUnwindSafe};

#[repr(C)]
pub struct Policy {
    pub beta: f64,
    pub xi: f64,
}

#[repr(C)]
struct Rng {
    uniform: unsafe extern "C" fn(state: *mut c_void) -> f64,
    state: *mut c_void,
}

#[repr(C)]
struct Strides {
    row: isize,
    col: isize,
}

#[repr(C)]
struct Batch {
    rows: usize,
    cols: usize,
    input: Strides,
    output: Strides,
    policy_stride: usize,
    executor: *const c_void,
}

// A status is an integer here: a Rust enum may not hold the values that a later library adds.
#[link(name = "softmax")]
extern "C" {
    fn softmax_irreducible_noise(
        policy: &Policy,
        x: *const f64,
        n: usize,
        probs: *mut f64,
    ) -> c_int;
    fn softmax_choice_batch(
        policy: &Policy,
        x: *const f64,
        batch: &Batch,
        rng: &Rng,
        action: *mut i32,
    ) -> c_int;
    fn softmax_status_message(status: c_int) -> *const c_char;
}

fn check(status: c_int) -> Result<(), String> {
    if status == 0 {
        return Ok(());
    }
    // SAFETY: the message is a static C string, never NULL.
    let message = unsafe { CStr::from_ptr(softmax_status_message(status)) };
    Err(message.to_string_lossy().into_owned())
}

/// The policy with noise for one row of scores.
pub fn probabilities(policy: &Policy, x: &[f64]) -> Result<Vec<f64>, String> {
    let mut probs = vec![0.0; x.len()];
    // SAFETY: both arrays hold x.len() elements.
    check(unsafe { softmax_irreducible_noise(policy, x.as_ptr(), x.len(), probs.as_mut_ptr()) })?;
    Ok(probs)
}

/// What `Rng::state` points to. A panic must not unwind through C, so it waits here.
struct Closure<F> {
    uniform: F,
    panic: Option<Box<dyn Any + Send>>,
}

unsafe extern "C" fn call_closure<F: FnMut() -> f64>(state: *mut c_void) -> f64 {
    let closure = &mut *state.cast::<Closure<F>>();
    if closure.panic.is_none() {
        match catch_unwind(AssertUnwindSafe(&mut closure.uniform)) {
            Ok(u) => return u,
            Err(panic) => closure.panic = Some(panic),
        }
    }
    f64::NAN
}

/// Draws `count` actions from one row of scores, calling `uniform` once for each.
pub fn choices<F: FnMut() -> f64>(
    policy: &Policy,
    x: &[f64],
    count: usize,
    uniform: F,
) -> Result<Vec<i32>, String> {
    let batch = Batch {
        rows: count,
        cols: x.len(),
        input: Strides { row: 0, col: 1 }, // every row is x
        output: Strides { row: 0, col: 0 },
        policy_stride: 0,
        executor: std::ptr::null(),
    };
    let mut closure = Closure {
        uniform,
        panic: None,
    };
    let rng = Rng {
        uniform: call_closure::<F>,
        state: (&mut closure as *mut Closure<F>).cast(),
    };
    let mut actions = vec![0; count];
    // SAFETY: the batch describes x and actions, and the library uses rng only during the call, on
    // this thread.
    let status =
        unsafe { softmax_choice_batch(policy, x.as_ptr(), &batch, &rng, actions.as_mut_ptr()) };
    if let Some(panic) = closure.panic {
        resume_unwind(panic);
    }
    check(status).map(|()| actions)
}
