#include "../../instance.h"

#if defined(SOFTMAX_VECTORS) && !defined(SOFTMAX_NEON)
#define REAL_BITS 64
#define EXTENT SHORT_ROW
#include "../kernels.h"
#endif
