#include "../../instance.h"

#define REAL_BITS 64
#define EXTENT LONG_ROWS
#include "../kernels.h"
