/* Copies a STAGED or TINY tile into its block, and the results back. */
#ifndef SOFTMAX_KERNELS_STAGING_H
#define SOFTMAX_KERNELS_STAGING_H

#include "sweep.h"

/* Transposes a packed matrix of `height` rows that fills `count` vectors, 2 or 3. */
INLINE void transpose_packed(const real *from, size_t count, size_t height, real *to) {
    vec a = load(from, 1, LANES), b = load(from + LANES, 1, LANES);
    vec c = load(from + (count - 1) * LANES, 1, LANES);
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        words lane = lane_numbers(), index = lane + (word)(i * LANES);
        words source = index % (word)height * (word)(count * LANES / height) + index / (word)height;
        vec v = shuffle(a, b, source);
        if (count == 3) {
            v = shuffle(v, c, lane + source / (2 * LANES) * (source - LANES - lane));
        }
        store(to + i * LANES, 1, LANES, v);
    }
}

INLINE void move_packed(block *b, size_t cols, bool inward) {
    if (inward) {
        transpose_packed(b->in, cols, LANES, (real *)b->scores);
    } else {
        transpose_packed((const real *)b->results, cols, cols, b->out);
    }
}

/* Transposes each square of PIECE by PIECE lanes. */
INLINE void transpose_pieces(vec square[PIECE]) {
    UNROLLED
    for (size_t distance = 1; distance < PIECE; distance *= 2) {
        UNROLLED
        for (size_t i = 0; i < PIECE; i++) {
            if (!(i & distance)) {
                exchange_lanes(&square[i], &square[i + distance], distance);
            }
        }
    }
}

/* Moves options col to col + PIECE - 1 of every row. */
INLINE void move_square(block *b, size_t col, ptrdiff_t stride, bool inward) {
    vec square[PIECE];
    real *out = inward ? NULL : b->out + col;
    UNROLLED
    for (ptrdiff_t i = 0; i < PIECE; i++) {
        square[i] =
            inward ? load_pieces(b->in + col + i * stride, PIECE * stride) : b->results[col + i];
    }
    transpose_pieces(square);
    UNROLLED
    for (ptrdiff_t i = 0; i < PIECE; i++) {
        if (inward) {
            b->scores[col + i] = square[i];
        } else {
            store_pieces(out + i * stride, PIECE * stride, square[i]);
        }
    }
}

INLINE void move_vector(block *b, spot at, size_t slot, bool inward) {
    if (inward) {
        b->scores[slot] = input(at);
    } else {
        put(at, b->results[slot]);
    }
}

OUTLINE void move_columns(block *b, bool inward) {
    for (size_t col = 0; col < b->cols; col++) {
        move_vector(b, across(b, col, STORE), col, inward);
    }
}

INLINE void move_staged(block *b, bool inward) {
    softmax_strides strides = inward ? b->in_strides : b->out_strides;
    bool whole_rows = b->rows == LANES && strides.col == 1;
    if (whole_rows && b->cols == 2 && strides.row == 2) {
        move_packed(b, 2, inward);
    } else if (whole_rows && b->cols == 3 && strides.row == 3) {
        move_packed(b, 3, inward);
    } else if (whole_rows && b->cols >= PIECE) {
        for (size_t col = 0, cols = b->cols; col < cols; col += PIECE) {
            move_square(b, least(col, cols - PIECE), strides.row,
                        inward); /* the last may overlap */
        }
    } else if (b->rows == LANES && strides.row == 1) {
        for (size_t col = 0; col < b->cols; col++) {
            move_vector(b, in_one_piece(across(b, col, STORE)), col, inward);
        }
    } else {
        move_columns(b, inward);
    }
}

OUTLINE void stage_in(block *b) { move_staged(b, true); }
OUTLINE void stage_out(block *b) { move_staged(b, false); }

INLINE void move_tiny(block *b, bool inward) {
    UNROLLED
    for (size_t col = 0; col < STRANDS; col += LANES) {
        if (inward) {
            b->scores[col / LANES] = b->results[col / LANES] = zeros();
        }
        if (col == 0 || col < b->cols) {
            spot at = along(b->in, b->out, col, STORE);
            at.count = VECTORS == 1 ? b->cols : least(LANES, b->cols - col);
            move_vector(b, at, col / LANES, inward);
        }
    }
}

INLINE void stage(const tile *t, bool inward) {
    if (t->tiny) {
        move_tiny(t->block, inward);
    } else if (shape_of(t) == STAGED) {
        (inward ? stage_in : stage_out)(t->block);
    }
}

/* Strided rows become packed ones by a copy to the output, where they are worked on in place. */
OUTLINE void pack_rows(block *b) {
    for (size_t row = 0; row < b->rows; row++) {
        for (size_t col = 0; col < b->cols; col++) {
            b->out[offset_of(b->out_strides, row, 0) + (ptrdiff_t)col] =
                b->in[offset_of(b->in_strides, row, col)];
        }
    }
    b->in = b->out;
    b->in_strides = b->out_strides;
}

#endif
