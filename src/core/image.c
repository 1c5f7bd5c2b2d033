#include "core/image.h"

#include "core/swaplab_stamp.h"

#include <stdlib.h>

static const Pixel black = {0, 0, 0, 255}, white = {255, 255, 255, 255}, magenta = {255, 0, 255, 255};

enum { MARK_RADIUS = 3, CELL_TOLERANCE = 96, MAX_UNSEEN_CELLS = 4 };

bool image_create(Image *image, Size size, Error *error) {
    image->size = size;
    image->pixels = calloc(MAX((size_t)size.width * (size_t)size.height, 1), sizeof(Pixel));
    return image->pixels || fail(error, "no memory for a %dx%d image", size.width, size.height);
}

void image_free(Image *image) {
    free(image->pixels);
    *image = (Image){0};
}

int pixel_distance(Pixel a, Pixel b) {
    int red = abs(a.r - b.r), green = abs(a.g - b.g), blue = abs(a.b - b.b);
    return MAX(red, MAX(green, blue));
}

static size_t count_pixels(const Image *image) {
    return (size_t)image->size.width * (size_t)image->size.height;
}

size_t image_count_visible(const Image *image) {
    size_t visible_count = 0;
    for (size_t i = 0; i < count_pixels(image); i++)
        visible_count += image->pixels[i].a != 0;
    return visible_count;
}

Bounds image_get_visible_bounds(const Image *image) {
    Bounds bounds = {image->size.width, image->size.height, 0, 0};
    for (int y = 0; y < image->size.height; y++) {
        int left = 0, right = image->size.width;
        while (left < right && !image_at(image, left, y)->a)
            left++;
        if (left == right) continue;
        while (!image_at(image, right - 1, y)->a)
            right--;
        bounds = (Bounds){MIN(bounds.left, left), MIN(bounds.top, y), MAX(bounds.right, right), y + 1};
    }
    return bounds;
}

const Pixel *image_find_other_color(const Image *image, Size skipped_corner, Pixel color, int tolerance) {
    for (int y = 0; y < image->size.height; y++) {
        for (int x = y < skipped_corner.height ? skipped_corner.width : 0; x < image->size.width; x++) {
            const Pixel *pixel = image_at(image, x, y);
            if (pixel->a && pixel_distance(*pixel, color) > tolerance) return pixel;
        }
    }
    return NULL;
}

bool image_is_uniform(const Image *image) {
    const Pixel *first = image_find_other_color(image, (Size){0}, black, -1);
    return !first || !image_find_other_color(image, (Size){0}, *first, 0);
}

void image_mark(Image *image, int x, int y) {
    for (int offset = -MARK_RADIUS; offset <= MARK_RADIUS; offset++) {
        *image_at(image, CLAMP(x + offset, 0, image->size.width - 1), y) = magenta;
        *image_at(image, x, CLAMP(y + offset, 0, image->size.height - 1)) = magenta;
    }
}

Comparison image_compare(const Image *a, const Image *b, int tolerance, Image *marks) {
    Comparison comparison = {0};
    for (size_t i = 0; i < count_pixels(a); i++) {
        bool is_compared = a->pixels[i].a && b->pixels[i].a;
        bool differs = is_compared && pixel_distance(a->pixels[i], b->pixels[i]) > tolerance;
        marks->pixels[i] = differs ? magenta : a->pixels[i];
        comparison.compared_count += is_compared;
        comparison.differing_count += differs;
    }
    return comparison;
}

Pixel stamp_get_pixel(Stamp stamp, int x, int y) {
    int bit = swaplab_stamp_cell((unsigned)stamp.size.width, (unsigned)stamp.size.height, stamp.frame,
                                 y / SWAPLAB_STAMP_CELL, x / SWAPLAB_STAMP_CELL);
    return bit ? white : black;
}

void stamp_draw(Image *image, Stamp stamp) {
    for (int y = 0; y < SWAPLAB_STAMP_HEIGHT; y++) {
        for (int x = 0; x < SWAPLAB_STAMP_WIDTH; x++)
            *image_at(image, x, y) = stamp_get_pixel(stamp, x, y);
    }
}

typedef enum { CELL_BLACK, CELL_WHITE, CELL_UNSEEN, CELL_INVALID } Cell;

static Cell read_cell(const Image *image, double scale_x, double scale_y, int row, int column) {
    int x = (int)((column + 0.5) * SWAPLAB_STAMP_CELL * scale_x), y = (int)((row + 0.5) * SWAPLAB_STAMP_CELL * scale_y);
    if (x >= image->size.width || y >= image->size.height) return CELL_INVALID;
    Pixel pixel = *image_at(image, x, y);
    if (!pixel.a && scale_x >= 1 && x + 1 < image->size.width) pixel = *image_at(image, x + 1, y); // still in the cell
    // A rounded corner hides the highest bits of the size, which are 0 for any size below 16384.
    if (!pixel.a) return row < 2 && column < 2 ? CELL_BLACK : CELL_UNSEEN;
    if (pixel_distance(pixel, white) <= CELL_TOLERANCE) return CELL_WHITE;
    return pixel_distance(pixel, black) <= CELL_TOLERANCE ? CELL_BLACK : CELL_INVALID;
}

bool stamp_read(const Image *image, double scale_x, double scale_y, Stamp *stamp) {
    unsigned rows[SWAPLAB_STAMP_ROWS] = {0}, unseen_bits[SWAPLAB_STAMP_ROWS] = {0}, unseen_columns = 0;
    int unseen_count = 0;
    for (int row = 0; row < SWAPLAB_STAMP_ROWS; row++) {
        for (int column = 0; column < SWAPLAB_STAMP_COLUMNS; column++) {
            Cell cell = read_cell(image, scale_x, scale_y, row, column);
            if (cell == CELL_INVALID) return false;
            rows[row] = rows[row] << 1 | (cell == CELL_WHITE);
            unseen_bits[row] = unseen_bits[row] << 1 | (cell == CELL_UNSEEN);
            unseen_count += cell == CELL_UNSEEN;
        }
        if (unseen_columns & unseen_bits[row]) return false;
        unseen_columns |= unseen_bits[row];
    }
    // The checksum gives the value of one unseen cell in a column, and must still verify the other columns.
    unsigned wrong_bits = rows[3] ^ swaplab_stamp_row(rows[0], rows[1], rows[2], 3);
    for (int row = 0; row < SWAPLAB_STAMP_ROWS; row++)
        rows[row] |= wrong_bits & unseen_bits[row];
    *stamp = (Stamp){{(int)rows[0], (int)rows[1]}, rows[2]};
    return unseen_count <= MAX_UNSEEN_CELLS && !(wrong_bits & ~unseen_columns);
}
