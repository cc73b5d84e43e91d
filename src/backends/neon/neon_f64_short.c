#include "../../instance.h"

#ifdef SOFTMAX_NEON
#define REAL_BITS 64
#define EXTENT SHORT_ROWS
#include "../../simd/neon.h"

#include "../kernels.h"
#endif
