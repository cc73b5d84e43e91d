/* Lays a problem out in memory, calls the library and collects the answer. Every array touches a
 * guard page unless it is shifted, and whatever is not a result is checked for writes. */
#ifndef TESTS_RUN_H
#define TESTS_RUN_H

#include "problem.h"

typedef enum layout {
    PACKED,
    COLUMN_MAJOR,
    SLICED,         /* some columns of a wider row-major matrix */
    SLICED_COLUMNS, /* some rows of a taller column-major matrix */
    REVERSED,
    ROWS_REVERSED,
    COLUMNS_REVERSED, /* column-major, last column first */
    SCATTERED,        /* neither stride is 1 */
    LAYOUTS,
    REPEATED = LAYOUTS /* an input whose rows are all the same */
} layout;

typedef enum calls { ONE_BATCH, ROW_FORM, BATCHES_OF_ONE } calls;

/* All zeros is one packed batch with every result. */
typedef struct form {
    calls calls;
    layout in, out;
    bool in_place;    /* EACH overwrites x, and EACH_Y overwrites y */
    bool crossed;     /* in place, each overwrites the other input instead */
    bool lower;       /* arrays lie against the lower guard page, not the upper */
    size_t shift;     /* elements between the input and its guard; outputs get three times it */
    unsigned omitted; /* bit r passes NULL for result r */
    double flushed;   /* the absolute error of values that the process flushes to 0 */
    const softmax_executor *executor;
    softmax_status (*via)(const call *); /* stands in for invoke, to set the scene or to watch */
} form;

answer run(const problem *p, form f);

void print_form(FILE *file, form f);

#endif
