// Makes a swap chain behave like Windows', between the interceptor and the runtime: it works round Wine's faults, and
// supplies a virtual display where nothing waits for a vblank. On Windows, with a window, it passes calls on.
#pragma once

#include "compat/surface.h"
#include "compat/virtual_display.h"
#include "core/validation.h"

// The real swap chain.
typedef struct {
    void *context;
    Result (*execute)(void *context, DxgiCall *call);
    int (*get_buffer_index)(void *context);
} ChainRuntime;

typedef struct {
    ChainRuntime runtime;
    Window *window;
    const ValidationState *state;
    bool software_adapter, stretches;
    Surface surface;
    bool has_virtual_display;
    VirtualDisplay virtual_display;
} ChainCompat;

Result chain_compat_execute(ChainCompat *compat, DxgiCall *call);

// Whether a resize to `buffer_count` must wait until more frames have brought the buffer index round.
bool chain_compat_must_defer_resize(const ChainCompat *compat, uint32_t buffer_count);

// Whether only a new chain can have `buffer_count` buffers of the DXGI `format`. 0 keeps either.
bool chain_compat_must_recreate(const ChainCompat *compat, uint32_t buffer_count, uint32_t format);

// What the runtime would accept of a window's description but not do, or NULL.
const char *chain_compat_get_refusal(const Desc *desc);

// How many frames the GPU may have in flight.
int chain_compat_get_frame_limit(const ChainCompat *compat);

// The refresh period that the display mode advertises.
double chain_compat_get_nominal_period(const ChainCompat *compat);

// Call it when the GPU has finished a frame.
void chain_compat_record_gpu_time(ChainCompat *compat, uint32_t present_id, double seconds);

// The colour space that a float buffer's values are shown in, unless another is set (R42).
ColorSpace chain_compat_get_float_color_space(const ChainCompat *compat);
