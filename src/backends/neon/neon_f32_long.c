#include "../../instance.h"

#ifdef SOFTMAX_NEON
#define REAL_BITS 32
#define EXTENT LONG_ROWS
#include "../../simd/neon.h"

#include "../kernels.h"
#endif
