#define REAL_BITS 64
#include "../simd/avx512.h"

#include "../kernels/table.h"

const softmax_kernels softmax_avx512_f64 = KERNEL_TABLE;
