//! Closures as generators.

use std::panic::{AssertUnwindSafe, catch_unwind};

use softmax::{Batch, Prng, batch};

#[test]
fn a_panic_waits_for_c_to_return_and_then_reaches_the_caller() {
    let (mut calls, mut drawn) = (0, [9; 4]);
    let uniform = || {
        calls += 1;
        assert!(calls < 3, "out of entropy");
        0.75
    };
    let call = || batch::sample(&[1.0; 8], &Batch::new(4, 2), uniform, &mut drawn);
    let panic = catch_unwind(AssertUnwindSafe(call)).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"out of entropy"));
    assert_eq!((calls, drawn), (3, [1, 1, -1, -1]));
}

#[test]
#[should_panic(expected = "out of entropy")]
fn so_does_one_on_a_row() {
    let _ = softmax::sample(&[1.0_f32], || panic!("out of entropy"));
}

#[test]
fn a_wrong_length_draws_nothing() {
    let result = batch::sample(&[1.0; 8], &Batch::new(4, 2), || unreachable!(), &mut [0; 3]);
    let message = "index has 3 elements, where 4 are needed";
    assert_eq!(result.unwrap_err().to_string(), message);
}

/// SplitMix64's published first and fourth outputs from seed 0 are the ends of the state, from
/// which xoshiro256++ makes its first output.
#[test]
fn the_built_in_generator_starts_as_published() {
    let (first, last) = (0xe220_a839_7b1d_cdaf_u64, 0xf88b_b8a8_724c_81ec_u64);
    let bits = first.wrapping_add(last).rotate_left(23).wrapping_add(first);
    assert_eq!(Prng::new(0).uniform(), (bits >> 11) as f64 / 2_f64.powi(53));
}

#[test]
fn the_built_in_generator_draws_as_a_closure_over_it_does() {
    let (mut direct, mut wrapped) = (Prng::new(5), Prng::new(5));
    let (shape, mut got, mut want) = (Batch::new(20, 4), [0; 20], [0; 20]);
    batch::sample(&[1.0; 80], &shape, &mut direct, &mut got).unwrap();
    batch::sample(&[1.0; 80], &shape, || wrapped.uniform(), &mut want).unwrap();
    assert_eq!((got, direct), (want, wrapped));
}
