/* Checks a batch's layout and splits its rows among the executor's tasks. */
#ifndef SOFTMAX_BATCH_H
#define SOFTMAX_BATCH_H

#include "job.h"

/* The job has been checked, and the batch has rows. Both are scratch copies. */
softmax_status softmax_run_batch(softmax_batch_kernel *kernel, softmax_job *job,
                                 softmax_batch *batch, size_t real_size);

#endif
