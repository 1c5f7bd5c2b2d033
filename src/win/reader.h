// Reads a pipe or the terminal on a thread of its own, so that the frame thread never blocks on it.
#pragma once

#include "win/system.h"

typedef struct Reader Reader;

// Takes over `source`, and sets `wake` whenever there is something to take. NULL without memory.
Reader *reader_start(HANDLE source, HANDLE wake);

// Moves out up to `capacity` bytes. `ended` is set once the source is closed and nothing is left.
size_t reader_take(Reader *reader, char *bytes, size_t capacity, bool *ended);

// Call it once the writer has gone.
void reader_release(Reader *reader);
