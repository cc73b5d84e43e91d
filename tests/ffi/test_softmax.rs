#[path = "../../examples/ffi/rust/softmax.rs"]
mod softmax;

use softmax::{choices, probabilities, Policy};

const POLICY: Policy = Policy { beta: 5.0, xi: 0.0 };
const SCORES: [f64; 3] = [0.1, 0.0, 0.2];

#[test]
fn noise_gives_the_documented_vector() {
    let probs = probabilities(&Policy { beta: 1.5, xi: 0.1 }, &[0.4, 0.9]).unwrap();
    assert_eq!(format!("{probs:.8?}"), "[0.33873917, 0.66126083]");
}

#[test]
fn the_closure_gives_one_uniform_per_row_in_order() {
    // The cumulative policy is 0.3072, 0.4935, 1.
    let mut uniforms = [0.49, 0.30, 0.50, 0.31, 0.99].into_iter();
    let actions = choices(&POLICY, &SCORES, 4, || uniforms.next().unwrap());
    assert_eq!(actions, Ok(vec![1, 0, 2, 1]));
    assert_eq!(uniforms.next(), Some(0.99));
}

#[test]
fn errors_carry_the_message() {
    let error = choices(&POLICY, &SCORES, 1, || 2.0).unwrap_err();
    assert!(error.contains("uniform"), "{error}");
    let error = probabilities(&POLICY, &[]).unwrap_err();
    assert!(error.contains("number of options"), "{error}");
}

#[test]
#[should_panic(expected = "out of entropy")]
fn a_panic_in_the_closure_reaches_the_caller() {
    let _ = choices(&POLICY, &SCORES, 3, || panic!("out of entropy"));
}
