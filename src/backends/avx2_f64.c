#define REAL_BITS 64
#include "../simd/avx2.h"

#include "../kernels/table.h"

const softmax_kernels softmax_avx2_f64 = KERNEL_TABLE;
