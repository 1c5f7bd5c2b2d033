// What the parts of the layer share, and its reports to swaplab.
#pragma once

#include "dxgi/factory.h"
#include "dxgi/interceptor.h"
#include "dxgi/layer_channel.h"

typedef struct {
    HMODULE module;
    LayerConnection connection;
    LayerOptions options;
    LayerStatus *status;
    Interceptor interceptor;
    Factory factory;
    SRWLOCK lock; // guards the lists of chains, devices and windows; never held across a call into DXGI
} Layer;

extern Layer layer;

// Above 0 inside a hook, and on the layer's own threads. Such a thread's calls go straight to the runtime: they are
// the runtime's own, an overlay's or the layer's. A window procedure starts from 0 again (R34).
extern THREAD_LOCAL int hook_depth;

extern const InterceptorObserver layer_observer;

void layer_send_text(RecordType type, const char *text);
void layer_send_event(Event event, const char *text);
void layer_send_frame(const FrameRecord *frame);

// For a violation that validate_call cannot see. `subject` replaces the call's name and arguments, unless it is NULL.
void layer_report_violation(const DxgiCall *call, const char *subject, ValidationResult validation);
