#include "../instance.h"

#define REAL_BITS 32
#include "operations.h"
