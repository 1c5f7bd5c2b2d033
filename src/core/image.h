// Pictures in memory, and the frame stamp in them.
#pragma once

#include "core/base.h"

// sRGB. An alpha of 0 marks a pixel that could not be seen, such as one off the screen.
typedef struct {
    uint8_t b, g, r, a;
} Pixel;

typedef struct {
    Size size;
    Pixel *pixels;
} Image;

typedef struct {
    Size size;
    unsigned frame;
} Stamp;

// `right` and `bottom` are exclusive.
typedef struct {
    int left, top, right, bottom;
} Bounds;

// A new image is all unseen.
bool image_create(Image *image, Size size, Error *error);
void image_free(Image *image);

static inline Pixel *image_at(const Image *image, int x, int y) {
    return &image->pixels[(size_t)y * (size_t)image->size.width + (size_t)x];
}

// The largest difference in any colour channel.
int pixel_distance(Pixel a, Pixel b);

size_t image_count_visible(const Image *image);

// The smallest rectangle that holds every visible pixel. `right` is 0 if there is none.
Bounds image_get_visible_bounds(const Image *image);

// Whether all visible pixels have one colour.
bool image_is_uniform(const Image *image);

// Finds the first visible pixel that differs from `color` by more than `tolerance`, leaving out a top-left corner. With
// a negative tolerance, any visible pixel does. Returns NULL if there is none.
const Pixel *image_find_other_color(const Image *image, Size skipped_corner, Pixel color, int tolerance);

// Draws a cross that stands out, to show where a check failed.
void image_mark(Image *image, int x, int y);

typedef struct {
    size_t compared_count, differing_count;
} Comparison;

// Compares the pixels that are visible in both images, and paints those that differ by more than `tolerance` in
// `marks`. All are of one size.
Comparison image_compare(const Image *a, const Image *b, int tolerance, Image *marks);

Pixel stamp_get_pixel(Stamp stamp, int x, int y);
void stamp_draw(Image *image, Stamp stamp);

// Reads a stamp that was scaled by the given factors on its way to the image. A few cells may be unseen.
bool stamp_read(const Image *image, double scale_x, double scale_y, Stamp *stamp);
