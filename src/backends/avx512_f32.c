#define REAL_BITS 32
#include "../simd/avx512.h"

#include "../kernels/table.h"

const softmax_kernels softmax_avx512_f32 = KERNEL_TABLE;
