/* Which rows are bad, and why. */
#ifndef TESTS_VALIDITY_H
#define TESTS_VALIDITY_H

#include "problem.h"

/* The status that the first row of p deserves. */
softmax_status status_of(const problem *p);

static inline bool is_missed(const problem *p) { return takes(p->op, ACTION) && *p->action < 0; }

#endif
