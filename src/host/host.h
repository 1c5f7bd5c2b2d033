// The device, and the viewports that draw on it.
#pragma once

#include "host/viewport.h"

enum { MAX_VIEWPORTS = 64 };

typedef struct {
    ViewportContext context;
    Backend *backends[API_COUNT];
    Viewport *viewports[MAX_VIEWPORTS]; // in order of creation; context.viewport_count of them
    int last_viewport_id;
    bool started, stopped;
    Error failure; // once set, the host has given up
    ExitStatus failure_status;

    int requested_adapter, current_adapter; // from 1; 0 is the default one
    Error adapter_refusal;
    RecoveryState recovery;
    double loss_time;     // 0 unless device_lost has been sent without its device_restored
    bool loss_was_polled; // so scripts have seen it before the device is replaced
    uint64_t device_reset_count, leak_count;
} Host;

// `backends` has one for each API.
void host_init(Host *host, Backend *const *backends);

// The first viewport's description chooses it.
Backend *host_get_requested_backend(const Host *host);

// There must be no device.
void host_switch_backend(Host *host);

// Opens the device.
bool host_start(Host *host, Error *error);
void host_stop(Host *host);

// NULL past MAX_VIEWPORTS, or without memory.
Viewport *host_create_viewport(Host *host);

// Waits for the viewport's work on the GPU, which a script's stall must not hold back, and frees the viewport.
void host_destroy_viewport(Host *host, Viewport *viewport);

// Waits for the GPU and releases everything that refers to the device, and then the device (R47).
void host_close_device(Host *host);

void host_sleep(Host *host, double deadline, bool precise);
