/* Prints a hash of each operation's results on seeded inputs. Every back end that fuses its
 * multiply-adds must print the same on any machine, which is how NEON is compared with x86. */
#include "backends.h"
#include "inputs.h"
#include "run.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static uint64_t mix(uint64_t hash, double x) {
    uint64_t bits = 0;
    if (!isnan(x)) { /* whose sign and payload vary by CPU */
        memcpy(&bits, &x, sizeof bits);
    }
    hash = (hash ^ bits) * 0x100000001b3U;
    return hash ^ hash >> 29;
}

static uint64_t digest(operation op, bool f32) {
    uint64_t hash = 1;
    for (size_t number = 0; number < ASSORTED_PROBLEMS; number++) {
        problem p = assorted_problem(op, f32, number);
        answer a = run(&p, (form){0});
        for (result r = 0; r < RESULTS; r++) {
            for (size_t k = 0; a.out[r] && k < p.rows * width_of(&p, r); k++) {
                hash = mix(hash, a.out[r][k]);
            }
        }
        free_answer(&a);
        free_problem(&p);
    }
    return hash;
}

int main(void) {
    if (!is_fused(softmax_backend())) {
        (void)fputs("skipped: no vector back end runs here\n", stderr);
        return EXIT_SKIPPED;
    }
    for (operation op = 0; op < OPERATIONS; op++) {
        printf("%-20s f64 %016" PRIx64 " f32 %016" PRIx64 "\n", signatures[op].name,
               digest(op, false), digest(op, true));
    }
    return 0;
}
