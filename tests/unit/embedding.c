/* The library as a guest: its stack, errno and the floating-point mode. */
#include "bounds.h"
#include "check.h"
#include "fence.h"

#include <errno.h>
#include <fenv.h>
#include <pthread.h>

/* Reaches each strategy and each rare path. */
static void try_many_calls(operation op, void (*attempt)(problem *, form)) {
    static const size_t lengths[] = {1, 2, 4, 8, 16, 17, 32, 33, 300};
    static const form forms[] = {{.calls = ROW_FORM},
                                 {0},
                                 {.in = COLUMN_MAJOR, .out = COLUMN_MAJOR},
                                 {.in = SCATTERED, .out = REVERSED}};
    dice d = 22;
    for (size_t trial = 0; trial < 2 * COUNT(lengths) * COUNT(forms); trial++) {
        size_t cols = lengths[trial % COUNT(lengths)];
        problem p = hard(op, cols < 100 ? 17 : 3, cols, &d);
        spoil_row(&p, 1, &d);
        attempt(&p, forms[trial % COUNT(forms)]);
        free_problem(&p);
    }
}

/* The control register of the vector unit, with the bits that flush subnormals. */
#if defined(__SSE2_MATH__)
#include <xmmintrin.h>
enum { FLUSH_BITS = 0x8040, EXCEPTION_FLAGS = 0x3f };
static unsigned long get_mode(void) { return _mm_getcsr() & ~(unsigned)EXCEPTION_FLAGS; }
static void set_mode(unsigned long mode) { _mm_setcsr((unsigned)mode); }
#elif defined(__aarch64__)
enum { FLUSH_BITS = 1 << 24 };
static unsigned long get_mode(void) {
    unsigned long mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}
static void set_mode(unsigned long mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }
#else
enum { FLUSH_BITS = 0 };
static unsigned long get_mode(void) { return (unsigned long)fegetround(); }
static void set_mode(unsigned long mode) { fesetround((int)mode); }
#endif

static softmax_status invoke_in_mode(const call *c, unsigned long bits) {
    unsigned long usual = get_mode();
    set_mode(usual | bits);
    errno = EILSEQ;
    softmax_status status = invoke(c);
    int errno_after = errno;
    unsigned long mode_after = get_mode();
    set_mode(usual);
    assert_int_equal(errno_after, EILSEQ);
    assert_int_equal(mode_after, usual | bits);
    assert_int_equal(fegetround(), FE_TONEAREST);
    return status;
}

static softmax_status invoke_watched(const call *c) { return invoke_in_mode(c, 0); }
static softmax_status invoke_flushing(const call *c) { return invoke_in_mode(c, FLUSH_BITS); }

static void attempt_watched(problem *p, form f) {
    f.via = invoke_watched;
    check(p, f);
}

static void errno_and_mode_are_left_alone(operation op) { try_many_calls(op, attempt_watched); }

static double at_least(double smallest, double x) {
    return x != 0 && fabs(x) < smallest ? copysign(smallest, x) : x;
}

enum { FLUSHED_ADDENDS = 4 };

/* A subnormal argument is itself flushed, so none is passed. */
static void attempt_flushing(problem *p, form f) {
    for (size_t k = 0; k < p->rows * p->cols; k++) {
        p->x[k] = at_least(in_f32 ? FLT_MIN : DBL_MIN, p->x[k]);
    }
    for (size_t i = 0; i < p->rows; i++) {
        p->policy[i].beta = at_least(DBL_MIN, p->policy[i].beta);
        p->policy[i].xi = at_least(DBL_MIN, p->policy[i].xi);
    }
    p->min_prob = at_least(DBL_MIN, p->min_prob);
    p->max_prob = at_least(DBL_MIN, p->max_prob);
    /* A result near underflow may lose a few subnormal addends, such as xi / m. */
    f.flushed = FLUSHED_ADDENDS * (in_f32 ? FLT_MIN : DBL_MIN);
    f.via = invoke_flushing;
    check(p, f);
}

static void results_hold_when_subnormals_are_flushed(operation op) {
    if (!FLUSH_BITS) {
        skip();
    }
    try_many_calls(op, attempt_flushing);
}

/* (1 - xi) / total can be subnormal although no argument or result is anywhere near it. */
static void nearly_all_noise_holds_when_subnormals_are_flushed(operation op) {
    if (!FLUSH_BITS) {
        skip();
    }
    problem p = new_problem(op, in_f32, 1, 2);
    p.policy->xi = 1 - 64 * (in_f32 ? FLT_EPSILON : DBL_EPSILON);
    for (int largest = -760; largest <= 760; largest++) {
        p.x[0] = largest;
        p.x[1] = largest - 30;
        attempt_flushing(&p, (form){0});
    }
    free_problem(&p);
}

enum { THREAD_STACK = 1 << 20, WATCHED = 8 * STACK_BYTES };

typedef struct probe {
    const call *call;
    unsigned char *stack;
    softmax_status status;
    size_t depth;
} probe;

static void *measure_depth(void *argument) {
    probe *p = argument;
    size_t top = (size_t)((unsigned char *)__builtin_frame_address(0) - p->stack);
    /* By hand, as memset would need stack of its own; the last bytes are this function's. */
    volatile unsigned char *watched = p->stack + top - WATCHED;
    for (size_t i = 0; i < WATCHED - 512; i++) {
        watched[i] = PAINT;
    }
    p->status = invoke(p->call);
    p->depth = WATCHED - leading_paint(p->stack + top - WATCHED, WATCHED);
    return NULL;
}

static double half(void *unused) {
    (void)unused;
    return 0.5;
}

static softmax_status invoke_on_a_painted_stack(const call *c) {
    static _Alignas(4096) unsigned char stack[THREAD_STACK];
    call own = *c;
    own.rng = &(softmax_rng){half, NULL};
    invoke(&own); /* The dynamic linker's first look-up of a symbol is not the library's stack. */
    probe p = {&own, stack, SOFTMAX_OK, 0};
    pthread_attr_t attributes;
    pthread_t thread;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstack(&attributes, stack, sizeof stack), 0);
    assert_int_equal(pthread_create(&thread, &attributes, measure_depth, &p), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    pthread_attr_destroy(&attributes);
    assert_in_range(p.depth, 1, STACK_BYTES);
    return p.status;
}

static void attempt_on_a_painted_stack(problem *p, form f) {
    f.via = invoke_on_a_painted_stack;
    problem few = rows_of(p, 0, f.calls == ROW_FORM ? 2 : p->rows);
    answer a = run(&few, f);
    free_answer(&a);
}

static void stack_is_bounded(operation op) {
#ifdef INSTRUMENTED
    skip();
#endif
    try_many_calls(op, attempt_on_a_painted_stack);
    dice d = 23;
    problem deep = ordinary(op, 2, 70000, &d);
    size_t tasks = 0;
    attempt_on_a_painted_stack(&deep,
                               (form){.executor = &(softmax_executor){run_in_reverse, &tasks}});
    free_problem(&deep);
}

const test embedding_tests[] = {
    FOR_EACH(errno_and_mode_are_left_alone),
    FOR_EACH(results_hold_when_subnormals_are_flushed),
    FOR_EACH_TAKING(POLICY, nearly_all_noise_holds_when_subnormals_are_flushed),
    FOR_EACH(stack_is_bounded),
    {0},
};
