// The path of a program's call on a swap chain: the interceptor, compat and the runtime, and what the layer adds.
#pragma once

#include "layer/chain.h"

// A DxgiCall's `hook_arguments`: how to make the program's own call, where the DxgiCall does not say it all.
typedef struct HookArguments {
    Result (*forward)(const struct HookArguments *arguments, const DxgiCall *call);
    void *object;
    const void *inputs[3];
    void *output;
} HookArguments;

// For a hook with the parameter `dxgi`. Defines `chain`, or returns the answer of the file's get_originals.
#define ENTER_HOOK(method, ...) \
    LayerChain *chain = chain_enter(dxgi); \
    if (!chain) return get_originals(dxgi)->method(__VA_ARGS__)

// For ChainRuntime.
Result chain_execute(void *context, DxgiCall *call);
int chain_get_runtime_buffer_index(void *chain);

Result chain_call(LayerChain *chain, DxgiCall *call);
Result chain_present(LayerChain *chain, DxgiCall *call);
Result chain_resize(LayerChain *chain, DxgiCall *call);
Result chain_set_fullscreen(LayerChain *chain, DxgiCall *call);
void chain_poll_fullscreen_state(LayerChain *chain);

// Before the program's last Release, while the chain still answers.
void chain_check_release(LayerChain *chain);

// Frees what the layer has made for the chain, which need not be registered.
void chain_destroy(LayerChain *chain);

void chain_send_rebuild(const LayerChain *chain, Step step, Result result, double start_time);
