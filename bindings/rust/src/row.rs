//! The operations on one row.

use std::ptr;

use crate::error::check_status;
use crate::ffi::RowForms;
use crate::random::call_with;
use crate::slices::{optional, read, write};
use crate::{Cut, Error, Policy, Real, Uniform};

#[rustfmt::skip]
macro_rules! rust_type {
    (policy) => { &Policy };
    (cut) => { &Cut };
    (number) => { f64 };
    (input) => { &[T] };
    (action) => { usize };
    (weight) => { T };
    (index) => { usize };
    (value) => { T };
    (optional_value) => { T };
    (output) => { &mut [T] };
    (gradient) => { Option<&mut [T]> };
    (slope) => { Option<&mut T> };
    (ranked_ids) => { &mut [i32] };
    (ranked_values) => { Option<&mut [T]> };
}

/// Checks an argument against a row of `$n` options, and gives what C takes.
#[rustfmt::skip]
macro_rules! to_c {
    (cut, $v:ident, $n:ident) => { &$v.to_c() };
    (input, $v:ident, $n:ident) => { read(stringify!($v), $v, $n)? };
    // No row is long enough to have an option i32::MAX, so C refuses it.
    (action, $v:ident, $n:ident) => { i32::try_from($v).unwrap_or(i32::MAX) };
    (output, $v:ident, $n:ident) => { write(stringify!($v), $v, $n)? };
    (gradient, $v:ident, $n:ident) => { optional($v, |$v| write(stringify!($v), $v, $n))? };
    (slope, $v:ident, $n:ident) => { $v.map_or(ptr::null_mut(), ptr::from_mut) };
    (ranked_ids, $v:ident, $n:ident, $cut:ident) => { write(stringify!($v), $v, $cut.width($n))? };
    (ranked_values, $v:ident, $n:ident, $cut:ident) => {
        optional($v, |$v| write(stringify!($v), $v, $cut.width($n)))?
    };
    ($unchanged:ident, $v:ident, $n:ident) => { $v };
}

#[rustfmt::skip]
macro_rules! from_c {
    (index, $v:ident) => { $v as usize };
    ($unchanged:ident, $v:ident) => { $v };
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
        #[allow(unused_parens)] // Several results are a tuple, and one is itself.
        pub fn $name<T: Real>(
            $($before: rust_type!($before_kind),)*
            $($rng: impl Uniform,)?
            $($($given: rust_type!($given_kind),)*)?
            $($($out: rust_type!($out_kind),)*)?
        ) -> Result<($(rust_type!($result_kind)),*), Error> {
            let n = $x.len();
            $(let mut $result = Default::default();)*
            // SAFETY: to_c has checked each slice's length before the call, and C keeps no pointer.
            let status = call_with!($($rng)?; unsafe {
                <T as RowForms>::$name(
                    $(to_c!($before_kind, $before, n),)*
                    n,
                    $($rng,)?
                    $($(to_c!($given_kind, $given, n),)*)?
                    $(&mut $result,)*
                    $($(to_c!($out_kind, $out, n $(, $with)?),)*)?
                )
            });
            check_status(status).map(|()| ($(from_c!($result_kind, $result)),*))
        }
    )*};
}

each_operation!(define);

macro_rules! define_in_place {
    ($($name:ident as $in_place:ident($($before:ident: $before_kind:ident),*);)*) => {$(
        #[doc = concat!("[`", stringify!($name), "`] over its input.")]
        #[inline]
        pub fn $in_place<T: Real>(
            $($before: rust_type!($before_kind),)*
            x: &mut [T],
        ) -> Result<(), Error> {
            let (n, x) = (x.len(), x.as_mut_ptr());
            // SAFETY: x has n elements, and C lets the result be the input.
            check_status(unsafe { <T as RowForms>::$name($($before,)* x, n, x) })
        }
    )*};
}

each_in_place!(define_in_place);
