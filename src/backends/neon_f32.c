#define REAL_BITS 32
#include "../simd/neon.h"

#include "../kernels/table.h"

const softmax_kernels softmax_neon_f32 = KERNEL_TABLE;
