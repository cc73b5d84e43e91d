/* For interfaces.R: a C call on a vector or matrix, with nothing but the allocation of its result.
 */
#define R_NO_REMAP
#include <Rinternals.h>
#include <softmax.h>
#include <time.h>

/* Finer than proc.time(), and unlike Sys.time() it leaves other programs out. */
SEXP cpu_seconds(void) { return Rf_ScalarReal((double)clock() / CLOCKS_PER_SEC); }

static softmax_batch batch_of(SEXP x, SEXP packed) {
    softmax_batch batch = {.rows = Rf_isMatrix(x) ? Rf_nrows(x) : 1};
    batch.cols = XLENGTH(x) / batch.rows;
    if (!Rf_asLogical(packed)) {
        batch.in = batch.out = (softmax_strides){1, (ptrdiff_t)batch.rows};
    }
    return batch;
}

SEXP compute(SEXP x, SEXP packed) {
    softmax_batch batch = batch_of(x, packed);
    SEXP probs = Rf_allocVector(REALSXP, XLENGTH(x));
    softmax_compute_batch(&(softmax_policy){1, 0}, REAL_RO(x), &batch, REAL(probs));
    return probs;
}

SEXP logsumexp(SEXP x, SEXP packed) {
    softmax_batch batch = batch_of(x, packed);
    SEXP values = Rf_allocVector(REALSXP, (R_xlen_t)batch.rows);
    softmax_logsumexp_batch(1, REAL_RO(x), &batch, REAL(values));
    return values;
}
