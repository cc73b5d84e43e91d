#include "r_numbers.h"

#include <stdint.h>
#include <string.h>

SEXP call_package(const char *function, int count, const SEXP *arguments) {
    SEXP call = PROTECT(Rf_lcons(Rf_install(function), Rf_allocList(count)));
    SEXP slot = CDR(call);
    for (int i = 0; i < count; i++, slot = CDR(slot)) {
        SETCAR(slot, Rf_lang2(R_QuoteSymbol, arguments[i]));
    }
    SEXP package = PROTECT(R_FindNamespace(PROTECT(Rf_mkString("softmax"))));
    SEXP result = Rf_eval(call, package);
    UNPROTECT(3);
    return result;
}

static void refuse(const char *name, SEXP column, const char *rule, const char *found) {
    if (column) {
        Rf_error("column \"%s\" of %s %s%s", Rf_translateChar(column), name, rule, found);
    }
    Rf_error("%s %s%s", name, rule, found);
}

static const char *kind_of(SEXP value) {
    SEXP classes = Rf_getAttrib(value, R_ClassSymbol);
    if (Rf_length(classes) == 0 || (Rf_length(classes) == 1 && Rf_inherits(value, "AsIs"))) {
        return Rf_type2char(TYPEOF(value));
    }
    return Rf_isFactor(value) ? "a factor" : Rf_translateChar(STRING_ELT(classes, 0));
}

static numbers stored_numbers(SEXP value) {
    numbers stored = {.length = XLENGTH(value),
                      .is_real = TYPEOF(value) == REALSXP,
                      .is_logical = TYPEOF(value) == LGLSXP};
    if (stored.is_real) {
        stored.real = REAL_RO(value);
    } else {
        stored.whole = INTEGER_RO(value);
    }
    return stored;
}

/* bit64 keeps an int64_t in the bits of each double. fread makes these even without bit64. */
static numbers read_integer64(SEXP value, const char *name, SEXP column) {
    const int64_t exact = INT64_C(1) << 53;
    size_t length = XLENGTH(value);
    const double *bits = REAL_RO(value);
    double *real = (double *)R_alloc(length + 1, sizeof *real);
    for (size_t i = 0; i < length; i++) {
        int64_t whole;
        memcpy(&whole, &bits[i], sizeof whole);
        if (whole != INT64_MIN && (whole > exact || whole < -exact)) {
            refuse(name, column, "holds an integer64 beyond 2^53, ", "which a double would round");
        }
        real[i] = whole == INT64_MIN ? NA_REAL : (double)whole;
    }
    return (numbers){.real = real, .length = length, .is_real = true};
}

/* The classes of base R that change neither what a number means nor which are missing. */
static bool is_transparent(SEXP value) {
    return !Rf_isObject(value) || Rf_inherits(value, "table") || Rf_inherits(value, "ts");
}

numbers read_numbers(SEXP value, const char *name, SEXP column) {
    if (TYPEOF(value) == REALSXP && Rf_inherits(value, "integer64")) {
        return read_integer64(value, name, column);
    }
    SEXP plain = PROTECT(is_transparent(value) ? value : call_package("plain_numbers", 1, &value));
    if (!Rf_isReal(plain) && !Rf_isInteger(plain) && !Rf_isLogical(plain)) {
        refuse(name, column, "must be numeric, not ", kind_of(value));
    }
    numbers found = stored_numbers(plain);
    if (plain != value) { /* Nothing else keeps it from the collector. */
        double *real = (double *)R_alloc(found.length + 1, sizeof *real);
        copy_numbers(&found, 0, found.length, real);
        found.real = real;
        found.is_real = true;
    }
    UNPROTECT(1);
    return found;
}

double read_number(SEXP value, const char *name) {
    numbers given = read_numbers(value, name, NULL);
    if (given.length != 1) {
        Rf_error("%s must be one number", name);
    }
    return number_at(&given, 0);
}

bool read_flag(SEXP value, const char *name) {
    if (!Rf_isLogical(value) || XLENGTH(value) != 1 || *LOGICAL_RO(value) == NA_LOGICAL) {
        Rf_error("%s must be TRUE or FALSE", name);
    }
    return *LOGICAL_RO(value);
}

void copy_numbers(const numbers *from, size_t first, size_t count, double *to) {
    if (from->is_real) {
        memcpy(to, from->real + first, count * sizeof *to);
        return;
    }
    enum { RUN = 32 };
    const int *whole = from->whole + first, missing = NA_INTEGER;
    const double not_available = NA_REAL;
    size_t i = 0;
    /* R compiles with -O2, which vectorises only a loop of a fixed length without a branch. */
    for (int any_missing = 0; count - i >= RUN; i += RUN) {
        for (size_t j = 0; j < RUN; j++) {
            to[i + j] = whole[i + j];
            any_missing |= whole[i + j] == missing;
        }
        if (any_missing) {
            break;
        }
    }
    for (; i < count; i++) {
        to[i] = whole[i] == missing ? not_available : whole[i];
    }
}
