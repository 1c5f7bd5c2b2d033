// The presentation policy, in a Lua state of its own. One that raises or does not return is dropped.
#pragma once

#include "layer/chain.h"

// What the policy's `swapchain` asks for; 0 where it does not say.
typedef struct {
    bool is_set, tearing;
    int buffers, latency;
} PolicySettings;

// `source` is a chunk from src/lua/swaplab/layer/policy_bundle.lua. An empty one removes the policy.
bool policy_load(const char *source, size_t length, Error *error);
PolicySettings policy_get_settings(void);

// When the next frame is to start; 0 for at once.
double policy_choose_start(LayerChain *chain, double now);

// Replaces the interval and the tearing flag of a Present.
void policy_choose_present(LayerChain *chain, double now, DxgiCall *call);
