#define REAL_BITS 64
#include "../simd/neon.h"

#include "../kernels/table.h"

const softmax_kernels softmax_neon_f64 = KERNEL_TABLE;
