#define REAL_BITS 64
#include "../simd/portable.h"

#include "../kernels/table.h"

const softmax_kernels softmax_portable_f64 = KERNEL_TABLE;
