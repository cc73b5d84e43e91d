/* Starts a Cortex-M4F on qemu's mps2-an386 board, and hands over to newlib's semihosting. */
#include <stdint.h>
#include <stdlib.h>

void c_runtime(void) __asm__("_start");

static void reset(void) {
    enum { FULL_FPU_ACCESS = 0xf << 20 };
    *(volatile uint32_t *)0xe000ed88 |= FULL_FPU_ACCESS; /* CPACR */
    __asm__ volatile("dsb; isb");
    c_runtime();
}

static void fault(void) { _Exit(EXIT_FAILURE); }

/* The linker puts this at address 0. */
__attribute__((section(".vectors"))) const struct {
    uintptr_t stack;
    void (*handlers[3])(void);
} vectors = {0x20400000, {reset, fault, fault}};
