// The hooks of Direct3D 12's device, queue, fence and command list: injected faults and losses, R14 and R24.
#pragma once

#include "gpu/d3d12/d3d12.h"

void hook_d3d12_device(ID3D12Device *device, ID3D12CommandQueue *queue);
void hook_d3d12_command_list(ID3D12GraphicsCommandList *list);
void hook_d3d12_fence(ID3D12Fence *fence);

// Waits, within a timeout, for every queue of the device that has been seen to execute.
void d3d12_wait_until_idle(IUnknown *device);
