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

/* Swaps the odd pieces of a with the even pieces of b. */
INLINE void exchange_pieces(vec *a, vec *b) {
    words odd = lane_numbers() & PIECE, from = (lane_numbers() ^ odd) + odd * (LANES / PIECE);
    vec even_pieces = shuffle(*a, *b, from);
    *b = shuffle(*a, *b, from + PIECE);
    *a = even_pieces;
}

/* Moves two squares, with half the loads or stores. */
INLINE void move_two_squares(real *matrix, ptrdiff_t stride, vec *columns, bool inward) {
    vec squares[2][PIECE];
    UNROLLED
    for (ptrdiff_t i = 0; i < PIECE; i++) {
        squares[0][i] =
            inward ? load_wide_pieces(matrix + i * stride, 2 * PIECE * stride) : columns[i];
        squares[1][i] = inward ? load_wide_pieces(matrix + (i + PIECE) * stride, 2 * PIECE * stride)
                               : columns[i + PIECE];
        if (inward) {
            exchange_pieces(&squares[0][i], &squares[1][i]);
        }
    }
    transpose_pieces(squares[0]);
    transpose_pieces(squares[1]);
    UNROLLED
    for (ptrdiff_t i = 0; i < PIECE; i++) {
        if (inward) {
            columns[i] = squares[0][i];
            columns[i + PIECE] = squares[1][i];
        } else {
            exchange_pieces(&squares[0][i], &squares[1][i]);
            store_wide_pieces(matrix + i * stride, 2 * PIECE * stride, squares[0][i]);
            store_wide_pieces(matrix + (i + PIECE) * stride, 2 * PIECE * stride, squares[1][i]);
        }
    }
}

/* Packed rows of PIECE options are a square as they lie, but with the rows in another order. */
INLINE void move_packed_square(real *matrix, vec *columns, bool inward) {
    enum { PIECES = LANES / PIECE };
    words lane = lane_numbers();
    words order = selector(inward ? lane % PIECES * PIECE + lane / PIECES
                                  : lane % PIECE * PIECES + lane / PIECE);
    vec square[PIECE];
    UNROLLED
    for (size_t i = 0; i < PIECE; i++) {
        square[i] = inward       ? load(matrix + i * LANES)
                    : PIECES > 1 ? permute(columns[i], order)
                                 : columns[i];
    }
    transpose_pieces(square);
    UNROLLED
    for (size_t i = 0; i < PIECE; i++) {
        inward ? (void)(columns[i] = PIECES > 1 ? permute(square[i], order) : square[i])
               : store(matrix + i * LANES, square[i]);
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

/* Fewer rows than lanes, an element at a time. */
OUTLINE void move_few(real *matrix, softmax_strides strides, size_t rows, size_t cols, vec *columns,
                      bool inward) {
    for (size_t col = 0; inward && col < cols; col++) {
        columns[col] = zeros();
    }
    for (size_t row = 0; row < rows; row++, matrix += strides.row) {
        real *lane = (real *)columns + row;
        for (size_t col = 0; inward && col < cols; col++) {
            lane[col * LANES] = matrix[(ptrdiff_t)col * strides.col];
        }
        for (size_t col = 0; !inward && col < cols; col++) {
            matrix[(ptrdiff_t)col * strides.col] = lane[col * LANES];
        }
    }
}

/* The last square may overlap the one before. */
INLINE void move_rows(real *matrix, ptrdiff_t stride, size_t cols, vec *columns, bool inward) {
    size_t col = 0;
    for (; LANES > PIECE && cols >= 2 * PIECE && col + PIECE < cols; col += 2 * PIECE) {
        size_t start = least(col, cols - 2 * PIECE);
        move_two_squares(matrix + start, stride, columns + start, inward);
    }
    for (; col < cols; col += PIECE) {
        size_t start = least(col, cols - PIECE);
        move_square(matrix + start, stride, columns + start, inward);
    }
}

INLINE void move_columns(real *matrix, ptrdiff_t stride, size_t cols, vec *columns, size_t tiles,
                         size_t apart, bool inward) {
    for (size_t col = 0; col < cols; col++, matrix += stride) {
        UNROLLED
        for (size_t i = 0; i < tiles; i++) {
            vec *column = columns + i * apart + col;
            inward ? (void)(*column = load(matrix + i * LANES))
                   : store(matrix + i * LANES, *column);
        }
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
    } else if (strides.col == 1 && cols == 4 && strides.row == 4 && PIECE == 4) {
        EACH_WHOLE_TILE { move_packed_square(matrix, columns, inward); }
    } else if (strides.col == 1 && cols >= PIECE) {
        EACH_WHOLE_TILE { move_rows(matrix, strides.row, cols, columns, inward); }
    } else if (strides.row == 1) {
        /* Whole cache lines where it can, as columns a power of two apart evict each other. */
        for (; rows >= 2 * LANES; rows -= 2 * LANES, matrix += 2 * LANES, columns += 2 * apart) {
            move_columns(matrix, strides.col, cols, columns, 2, apart, inward);
        }
        EACH_WHOLE_TILE { move_columns(matrix, strides.col, cols, columns, 1, apart, inward); }
    }
    EACH_WHOLE_TILE { move_strided(matrix, strides, LANES, cols, columns, inward); }
    if (rows) {
        (strides.row == 1 ? move_strided : move_few)(matrix, strides, rows, cols, columns, inward);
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
