// The textbook program's frames, for layer_frames.c.
#include "../baseline/textbook.h"

#include "layer_frames.h"

#include <stdlib.h>

static ID3D12CommandAllocator *allocator;
static ID3D12GraphicsCommandList *list;
static ID3D12CommandQueueVtbl runtime_methods;

int subject_create(HWND window, SIZE size, HookedObject *objects) {
    options.no_stamp = true;
    graphics.width = size.cx;
    graphics.height = size.cy;
    if (!create_device(window) ||
        FAILED(ID3D12Device_CreateCommandAllocator(graphics.device, D3D12_COMMAND_LIST_TYPE_DIRECT,
                                                   &IID_ID3D12CommandAllocator, (void **)&allocator)) ||
        FAILED(ID3D12Device_CreateCommandList(graphics.device, 0, D3D12_COMMAND_LIST_TYPE_DIRECT, allocator, NULL,
                                              &IID_ID3D12GraphicsCommandList, (void **)&list)))
        exit(1);
    objects[0] = (HookedObject){graphics.chain, sizeof(IDXGISwapChain3Vtbl)};
    objects[1] = (HookedObject){graphics.queue, sizeof(ID3D12CommandQueueVtbl)};
    objects[2] = (HookedObject){graphics.fence, sizeof(ID3D12FenceVtbl)};
    objects[3] = (HookedObject){list, sizeof(ID3D12GraphicsCommandListVtbl)};
    return 4;
}

static void STDMETHODCALLTYPE time_execute(ID3D12CommandQueue *queue, UINT count, ID3D12CommandList *const *lists) {
    double start_time = get_time();
    runtime_methods.ExecuteCommandLists(queue, count, lists);
    runtime_seconds += get_time() - start_time;
}

// A signal of any other fence is the layer's marker, and part of its cost.
static HRESULT STDMETHODCALLTYPE time_signal(ID3D12CommandQueue *queue, ID3D12Fence *fence, UINT64 value) {
    if (fence != graphics.fence) return runtime_methods.Signal(queue, fence, value);
    double start_time = get_time();
    HRESULT result = runtime_methods.Signal(queue, fence, value);
    runtime_seconds += get_time() - start_time;
    return result;
}

void subject_time_submissions(void) {
    ID3D12CommandQueueVtbl *vtable = *(ID3D12CommandQueueVtbl **)graphics.queue, timed_methods = *vtable;
    runtime_methods = *vtable;
    timed_methods.ExecuteCommandLists = time_execute;
    timed_methods.Signal = time_signal;
    write_protected(vtable, &timed_methods, sizeof timed_methods);
}

void subject_release(void) {
    RELEASE(list);
    RELEASE(allocator);
    release_device();
}

void subject_wait_for_gpu(void) {
    drain_queue();
}

void subject_draw_frame(void) {
    UINT index = IDXGISwapChain3_GetCurrentBackBufferIndex(graphics.chain);
    if (!draw_scene(index, 0) || FAILED(IDXGISwapChain3_Present(graphics.chain, 0, 0)) || !signal_queue()) exit(1);
    graphics.frame_fences[index] = graphics.fence_value;
}
