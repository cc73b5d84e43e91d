#define REAL_BITS 32
#include "../simd/avx2.h"

#include "../kernels/table.h"

const softmax_kernels softmax_avx2_f32 = KERNEL_TABLE;
