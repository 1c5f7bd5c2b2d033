// Between sRGB and what a back buffer holds. shaders/scene.hlsl has the same curves.
#pragma once

#include "core/desc.h"
#include "core/image.h"

// In place, from sRGB values of 0 to 1 to the encoding of `space`.
void color_encode(float rgb[3], ColorSpace space);

int format_bytes(Format format);
void color_pack_row(void *packed, const Pixel *pixels, int count, Format format, ColorSpace space);
void color_unpack_row(Pixel *pixels, const void *packed, int count, Format format, ColorSpace space);
