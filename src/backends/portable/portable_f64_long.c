#include "../../instance.h"

#ifndef SOFTMAX_NEON
#define REAL_BITS 64
#define EXTENT LONG_ROWS
#include "../kernels.h"
#endif
