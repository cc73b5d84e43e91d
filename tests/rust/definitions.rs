//! The mathematics, written plainly in `f64`.

use softmax::Policy;

pub fn normalised(weights: impl Iterator<Item = f64> + Clone) -> Vec<f64> {
    let total: f64 = weights.clone().sum();
    weights.map(|weight| weight / total).collect()
}

pub fn noisy(policy: Policy, x: &[f64]) -> Vec<f64> {
    let s = normalised(x.iter().map(|x| (policy.beta * x).exp()));
    let mix = |s: &f64| (1.0 - policy.xi) * s + policy.xi / x.len() as f64;
    s.iter().map(mix).collect()
}

pub fn plain(beta: f64, x: &[f64]) -> Vec<f64> {
    noisy(Policy { beta, xi: 0.0 }, x)
}

pub fn clamped(low: f64, high: f64, x: &[f64]) -> Vec<f64> {
    normalised(plain(1.0, x).iter().map(|s| s.clamp(low, high)))
}

pub fn entropy(weights: &[f64]) -> f64 {
    let p = normalised(weights.iter().copied());
    p.iter().map(|p| -p * p.ln()).sum()
}

pub fn divergence(beta: f64, x: &[f64], y: &[f64]) -> f64 {
    let pairs = plain(beta, x).into_iter().zip(plain(beta, y));
    pairs.map(|(s, t)| s * (s / t).ln()).sum()
}

pub fn draw(weights: &[f64], u: f64) -> usize {
    let mut left = u * weights.iter().sum::<f64>();
    let passed = weights.iter().take_while(|&weight| {
        left -= weight;
        left >= 0.0
    });
    passed.count()
}

/// The indices, from the largest score down.
pub fn ranking(x: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..x.len()).collect();
    order.sort_by(|&a, &b| x[b].total_cmp(&x[a]));
    order
}

pub fn slope(f: impl Fn(f64) -> f64) -> f64 {
    (f(1e-6) - f(-1e-6)) / 2e-6
}

pub fn gradient(x: &[f64], f: impl Fn(&[f64]) -> f64) -> Vec<f64> {
    let moved = |j: usize, h: f64| {
        let mut x = x.to_vec();
        x[j] += h;
        f(&x)
    };
    (0..x.len()).map(|j| slope(|h| moved(j, h))).collect()
}
