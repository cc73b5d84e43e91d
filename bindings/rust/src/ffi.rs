//! The declarations of softmax.h.

use std::ffi::{CStr, c_char, c_int, c_void};

use crate::Policy;

#[repr(C)]
pub struct Cut {
    pub top_k: usize,
    pub top_p: f64,
    pub min_p: f64,
    pub before_beta: c_int,
}

#[repr(C)]
pub struct Rng {
    pub uniform: unsafe extern "C" fn(state: *mut c_void) -> f64,
    pub state: *mut c_void,
}

#[repr(C)]
pub struct Strides {
    pub row: isize,
    pub col: isize,
}

#[repr(C)]
pub struct Batch {
    pub rows: usize,
    pub cols: usize,
    pub input: Strides,
    pub output: Strides,
    pub policy_stride: usize,
    pub executor: *const c_void,
}

unsafe extern "C" {
    safe fn softmax_status_message(status: c_int) -> *const c_char;
    safe fn softmax_version() -> *const c_char;
    safe fn softmax_backend() -> *const c_char;
    pub safe fn softmax_prng_seed(state: &mut [u64; 4], seed: u64);
    pub fn softmax_prng_uniform(state: *mut c_void) -> f64;
}

fn static_text(text: *const c_char) -> &'static str {
    // SAFETY: the three functions that return text give a string literal, never NULL.
    let text = unsafe { CStr::from_ptr(text) };
    text.to_str().expect("the library's text is ASCII")
}

pub fn status_message(status: c_int) -> &'static str {
    static_text(softmax_status_message(status))
}

/// The version of the C library.
pub fn version() -> &'static str {
    static_text(softmax_version())
}

/// The instruction set in use: `"avx512"`, `"avx2"`, `"neon"` or `"portable"`.
pub fn backend() -> &'static str {
    static_text(softmax_backend())
}

/// The C type of each kind of argument, in a form and a precision.
#[rustfmt::skip]
macro_rules! c_type {
    (size, RowForms, $T:ty) => { usize };
    (size, BatchForms, $T:ty) => { &Batch };
    (action, RowForms, $T:ty) => { i32 };
    (action, BatchForms, $T:ty) => { *const i32 };
    (weight, RowForms, $T:ty) => { $T };
    (weight, BatchForms, $T:ty) => { *const $T };
    (policy, $form:ident, $T:ty) => { *const Policy };
    (cut, $form:ident, $T:ty) => { &Cut };
    (number, $form:ident, $T:ty) => { f64 };
    (input, $form:ident, $T:ty) => { *const $T };
    (index, $form:ident, $T:ty) => { *mut i32 };
    (ranked_ids, $form:ident, $T:ty) => { *mut i32 };
    ($other_result:ident, $form:ident, $T:ty) => { *mut $T };
}

/// Gives a trait a constant for each C function or, with a suffix, gives an `impl` its values.
macro_rules! functions {
    (($form:ident, $T:ty, $suffix:tt) $(
        $(#[$doc:meta])* fn $name:ident($($before:ident: $before_kind:ident),*) over $x:ident
        $(draws($rng:ident))? $(given($($given:ident: $given_kind:ident),*))?
        -> ($($result:ident: $result_kind:ident),*)
        $(writes($($out:ident: $out_kind:ident $(($with:ident))?),*))?;
    )*) => {$(
        functions!(@one $suffix $name(
            $($before: c_type!($before_kind, $form, $T),)*
            size: c_type!(size, $form, $T),
            $($rng: &Rng,)?
            $($($given: c_type!($given_kind, $form, $T),)*)?
            $($result: c_type!($result_kind, $form, $T),)*
            $($($out: c_type!($out_kind, $form, $T),)*)?
        ));
    )*};
    (@one _ $name:ident($($argument:ident: $type:ty,)*)) => {
        #[allow(non_upper_case_globals)]
        const $name: unsafe extern "C" fn($($type),*) -> c_int;
    };
    (@one $suffix:literal $name:ident($($argument:ident: $type:ty,)*)) => {
        const $name: unsafe extern "C" fn($($type),*) -> c_int = {
            unsafe extern "C" {
                #[link_name = concat!("softmax_", stringify!($name), $suffix)]
                fn function($($argument: $type),*) -> c_int;
            }
            function
        };
    };
}

pub trait RowForms: Sized {
    each_operation!(functions, RowForms, Self, _);
}

pub trait BatchForms: Sized {
    each_operation!(functions, BatchForms, Self, _);
}

impl RowForms for f64 {
    each_operation!(functions, RowForms, f64, "");
}

impl RowForms for f32 {
    each_operation!(functions, RowForms, f32, "_f32");
}

impl BatchForms for f64 {
    each_operation!(functions, BatchForms, f64, "_batch");
}

impl BatchForms for f32 {
    each_operation!(functions, BatchForms, f32, "_batch_f32");
}

/// `f32` or `f64`. No other type can implement it.
pub trait Real: RowForms + BatchForms + Copy + Default {}

impl Real for f32 {}
impl Real for f64 {}
