/* Runs a batch whose other arguments are checked. */
#ifndef SOFTMAX_API_BATCH_H
#define SOFTMAX_API_BATCH_H

#include "../job.h"

/* Checks the strides, draws the uniforms and shares the rows among the executor's tasks. */
softmax_status softmax_run_batch(kernel *run, unsigned takes, softmax_job *job,
                                 const softmax_batch *given, size_t real_size);

#endif
