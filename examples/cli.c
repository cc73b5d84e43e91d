#include "cli.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("error: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputs("\n", stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void check(softmax_status status) {
    if (status != SOFTMAX_OK) {
        fail("%s", softmax_status_message(status));
    }
}

void finish(void) {
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fail("could not write the output: %s", strerror(errno));
    }
    exit(EXIT_SUCCESS);
}

void *allocate(size_t count, size_t size) {
    void *array = calloc(count, size);
    if (!array) {
        fail("no memory for %zu items of %zu bytes", count, size);
    }
    return array;
}

static double parse_number(const char *text) {
    char *end;
    errno = 0;
    double number = strtod(text, &end);
    if (end == text || *end) {
        fail("'%s' is not a number", text);
    }
    /* Otherwise -1e999 would pass for -inf and mask its option. */
    if (errno == ERANGE && isinf(number)) {
        fail("'%s' is beyond the range of a double", text);
    }
    return number;
}

static const flag *find_flag(const flag *flags, const char *name, size_t length) {
    for (const flag *f = flags; f->name; f++) {
        if (strlen(f->name) == length && strncmp(f->name, name, length) == 0) {
            return f;
        }
    }
    fail("unknown flag '%s'; see --help", name);
}

static void set_flag(const flag *f, const char *text) {
    if (!text) {
        fail("%s needs a value", f->name);
    }
    double value = parse_number(text);
    if (f->most > 0 && !(value >= f->least && value <= f->most && value == floor(value))) {
        fail("%s takes a whole number from %.0f to %.0f, not '%s'", f->name, f->least, f->most,
             text);
    }
    *f->value = value;
}

static void answer_help(const char *usage, const flag *flags, char **argv) {
    while (*++argv) {
        if (strcmp(*argv, "--help") == 0 || strcmp(*argv, "-h") == 0) {
            printf("Usage: %s\n\n", usage);
            for (const flag *f = flags; f->name; f++) {
                printf("  %-10s  %s (default %.15g)\n", f->name, f->help, *f->value);
            }
            finish();
        }
    }
}

/* Not getopt, which would take -0.5 and -inf for flags. */
size_t parse_arguments(const char *usage, const flag *flags, char **argv, double *numbers) {
    answer_help(usage, flags, argv);
    size_t count = 0;
    while (*++argv) {
        const char *word = *argv;
        if (strncmp(word, "--", 2) == 0) {
            size_t length = strcspn(word, "=");
            set_flag(find_flag(flags, word, length), word[length] ? word + length + 1 : *++argv);
        } else if (numbers) {
            numbers[count++] = parse_number(word);
        } else {
            fail("unexpected argument '%s'; see --help", word);
        }
    }
    if (numbers && count == 0) {
        fail("give at least one number; see --help");
    }
    return count;
}
