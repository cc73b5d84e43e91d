#include "../../instance.h"

#ifdef SOFTMAX_NEON
#define REAL_BITS 64
#define EXTENT SHORT_ROW
#include "../../simd/neon.h"

#include "../kernels.h"
#endif
