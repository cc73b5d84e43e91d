#include "run.h"

#include "fence.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef enum element { DOUBLE, FLOAT, INT32 } element;

typedef struct matrix {
    char *origin;
    element type;
    ptrdiff_t rows, cols;
    softmax_strides strides;
} matrix;

/* An input with one value per option. */
typedef struct source {
    matrix values;
    fence *fence;
    void *before; /* a copy of the fence's memory; NULL once a result is to overwrite it */
} source;

static fence result_fences[RESULTS], source_fences[2], weight_fences[2], policy_fence, action_fence;

static ptrdiff_t size_of(element type) { return type == DOUBLE ? 8 : 4; }

static softmax_strides strides_of(layout l, ptrdiff_t rows, ptrdiff_t cols) {
    const softmax_strides strides[] = {
        [PACKED] = {cols, 1},
        [COLUMN_MAJOR] = {1, rows},
        [SLICED] = {cols + 3, 1},
        [SLICED_COLUMNS] = {1, rows + 5},
        [REVERSED] = {-cols, -1},
        [ROWS_REVERSED] = {-cols, 1},
        [COLUMNS_REVERSED] = {1, -rows},
        [SCATTERED] = {2 * cols + 1, 2},
        [REPEATED] = {0, 1},
    };
    return strides[l];
}

static matrix place(fence *f, element type, size_t rows, size_t cols, layout l, bool lower,
                    size_t shift) {
    matrix m = {.type = type, .rows = (ptrdiff_t)rows, .cols = (ptrdiff_t)cols};
    m.strides = strides_of(l, m.rows, m.cols);
    ptrdiff_t down = (m.rows - 1) * m.strides.row, across = (m.cols - 1) * m.strides.col;
    ptrdiff_t before = (down < 0 ? -down : 0) + (across < 0 ? -across : 0);
    size_t extent = (size_t)(imaxabs(down) + imaxabs(across) + 1), size = (size_t)size_of(type);
    m.origin = (char *)fence_place(f, extent * size, lower, shift * size) + before * size_of(type);
    return m;
}

static void *cell(const matrix *m, ptrdiff_t i, ptrdiff_t j) {
    return m->origin + (i * m->strides.row + j * m->strides.col) * size_of(m->type);
}

static void scatter(const matrix *m, const double *values) {
    for (ptrdiff_t i = 0; i < m->rows; i++) {
        for (ptrdiff_t j = 0; j < m->cols; j++) {
            if (m->type == DOUBLE) {
                *(double *)cell(m, i, j) = *values++;
            } else {
                *(float *)cell(m, i, j) = (float)*values++;
            }
        }
    }
}

/* Reads the elements and paints over them, so that only stray writes are left to find. */
static void gather(const matrix *m, double *values) {
    for (ptrdiff_t i = 0; i < m->rows; i++) {
        for (ptrdiff_t j = 0; j < m->cols; j++) {
            void *at = cell(m, i, j);
            if (m->type == DOUBLE) {
                *values++ = *(double *)at;
                memset(at, PAINT, 8);
            } else {
                *values++ = m->type == FLOAT ? (double)*(float *)at : (double)*(int32_t *)at;
                memset(at, PAINT, 4);
            }
        }
    }
}

static void *fenced_copy(fence *f, const void *from, size_t bytes, bool lower) {
    return memcpy(fence_place(f, bytes, lower, 0), from, bytes);
}

typedef struct script {
    const problem *problem;
    pthread_t caller;
    size_t draws;
} script;

static double next_in_script(void *state) {
    script *s = state;
    double u = s->problem->u[s->draws % s->problem->rows];
    s->draws += pthread_equal(s->caller, pthread_self()) != 0;
    return u;
}

static element real_type(const problem *p) { return p->f32 ? FLOAT : DOUBLE; }

static source place_source(const problem *p, form f, fence *at, const double *values) {
    source s = {place(at, real_type(p), p->rows, p->cols, f.in, f.lower, f.shift), at, NULL};
    scatter(&s.values, values);
    s.before = memcpy(allocate(at->painted_bytes, 1), at->painted, at->painted_bytes);
    return s;
}

static void *place_weights(const problem *p, form f, fence *at, const double *weights) {
    matrix m = place(at, real_type(p), p->rows, 1, PACKED, f.lower, f.shift);
    scatter(&m, weights);
    return m.origin;
}

/* Makes one call, whose results become the answer's rows from `first` on. */
static void run_once(const problem *p, form f, answer *a, size_t first) {
    static const softmax_strides packed = {0, 0};
    script uniforms = {p, pthread_self(), 0};
    softmax_rng rng = {next_in_script, &uniforms};
    softmax_batch batch = {
        .rows = p->rows, .cols = p->cols, .policy_stride = p->per_row, .executor = f.executor};
    call c = {p->op,
              p->f32,
              f.calls == ROW_FORM,
              .min_prob = p->min_prob,
              .max_prob = p->max_prob,
              .cut = &p->cut,
              .batch = &batch,
              .rng = &rng};

    source sources[2] = {place_source(p, f, &source_fences[0], p->x)};
    if (takes(p->op, SECOND)) {
        sources[1] = place_source(p, f, &source_fences[1], p->y);
    }
    c.x = sources[0].values.origin;
    c.y = sources[1].values.origin;
    batch.in = f.in == PACKED ? packed : sources[0].values.strides;
    size_t policies = p->per_row ? p->rows : 1;
    c.policy = fenced_copy(&policy_fence, p->policy, policies * sizeof *p->policy, f.lower);
    c.action = fenced_copy(&action_fence, p->action, p->rows * sizeof *p->action, f.lower);
    if (takes(p->op, LOSS_WEIGHTS)) {
        c.log_prob_weight = place_weights(p, f, &weight_fences[0], p->log_prob_weight);
        c.entropy_weight = place_weights(p, f, &weight_fences[1], p->entropy_weight);
    }

    matrix out[RESULTS] = {0};
    fence *around[RESULTS] = {0};
    for (result r = 0; r < RESULTS; r++) {
        if (a->out[r] && is_per_option(r) && f.in_place) {
            source *s = &sources[(r == EACH_Y) != f.crossed];
            free(s->before);
            s->before = NULL;
            around[r] = s->fence;
            out[r] = s->values;
        } else if (a->out[r]) {
            around[r] = &result_fences[r];
            out[r] = place(around[r], is_integer(r) ? INT32 : real_type(p), p->rows, width_of(p, r),
                           is_per_option(r) ? f.out : PACKED, f.lower, 3 * f.shift);
        }
        c.out[r] = out[r].origin;
        if (a->out[r] && is_per_option(r) && (f.in_place || f.out != PACKED)) {
            batch.out = out[r].strides;
        }
    }

    softmax_status status = f.via ? f.via(&c) : invoke(&c);

    a->status = a->status ? a->status : status;
    a->draws += uniforms.draws;
    for (source *s = sources; s < sources + COUNT(sources); s++) {
        a->trespassed |=
            s->before && memcmp(s->before, s->fence->painted, s->fence->painted_bytes) != 0;
        free(s->before);
    }
    for (result r = 0; r < RESULTS; r++) {
        if (around[r]) {
            gather(&out[r], a->out[r] + first * width_of(p, r));
            a->trespassed |= !fence_is_clean(around[r]);
        }
    }
}

answer run(const problem *p, form f) {
    answer a = {0};
    for (result r = 0; r < RESULTS; r++) {
        if (gives(p->op, r) && !(f.omitted >> r & 1)) {
            a.out[r] = allocate(p->rows * width_of(p, r), sizeof(double));
        }
    }
    size_t step = f.calls == ONE_BATCH ? p->rows : 1;
    for (size_t first = 0; first < p->rows; first += step) {
        problem part = rows_of(p, first, step);
        run_once(&part, f, &a, first);
    }
    return a;
}

void print_form(FILE *file, form f) {
    static const char *const call_names[] = {"one batch", "row form", "batches of one"};
    static const char *const layout_names[] = {"packed",           "column-major", "sliced",
                                               "sliced columns",   "reversed",     "rows reversed",
                                               "columns reversed", "scattered",    "repeated"};
    (void)fprintf(file, "%s, %s to %s, shift %zu, omitted %#x%s", call_names[f.calls],
                  layout_names[f.in],
                  f.in_place ? (f.crossed ? "the other input" : "itself") : layout_names[f.out],
                  f.shift, f.omitted, f.executor ? ", with an executor" : "");
}
