#include "../../instance.h"

#ifdef SOFTMAX_AVX
#define REAL_BITS 32
#define EXTENT LONG_ROWS
#include "../../simd/avx2.h"

#include "../kernels.h"
#endif
