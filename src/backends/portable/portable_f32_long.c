#include "../../instance.h"

#define REAL_BITS 32
#define EXTENT LONG_ROWS
#include "../kernels.h"
