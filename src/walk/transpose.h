/* Turns short rows in any layout into a vector per option with a row in each lane, and back. */
#ifndef SOFTMAX_WALK_TRANSPOSE_H
#define SOFTMAX_WALK_TRANSPOSE_H

#include "tile.h"

/* Transposes a packed matrix of `height` rows that fills `count` vectors, 2 or 3. */
INLINE void transpose_packed(const real *from, size_t count, size_t height, real *to) {
    vec a = load(from), b = load(from + LANES), c = load(from + (count - 1) * LANES);
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        words lane = lane_numbers(), index = lane + (word)(i * LANES);
        words source = index % (word)height * (word)(count * LANES / height) + index / (word)height;
        vec v = shuffle(a, b, source);
        if (count == 3) {
            v = shuffle(v, c, lane + source / (2 * LANES) * (source - LANES - lane));
        }
        store(to + i * LANES, v);
    }
}

/* Transposes each square of PIECE by PIECE lanes, by rounds of interleaving. */
INLINE void transpose_pieces(vec square[PIECE]) {
    words within = lane_numbers() % PIECE;
    words first_halves = lane_numbers() - within + within / 2 + within % 2 * LANES;
    UNROLLED
    for (size_t round = 1; round < PIECE; round *= 2) {
        vec mixed[PIECE];
        UNROLLED
        for (size_t i = 0; i < PIECE; i++) {
            mixed[i] = shuffle(square[i / 2], square[i / 2 + PIECE / 2],
                               first_halves + (word)(i % 2 * (PIECE / 2)));
        }
        UNROLLED
        for (size_t i = 0; i < PIECE; i++) {
            square[i] = mixed[i];
        }
    }
}

/* Moves PIECE neighbouring options of LANES rows. */
INLINE void move_square(real *matrix, ptrdiff_t stride, vec *columns, bool inward) {
    vec square[PIECE];
    UNROLLED
    for (ptrdiff_t i = 0; i < PIECE; i++) {
        square[i] = inward ? load_pieces(matrix + i * stride, PIECE * stride) : columns[i];
    }
    transpose_pieces(square);
    UNROLLED
    for (ptrdiff_t i = 0; i < PIECE; i++) {
        if (inward) {
            columns[i] = square[i];
        } else {
            store_pieces(matrix + i * stride, PIECE * stride, square[i]);
        }
    }
}

INLINE void move_packed(real *matrix, size_t cols, vec *columns, bool inward) {
    if (inward) {
        transpose_packed(matrix, cols, LANES, (real *)columns);
    } else {
        transpose_packed((const real *)columns, cols, cols, matrix);
    }
}

OUTLINE void move_strided(real *matrix, softmax_strides strides, size_t rows, size_t cols,
                          vec *columns, bool inward) {
    for (size_t col = 0; col < cols; col++) {
        real *column = matrix + offset_of(strides, 0, col);
        if (inward) {
            columns[col] = load_some(column, strides.row, rows);
        } else {
            store_some(column, strides.row, rows, columns[col]);
        }
    }
}

INLINE void move_rows(real *matrix, ptrdiff_t stride, size_t cols, vec *columns, bool inward) {
    for (size_t col = 0; col + PIECE < cols; col += PIECE) {
        move_square(matrix + col, stride, columns + col, inward);
    }
    /* The last may overlap the one before. */
    move_square(matrix + cols - PIECE, stride, columns + cols - PIECE, inward);
}

INLINE void move_columns(real *matrix, ptrdiff_t stride, size_t cols, vec *columns, bool inward) {
    for (size_t col = 0; col < cols; col++, matrix += stride) {
        inward ? (void)(columns[col] = load(matrix)) : store(matrix, columns[col]);
    }
}

/* The vectors of each LANES rows start `apart` after those of the last. */
INLINE void move_tiles(real *matrix, softmax_strides strides, size_t rows, size_t cols,
                       vec *columns, size_t apart, bool inward) {
#define EACH_WHOLE_TILE                                                                            \
    for (; rows >= LANES; rows -= LANES, matrix += LANES * strides.row, columns += apart)
    if (strides.col == 1 && cols == 2 && strides.row == 2) {
        EACH_WHOLE_TILE { move_packed(matrix, 2, columns, inward); }
    } else if (strides.col == 1 && cols == 3 && strides.row == 3) {
        EACH_WHOLE_TILE { move_packed(matrix, 3, columns, inward); }
    } else if (strides.col == 1 && cols >= PIECE) {
        EACH_WHOLE_TILE { move_rows(matrix, strides.row, cols, columns, inward); }
    } else if (strides.row == 1) {
        EACH_WHOLE_TILE { move_columns(matrix, strides.col, cols, columns, inward); }
    }
    for (size_t row = 0; row < rows; row += LANES, columns += apart) {
        move_strided(matrix + offset_of(strides, row, 0), strides, least(LANES, rows - row), cols,
                     columns, inward);
    }
}

OUTLINE void to_columns(const real *matrix, softmax_strides strides, size_t rows, size_t cols,
                        vec *columns, size_t apart) {
    move_tiles((real *)matrix, strides, rows, cols, columns, apart, true);
}

OUTLINE void from_columns(real *matrix, softmax_strides strides, size_t rows, size_t cols,
                          vec *columns, size_t apart) {
    move_tiles(matrix, strides, rows, cols, columns, apart, false);
}

#endif
