/* Usage: ulp [short|long [SEED]]
 *
 * Measures the worst error of each result, precision and back end against MPFR, prints a Markdown
 * table, and fails above the bounds. The long run takes minutes and reaches ten million options. */
#include "backends.h"
#include "inputs.h"
#include "judge.h"
#include "run.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BACKENDS = 4, VALUES_SHOWN = 4 };

/* So many rows for each operation and precision, with lengths in this range. */
typedef struct stage {
    size_t shortest, longest, rows[2]; /* in the short run and in the long */
} stage;

static const stage stages[] = {
    {1, 4, {1500, 60000}},  {5, 40, {200, 8000}},      {41, 600, {40, 1500}},
    {601, 20000, {6, 100}}, {20001, 1000000, {0, 12}}, {10000000, 10000000, {0, 5}},
};

typedef struct record {
    miss miss;
    problem input; /* holds only the values that are shown */
} record;

typedef struct scoreboard {
    record worst[RESULTS][MOST_BACKENDS];
} scoreboard;

static void keep_if_worse(record *worst, miss m, const problem *p) {
    if (worst->input.x && m.ulp <= worst->miss.ulp) {
        return;
    }
    free_problem(&worst->input);
    problem copy = new_problem(p->op, p->f32, 1, VALUES_SHOWN);
    copy_row(p, p->cols < VALUES_SHOWN ? p->cols : VALUES_SHOWN, &copy);
    copy.cols = p->cols;
    copy.min_prob = p->min_prob;
    copy.max_prob = p->max_prob;
    copy.cut = p->cut;
    *worst = (record){m, copy};
}

static void measure_row(const problem *p, scoreboard *board) {
    truth t = truth_of(p);
    for (size_t b = 0; b < backend_count(); b++) {
        if (!select_backend(backend_name(b))) {
            continue;
        }
        answer got = run(p, (form){0});
        for (result r = 0; r < RESULTS; r++) {
            if (got.out[r]) {
                miss m = worst_miss(p, &t, &got, r);
                m.ulp = got.status == t.status ? m.ulp : INFINITY;
                keep_if_worse(&board->worst[r][b], m, p);
            }
        }
        free_answer(&got);
    }
    free_truth(&t);
}

static scoreboard measure(operation op, bool f32, bool is_long, dice d) {
    scoreboard board = {0};
    for (const stage *s = stages; s < stages + COUNT(stages); s++) {
        for (size_t i = 0; i < s->rows[is_long]; i++) {
            problem p =
                new_problem(op, f32, 1, s->shortest + below(&d, s->longest - s->shortest + 1));
            (i % 8 == 0 ? fill_lossy : i % 8 == 1 ? fill_ordinary : fill_hard)(&p, &d);
            measure_row(&p, &board);
            free_problem(&p);
        }
    }
    return board;
}

static void print_heading(void) {
    printf("| Operation | Result | Type | Bound |");
    for (size_t b = 0; b < backend_count(); b++) {
        printf(" %s |", backend_name(b));
    }
    printf(" Worst input |\n|---|---|---|--:|");
    for (size_t b = 0; b < backend_count(); b++) {
        printf("--:|");
    }
    printf("---|\n");
}

/* Returns whether every back end is within the bound. */
static bool print_line(operation op, result r, bool f32, const record *by_backend) {
    int bound = signatures[op].results[r].bound;
    const record *worst = &by_backend[backend_count() - 1];
    printf("| %s | %s | %s | %d |", operation_name(op), signatures[op].results[r].name,
           precision_name(f32), bound);
    for (const record *b = by_backend; b < by_backend + backend_count(); b++) {
        if (b->input.x) {
            printf(b->miss.ulp <= bound ? " %.2f |" : " **%.3g** |", b->miss.ulp);
            worst = b->miss.ulp > worst->miss.ulp ? b : worst;
        } else {
            printf(" skipped |");
        }
    }
    if (worst->miss.ulp > 0) {
        printf(" `");
        print_row(stdout, &worst->input, VALUES_SHOWN);
        printf("`");
    }
    if (worst->miss.ulp > bound) {
        printf(" [%zu] is %a, wanted %La", worst->miss.option, worst->miss.got, worst->miss.want);
    }
    printf(" |\n");
    (void)fflush(stdout);
    return worst->miss.ulp <= bound;
}

int main(int argc, char **argv) {
    bool is_long = argc > 1 && !strcmp(argv[1], "long"), passed = true;
    char *rest = "";
    dice seed = argc > 2 ? strtoull(argv[2], &rest, 10) : 1;
    if ((argc > 1 && !is_long && strcmp(argv[1], "short") != 0) || *rest) {
        (void)fprintf(stderr, "usage: %s [short|long [SEED]]\n", argv[0]);
        return EXIT_FAILURE;
    }
    if (!REFERENCE_IS_USABLE) {
        printf("skipped: long double is no wider than double\n");
        return EXIT_SKIPPED;
    }
    print_heading();
    for (operation op = 0; op < OPERATIONS; op++) {
        for (int f32 = 0; f32 < 2; f32++) {
            scoreboard board = measure(op, f32, is_long, seed * OPERATIONS + op);
            for (result r = 0; r < RESULTS; r++) {
                passed &= !gives(op, r) || print_line(op, r, f32, board.worst[r]);
                for (size_t b = 0; b < backend_count(); b++) {
                    free_problem(&board.worst[r][b].input);
                }
            }
        }
    }
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
