/* The primitives of portable.h in AArch64 NEON. */
#ifndef SOFTMAX_SIMD_NEON_H
#define SOFTMAX_SIMD_NEON_H

#define VECTOR_BYTES 16
#include "wide_masks.h"

#include <arm_neon.h>

#define OP(name) BY_PRECISION(name##q_f32, name##q_f64)

INLINE doubles widen(vec v, size_t part) {
    float32x2_t half = part ? vget_high_f32((float32x4_t)v) : vget_low_f32((float32x4_t)v);
    return REAL_BITS == 32 ? (doubles)vcvt_f64_f32(half) : (doubles)v;
}

INLINE vec look_up(const real table[8], words index) {
    uint32x4_t entry = (uint32x4_t)(index & 7);
    const uint8_t *bytes = (const uint8_t *)table;
    if (REAL_BITS == 32) {
        uint8x16x2_t all = {{vld1q_u8(bytes), vld1q_u8(bytes + 16)}};
        return (vec)vqtbl2q_u8(all, (uint8x16_t)(entry * 0x04040404 + 0x03020100));
    }
    uint8x16x4_t all = {
        {vld1q_u8(bytes), vld1q_u8(bytes + 16), vld1q_u8(bytes + 32), vld1q_u8(bytes + 48)}};
    uint32x4_t in_order = {0x03020100, 0x07060504, 0x03020100, 0x07060504};
    return (vec)vqtbl4q_u8(all, (uint8x16_t)(vtrn1q_u32(entry, entry) * 0x08080808 + in_order));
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
