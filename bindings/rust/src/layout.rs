//! Where the rows of a batch lie in a slice.

use std::ptr;

use crate::error::check_length;
use crate::{Error, ffi};

/// The shape of a batch, and the layout of its slices that have a value per option.
///
/// A packed slice has exactly `rows * cols` elements. With strides of your own, a slice starts at
/// the lowest element that they reach, and may run on past the highest.
///
/// ```
/// use softmax::{Batch, batch};
///
/// // Two rows of two weights, each followed by an element that is not read.
/// let weights = [1.0, 2.0, f32::NAN, 4.0, 3.0, f32::NAN];
/// let mut modes = [0; 2];
/// batch::mode(&weights, &Batch::new(2, 2).input_strides(3, 1), &mut modes)?;
/// assert_eq!(modes, [1, 0]);
/// # Ok::<(), softmax::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Batch {
    rows: usize,
    cols: usize,
    pub(crate) input: Layout,
    pub(crate) output: Layout,
}

impl Batch {
    /// Packed rows, one after another.
    #[inline]
    pub fn new(rows: usize, cols: usize) -> Self {
        Self::packed(rows, cols, [0, 0]) // C's own way to say so.
    }

    /// Packed columns, one after another, as in nalgebra and Fortran.
    #[inline]
    pub fn column_major(rows: usize, cols: usize) -> Self {
        Self::packed(rows, cols, [1, rows as isize])
    }

    /// Sets the elements from one row of an input to the next, and from one option to the next.
    /// Either may be negative, and `(0, 1)` repeats one row.
    #[inline]
    #[must_use]
    pub fn input_strides(self, row: isize, col: isize) -> Self {
        let input = Layout::strided([self.rows, self.cols], [row, col]);
        Self { input, ..self }
    }

    /// The same for the results. No two of them may share an element.
    #[inline]
    #[must_use]
    pub fn output_strides(self, row: isize, col: isize) -> Self {
        let output = Layout::strided([self.rows, self.cols], [row, col]);
        Self { output, ..self }
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of options in a row.
    #[inline]
    pub fn cols(&self) -> usize {
        self.cols
    }

    #[inline]
    fn packed(rows: usize, cols: usize, strides: [isize; 2]) -> Self {
        let layout = Layout {
            strides,
            first: 0,
            span: rows.checked_mul(cols).ok_or(Fault::Overflow),
            packed: true,
        };
        Self {
            rows,
            cols,
            input: layout,
            output: layout,
        }
    }

    #[inline]
    pub(crate) fn for_c(&self) -> ffi::Batch {
        ffi::Batch {
            rows: self.rows,
            cols: self.cols,
            input: self.input.for_c(),
            output: self.output.for_c(),
            policy_stride: 0,
            executor: ptr::null(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fault {
    Overflow,
    ZeroStrides,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    strides: [isize; 2],
    /// The index of the first row's first option.
    first: usize,
    /// The elements from the lowest that is reached to the highest.
    span: Result<usize, Fault>,
    packed: bool,
}

impl Layout {
    #[inline]
    fn strided(shape: [usize; 2], strides: [isize; 2]) -> Self {
        // C reads (0, 0) as packed. Along an axis of one element any stride means the same.
        let strides = [0, 1].map(|axis| if shape[axis] > 1 { strides[axis] } else { 1 });
        let (first, span) = match extent(shape, strides) {
            _ if shape.contains(&0) => (0, Ok(0)),
            _ if strides == [0, 0] => (0, Err(Fault::ZeroStrides)),
            Some((first, span)) => (first, Ok(span)),
            None => (0, Err(Fault::Overflow)),
        };
        Self {
            strides,
            first,
            span,
            packed: false,
        }
    }

    /// Element by element: a copy of the array would stall on the stores that made it.
    #[inline]
    fn for_c(&self) -> ffi::Strides {
        let [row, col] = self.strides;
        ffi::Strides { row, col }
    }

    /// The index to give C, if every element of the batch lies in a slice of this length.
    #[inline]
    pub(crate) fn first_in(&self, argument: &'static str, length: usize) -> Result<usize, Error> {
        let span = self.span.map_err(|fault| match fault {
            Fault::Overflow => Error::BadStrides,
            Fault::ZeroStrides => Error::ZeroStrides,
        })?;
        if self.packed || length < span {
            check_length(argument, length, span)?;
        }
        Ok(self.first)
    }
}

/// The `first` and the `span` of a layout, unless the shape is empty or they overflow.
#[inline]
fn extent(shape: [usize; 2], strides: [isize; 2]) -> Option<(usize, usize)> {
    let (mut first, mut span) = (0, 1_usize);
    for (count, stride) in shape.into_iter().zip(strides) {
        let reach = count.checked_sub(1)?.checked_mul(stride.unsigned_abs())?;
        span = span.checked_add(reach)?;
        if stride < 0 {
            first += reach;
        }
    }
    Some((first, span))
}
