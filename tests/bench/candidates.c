/* A llama.cpp sampler chain as a contender: fills the candidate array, as its callers must, and
 * applies the chain. The structs are those of llama.h. */
#include "problem.h"

typedef struct candidate {
    int32_t id;
    float logit, p;
} candidate;

typedef struct candidates {
    candidate *data;
    size_t size;
    int64_t selected;
    bool sorted;
} candidates;

void apply_sampler(problem *p) {
    const float *logits = (const float *)p->x;
    candidate *data = p->scratch;
    size_t n = p->batch.cols;
    for (size_t j = 0; j < n; j++) {
        data[j] = (candidate){(int32_t)j, logits[j], 0};
    }
    candidates all = {data, n, -1, false};
    ((void (*)(void *, candidates *))p->entry)(p->sampler, &all);
    *p->index = all.data[all.selected].id;
    *p->count = (int32_t)all.size;
}
