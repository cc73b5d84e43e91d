//! Times the crate's safe calls beside the bare C calls, and prints a Markdown table.

use std::ffi::c_void;
use std::hint::black_box;
use std::time::Instant;

use softmax::{Batch, Policy, Prng, batch};

#[repr(C)]
struct Rng(unsafe extern "C" fn(*mut c_void) -> f64, *mut c_void);

/// softmax_batch as eight words: rows, cols, and zeros for packed rows and one policy.
type PackedBatch = [usize; 8];

unsafe extern "C" {
    fn softmax_compute_f32(policy: &Policy, x: *const f32, n: usize, probs: *mut f32) -> i32;
    fn softmax_choice_f32(policy: &Policy, x: *const f32, n: usize, rng: &Rng, a: *mut i32) -> i32;
    fn softmax_compute_batch_f32(p: &Policy, x: *const f32, b: &PackedBatch, out: *mut f32) -> i32;
    fn softmax_choice_batch_f32(
        policy: &Policy,
        x: *const f32,
        batch: &PackedBatch,
        rng: &Rng,
        actions: *mut i32,
    ) -> i32;
    fn softmax_prng_uniform(state: *mut c_void) -> f64;
}

struct Work {
    policy: Policy,
    rows: usize,
    cols: usize,
    x: Vec<f32>,
    probs: Vec<f32>,
    actions: Vec<i32>,
    prng: Prng,
    c_prng: [u64; 4],
}

impl Work {
    fn new(rows: usize, cols: usize) -> Self {
        let mut prng = Prng::new(1);
        Self {
            policy: Policy::default(),
            rows,
            cols,
            x: (0..rows * cols)
                .map(|_| 6.0 * prng.uniform() as f32)
                .collect(),
            probs: vec![0.0; rows * cols],
            actions: vec![0; rows],
            prng,
            c_prng: [1, 2, 3, 4],
        }
    }

    fn c_batch(&self) -> PackedBatch {
        [self.rows, self.cols, 0, 0, 0, 0, 0, 0]
    }

    fn c_rng(&mut self) -> Rng {
        Rng(softmax_prng_uniform, (&raw mut self.c_prng).cast())
    }
}

/// A caller's own generator, as cheap as one can be.
fn step(state: &mut u64) -> f64 {
    *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    (*state >> 11) as f64 / (1_u64 << 53) as f64
}

unsafe extern "C" fn c_step(state: *mut c_void) -> f64 {
    // SAFETY: the state is Work's c_prng.
    step(unsafe { &mut *state.cast() })
}

/// Nanoseconds a call. The compiler must take every size and pointer as new on each one.
#[inline(never)]
fn time(work: &mut Work, call: &impl Fn(&mut Work) -> bool) -> f64 {
    let calls = 1 + 200_000 / (work.x.len() + 50);
    let start = Instant::now();
    for _ in 0..calls {
        assert!(call(black_box(work)));
    }
    start.elapsed().as_secs_f64() * 1e9 / calls as f64
}

/// The best times of interleaved rounds.
fn compare(
    name: &str,
    shapes: &[(usize, usize)],
    safe: impl Fn(&mut Work) -> bool,
    bare: impl Fn(&mut Work) -> bool,
) {
    for &(rows, cols) in shapes {
        let mut work = Work::new(rows, cols);
        let (mut rust, mut c) = (f64::MAX, f64::MAX);
        for _ in 0..1000 {
            rust = rust.min(time(&mut work, &safe));
            c = c.min(time(&mut work, &bare));
        }
        let ratio = rust / c;
        println!("| {name} | {rows} × {cols} | {rust:.1} | {c:.1} | {ratio:.2}× |");
    }
}

#[allow(clippy::undocumented_unsafe_blocks)] // Work::new sizes every array for its rows and cols.
#[rustfmt::skip]
fn main() {
    println!("| `f32`, {} | Shape | Rust, ns | C, ns | Ratio |", softmax::backend());
    println!("|---|---|--:|--:|--:|");
    let (rows, batches) = ([(1, 3), (1, 1000)], [(8, 4), (1000, 4)]);
    compare("`compute`", &rows,
        |w| softmax::compute(&w.policy, &w.x, &mut w.probs).is_ok(),
        |w| unsafe {
            softmax_compute_f32(&w.policy, w.x.as_ptr(), w.cols, w.probs.as_mut_ptr()) == 0
        });
    compare("`choice`", &rows,
        |w| softmax::choice(&w.policy, &w.x, &mut w.prng).map(black_box).is_ok(),
        |w| unsafe {
            let rng = w.c_rng();
            softmax_choice_f32(&w.policy, w.x.as_ptr(), w.cols, &rng, w.actions.as_mut_ptr()) == 0
        });
    compare("`batch::compute`", &batches,
        |w| batch::compute(&w.policy, &w.x, &Batch::new(w.rows, w.cols), &mut w.probs).is_ok(),
        |w| unsafe {
            let (shape, probs) = (w.c_batch(), w.probs.as_mut_ptr());
            softmax_compute_batch_f32(&w.policy, w.x.as_ptr(), &shape, probs) == 0
        });
    compare("`batch::choice`", &batches,
        |w| {
            let shape = Batch::new(w.rows, w.cols);
            batch::choice(&w.policy, &w.x, &shape, &mut w.prng, &mut w.actions).is_ok()
        },
        |w| unsafe {
            let (shape, rng) = (w.c_batch(), w.c_rng());
            let actions = w.actions.as_mut_ptr();
            softmax_choice_batch_f32(&w.policy, w.x.as_ptr(), &shape, &rng, actions) == 0
        });
    compare("`batch::choice`, a closure", &batches,
        |w| {
            let shape = Batch::new(w.rows, w.cols);
            let uniform = || step(&mut w.c_prng[0]);
            batch::choice(&w.policy, &w.x, &shape, uniform, &mut w.actions).is_ok()
        },
        |w| unsafe {
            let (shape, rng) = (w.c_batch(), Rng(c_step, w.c_rng().1));
            let actions = w.actions.as_mut_ptr();
            softmax_choice_batch_f32(&w.policy, w.x.as_ptr(), &shape, &rng, actions) == 0
        });
}
