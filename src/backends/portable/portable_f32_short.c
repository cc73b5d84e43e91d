#include "../../instance.h"

#ifdef SOFTMAX_VECTORS
#define REAL_BITS 32
#define EXTENT SHORT_ROWS
#include "../kernels.h"
#endif
