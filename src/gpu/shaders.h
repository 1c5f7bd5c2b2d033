// Compiled shaders. Compiled code belongs to no device, so it survives a loss.
#pragma once

#include "core/desc.h"
#include "core/result.h"

typedef enum {
    SHADER_VERTEX,
    SHADER_SRGB,
    SHADER_LINEAR,
    SHADER_HDR10,
    SHADER_LOAD_VERTEX,
    SHADER_LOAD_PIXEL,
    SHADER_PATCH_PIXEL,
    SHADER_COUNT
} Shader;

typedef struct {
    const void *bytes;
    size_t size;
} Bytecode;

// One scene's shaders. All zeroes is the built-in ones.
typedef struct {
    void *user_code;  // replaces the scene's pixel shaders
    uint64_t version; // changes with it
} Shaders;

// `source` has a pixel shader named main, or is NULL. The compiler's messages call it `name`. A failure changes
// nothing.
bool shaders_set_user_source(Shaders *shaders, const char *source, const char *name, Error *error);
void shaders_free(Shaders *shaders);

// A built-in shader is compiled at its first use.
Result shaders_get_bytecode(const Shaders *shaders, Shader shader, Bytecode *bytecode);

// The encoding that shaders and clears write in, and the pixel shader for it.
ColorSpace shaders_get_encoding(const Desc *desc);
Shader shaders_choose_pixel_shader(const Desc *desc);
