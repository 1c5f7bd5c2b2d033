// Device losses, injected or real, and the program's recovery from them.
#pragma once

#include "layer/chain.h"

// Every device that has a chain is lost at its next Present or resize. Returns how many chains there are.
int loss_request_removal(void);
void loss_begin_if_pending(LayerDevice *device);

// After every intercepted call on `device`, which may be NULL. An injected loss first lets the real GPU finish, since
// the program may now free everything at once.
void loss_record_result(LayerDevice *device, const DxgiCall *call);

// After a chain has presented.
void loss_record_frame(const LayerChain *chain);
