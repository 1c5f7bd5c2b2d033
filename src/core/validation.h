// Windows' swap-chain rules (docs/rules.md) as a pure state machine.
#pragma once

#include "core/call.h"

// All zeroes, with `api` and `node_count` set, is a window without a swap chain.
typedef struct {
    GraphicsApi api;
    int node_count;
    bool is_destruction_deferred; // the window's last flip chain is released, but its context has not been flushed
    bool is_composition, is_core_window;
    bool alive, fullscreen;
    bool resize_due;       // R31
    bool undrained;        // R13, R14
    int held_buffer_count; // R12, with views
    bool is_buffer_bound;  // R12, R126; a binding outlasts its view's release, and its chain's
    uint32_t width, height, count, format, flags, effect;
} ValidationState;

typedef struct {
    int rule;      // 0 when the call is legal
    Result result; // what Windows returns; S_OK where it lets the mistake through and harm follows
    const char *reason;
} ValidationResult;

// Takes the arguments as the caller gave them, a width or height of 0 included.
ValidationResult validate_call(const ValidationState *state, const DxgiCall *call);

// For a call that validate_call passed and the runtime refused with `result`: the rule that explains it, or rule 0.
// It covers the rules about references, which cannot be counted in another program.
ValidationResult validation_explain_refusal(const ValidationState *state, const DxgiCall *call, Result result);

// Records a call that was made. A width or height of 0 must have been replaced by the real one. A creation that
// returns OCCLUDED, unless that was injected, leaves a live windowed chain (R9).
void validation_record_call(ValidationState *state, const DxgiCall *call, Result result);
