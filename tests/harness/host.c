#define _GNU_SOURCE // NOLINT: for feenableexcept

#include "host.h"

#include <fenv.h>
#include <setjmp.h>
#include <signal.h>
#include <stddef.h>

#if defined(__SSE2_MATH__)
#include <xmmintrin.h>
enum { FLUSH_BITS = 0x8040, EXCEPTION_FLAGS = 0x3f };
static unsigned long get_control(void) { return _mm_getcsr() & ~(unsigned)EXCEPTION_FLAGS; }
static void set_control(unsigned long control) { _mm_setcsr((unsigned)control); }
#elif defined(__aarch64__)
enum { FLUSH_BITS = 1 << 24 };
static unsigned long get_control(void) {
    unsigned long control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return control;
}
static void set_control(unsigned long control) {
    __asm__ volatile("msr fpcr, %0" : : "r"(control));
}
#else
enum { FLUSH_BITS = 0 };
static unsigned long get_control(void) { return 0; }
static void set_control(unsigned long control) { (void)control; }
#endif

#ifdef __GLIBC__
static int get_traps(void) { return fegetexcept(); }
static bool set_traps(int traps) {
    fedisableexcept(FE_ALL_EXCEPT);
    feclearexcept(FE_ALL_EXCEPT); /* or the x87 unit would trap on an old exception */
    return feenableexcept(traps) != -1;
}
#else
static int get_traps(void) { return 0; }
static bool set_traps(int traps) { return !traps; }
#endif

fp_mode current_mode(void) { return (fp_mode){get_control(), fegetround(), get_traps()}; }

bool is_current(fp_mode mode) {
    fp_mode now = current_mode();
    return now.control == mode.control && now.rounding == mode.rounding && now.traps == mode.traps;
}

void restore_mode(fp_mode mode) {
    set_traps(mode.traps);
    fesetround(mode.rounding);
    set_control(mode.control);
}

bool start_flushing(void) {
    set_control(get_control() | FLUSH_BITS);
    return FLUSH_BITS != 0;
}

bool start_trapping(void) { return set_traps(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW); }

static _Thread_local sigjmp_buf *escape;

static void on_trap(int number) {
    if (escape) {
        siglongjmp(*escape, 1);
    }
    (void)signal(number, SIG_DFL);
}

bool survives(void (*function)(void *), void *argument) {
    sigjmp_buf here, *const outer = escape;
    sigaction(SIGFPE, &(struct sigaction){.sa_handler = on_trap, .sa_flags = SA_NODEFER}, NULL);
    if (sigsetjmp(here, 0)) {
        escape = outer;
        return false;
    }
    escape = &here;
    function(argument);
    /* The x87 unit delivers a trap only at its next instruction. */
    volatile long double next = 1;
    next = next + 1;
    escape = outer;
    return true;
}

static void take_reciprocal(void *value) {
    *(volatile double *)value = 1 / *(volatile double *)value;
}

bool can_trap(void) {
    fp_mode usual = current_mode();
    bool traps = start_trapping() && !survives(take_reciprocal, &(double){0});
    restore_mode(usual);
    return traps;
}
