#include "operand.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))

/* One of a copy's three nested loops, with its strides on each side. */
typedef struct loop {
    ptrdiff_t count, to, from;
} loop;

/* `piece` is a constant, so that an item is one move, or two that may overlap. */
INLINE void copy_items(char *to, const char *from, ptrdiff_t item, ptrdiff_t piece,
                       const loop loops[3]) {
    const loop inner = loops[0], middle = loops[1], outer = loops[2];
    for (ptrdiff_t k = 0; k < outer.count; k++) {
        for (ptrdiff_t j = 0; j < middle.count; j++) {
            char *target = to + k * outer.to + j * middle.to;
            const char *source = from + k * outer.from + j * middle.from;
#pragma GCC unroll 4
            for (ptrdiff_t i = 0; i < inner.count; i++) {
                memcpy(target + i * inner.to, source + i * inner.from, (size_t)piece);
                if (item > piece) {
                    memcpy(target + i * inner.to + (item - piece),
                           source + i * inner.from + (item - piece), (size_t)piece);
                }
            }
        }
    }
}

/* Copies between `count` packed arrays, one after another on one side and item by item in turn on
 * the other. With constants for the item and the count, the compiler makes vector shuffles of it.
 */
INLINE void weave_items(char *restrict to, const char *restrict from, ptrdiff_t item,
                        ptrdiff_t count, loop along, loop across) {
    if (along.from == item) {
        for (ptrdiff_t i = 0; i < along.count; i++) {
            for (ptrdiff_t k = 0; k < count; k++) {
                memcpy(to + (i * count + k) * item, from + k * across.from + i * item,
                       (size_t)item);
            }
        }
    } else {
        for (ptrdiff_t i = 0; i < along.count; i++) {
            for (ptrdiff_t k = 0; k < count; k++) {
                memcpy(to + k * across.to + i * item, from + (i * count + k) * item, (size_t)item);
            }
        }
    }
}

INLINE void weave_any_count(char *to, const char *from, ptrdiff_t item, loop along, loop across) {
    if (across.count == 2) {
        weave_items(to, from, item, 2, along, across);
    } else if (across.count == 3) {
        weave_items(to, from, item, 3, along, across);
    } else {
        weave_items(to, from, item, MOST_WOVEN, along, across);
    }
}

/* Does the copy if it is of that kind, and tells whether it was. */
static bool weave(char *to, const char *from, ptrdiff_t item, loop along, loop across, loop outer) {
    ptrdiff_t turn = across.count * item;
    bool joins = along.from == item && across.to == item && along.to == turn;
    bool parts = along.to == item && across.from == item && along.from == turn;
    if (!(joins || parts) || across.count < 2 || across.count > MOST_WOVEN || item > 8) {
        return false;
    }
    for (ptrdiff_t j = 0; j < outer.count; j++) {
        if (item == 4) {
            weave_any_count(to + j * outer.to, from + j * outer.from, 4, along, across);
        } else {
            weave_any_count(to + j * outer.to, from + j * outer.from, 8, along, across);
        }
    }
    return true;
}

static void copy(char *to, const char *from, ptrdiff_t item, loop loops[3]) {
    /* What is contiguous on both sides becomes one item, and the longest loop goes innermost. */
    for (int i = 0; i < 3; i++) {
        if (loops[i].to == item && loops[i].from == item) {
            item *= loops[i].count;
            loops[i].count = 1;
        }
        if (loops[i].count > loops[0].count) {
            loop longer = loops[i];
            loops[i] = loops[0];
            loops[0] = longer;
        }
    }
    if (weave(to, from, item, loops[0], loops[1], loops[2]) ||
        weave(to, from, item, loops[0], loops[2], loops[1])) {
        return;
    }
    if (item == 4) {
        copy_items(to, from, 4, 4, loops);
    } else if (item == 8) {
        copy_items(to, from, 8, 8, loops);
    } else if (item < 16) {
        copy_items(to, from, item, 8, loops);
    } else if (item == 16) {
        copy_items(to, from, 16, 16, loops);
    } else if (item <= 32) {
        copy_items(to, from, item, 16, loops);
    } else if (item <= 64) {
        copy_items(to, from, item, 32, loops);
    } else if (item <= 128) {
        copy_items(to, from, item, 64, loops);
    } else {
        copy_items(to, from, item, item, loops);
    }
}

void transfer(const operand *a, ptrdiff_t first, ptrdiff_t rows, char *buffer,
              softmax_strides buffer_strides) {
    for (ptrdiff_t done = 0; done < rows;) {
        /* Part of a run, or as many whole ones as the second dimension has left. */
        ptrdiff_t row = first + done, length = lesser(left_in_run(a, row), rows - done);
        ptrdiff_t runs = 1, run_stride = 0;
        if (a->ndim > 1 && length == a->shape[0]) {
            runs = lesser((rows - done) / length, a->shape[1] - row / length % a->shape[1]);
            run_stride = a->strides[1];
        }
        loop loops[3] = {{a->cols, buffer_strides.col, a->col},
                         {length, buffer_strides.row, a->strides[0]},
                         {runs, length * buffer_strides.row, run_stride}};
        char *staged = buffer + done * buffer_strides.row;
        if (is_result(a->slot)) {
            for (int i = 0; i < 3; i++) {
                loops[i] = (loop){loops[i].count, loops[i].from, loops[i].to};
            }
            copy(locate(a, row), staged, a->item, loops);
        } else {
            copy(staged, locate(a, row), a->item, loops);
        }
        done += runs * length;
    }
}
