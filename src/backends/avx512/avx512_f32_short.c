#include "../../instance.h"

#ifdef SOFTMAX_AVX
#define REAL_BITS 32
#define EXTENT SHORT_ROWS
#include "../../simd/avx512.h"

#include "../kernels.h"
#endif
