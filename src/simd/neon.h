/* The primitives of portable.h in AArch64 NEON. */
#ifndef SOFTMAX_SIMD_NEON_H
#define SOFTMAX_SIMD_NEON_H

#define VECTOR_BYTES 16
#include "wide_masks.h"

#include <arm_neon.h>

#define OP(name) BY_PRECISION(name##q_f32, name##q_f64)

INLINE doubles widen(vec v, size_t part) {
    return BY_PRECISION(vcvt_f64_f32(part ? vget_high_f32(v) : vget_low_f32(v)), ((void)part, v));
}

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
INLINE vec exact_mul_add(vec a, vec b, vec c) { return mul_add(a, b, c); }
INLINE vec larger(vec a, vec b) { return OP(vmax)(a, b); }
INLINE vec smaller(vec a, vec b) { return OP(vmin)(a, b); }

INLINE unsigned lane_bits(mask m) {
    words weights = BY_PRECISION(((words){1, 2, 4, 8}), ((words){1, 2}));
    return (unsigned)BY_PRECISION(vaddvq_u32, vaddvq_u64)(m & weights);
}

INLINE vec load_first(const real *from, size_t count) {
    vec v = {0};
    UNROLLED
    for (size_t i = 0; i < LANES - 1; i++) {
        if (i < count) {
            v[i] = from[i];
        }
    }
    return v;
}
INLINE void store_first(real *to, vec v, size_t count) {
    UNROLLED
    for (size_t i = 0; i < LANES - 1; i++) {
        if (i < count) {
            to[i] = v[i];
        }
    }
}

INLINE vec load_pieces(const real *from, ptrdiff_t stride) { return (void)stride, OP(vld1)(from); }
INLINE void store_pieces(real *to, ptrdiff_t stride, vec v) { (void)stride, OP(vst1)(to, v); }

#endif
