/* A bare-metal program with no I/O, whose size is that of the library and the start-up code. */
#include <softmax.h>

int main(void) {
    const softmax_policy policy = {.beta = 5, .xi = 0.1};
    const float scores[] = {0.1f, 0, 0.2f};
    softmax_prng prng;
    softmax_prng_seed(&prng, 1);
    const softmax_rng rng = {softmax_prng_uniform, &prng};

    int32_t action;
    return softmax_choice_f32(&policy, scores, 3, &rng, &action);
}
