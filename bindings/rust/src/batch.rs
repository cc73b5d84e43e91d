//! The operations on many rows at once, which is several times as fast on short rows.
//!
//! A [`Batch`] describes the slices that have a value per option. Every other slice has one value
//! per row, and `policy` is one [`Policy`] or one per row. A negative action is a missed trial,
//! whose results are 0. `None` for the weights of [`evaluate`] stands for zeros.
//!
//! A bad row gets NaN or −1 as its results. The others are computed, and the error is that of the
//! first bad row. A row gives the same bits here as alone.
//!
//! ```
//! use softmax::{Batch, Policy, batch};
//!
//! let x = [0.0, 0.0, 1.0, f64::NEG_INFINITY];
//! let mut probs = [0.0; 4];
//! batch::compute(&Policy::default(), &x, &Batch::new(2, 2), &mut probs)?;
//! assert_eq!(probs, [0.5, 0.5, 1.0, 0.0]);
//! # Ok::<(), softmax::Error>(())
//! ```

use std::ptr;

use crate::error::check_status;
use crate::ffi::{self, BatchForms};
use crate::random::call_with;
use crate::slices::{optional, read, write};
use crate::{Batch, Cut, Error, Policy, Real, Uniform};

#[rustfmt::skip]
macro_rules! rust_type {
    (policy) => { &(impl AsRef<[Policy]> + ?Sized) };
    (cut) => { &Cut };
    (number) => { f64 };
    (input) => { &[T] };
    (action) => { &[i32] };
    (weight) => { Option<&[T]> };
    (index) => { &mut [i32] };
    (value) => { &mut [T] };
    (optional_value) => { Option<&mut [T]> };
    (output) => { &mut [T] };
    (gradient) => { Option<&mut [T]> };
    (slope) => { Option<&mut [T]> };
    (ranked_ids) => { &mut [i32] };
    (ranked_values) => { Option<&mut [T]> };
}

/// Checks an argument against the batch, and gives what C takes.
#[rustfmt::skip]
macro_rules! to_c {
    (policy, $v:ident, $call:ident) => { $call.policies($v.as_ref())? };
    (cut, $v:ident, $call:ident) => { &$v.to_c() };
    (number, $v:ident, $call:ident) => { $v };
    (input, $v:ident, $call:ident) => { $call.input(stringify!($v), $v)? };
    (action, $v:ident, $call:ident) => { read(stringify!($v), $v, $call.c.rows)? };
    (weight, $v:ident, $call:ident) => {
        $v.map_or(Ok(ptr::null()), |$v| read(stringify!($v), $v, $call.c.rows))?
    };
    (index, $v:ident, $call:ident) => { to_c!(value, $v, $call) };
    (value, $v:ident, $call:ident) => { write(stringify!($v), $v, $call.c.rows)? };
    (optional_value, $v:ident, $call:ident) => { optional($v, |$v| Ok(to_c!(value, $v, $call)))? };
    (slope, $v:ident, $call:ident) => { to_c!(optional_value, $v, $call) };
    (output, $v:ident, $call:ident) => { $call.output(stringify!($v), $v)? };
    (gradient, $v:ident, $call:ident) => { optional($v, |$v| $call.output(stringify!($v), $v))? };
    (ranked_ids, $v:ident, $call:ident, $cut:ident) => { $call.ranked(stringify!($v), $v, $cut)? };
    (ranked_values, $v:ident, $call:ident, $cut:ident) => {
        optional($v, |$v| $call.ranked(stringify!($v), $v, $cut))?
    };
}

/// A batch on its way to C.
struct Call<'a> {
    batch: &'a Batch,
    c: ffi::Batch,
}

impl<'a> Call<'a> {
    #[inline]
    fn new(batch: &'a Batch) -> Self {
        let c = batch.for_c();
        Self { batch, c }
    }

    #[inline]
    fn policies(&mut self, policies: &[Policy]) -> Result<*const Policy, Error> {
        let per_row = policies.len() != 1;
        self.c.policy_stride = per_row.into();
        read("policy", policies, if per_row { self.c.rows } else { 1 })
    }

    #[inline]
    fn input<T>(&self, name: &'static str, slice: &[T]) -> Result<*const T, Error> {
        let first = self.batch.input.first_in(name, slice.len())?;
        Ok(slice.as_ptr().wrapping_add(first))
    }

    #[inline]
    fn output<T>(&self, name: &'static str, slice: &mut [T]) -> Result<*mut T, Error> {
        let first = self.batch.output.first_in(name, slice.len())?;
        Ok(slice.as_mut_ptr().wrapping_add(first))
    }

    #[inline]
    fn ranked<T>(&self, name: &'static str, slice: &mut [T], cut: &Cut) -> Result<*mut T, Error> {
        let length = self.c.rows.checked_mul(cut.width(self.c.cols));
        write(name, slice, length.ok_or(Error::BadStrides)?)
    }
}

macro_rules! define {
    (() $(
        $(#[$doc:meta])* fn $name:ident($($before:ident: $before_kind:ident),*) over $x:ident
        $(draws($rng:ident))? $(given($($given:ident: $given_kind:ident),*))?
        -> ($($result:ident: $result_kind:ident),*)
        $(writes($($out:ident: $out_kind:ident $(($with:ident))?),*))?;
    )*) => {$(
        $(#[$doc])*
        #[inline]
        #[allow(clippy::too_many_arguments)] // They are those of the C function.
        pub fn $name<T: Real>(
            $($before: rust_type!($before_kind),)*
            batch: &Batch,
            $($rng: impl Uniform,)?
            $($($given: rust_type!($given_kind),)*)?
            $($result: rust_type!($result_kind),)*
            $($($out: rust_type!($out_kind),)*)?
        ) -> Result<(), Error> {
            #[allow(unused_mut)] // Only a policy changes it.
            let mut call = Call::new(batch);
            // SAFETY: to_c has checked that each slice holds all that the batch reaches in it
            // before the call, and C keeps no pointer.
            let status = call_with!($($rng)?; unsafe {
                <T as BatchForms>::$name(
                    $(to_c!($before_kind, $before, call),)*
                    &call.c,
                    $($rng,)?
                    $($(to_c!($given_kind, $given, call),)*)?
                    $(to_c!($result_kind, $result, call),)*
                    $($(to_c!($out_kind, $out, call $(, $with)?),)*)?
                )
            });
            check_status(status)
        }
    )*};
}

each_operation!(define);

macro_rules! define_in_place {
    ($($name:ident as $in_place:ident($($before:ident: $before_kind:ident),*);)*) => {$(
        #[doc = concat!("[`", stringify!($name), "`] over its input, with the input's strides.")]
        #[inline]
        pub fn $in_place<T: Real>(
            $($before: rust_type!($before_kind),)*
            x: &mut [T],
            batch: &Batch,
        ) -> Result<(), Error> {
            let mut batch = *batch;
            batch.output = batch.input;
            #[allow(unused_mut)] // Only a policy changes it.
            let mut call = Call::new(&batch);
            let x = to_c!(output, x, call);
            // SAFETY: as above, and C lets the result be the input when their strides are the same.
            check_status(unsafe {
                <T as BatchForms>::$name($(to_c!($before_kind, $before, call),)* x, &call.c, x)
            })
        }
    )*};
}

each_in_place!(define_in_place);
