#include "core/color.h"

#include <math.h>

// SMPTE ST 2084. sRGB white is 80 of its 10,000 nits, as in scRGB.
static const float pq_m1 = 0.1593017578F, pq_m2 = 78.84375F, pq_c1 = 0.8359375F, pq_c2 = 18.8515625F, pq_c3 = 18.6875F;
static const float pq_white = 0.008F;
static const float to_2020[3][3] = {
    {0.627404F, 0.329283F, 0.043313F}, {0.069097F, 0.919540F, 0.011362F}, {0.016391F, 0.088013F, 0.895595F}};
static const float from_2020[3][3] = {
    {1.660491F, -0.587641F, -0.072850F}, {-0.124550F, 1.132900F, -0.008349F}, {-0.018151F, -0.100579F, 1.118730F}};

static void transform(float rgb[3], const float matrix[3][3]) {
    float r = rgb[0], g = rgb[1], b = rgb[2];
    for (int i = 0; i < 3; i++)
        rgb[i] = matrix[i][0] * r + matrix[i][1] * g + matrix[i][2] * b;
}

void color_encode(float rgb[3], ColorSpace space) {
    if (space != SPACE_SCRGB && space != SPACE_HDR10) return;
    for (int i = 0; i < 3; i++)
        rgb[i] = rgb[i] <= 0.04045F ? rgb[i] / 12.92F : powf((rgb[i] + 0.055F) / 1.055F, 2.4F);
    if (space != SPACE_HDR10) return;
    transform(rgb, to_2020);
    for (int i = 0; i < 3; i++) {
        float y = powf(rgb[i] * pq_white, pq_m1);
        rgb[i] = powf((pq_c1 + pq_c2 * y) / (1 + pq_c3 * y), pq_m2);
    }
}

static void color_decode(float rgb[3], ColorSpace space) {
    if (space != SPACE_SCRGB && space != SPACE_HDR10) return;
    if (space == SPACE_HDR10) {
        for (int i = 0; i < 3; i++) {
            float e = powf(rgb[i], 1 / pq_m2);
            rgb[i] = powf(fmaxf(e - pq_c1, 0) / (pq_c2 - pq_c3 * e), 1 / pq_m1) / pq_white;
        }
        transform(rgb, from_2020);
    }
    for (int i = 0; i < 3; i++) {
        rgb[i] = rgb[i] <= 0.0031308F ? rgb[i] * 12.92F : 1.055F * powf(rgb[i], 1 / 2.4F) - 0.055F;
    }
}

// Only for 0 to 1, which is all that is drawn.
static uint16_t half_from_float(float value) {
    int exponent;
    float fraction = frexpf(value, &exponent);
    if (value < 0x1p-14F) return (uint16_t)lroundf(ldexpf(value, 24));
    return (uint16_t)(((exponent + 14) << 10) + lroundf((fraction * 2 - 1) * 1024));
}

static float float_from_half(uint16_t half) {
    if (half & 0x8000) return 0;
    int exponent = half >> 10, fraction = half & 1023;
    return exponent ? ldexpf((float)(1024 + fraction), exponent - 25) : ldexpf((float)fraction, -24);
}

static uint32_t quantise(float value, float levels) {
    return (uint32_t)(CLAMP(value, 0.0F, 1.0F) * levels + 0.5F);
}

static void copy_bytewise(Pixel *to, const Pixel *from, int count, Format format) {
    for (int x = 0; x < count; x++) {
        Pixel p = from[x];
        to[x] = format == FORMAT_BGRA8 ? (Pixel){p.b, p.g, p.r, 255} : (Pixel){p.r, p.g, p.b, 255};
    }
}

int format_bytes(Format format) {
    return format == FORMAT_RGBA16F ? 8 : 4;
}

void color_pack_row(void *packed, const Pixel *pixels, int count, Format format, ColorSpace space) {
    format = format_remove_srgb(format);
    if (format == FORMAT_RGBA8 || format == FORMAT_BGRA8) {
        copy_bytewise(packed, pixels, count, format);
        return;
    }
    uint32_t *words = packed;
    uint16_t(*halves)[4] = packed;
    for (int x = 0; x < count; x++) {
        float rgb[4] = {(float)pixels[x].r / 255, (float)pixels[x].g / 255, (float)pixels[x].b / 255, 1};
        color_encode(rgb, space);
        if (format == FORMAT_RGB10A2) {
            words[x] = quantise(rgb[0], 1023) | quantise(rgb[1], 1023) << 10 | quantise(rgb[2], 1023) << 20 | 3U << 30;
        } else {
            for (int i = 0; i < 4; i++)
                halves[x][i] = half_from_float(rgb[i]);
        }
    }
}

void color_unpack_row(Pixel *pixels, const void *packed, int count, Format format, ColorSpace space) {
    format = format_remove_srgb(format);
    if (format == FORMAT_RGBA8 || format == FORMAT_BGRA8) {
        copy_bytewise(pixels, packed, count, format);
        return;
    }
    const uint32_t *words = packed;
    const uint16_t *halves = packed;
    for (int x = 0; x < count; x++) {
        float rgb[3];
        for (int i = 0; i < 3; i++) {
            rgb[i] = format == FORMAT_RGB10A2 ? (float)(words[x] >> 10 * i & 1023) / 1023
                                              : float_from_half(halves[4 * x + i]);
        }
        color_decode(rgb, space);
        pixels[x] = (Pixel){(uint8_t)quantise(rgb[2], 255), (uint8_t)quantise(rgb[1], 255),
                            (uint8_t)quantise(rgb[0], 255), 255};
    }
}
