//! Wrong lengths, and the library's statuses.

use softmax::{Batch, Cut, Error, Policy, batch};

const POLICY: Policy = Policy { beta: 1.0, xi: 0.0 };
const X: [f64; 6] = [1.0; 6];

/// Makes each slice in turn one too short and one too long. `call` asks for each length by the
/// argument's name and the length that fits.
fn check_lengths<R>(
    call: impl Fn(&mut dyn FnMut(&'static str, usize) -> usize) -> Result<R, Error>,
) {
    let mut slices = vec![];
    let fitting = call(&mut |name, length| {
        slices.push((name, length));
        length
    });
    assert_eq!(fitting.err(), None);
    for (argument, expected) in slices {
        for found in [expected - 1, expected + 1] {
            let result = call(&mut |name, length| if name == argument { found } else { length });
            let wanted = Error::WrongLength {
                argument,
                expected,
                found,
            };
            assert_eq!(result.err(), Some(wanted));
        }
    }
}

fn reals(length: usize) -> Vec<f64> {
    vec![1.0; length]
}

/// Between them these calls have every kind of slice.
#[test]
#[rustfmt::skip]
fn each_slice_of_a_row_must_fit() {
    let cut = Cut { top_k: 2, ..Cut::default() };
    check_lengths(|n| softmax::compute(&POLICY, &X, &mut reals(n("probs", 6))));
    check_lengths(|n| softmax::kl(1.0, &X, &reals(n("y", 6)),
        Some(&mut reals(n("d_x", 6))), Some(&mut reals(n("d_y", 6)))));
    check_lengths(|n| softmax::top(&POLICY, &cut, &X,
        &mut vec![0; n("ids", 2)], Some(&mut reals(n("log_probs", 2)))));
}

#[test]
#[rustfmt::skip]
fn each_slice_of_a_batch_must_fit() {
    let (shape, cut) = (Batch::new(3, 2), Cut { top_k: 5, ..Cut::default() });
    check_lengths(|n| batch::compute(&vec![POLICY; n("policy", 3)], &reals(n("x", 6)), &shape,
        &mut reals(n("probs", 6))));
    check_lengths(|n| batch::compute_in_place(&POLICY, &mut reals(n("x", 6)), &shape));
    check_lengths(|n| batch::log_likelihood(&POLICY, &X, &shape, &vec![0; n("action", 3)],
        &mut reals(n("value", 3)), Some(&mut reals(n("d_beta", 3))),
        Some(&mut reals(n("d_xi", 3))), Some(&mut reals(n("d_x", 6)))));
    check_lengths(|n| batch::evaluate(&POLICY, &X, &shape, &[0; 3],
        Some(&reals(n("log_prob_weight", 3))), None,
        None, Some(&mut reals(n("entropy", 3))), None));
    check_lengths(|n| batch::top(&POLICY, &cut, &X, &shape, &mut vec![0; n("count", 3)],
        &mut vec![0; n("ids", 6)], Some(&mut reals(n("log_probs", 6)))));
}

#[test]
#[rustfmt::skip]
fn each_status_has_its_variant_and_message() {
    let choose = |beta, xi, x: &[f64], u| softmax::choice(&Policy { beta, xi }, x, || u).err();
    let bad_cut = Cut { top_p: 0.0, ..Cut::default() };
    for (got, want, words) in [
        (choose(1.0, 0.0, &[], 0.5), Error::BadLength, "number of options"),
        (choose(f64::NAN, 0.0, &X, 0.5), Error::BadBeta, "beta"),
        (choose(1.0, 2.0, &X, 0.5), Error::BadXi, "xi"),
        (choose(1.0, 0.0, &[f64::NAN], 0.5), Error::BadScore, "score"),
        (choose(1.0, 0.0, &[f64::NEG_INFINITY], 0.5), Error::NothingOnOffer, "on offer"),
        (choose(1.0, 0.0, &X, 2.0), Error::BadUniform, "uniform"),
        (softmax::categorical(0.9, 0.1, &X, &mut [0.0; 6]).err(), Error::BadBounds, "bounds"),
        (softmax::mode(&[-1.0]).err(), Error::BadWeight, "negative"),
        (softmax::mode(&[0.0]).err(), Error::ZeroWeights, "every weight"),
        (softmax::evaluate(&POLICY, &X, 6, 1.0, 0.0, None).err(), Error::BadAction, "action"),
        (softmax::backward(1.0, &[1.0], &[f64::NAN], &mut [0.0]).err(), Error::BadGradient,
            "gradient"),
        (softmax::top_choice(&POLICY, &bad_cut, &X, || 0.5).err(), Error::BadCut, "top_p"),
    ] {
        assert_eq!(got, Some(want));
        assert!(want.to_string().contains(words), "{want}");
    }
}

#[test]
fn a_huge_action_does_not_wrap_round() {
    for action in [usize::MAX, usize::MAX / 2 + 1] {
        let result = softmax::log_likelihood(&POLICY, &X, action, None, None, None);
        assert_eq!(result, Err(Error::BadAction));
    }
}

#[test]
fn a_bad_row_spoils_only_itself() {
    let (weights, mut modes) = ([1.0, 2.0, -1.0, 2.0, 0.0, 0.0, 2.0, 1.0], [9; 4]);
    let result = batch::mode(&weights, &Batch::new(4, 2), &mut modes);
    assert_eq!((result, modes), (Err(Error::BadWeight), [1, -1, -1, 0]));
}
