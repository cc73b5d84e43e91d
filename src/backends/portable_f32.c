#define REAL_BITS 32
#include "../simd/portable.h"

#include "../kernels/table.h"

const softmax_kernels softmax_portable_f32 = KERNEL_TABLE;
