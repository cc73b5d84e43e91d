//! Draws choices through libsoftmax with a Rust closure as the generator.

mod softmax;

const DRAWS: usize = 100_000;

fn main() -> Result<(), String> {
    let policy = softmax::Policy { beta: 5.0, xi: 0.0 };
    let scores = [0.1, 0.0, 0.2];

    // Any FnMut() -> f64 serves. This one steps round [0, 1) by the golden ratio.
    let mut u = 0.0_f64;
    let actions = softmax::choices(&policy, &scores, DRAWS, || {
        u = (u + 0.618_033_988_749_895).fract();
        u
    })?;

    println!("option  probability  share of {DRAWS} choices");
    for (option, probability) in (0..).zip(softmax::probabilities(&policy, &scores)?) {
        let share = actions.iter().filter(|&&a| a == option).count() as f64 / DRAWS as f64;
        println!("{option:6}  {probability:11.8}  {share:.3}");
    }
    Ok(())
}
