#include "../instance.h"

#define REAL_BITS 64
#include "operations.h"
