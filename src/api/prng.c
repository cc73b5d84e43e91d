/* xoshiro256++ by Blackman and Vigna, seeded by the SplitMix64 of Steele, Lea and Flood. */
#include "../compiler.h"

static uint64_t rotate_left(uint64_t bits, int by) { return bits << by | bits >> (64 - by); }

void softmax_prng_seed(softmax_prng *prng, uint64_t seed) {
    for (size_t i = 0; prng && i < 4; i++) {
        uint64_t mixed = seed + (i + 1) * UINT64_C(0x9e3779b97f4a7c15);
        mixed = (mixed ^ mixed >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
        mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94d049bb133111eb);
        prng->state[i] = mixed ^ mixed >> 31;
    }
}

double softmax_prng_uniform(void *prng) {
    if (!prng) {
        return NAN;
    }
    uint64_t *state = ((softmax_prng *)prng)->state;
    uint64_t a = state[0], b = state[1], c = state[2] ^ a, d = state[3];
    state[0] = a ^ b ^ d;
    state[1] = b ^ c;
    state[2] = c ^ b << 17;
    state[3] = rotate_left(b ^ d, 45);
    return (double)(int64_t)((rotate_left(a + d, 23) + a) >> 11) * 0x1p-53;
}
