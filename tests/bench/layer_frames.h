// A test program's renderer, as layer_frames.c drives it.
#pragma once
#include <windows.h>

enum { MAX_HOOKED_OBJECTS = 4 };

typedef struct {
    void *object;
    size_t vtable_size;
} HookedObject;

// Fills `objects` with one of each kind whose methods a frame calls and the layer hooks, the swap chain first.
// Returns their count.
int subject_create(HWND window, SIZE size, HookedObject *objects);
// Wraps the runtime's methods that submit work, apart from Present, so that they add to runtime_seconds.
void subject_time_submissions(void);
void subject_release(void);
void subject_wait_for_gpu(void);
void subject_draw_frame(void);

// layer_frames.c
extern double runtime_seconds; // that the program's own calls have spent in the runtime during this frame
double get_time(void);
void write_protected(void *destination, const void *source, size_t size);
