/* The swaplab frame stamp, for any renderer: copy this one file.
 *
 * Fill the top-left 64x16 pixels of each frame with 4 rows of 16 cells, each 4x4 pixels:
 *
 *     if (swaplab_stamp_fits(width, height))
 *         for each row, column:
 *             fill(column * 4, row * 4, 4, 4, swaplab_stamp_cell(width, height, frame, row, column) ? white : black);
 *
 * `width` and `height` are the client size that the frame is drawn for. MIT licence. */
#ifndef SWAPLAB_STAMP_H
#define SWAPLAB_STAMP_H

enum {
    SWAPLAB_STAMP_ROWS = 4,
    SWAPLAB_STAMP_COLUMNS = 16,
    SWAPLAB_STAMP_CELL = 4,
    SWAPLAB_STAMP_WIDTH = SWAPLAB_STAMP_COLUMNS * SWAPLAB_STAMP_CELL,
    SWAPLAB_STAMP_HEIGHT = SWAPLAB_STAMP_ROWS * SWAPLAB_STAMP_CELL
};

static inline int swaplab_stamp_fits(int width, int height) {
    return width >= SWAPLAB_STAMP_WIDTH && height >= SWAPLAB_STAMP_HEIGHT;
}

/* The 16 bits of one row. */
static inline unsigned swaplab_stamp_row(unsigned width, unsigned height, unsigned frame, int row) {
    const unsigned rows[SWAPLAB_STAMP_ROWS] = {width, height, frame, width ^ height ^ frame ^ 0xA5A5U};
    return rows[row] & 0xFFFFU;
}

/* 1 for a white cell, 0 for a black one. */
static inline int swaplab_stamp_cell(unsigned width, unsigned height, unsigned frame, int row, int column) {
    return (int)(swaplab_stamp_row(width, height, frame, row) >> (SWAPLAB_STAMP_COLUMNS - 1 - column) & 1U);
}

#endif
