//! Every operation in its four forms. A mistake in the list of operations would swap arguments, so
//! no two of them have the same value.

use softmax::{Batch, Cut, Policy, Real, batch};

use crate::definitions::*;

const ROWS: usize = 3;
const COLS: usize = 4;
const X: [[f64; COLS]; ROWS] = [
    [0.5, 1.25, 0.25, 2.0],
    [3.0, 0.125, 1.5, 0.75],
    [1.0, 1.75, 2.5, 0.375],
];
const Y: [[f64; COLS]; ROWS] = [X[1], X[2], X[0]];
const POLICIES: [Policy; ROWS] = [
    Policy { beta: 1.5, xi: 0.1 },
    Policy { beta: 0.5, xi: 0.2 },
    Policy { beta: 2.0, xi: 0.3 },
];
const ACTIONS: [i32; ROWS] = [1, 3, 2];
const UNIFORMS: [f64; ROWS] = [0.3, 0.9, 0.02];
const WEIGHTS: [[f64; ROWS]; 2] = [[-0.5, 2.0, 1.0], [0.25, -1.0, 3.0]];
const BETA: f64 = 0.7;
const LOW: f64 = 0.06;
const HIGH: f64 = 0.6;
const CUT: Cut = Cut {
    top_k: 2,
    top_p: 0.99,
    min_p: 0.01,
    before_beta: false,
};

trait Number: Real + Into<f64> {
    /// Of a result's size, or of 1 if that is more. Finite differences limit that of `f64`.
    const TOLERANCE: f64;
    fn of(value: f64) -> Self;
}

impl Number for f64 {
    const TOLERANCE: f64 = 1e-8;
    fn of(value: f64) -> Self {
        value
    }
}

impl Number for f32 {
    const TOLERANCE: f64 = 2e-6;
    fn of(value: f64) -> Self {
        value as f32
    }
}

fn cast<T: Number>(values: &[f64]) -> Vec<T> {
    values.iter().map(|&value| T::of(value)).collect()
}

/// Results in the order of the C function's arguments, with indices as numbers.
type Results = Vec<Vec<f64>>;

fn widen<T: Copy + Into<f64>>(values: &[T]) -> Vec<f64> {
    values.iter().map(|&value| value.into()).collect()
}

/// The arguments of some rows, and room for any operation's results.
struct Case<T> {
    batch: Batch,
    policies: Vec<Policy>,
    x: Vec<T>,
    y: Vec<T>,
    actions: Vec<i32>,
    weights: [Vec<T>; 2],
    uniforms: Vec<f64>,
    index: Vec<i32>,
    ids: Vec<i32>,
    ranked: Vec<T>,
    per_row: [Vec<T>; 3],
    per_option: [Vec<T>; 2],
}

impl<T: Number> Case<T> {
    fn new(rows: std::ops::Range<usize>) -> Self {
        let count = rows.len();
        let room = |each: usize| vec![T::of(f64::NAN); count * each];
        Self {
            batch: Batch::new(count, COLS),
            policies: POLICIES[rows.clone()].to_vec(),
            x: cast(X[rows.clone()].as_flattened()),
            y: cast(Y[rows.clone()].as_flattened()),
            actions: ACTIONS[rows.clone()].to_vec(),
            weights: WEIGHTS.map(|weights| cast(&weights[rows.clone()])),
            uniforms: UNIFORMS[rows].to_vec(),
            index: vec![-9; count],
            ids: vec![-9; count * CUT.top_k],
            ranked: room(CUT.top_k),
            per_row: [1; 3].map(room),
            per_option: [COLS; 2].map(room),
        }
    }

    /// What was written: indices, then values per rank, per row and per option.
    fn results(&self) -> Results {
        let indices = [&self.index, &self.ids].into_iter().filter(|v| v[0] != -9);
        let values = [&self.ranked].into_iter();
        let values = values.chain(&self.per_row).chain(&self.per_option);
        let values = values.map(|v| widen(v)).filter(|v| !v[0].is_nan());
        indices.map(|v| widen(v)).chain(values).collect()
    }
}

#[track_caller]
fn assert_close<T: Number>(got: &Results, want: &Results) {
    let close = |(a, b): (&f64, &f64)| (a - b).abs() <= T::TOLERANCE * b.abs().max(1.0);
    let same = |(a, b): (&Vec<f64>, &Vec<f64>)| a.len() == b.len() && a.iter().zip(b).all(close);
    assert!(
        got.len() == want.len() && got.iter().zip(want).all(same),
        "got {got:?}, want {want:?}"
    );
}

type Form<T> = fn(&mut Case<T>) -> Result<(), softmax::Error>;

fn check<T: Number>(want: fn(usize) -> Results, row_form: Form<T>, batch_form: Form<T>) {
    let mut joined = vec![vec![]; want(0).len()];
    for row in 0..ROWS {
        let mut case = Case::new(row..row + 1);
        row_form(&mut case).unwrap();
        assert_close::<T>(&case.results(), &want(row));
        for (all, one) in joined.iter_mut().zip(case.results()) {
            all.extend(one);
        }
    }
    let mut case = Case::new(0..ROWS);
    batch_form(&mut case).unwrap();
    assert_eq!(case.results(), joined);
}

fn stream(uniforms: &[f64]) -> impl FnMut() -> f64 {
    let mut uniforms = uniforms.iter();
    move || *uniforms.next().unwrap()
}

/// name: the results wanted for row `i`, the call on one row, the call on a batch.
macro_rules! operations {
    (|$i:ident, $c:ident| $($name:ident: $want:expr, $row:expr, $batch:expr;)*) => {$(
        #[test]
        fn $name() {
            fn run<T: Number>() {
                check::<T>(|$i| $want.to_vec(), |$c| { $row; Ok(()) }, |$c| $batch);
            }
            run::<f64>();
            run::<f32>();
        }
    )*};
}

fn p(i: usize) -> Vec<f64> {
    noisy(POLICIES[i], &X[i])
}

fn log_p(i: usize, beta_step: f64, xi_step: f64, x: &[f64]) -> f64 {
    let (beta, xi) = (POLICIES[i].beta + beta_step, POLICIES[i].xi + xi_step);
    noisy(Policy { beta, xi }, x)[ACTIONS[i] as usize].ln()
}

fn log_q(i: usize, x: &[f64]) -> f64 {
    clamped(LOW, HIGH, x)[ACTIONS[i] as usize].ln()
}

fn loss(i: usize, x: &[f64]) -> f64 {
    WEIGHTS[0][i] * log_p(i, 0.0, 0.0, x) + WEIGHTS[1][i] * entropy(&noisy(POLICIES[i], x))
}

fn drawn(i: usize, weights: &[f64]) -> Vec<f64> {
    vec![draw(weights, UNIFORMS[i]) as f64]
}

fn leaders(i: usize, of: impl Fn(usize) -> f64) -> Vec<f64> {
    ranking(&X[i])[..CUT.top_k].iter().map(|&j| of(j)).collect()
}

fn drawn_from_leaders(i: usize) -> Vec<f64> {
    let mut kept = ranking(&X[i])[..CUT.top_k].to_vec();
    kept.sort();
    let scores: Vec<f64> = kept.iter().map(|&j| X[i][j]).collect();
    vec![kept[draw(&noisy(POLICIES[i], &scores), UNIFORMS[i])] as f64]
}

/// The gradient of Σ s Y, where s is the policy of X.
fn chained(i: usize) -> Vec<f64> {
    let dot = |x: &[f64]| plain(BETA, x).iter().zip(Y[i]).map(|(s, g)| s * g).sum();
    gradient(&X[i], dot)
}

fn policies_of<T: Number>(x: &[T]) -> Vec<T> {
    let rows = x.chunks(COLS).map(|row| cast(&plain(BETA, &widen(row))));
    rows.flatten().collect()
}

operations! { |i, c|
    compute: [plain(POLICIES[i].beta, &X[i])],
        softmax::compute(&c.policies[0], &c.x, &mut c.per_option[0])?,
        batch::compute(&c.policies, &c.x, &c.batch, &mut c.per_option[0]);

    irreducible_noise: [p(i)],
        softmax::irreducible_noise(&c.policies[0], &c.x, &mut c.per_option[0])?,
        batch::irreducible_noise(&c.policies, &c.x, &c.batch, &mut c.per_option[0]);

    log_probs: [p(i).iter().map(|p| p.ln()).collect()],
        softmax::log_probs(&c.policies[0], &c.x, &mut c.per_option[0])?,
        batch::log_probs(&c.policies, &c.x, &c.batch, &mut c.per_option[0]);

    logsumexp: [vec![X[i].iter().map(|x| (BETA * x).exp()).sum::<f64>().ln()]],
        c.per_row[0][0] = softmax::logsumexp(BETA, &c.x)?,
        batch::logsumexp(BETA, &c.x, &c.batch, &mut c.per_row[0]);

    choice: [drawn(i, &p(i))],
        c.index[0] = softmax::choice(&c.policies[0], &c.x, stream(&c.uniforms))? as i32,
        batch::choice(&c.policies, &c.x, &c.batch, stream(&c.uniforms), &mut c.index);

    log_likelihood: [
            vec![log_p(i, 0.0, 0.0, &X[i])],
            vec![slope(|h| log_p(i, h, 0.0, &X[i]))],
            vec![slope(|h| log_p(i, 0.0, h, &X[i]))],
            gradient(&X[i], |x| log_p(i, 0.0, 0.0, x)),
        ],
        {
            let [value, d_beta, d_xi] = &mut c.per_row;
            value[0] = softmax::log_likelihood(&c.policies[0], &c.x, c.actions[0] as usize,
                Some(&mut d_beta[0]), Some(&mut d_xi[0]), Some(&mut c.per_option[0]))?
        },
        {
            let [value, d_beta, d_xi] = &mut c.per_row;
            batch::log_likelihood(&c.policies, &c.x, &c.batch, &c.actions, value,
                Some(d_beta), Some(d_xi), Some(&mut c.per_option[0]))
        };

    log_likelihood_alone: [vec![log_p(i, 0.0, 0.0, &X[i])]],
        c.per_row[0][0] =
            softmax::log_likelihood(&c.policies[0], &c.x, c.actions[0] as usize, None, None, None)?,
        batch::log_likelihood(&c.policies, &c.x, &c.batch, &c.actions, &mut c.per_row[0],
            None, None, None);

    sample: [drawn(i, &X[i])],
        c.index[0] = softmax::sample(&c.x, stream(&c.uniforms))? as i32,
        batch::sample(&c.x, &c.batch, stream(&c.uniforms), &mut c.index);

    mode: [vec![ranking(&X[i])[0] as f64]],
        c.index[0] = softmax::mode(&c.x)? as i32,
        batch::mode(&c.x, &c.batch, &mut c.index);

    entropy_of_weights: [vec![entropy(&X[i])]],
        c.per_row[0][0] = softmax::entropy(&c.x)?,
        batch::entropy(&c.x, &c.batch, &mut c.per_row[0]);

    categorical: [clamped(LOW, HIGH, &X[i])],
        softmax::categorical(LOW, HIGH, &c.x, &mut c.per_option[0])?,
        batch::categorical(LOW, HIGH, &c.x, &c.batch, &mut c.per_option[0]);

    categorical_log_prob: [vec![log_q(i, &X[i])], gradient(&X[i], |x| log_q(i, x))],
        c.per_row[0][0] = softmax::categorical_log_prob(LOW, HIGH, &c.x, c.actions[0] as usize,
            Some(&mut c.per_option[0]))?,
        batch::categorical_log_prob(LOW, HIGH, &c.x, &c.batch, &c.actions, &mut c.per_row[0],
            Some(&mut c.per_option[0]));

    top: [vec![2.0], leaders(i, |j| j as f64), leaders(i, |j| p(i)[j].ln())],
        c.index[0] =
            softmax::top(&c.policies[0], &CUT, &c.x, &mut c.ids, Some(&mut c.ranked))? as i32,
        batch::top(&c.policies, &CUT, &c.x, &c.batch, &mut c.index, &mut c.ids,
            Some(&mut c.ranked));

    top_choice: [drawn_from_leaders(i)],
        c.index[0] = softmax::top_choice(&c.policies[0], &CUT, &c.x, stream(&c.uniforms))? as i32,
        batch::top_choice(&c.policies, &CUT, &c.x, &c.batch, stream(&c.uniforms), &mut c.index);

    act: [drawn(i, &p(i)), vec![p(i)[draw(&p(i), UNIFORMS[i])].ln()], vec![entropy(&p(i))]],
        {
            let (action, log_prob, nats) = softmax::act(&c.policies[0], &c.x, stream(&c.uniforms))?;
            (c.index[0], c.per_row[0][0], c.per_row[1][0]) = (action as i32, log_prob, nats)
        },
        {
            let [log_prob, nats, _] = &mut c.per_row;
            batch::act(&c.policies, &c.x, &c.batch, stream(&c.uniforms), &mut c.index,
                Some(log_prob), Some(nats))
        };

    evaluate: [
            vec![log_p(i, 0.0, 0.0, &X[i])],
            vec![entropy(&p(i))],
            gradient(&X[i], |x| loss(i, x)),
        ],
        (c.per_row[0][0], c.per_row[1][0]) = softmax::evaluate(&c.policies[0], &c.x,
            c.actions[0] as usize, c.weights[0][0], c.weights[1][0], Some(&mut c.per_option[0]))?,
        {
            let [log_prob, nats, _] = &mut c.per_row;
            batch::evaluate(&c.policies, &c.x, &c.batch, &c.actions, Some(&c.weights[0]),
                Some(&c.weights[1]), Some(log_prob), Some(nats), Some(&mut c.per_option[0]))
        };

    backward: [chained(i)],
        softmax::backward(BETA, &policies_of(&c.x), &c.y, &mut c.per_option[0])?,
        batch::backward(BETA, &policies_of(&c.x), &c.y, &c.batch, &mut c.per_option[0]);

    kl: [
            vec![divergence(BETA, &X[i], &Y[i])],
            gradient(&X[i], |x| divergence(BETA, x, &Y[i])),
            gradient(&Y[i], |y| divergence(BETA, &X[i], y)),
        ],
        {
            let [d_x, d_y] = &mut c.per_option;
            c.per_row[0][0] = softmax::kl(BETA, &c.x, &c.y, Some(d_x), Some(d_y))?
        },
        {
            let [d_x, d_y] = &mut c.per_option;
            batch::kl(BETA, &c.x, &c.y, &c.batch, &mut c.per_row[0], Some(d_x), Some(d_y))
        };

    compute_in_place: [plain(POLICIES[i].beta, &X[i])],
        softmax::compute_in_place(&c.policies[0], copied(&c.x, &mut c.per_option))?,
        batch::compute_in_place(&c.policies, copied(&c.x, &mut c.per_option), &c.batch);

    irreducible_noise_in_place: [p(i)],
        softmax::irreducible_noise_in_place(&c.policies[0], copied(&c.x, &mut c.per_option))?,
        batch::irreducible_noise_in_place(&c.policies, copied(&c.x, &mut c.per_option), &c.batch);

    log_probs_in_place: [p(i).iter().map(|p| p.ln()).collect()],
        softmax::log_probs_in_place(&c.policies[0], copied(&c.x, &mut c.per_option))?,
        batch::log_probs_in_place(&c.policies, copied(&c.x, &mut c.per_option), &c.batch);

    categorical_in_place: [clamped(LOW, HIGH, &X[i])],
        softmax::categorical_in_place(LOW, HIGH, copied(&c.x, &mut c.per_option))?,
        batch::categorical_in_place(LOW, HIGH, copied(&c.x, &mut c.per_option), &c.batch);
}

fn copied<'a, T: Copy>(x: &[T], to: &'a mut [Vec<T>; 2]) -> &'a mut [T] {
    to[0].copy_from_slice(x);
    &mut to[0]
}

#[test]
fn each_limit_of_a_cut_reaches_the_library() {
    // The shares are 8, 4, 2 and 1 fifteenths at β = 1, and 64, 16, 4 and 1 of 85 at β = 2.
    let x = [1.0_f64, 2.0, 4.0, 8.0].map(f64::ln);
    let count = |top_p, min_p, before_beta| {
        let cut = Cut {
            top_p,
            min_p,
            before_beta,
            ..Cut::default()
        };
        softmax::top(&Policy { beta: 2.0, xi: 0.0 }, &cut, &x, &mut [0; 4], None).unwrap()
    };
    assert_eq!(count(1.0, 0.0, false), 4);
    assert_eq!([count(0.7, 0.0, false), count(0.7, 0.0, true)], [1, 2]);
    assert_eq!([count(1.0, 0.2, false), count(1.0, 0.2, true)], [2, 3]);
}

#[test]
fn noise_gives_the_documented_vector() {
    let mut x = [0.4, 0.9];
    softmax::irreducible_noise_in_place(&Policy { beta: 1.5, xi: 0.1 }, &mut x).unwrap();
    assert_eq!(format!("{x:.8?}"), "[0.33873917, 0.66126083]");
}

#[test]
fn the_crate_has_the_version_of_the_library() {
    assert_eq!(softmax::version(), env!("CARGO_PKG_VERSION"));
}

#[test]
fn the_vector_back_ends_are_built_in() {
    #[cfg(target_arch = "x86_64")]
    let has_vectors = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma");
    #[cfg(not(target_arch = "x86_64"))]
    let has_vectors = cfg!(target_arch = "aarch64");
    assert_eq!(softmax::backend() != "portable", has_vectors);
}
