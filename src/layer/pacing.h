// Follows the main chain's frames to the display, and holds the program in Present until its next frame is to start.
#pragma once

#include "layer/chain.h"

void pacing_init(LayerChain *chain);

// After a resize.
void pacing_reset_buffers(LayerChain *chain);

// Makes a Present that validation has passed, with the policy's interval. `now` is when the program called it.
Result pacing_present(LayerChain *chain, const DxgiCall *call, double now);

// After any Present but a test: waits for the display and the policy.
void pacing_start_frame(LayerChain *chain, Result present_result);

// Reports the frames that are still on their way, and stops timing the GPU.
void pacing_stop(LayerChain *chain);
