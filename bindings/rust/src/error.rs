//! What can go wrong.

use std::ffi::c_int;
use std::fmt;

use crate::ffi;

macro_rules! errors {
    ($($(#[$doc:meta])* $name:ident = $status:literal,)*) => {
        /// Why a call failed.
        ///
        /// After a bad argument nothing has been written or drawn. A bad row gets NaN or −1 as its
        /// results, the other rows of a batch are computed, and the error is the first bad row's.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Error {
            /// A slice does not fit the row or the batch.
            WrongLength {
                /// The name of the argument.
                argument: &'static str,
                /// The length that would fit.
                expected: usize,
                /// The length that it has.
                found: usize,
            },
            /// Both strides are 0, in a batch of several rows and several options.
            ZeroStrides,
            $($(#[$doc])* $name,)*
        }

        impl Error {
            #[cold]
            fn from_status(status: c_int) -> Self {
                match status {
                    $($status => Self::$name,)*
                    _ => unreachable!("{}", ffi::status_message(status)),
                }
            }
        }

        impl fmt::Display for Error {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    Self::WrongLength { argument, expected, found } => {
                        write!(f, "{argument} has {found} elements, where {expected} are needed")
                    }
                    Self::ZeroStrides => f.write_str("the two strides must not both be 0"),
                    $(Self::$name => f.write_str(ffi::status_message($status)),)*
                }
            }
        }
    };
}

// The safe functions cannot cause the two other statuses, a NULL pointer and a bad policy stride.
errors! {
    /// A row has no options, or more than `i32::MAX`.
    BadLength = 2,
    /// β is NaN or infinite. In a policy per row it makes a bad row.
    BadBeta = 3,
    /// ξ is not from 0 to 1. In a policy per row it makes a bad row.
    BadXi = 4,
    /// The bounds do not satisfy 0 ≤ `min_prob` ≤ `max_prob` ≤ 1 and `max_prob` > 0.
    BadBounds = 5,
    /// The rows and strides reach further than any slice can.
    BadStrides = 6,
    /// The output strides put two results in one element.
    Overlap = 7,
    /// A bad row: a score is NaN or +∞.
    BadScore = 9,
    /// A bad row: every score is −∞.
    NothingOnOffer = 10,
    /// A bad row: a weight is negative, NaN or infinite.
    BadWeight = 11,
    /// A bad row: every weight is 0.
    ZeroWeights = 12,
    /// A bad row: the action or category is past the last option.
    BadAction = 13,
    /// A bad row: the generator's value is not from 0 to 1.
    BadUniform = 14,
    /// A bad row: `d_probs`, or a weight of `evaluate`, is NaN or infinite.
    BadGradient = 15,
    /// `top_p` is not above 0 and at most 1, or `min_p` is not from 0 to 1.
    BadCut = 16,
}

impl std::error::Error for Error {}

#[inline]
pub fn check_status(status: c_int) -> Result<(), Error> {
    match status {
        0 => Ok(()),
        _ => Err(Error::from_status(status)),
    }
}

#[inline]
pub fn check_length(argument: &'static str, found: usize, expected: usize) -> Result<(), Error> {
    if found == expected {
        return Ok(());
    }
    Err(Error::WrongLength {
        argument,
        expected,
        found,
    })
}
