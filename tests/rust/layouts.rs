//! Strides: each layout gives the right elements, or an error.

use std::collections::HashSet;

use softmax::{Batch, Error, Policy, batch};

const POLICY: Policy = Policy { beta: 0.5, xi: 0.0 };
const UNTOUCHED: f64 = 7.0;

/// The index of each element, row by row, with the lowest at 0.
fn indices(rows: usize, cols: usize, (row, col): (isize, isize)) -> Vec<usize> {
    let offset = |k: usize| (k / cols) as isize * row + (k % cols) as isize * col;
    let lowest = (0..rows * cols).map(offset).min().unwrap();
    let index = |k| (offset(k) - lowest) as usize;
    (0..rows * cols).map(index).collect()
}

fn span(indices: &[usize]) -> usize {
    indices.iter().max().unwrap() + 1
}

fn each_layout(test: impl Fn(Batch, (isize, isize), &[usize])) {
    for (rows, cols) in [(1, 1), (1, 3), (3, 1), (2, 3), (3, 2)] {
        for strides in (-4..=4).flat_map(|row| (-4..=4).map(move |col| (row, col))) {
            if strides != (0, 0) || rows == 1 || cols == 1 {
                test(
                    Batch::new(rows, cols),
                    strides,
                    &indices(rows, cols, strides),
                );
            }
        }
    }
}

fn scores(count: usize) -> Vec<f64> {
    (0..count).map(|k| (k as f64).sqrt()).collect()
}

fn row_by_row(mut x: Vec<f64>, cols: usize) -> Vec<f64> {
    for row in x.chunks_mut(cols) {
        softmax::compute_in_place(&POLICY, row).unwrap();
    }
    x
}

fn pick(values: &[f64], at: &[usize]) -> Vec<f64> {
    at.iter().map(|&k| values[k]).collect()
}

#[test]
fn any_input_strides_are_read_and_a_short_slice_is_refused() {
    each_layout(|shape, (row, col), at| {
        let (shape, x) = (shape.input_strides(row, col), scores(span(at)));
        let mut probs = vec![0.0; at.len()];
        batch::compute(&POLICY, &x, &shape, &mut probs).unwrap();
        assert_eq!(probs, row_by_row(pick(&x, at), shape.cols()), "{shape:?}");

        let short = batch::compute(&POLICY, &x[1..], &shape, &mut probs);
        assert!(matches!(
            short,
            Err(Error::WrongLength { argument: "x", .. })
        ));
    });
}

#[test]
fn any_output_strides_are_written_unless_they_overlap() {
    each_layout(|shape, (row, col), at| {
        let (shape, x) = (shape.output_strides(row, col), scores(at.len()));
        let mut probs = vec![UNTOUCHED; span(at) + 1];
        let mut want = probs.clone();
        let result = batch::compute(&POLICY, &x, &shape, &mut probs);
        if at.iter().collect::<HashSet<_>>().len() < at.len() {
            assert_eq!(result, Err(Error::Overlap), "{shape:?}");
        } else {
            result.unwrap();
            for (&k, p) in at.iter().zip(row_by_row(x.clone(), shape.cols())) {
                want[k] = p;
            }
        }
        assert_eq!(probs, want, "{shape:?}");

        let short = batch::compute(&POLICY, &x, &shape, &mut probs[2..]);
        assert!(matches!(
            short,
            Err(Error::WrongLength {
                argument: "probs",
                ..
            })
        ));
    });
}

#[test]
fn in_place_follows_the_input_strides() {
    let (mut x, at) = (scores(9), indices(2, 3, (-4, 2)));
    let shape = Batch::new(2, 3).input_strides(-4, 2);
    assert_eq!(
        batch::compute_in_place(&POLICY, &mut x, &shape),
        Err(Error::Overlap)
    );
    assert_eq!(pick(&x, &at), pick(&scores(9), &at));

    let at = indices(2, 3, (-1, 3));
    batch::compute_in_place(&POLICY, &mut x, &shape.input_strides(-1, 3)).unwrap();
    assert_eq!(pick(&x, &at), row_by_row(pick(&scores(9), &at), 3));
}

#[test]
fn column_major_holds_for_input_and_output() {
    let (x, mut probs, at) = (scores(6), [0.0; 6], [0, 2, 4, 1, 3, 5]);
    batch::compute(&POLICY, &x, &Batch::column_major(2, 3), &mut probs).unwrap();
    assert_eq!(pick(&probs, &at), row_by_row(pick(&x, &at), 3));
}

/// C would read these as packed, far past the one element that they describe.
#[test]
fn two_strides_of_zero_are_refused() {
    let (shape, refused) = (Batch::new(2, 3), Err(Error::ZeroStrides));
    let input = shape.input_strides(0, 0);
    assert_eq!(
        batch::compute(&POLICY, &[1.0], &input, &mut [0.0; 6]),
        refused
    );
    let output = shape.output_strides(0, 0);
    assert_eq!(
        batch::compute(&POLICY, &[1.0; 6], &output, &mut [0.0]),
        refused
    );
}

#[test]
fn sizes_that_overflow_are_refused() {
    let half = usize::MAX / 2 + 1;
    for shape in [
        Batch::new(half, 2),
        Batch::column_major(2, half),
        Batch::new(3, 2).input_strides(isize::MIN, 1),
        Batch::new(2, 2).input_strides(isize::MIN, isize::MIN),
    ] {
        let result = batch::compute::<f32>(&POLICY, &[], &shape, &mut []);
        assert_eq!(result, Err(Error::BadStrides), "{shape:?}");
    }
}

#[test]
fn no_rows_succeed_and_no_options_fail() {
    for shape in [Batch::new(0, 3), Batch::new(0, 3).input_strides(-5, 2)] {
        assert_eq!(batch::compute::<f64>(&POLICY, &[], &shape, &mut []), Ok(()));
        assert_eq!(batch::compute::<f64>(&[], &[], &shape, &mut []), Ok(()));
    }
    let result = batch::compute::<f64>(&POLICY, &[], &Batch::new(3, 0), &mut []);
    assert_eq!(result, Err(Error::BadLength));
}
