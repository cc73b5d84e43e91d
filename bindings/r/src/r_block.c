#include "r_block.h"

/* The fewest rows fill the widest vectors several times; the cells take 256 KiB. */
enum { FEWEST_ROWS = 64, MOST_ROWS = 4096, COPIED_CELLS = 32768, CACHE_LINE_CELLS = 8 };

/* Two inputs share their strides, so both are copied if either is. */
static bool needs_copy(const arguments *a) {
    return !a->x.cells.is_real || (a->y.name && !a->y.cells.is_real);
}

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

size_t rows_per_block(const arguments *a) {
    size_t rows = MOST_ROWS;
    while (needs_copy(a) && rows > FEWEST_ROWS && a->x.cols > COPIED_CELLS / rows) {
        rows /= 2;
    }
    /* Columns that are a power of two apart would evict each other from the cache. */
    return least(rows + CACHE_LINE_CELLS, a->x.rows);
}

/* R frees it when the call returns or fails. */
static void *scratch(bool wanted, size_t count, int size) {
    return wanted ? R_alloc(count + 1, size) : NULL;
}

void allocate_block(block *b, const arguments *a, double *spare) {
    size_t rows = rows_per_block(a), cells = rows * a->x.cols;
    bool copied = needs_copy(a), in_place = copied && spare && rows == a->x.rows;
    *b = (block){
        .capacity = rows,
        .batch = {.cols = a->x.cols,
                  .out = {1, (ptrdiff_t)a->x.rows},
                  .policy_stride = a->beta.stride | a->xi.stride},
        .x_copy = in_place ? spare : scratch(copied, cells, sizeof(double)),
        .y_copy = scratch(copied && a->y.name, cells, sizeof(double)),
        .log_prob_weight = scratch(a->log_prob_weight.name, rows, sizeof(double)),
        .entropy_weight = scratch(a->entropy_weight.name, rows, sizeof(double)),
        .action = scratch(a->action.name, rows, sizeof(int32_t)),
    };
    b->policy = b->batch.policy_stride ? scratch(true, rows, sizeof *b->policy) : &b->one_policy;
}

static double at_row(const per_row *given, size_t row) {
    return given->name ? number_at(&given->values, row * given->stride) : 0;
}

static void fill_policies(block *b, per_row beta, per_row xi) {
    softmax_policy *policy = b->policy;
    for (size_t i = 0, rows = b->batch.policy_stride ? b->batch.rows : 1; i < rows; i++) {
        policy[i] = (softmax_policy){at_row(&beta, b->first + i), at_row(&xi, b->first + i)};
    }
}

static void fill_weights(const block *b, per_row given, double *weights) {
    for (size_t i = 0; weights && i < b->batch.rows; i++) {
        weights[i] = at_row(&given, b->first + i);
    }
}

/* The library counts from 0, and takes -1 for a missed trial. A bare NA is logical. */
static void fill_actions(block *b, per_row given) {
    double last = given.values.is_logical ? 0 : (double)least(b->batch.cols, INT32_MAX);
    for (size_t i = 0; b->action && i < b->batch.rows; i++) {
        double action = at_row(&given, b->first + i);
        if (action >= 1 && action <= last && action == (int32_t)action) {
            b->action[i] = (int32_t)action - 1;
        } else if (ISNAN(action)) {
            b->action[i] = -1;
        } else if (given.values.is_logical) {
            Rf_error("%s must be numbers from 1, not logical", given.name);
        } else {
            Rf_error("row %.0f: %s must be a whole number from 1 to %.0f, or NA, not %.15g",
                     (double)(b->first + i) + 1, given.name, last, action);
        }
    }
}

static const double *rows_of(const block *b, const table *t, double *copy) {
    if (copy) {
        copy_rows(t, b->first, b->batch.rows, copy);
        return copy;
    }
    return t->name ? t->cells.real + b->first : NULL;
}

void fill_block(block *b, const arguments *a, size_t first) {
    b->first = first;
    b->batch.rows = least(b->capacity, a->x.rows - first);
    b->batch.in = (softmax_strides){1, (ptrdiff_t)(b->x_copy ? b->batch.rows : a->x.rows)};
    b->x = rows_of(b, &a->x, b->x_copy);
    b->y = rows_of(b, &a->y, b->y_copy);
    fill_policies(b, a->beta, a->xi);
    fill_weights(b, a->log_prob_weight, b->log_prob_weight);
    fill_weights(b, a->entropy_weight, b->entropy_weight);
    fill_actions(b, a->action);
}
