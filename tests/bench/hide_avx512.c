/* Preloaded, this holds every peer to AVX2, which ONNX Runtime has no setting for. Linux makes
 * cpuid fault in this process, and the handler answers without the AVX-512 bits. On a CPU or kernel
 * that cannot do so nothing changes, and the report says what the peers saw. */
#include <asm/prctl.h>
#include <cpuid.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

static void allow_cpuid(int allowed) { syscall(SYS_arch_prctl, ARCH_SET_CPUID, allowed); }

static void answer(int number, siginfo_t *info, void *context) {
    static const unsigned char cpuid[] = {0x0f, 0xa2};
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the register holds an address. */
    const void *instruction = (const void *)registers[REG_RIP];
    if (info->si_code != SI_KERNEL || memcmp(instruction, cpuid, sizeof cpuid) != 0) {
        (void)signal(number, SIG_DFL); /* a real fault, which now recurs */
        return;
    }
    unsigned leaf = (unsigned)registers[REG_RAX], subleaf = (unsigned)registers[REG_RCX];
    unsigned a, b, c, d;
    allow_cpuid(1);
    __cpuid_count(leaf, subleaf, a, b, c, d);
    allow_cpuid(0);
    if (leaf == 7 && subleaf == 0) {
        b &= ~(bit_AVX512F | bit_AVX512DQ | bit_AVX512CD | bit_AVX512BW | bit_AVX512VL |
               bit_AVX512IFMA);
        c &= ~(bit_AVX512VBMI | bit_AVX512VBMI2 | bit_AVX512VNNI | bit_AVX512BITALG |
               bit_AVX512VPOPCNTDQ);
        d &= ~(1U << 8 | 1U << 23); /* VP2INTERSECT and FP16 */
    } else if (leaf == 7 && subleaf == 1) {
        a &= ~bit_AVX512BF16;
    }
    registers[REG_RAX] = a, registers[REG_RBX] = b, registers[REG_RCX] = c, registers[REG_RDX] = d;
    registers[REG_RIP] += sizeof cpuid;
}

__attribute__((constructor)) static void start(void) {
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = answer, .sa_flags = SA_SIGINFO}, NULL);
    allow_cpuid(0);
}
