//! Turns a slice into a pointer, once it is known to hold all that C will reach.

use std::ptr;

use crate::Error;
use crate::error::check_length;

#[inline]
pub fn read<T>(name: &'static str, slice: &[T], length: usize) -> Result<*const T, Error> {
    check_length(name, slice.len(), length).map(|()| slice.as_ptr())
}

#[inline]
pub fn write<T>(name: &'static str, slice: &mut [T], length: usize) -> Result<*mut T, Error> {
    check_length(name, slice.len(), length).map(|()| slice.as_mut_ptr())
}

/// NULL for a result that is not wanted.
#[inline]
pub fn optional<S, T>(
    wanted: Option<S>,
    pointer: impl FnOnce(S) -> Result<*mut T, Error>,
) -> Result<*mut T, Error> {
    wanted.map_or(Ok(ptr::null_mut()), pointer)
}
