// The files built into the program: Lua, shaders and the report's parts.
#pragma once

#include "core/base.h"

extern const char *const embedded_names[];

// NULL if there is no such file. The bytes do not end in a zero.
const char *embedded_file(const char *name, size_t *size);
