/* The primitives of scalar.h in AArch64 NEON. */
#ifndef SOFTMAX_SIMD_NEON_H
#define SOFTMAX_SIMD_NEON_H

#include "narrow.h"

#include <arm_neon.h>

#define BACKEND neon
#define FUSED true
#define OP(name) BY_PRECISION(name##q_f32, name##q_f64)

/* The numbers of the bytes of each indexed element. */
INLINE uint8x16_t bytes_at(words index) {
    uint32x4_t entry = (uint32x4_t)index,
               in_order = {0x03020100, 0x07060504, 0x03020100, 0x07060504};
    return (uint8x16_t)(REAL_BITS == 32 ? entry * 0x04040404 + 0x03020100
                                        : vtrn1q_u32(entry, entry) * 0x08080808 + in_order);
}

INLINE words selector(words from) { return (words)bytes_at(from); }
INLINE vec permute(vec v, words selected) {
    return (vec)vqtbl1q_u8((uint8x16_t)v, (uint8x16_t)selected);
}

INLINE vec look_up(const real table[8], words index) {
    const uint8_t *bytes = (const uint8_t *)table;
    return (vec)BY_PRECISION(vqtbl2q_u8(vld1q_u8_x2(bytes), bytes_at(index & 7)),
                             vqtbl4q_u8(vld1q_u8_x4(bytes), bytes_at(index & 7)));
}

INLINE vec mul_add(vec a, vec b, vec c) { return OP(vfma)(c, a, b); }
INLINE vec larger(vec a, vec b) { return OP(vmax)(a, b); }
INLINE vec smaller(vec a, vec b) { return OP(vmin)(a, b); }

INLINE unsigned lane_bits(mask m) {
    return (unsigned)BY_PRECISION(vaddvq_u32, vaddvq_u64)(m & 1 << lane_numbers());
}

#endif
