/* Measures a call's stack, by making it on a thread whose stack is painted. */
#ifndef TESTS_STACK_H
#define TESTS_STACK_H

#include "invoke.h"

/* In bytes. The call's generator is replaced by one that needs no stack. */
size_t stack_used_by(const call *c, softmax_status *status);

#endif
