/* The rows are taken a tile at a time. An operand whose tile lies in one run is used where it is;
 * any other is staged, which means copied through a buffer that stays in the cache. */
#include "walk.h"

#include <stdlib.h>

enum {
    TILE_ROWS = 4096,     /* enough to hide the cost of a call */
    STAGED_BYTES = 16384, /* of one operand's tile */
    LANES = 16,           /* rows that share a vector when they lie side by side */
    SHORT_RUN = 1024,     /* elements; below this a call for each run costs more than staging */
    LONG_ROW = 2048,      /* options; beyond this LANES rows would not stay in the cache */
    WOVEN_ROW = 64,       /* options; from here on, a few rows side by side are better parted */
    CACHE_LINE = 64
};

typedef struct walker {
    const job *job;
    ptrdiff_t tile_rows;
    bool joins_runs; /* whether a tile may hold several runs */
    bool by_column;  /* whether staged rows lie side by side */
    bool unweaves;   /* whether a few long rows that alternate are staged as packed ones */
    char *buffers[MAX_OPERANDS];
} walker;

double replay_uniform(void *cursor) {
    double *next = *(void **)cursor;
    *(void **)cursor = next + 1;
    return *next;
}

static softmax_strides own_strides(const operand *a) {
    return (softmax_strides){a->strides[0], a->col};
}

static bool lies_as(const operand *a, ptrdiff_t first, ptrdiff_t rows, softmax_strides strides) {
    return a->col == strides.col &&
           (rows == 1 || (a->strides[0] == strides.row && left_in_run(a, first) >= rows));
}

/* The strides that all per-option inputs (or results) have in a tile. It is {0, 0} if they differ,
 * and for one repeated element, which the library would take for packed rows. */
static softmax_strides common_strides(const job *j, bool results, ptrdiff_t first, ptrdiff_t rows) {
    const operand *leader = NULL;
    for (const operand *a = j->operands; a < j->operands + j->count; a++) {
        if (is_per_option(a->slot) && is_result(a->slot) == results) {
            leader = leader ? leader : a;
            if (!lies_as(a, first, rows, own_strides(leader))) {
                return (softmax_strides){0, 0};
            }
        }
    }
    return own_strides(leader ? leader : j->x);
}

static bool is_none(softmax_strides strides) { return !strides.row && !strides.col; }

/* The rows from `first` on that lie in one run of every per-option operand. */
static ptrdiff_t common_run(const job *j, ptrdiff_t first) {
    ptrdiff_t rows = j->rows - first;
    for (const operand *a = j->operands; a < j->operands + j->count; a++) {
        rows = is_per_option(a->slot) ? lesser(rows, left_in_run(a, first)) : rows;
    }
    return rows;
}

static void choose_tiles(walker *w) {
    const job *j = w->job;
    const operand *x = j->x;
    ptrdiff_t run = common_run(j, 0), cols = x->cols, fit = STAGED_BYTES / (cols * x->item);
    bool side_by_side = x->strides[0] && magnitude(x->strides[0]) < magnitude(x->col);
    w->unweaves = run > 1 && run <= MOST_WOVEN && cols >= WOVEN_ROW && x->strides[0] == x->item &&
                  x->col == run * x->item;
    w->by_column = side_by_side && cols <= LONG_ROW && !w->unweaves;
    w->joins_runs = run < j->rows && (run < SHORT_RUN / cols || (w->by_column && run < 2 * LANES));
    w->tile_rows = TILE_ROWS;
    if (w->unweaves) {
        w->tile_rows = greater(fit - fit % run, run);
    } else if (w->joins_runs || is_none(common_strides(j, false, 0, run)) ||
               is_none(common_strides(j, true, 0, run))) {
        w->tile_rows = fit >= LANES ? fit - fit % LANES : w->by_column ? LANES : greater(fit, 1);
    }
    w->tile_rows = lesser(w->tile_rows, j->rows);
}

/* The operand's buffer, made on first use, or NULL if memory has run out. */
static char *buffer_for(walker *w, const operand *a, ptrdiff_t row_bytes) {
    char **buffer = &w->buffers[a - w->job->operands];
    if (!*buffer) {
        *buffer = malloc((size_t)(w->tile_rows * row_bytes) + CACHE_LINE);
    }
    return *buffer ? *buffer + (0 - (uintptr_t)*buffer) % CACHE_LINE : NULL;
}

/* The rows from `first` on that share its value. */
static ptrdiff_t constant_rows(const operand *a, ptrdiff_t first) {
    return a->strides[0] ? 1 : left_in_run(a, first);
}

static double double_at(const operand *a, ptrdiff_t row) { return *(double *)locate(a, row); }

/* `one` if it serves the whole tile, and otherwise an array with a policy for each row. */
static void *policies(walker *w, ptrdiff_t first, ptrdiff_t rows, softmax_policy *one) {
    const operand *beta = w->job->beta, *xi = w->job->xi;
    *one = (softmax_policy){double_at(beta, first), double_at(xi, first)};
    if (lesser(constant_rows(beta, first), constant_rows(xi, first)) >= rows &&
        !check_policy(*one)) {
        return one;
    }
    char *buffer = buffer_for(w, beta, sizeof *one);
    if (buffer) {
        softmax_strides strides = {sizeof *one, sizeof(double)};
        transfer(beta, first, rows, buffer + offsetof(softmax_policy, beta), strides);
        transfer(xi, first, rows, buffer + offsetof(softmax_policy, xi), strides);
    }
    return buffer;
}

static void store_real(char *at, ptrdiff_t size, double value) {
    if (size == sizeof(float)) {
        *(float *)at = (float)value;
    } else {
        *(double *)at = value;
    }
}

/* Makes bad rows for the functions that take one beta, and write nothing if it is bad. */
static void spoil(const job *j, ptrdiff_t first, ptrdiff_t rows) {
    union {
        double f64;
        float f32;
    } nan;
    store_real((char *)&nan, j->x->item, NAN);
    for (const operand *a = j->mark; a < j->operands + j->count; a++) {
        transfer(a, first, rows, (char *)&nan, (softmax_strides){0, 0});
    }
}

/* Fills each list past its count, where the library leaves anything. */
static void pad_lists(const job *j, ptrdiff_t rows, void *const at[SLOTS]) {
    ptrdiff_t size = j->x->item, width = j->x->cols;
    width = j->cut.top_k ? lesser((ptrdiff_t)j->cut.top_k, width) : width;
    for (ptrdiff_t row = 0; row < rows; row++) {
        int32_t count = ((int32_t *)at[INDEX])[row];
        for (ptrdiff_t i = row * width + greater(count, 0); i < (row + 1) * width; i++) {
            ((int32_t *)at[LISTED_IDS])[i] = -1;
            store_real((char *)at[LISTED_LOG_PROBS] + i * size, size, count < 0 ? NAN : -INFINITY);
        }
    }
}

static bool is_marked(const operand *a, ptrdiff_t row) {
    const char *at = locate(a, row);
    return a->slot == INDEX           ? *(const int32_t *)at < 0
           : a->item == sizeof(float) ? isnan(*(const float *)at)
                                      : isnan(*(const double *)at);
}

static softmax_strides in_elements(softmax_strides bytes, ptrdiff_t size) {
    return size == sizeof(float) ? (softmax_strides){bytes.row / 4, bytes.col / 4}
                                 : (softmax_strides){bytes.row / 8, bytes.col / 8};
}

static int run_tile(walker *w, ptrdiff_t first, ptrdiff_t rows, void *at[SLOTS]) {
    const job *j = w->job;
    ptrdiff_t size = j->x->item, cols = j->x->cols;
    softmax_strides staged = {w->by_column ? size : cols * size, w->by_column ? rows * size : size};
    softmax_strides in = common_strides(j, false, first, rows);
    softmax_strides out = common_strides(j, true, first, rows);
    in = is_none(in) || w->unweaves ? staged : in;
    out = is_none(out) || w->unweaves ? staged : out;

    softmax_strides strides[MAX_OPERANDS];
    bool is_staged[MAX_OPERANDS] = {0};
    for (int k = 0; k < j->count; k++) {
        const operand *a = &j->operands[k];
        strides[k] = !is_per_option(a->slot) ? (softmax_strides){a->item, a->item}
                     : is_result(a->slot)    ? out
                                             : in;
        is_staged[k] = a != j->beta && a != j->xi && !lies_as(a, first, rows, strides[k]);
        at[a->slot] = is_staged[k] ? buffer_for(w, a, a->cols * a->item) : locate(a, first);
        if (!at[a->slot]) {
            return OUT_OF_MEMORY;
        }
        if (is_staged[k] && !is_result(a->slot)) {
            transfer(a, first, rows, at[a->slot], strides[k]);
        }
    }
    softmax_policy one;
    softmax_batch batch = {.rows = (size_t)rows,
                           .cols = (size_t)cols,
                           .in = in_elements(in, size),
                           .out = in_elements(out, size)};
    if (j->beta && j->xi) {
        at[POLICY] = policies(w, first, rows, &one);
        if (!at[POLICY]) {
            return OUT_OF_MEMORY;
        }
        batch.policy_stride = at[POLICY] != &one;
    }
    at[BATCH] = &batch;
    int status = j->function(at);
    at[BATCH] = at[POLICY] = NULL;

    if (status == SOFTMAX_BAD_BETA && !j->xi) {
        spoil(j, first, rows);
    } else if (!status || blames_a_row(status)) {
        if (at[LISTED_IDS]) {
            pad_lists(j, rows, at);
        }
        for (int k = 0; k < j->count; k++) {
            const operand *a = &j->operands[k];
            if (is_staged[k] && is_result(a->slot)) {
                transfer(a, first, rows, at[a->slot], strides[k]);
            }
        }
    }
    return status;
}

outcome walk(const job *j, ptrdiff_t first, ptrdiff_t last) {
    walker w = {.job = j};
    choose_tiles(&w);
    double min_prob = j->min_prob, max_prob = j->max_prob;
    softmax_cut cut = j->cut;
    softmax_rng rng = j->rng;
    void *at[SLOTS] = {[MIN_PROB] = &min_prob, [MAX_PROB] = &max_prob, [CUT] = &cut, [RNG] = &rng};
    if (!rng.uniform) {
        rng = (softmax_rng){replay_uniform, &at[UNIFORM]};
    }

    outcome result = {SOFTMAX_OK, -1};
    for (ptrdiff_t rows; first < last; first += rows) {
        rows = lesser(w.tile_rows, last - first);
        rows = w.joins_runs ? rows : lesser(rows, common_run(j, first));
        rows = j->beta && !j->xi ? lesser(rows, constant_rows(j->beta, first)) : rows;
        int status = run_tile(&w, first, rows, at);
        if (status && !blames_a_row(status)) {
            result = (outcome){status, -1};
            break;
        }
        if (status && !result.status) {
            result = (outcome){status, first};
            while (result.row < first + rows - 1 && !is_marked(j->mark, result.row)) {
                result.row++;
            }
        }
    }
    for (int k = 0; k < j->count; k++) {
        free(w.buffers[k]);
    }
    return result;
}
