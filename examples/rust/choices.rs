//! Draws many choices from one policy, and sets their shares beside its probabilities.

use softmax::{Batch, Policy, Prng, batch};

const DRAWS: usize = 100_000;

fn main() -> Result<(), softmax::Error> {
    let policy = Policy { beta: 5.0, xi: 0.0 };
    let scores = [0.1, 0.0, 0.2];
    let mut probs = [0.0; 3];
    softmax::compute(&policy, &scores, &mut probs)?;

    // A row stride of 0 repeats the scores. Any FnMut() -> f64 would serve as the generator too.
    let repeated = Batch::new(DRAWS, scores.len()).input_strides(0, 1);
    let mut prng = Prng::new(1);
    let mut actions = vec![0; DRAWS];
    batch::choice(&policy, &scores, &repeated, &mut prng, &mut actions)?;

    println!("option  probability  share of {DRAWS} choices");
    for (option, probability) in (0..).zip(probs) {
        let share = actions.iter().filter(|&&a| a == option).count() as f64 / DRAWS as f64;
        println!("{option:6}  {probability:11.8}  {share:.3}");
    }
    Ok(())
}
