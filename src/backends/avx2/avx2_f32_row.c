#include "../../instance.h"

#ifdef SOFTMAX_AVX
#define REAL_BITS 32
#define EXTENT SHORT_ROW
#include "../../simd/avx2.h"

#include "../kernels.h"
#endif
