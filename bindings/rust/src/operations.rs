//! The list of operations, from which their C declarations and both safe forms are made.
//!
//! An entry follows the order of the C function's arguments:
//!
//! ```text
//! fn name(what precedes the size) draws(generator) given(a value per row)
//!     -> (results with a value per row) writes(results that the caller may place)
//! ```
//!
//! Each argument has a kind, such as `input`. The kind gives its C type (ffi.rs), and its Rust type
//! and its check in each form (row.rs and batch.rs). The first input is named after `over`.

macro_rules! each_operation {
    ($make:ident $(, $extra:tt)*) => { $make! { ($($extra),*)
        /// The policy s. `xi` is checked but not applied.
        fn compute(policy: policy, x: input) over x -> () writes(probs: output);

        /// The policy with noise, p.
        fn irreducible_noise(policy: policy, x: input) over x -> () writes(probs: output);

        /// log p, accurate where p underflows and where it rounds to 1.
        fn log_probs(policy: policy, x: input) over x -> () writes(log_probs: output);

        /// log Σ exp(βx). With nothing on offer it is −∞.
        fn logsumexp(beta: number, x: input) over x -> (value: value);

        /// Draws an action from p, by the rule of [`sample`].
        fn choice(policy: policy, x: input) over x draws(uniform) -> (action: index);

        /// log p of the action, and on request its derivatives by β, ξ and each score. An action
        /// that is not on offer gives −∞ and zero gradients.
        fn log_likelihood(policy: policy, x: input) over x given(action: action) -> (value: value)
            writes(d_beta: slope, d_xi: slope, d_x: gradient);

        /// Draws the first index at which the running sum of the weights exceeds the uniform times
        /// their total. Weights are finite and non-negative, and need not sum to 1.
        fn sample(weights: input) over weights draws(uniform) -> (index: index);

        /// The index of the largest weight; the first of equals.
        fn mode(weights: input) over weights -> (index: index);

        /// The entropy of the normalised weights, in nats.
        fn entropy(weights: input) over weights -> (nats: value);

        /// The categorical distribution q. It is clamped once and renormalised once, so a result
        /// can end outside the bounds.
        fn categorical(min_prob: number, max_prob: number, logits: input) over logits -> ()
            writes(probs: output);

        /// log q of the category, and on request its derivative by each logit.
        fn categorical_log_prob(min_prob: number, max_prob: number, logits: input) over logits
            given(category: action) -> (value: value) writes(d_logits: gradient);

        /// Counts the options that survive the cut, and lists them in `ids`, the likeliest first.
        /// `log_probs` gets their log p in the uncut row. Both have [`Cut::width`] entries a row,
        /// and those past the count are unspecified.
        fn top(policy: policy, cut: cut, x: input) over x -> (count: index)
            writes(ids: ranked_ids(cut), log_probs: ranked_values(cut));

        /// Draws as [`choice`] would with −∞ in place of each option that is cut.
        fn top_choice(policy: policy, cut: cut, x: input) over x draws(uniform) -> (action: index);

        /// The action that [`choice`] draws, its log p, and the entropy of p.
        fn act(policy: policy, x: input) over x draws(uniform)
            -> (action: index, log_prob: optional_value, entropy: optional_value);

        /// log p of the action and the entropy of p, in the same bits as [`act`] gives. `d_x` gets
        /// the derivative by each score of `log_prob_weight * log_prob + entropy_weight * entropy`.
        fn evaluate(policy: policy, x: input) over x
            given(action: action, log_prob_weight: weight, entropy_weight: weight)
            -> (log_prob: optional_value, entropy: optional_value) writes(d_x: gradient);

        /// The backward pass of [`compute`]: the derivative by each score, from the `probs` that
        /// it gave and the derivative by each of them.
        fn backward(beta: number, probs: input, d_probs: input) over probs -> ()
            writes(d_x: output);

        /// The divergence Σ s log(s / t) of the policies s of `x` and t of `y`, and on request its
        /// derivatives. An option masked in `y` alone gives ∞ and zero gradients.
        fn kl(beta: number, x: input, y: input) over x -> (value: value)
            writes(d_x: gradient, d_y: gradient);
    } };
}

/// The operations that map a row to a row. Rust cannot lend one slice as both, so each has a twin.
macro_rules! each_in_place {
    ($make:ident) => {
        $make! {
            compute as compute_in_place(policy: policy);
            irreducible_noise as irreducible_noise_in_place(policy: policy);
            log_probs as log_probs_in_place(policy: policy);
            categorical as categorical_in_place(min_prob: number, max_prob: number);
        }
    };
}
