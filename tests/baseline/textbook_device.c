// The textbook program's device, fence, swap chain and size-dependent resources.
#define INITGUID
#include "textbook.h"

#include <stdio.h>

Graphics graphics;

bool check_result(HRESULT result, const char *call) {
    if (SUCCEEDED(result)) return true;
    if (result == DXGI_ERROR_DEVICE_REMOVED || result == DXGI_ERROR_DEVICE_RESET || result == DXGI_ERROR_DEVICE_HUNG ||
        (graphics.device && FAILED(ID3D12Device_GetDeviceRemovedReason(graphics.device)))) {
        graphics.lost = !options.bugs[BUG_IGNORED_LOSS];
        return false;
    }
    fprintf(stderr, "textbook: %s failed with 0x%08lX\n", call, (unsigned long)result);
    ExitProcess(1);
}

double get_seconds(void) {
    LARGE_INTEGER ticks, frequency;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&frequency);
    return (double)ticks.QuadPart / (double)frequency.QuadPart;
}

// A removed device completes every wait (R45). The next Present reports the loss.
bool wait_for_fence(UINT64 value) {
    if (ID3D12Fence_GetCompletedValue(graphics.fence) >= value) return true;
    TRY(ID3D12Fence_SetEventOnCompletion(graphics.fence, value, graphics.fence_event));
    WaitForSingleObject(graphics.fence_event, INFINITE);
    return true;
}

bool signal_queue(void) {
    TRY(ID3D12CommandQueue_Signal(graphics.queue, graphics.fence, ++graphics.fence_value));
    return true;
}

bool drain_queue(void) {
    return signal_queue() && wait_for_fence(graphics.fence_value);
}

// With an unknown format, a buffer of `width` bytes: for upload, or for readback if it starts as a copy's destination.
HRESULT create_resource(int width, int height, DXGI_FORMAT format, D3D12_RESOURCE_FLAGS flags,
                        D3D12_RESOURCE_STATES state, ID3D12Resource **resource) {
    D3D12_HEAP_PROPERTIES heap = {.Type = format ? D3D12_HEAP_TYPE_DEFAULT : D3D12_HEAP_TYPE_UPLOAD};
    if (state == D3D12_RESOURCE_STATE_COPY_DEST) heap.Type = D3D12_HEAP_TYPE_READBACK;
    D3D12_RESOURCE_DESC desc = {.Dimension =
                                    format ? D3D12_RESOURCE_DIMENSION_TEXTURE2D : D3D12_RESOURCE_DIMENSION_BUFFER,
                                .Width = (UINT64)width,
                                .Height = (UINT)height,
                                .DepthOrArraySize = 1,
                                .MipLevels = 1,
                                .Format = format,
                                .SampleDesc = {1, 0},
                                .Layout = format ? D3D12_TEXTURE_LAYOUT_UNKNOWN : D3D12_TEXTURE_LAYOUT_ROW_MAJOR,
                                .Flags = flags};
    return ID3D12Device_CreateCommittedResource(graphics.device, &heap, D3D12_HEAP_FLAG_NONE, &desc, state, NULL,
                                                &IID_ID3D12Resource, (void **)resource);
}

static bool create_targets(void) {
    for (UINT i = 0; i < BUFFER_COUNT; i++) {
        TRY(IDXGISwapChain3_GetBuffer(graphics.chain, i, &IID_ID3D12Resource, (void **)&graphics.buffers[i]));
        ID3D12Device_CreateRenderTargetView(graphics.device, graphics.buffers[i], NULL, graphics.views[i]);
    }
    if (graphics.depth) return true;
    TRY(create_resource(graphics.width - options.bugs[BUG_DEPTH], graphics.height, DXGI_FORMAT_D32_FLOAT,
                        D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL, D3D12_RESOURCE_STATE_DEPTH_WRITE, &graphics.depth));
    ID3D12Device_CreateDepthStencilView(graphics.device, graphics.depth, NULL, graphics.depth_view);
    return true;
}

bool resize_buffers(int width, int height) {
    if (!options.bugs[BUG_NO_DRAIN] && !drain_queue()) return false;
    for (int i = options.bugs[BUG_KEPT_BUFFER] ? 1 : 0; i < BUFFER_COUNT; i++)
        RELEASE(graphics.buffers[i]);
    if (options.bugs[BUG_LEAK]) graphics.depth = NULL;
    if (!options.bugs[BUG_SMALL_DEPTH]) RELEASE(graphics.depth);
    UINT flags = options.bugs[BUG_DROPPED_FLAGS] ? 0 : graphics.chain_flags;
    TRY(IDXGISwapChain3_ResizeBuffers(graphics.chain, BUFFER_COUNT, (UINT)width, (UINT)height, BUFFER_FORMAT, flags));
    graphics.width = width;
    graphics.height = height;
    return create_targets();
}

static bool create_views(D3D12_DESCRIPTOR_HEAP_TYPE type, UINT count, ID3D12DescriptorHeap **heap,
                         D3D12_CPU_DESCRIPTOR_HANDLE *handles) {
    D3D12_DESCRIPTOR_HEAP_DESC desc = {type, count, 0, 0};
    TRY(ID3D12Device_CreateDescriptorHeap(graphics.device, &desc, &IID_ID3D12DescriptorHeap, (void **)heap));
    (*heap)->lpVtbl->GetCPUDescriptorHandleForHeapStart(*heap, handles);
    for (UINT i = 1; i < count; i++)
        handles[i].ptr = handles[i - 1].ptr + ID3D12Device_GetDescriptorHandleIncrementSize(graphics.device, type);
    return true;
}

static bool create_swap_chain(HWND window) {
    BOOL tearing = FALSE;
    if (options.tearing)
        TRY(IDXGIFactory5_CheckFeatureSupport(graphics.factory, DXGI_FEATURE_PRESENT_ALLOW_TEARING, &tearing,
                                              sizeof tearing));
    graphics.chain_flags = (tearing ? DXGI_SWAP_CHAIN_FLAG_ALLOW_TEARING : 0) |
                           (options.mode_switch ? DXGI_SWAP_CHAIN_FLAG_ALLOW_MODE_SWITCH : 0) |
                           (options.waitable ? DXGI_SWAP_CHAIN_FLAG_FRAME_LATENCY_WAITABLE_OBJECT : 0);
    DXGI_SWAP_CHAIN_DESC1 desc = {.Width = (UINT)graphics.width,
                                  .Height = (UINT)graphics.height,
                                  .Format = BUFFER_FORMAT,
                                  .SampleDesc = {1, 0},
                                  .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                  .BufferCount = BUFFER_COUNT,
                                  .Scaling = options.no_stretch ? DXGI_SCALING_NONE : DXGI_SCALING_STRETCH,
                                  .SwapEffect = DXGI_SWAP_EFFECT_FLIP_DISCARD,
                                  .Flags = graphics.chain_flags};
    IDXGISwapChain1 *chain;
    TRY(IDXGIFactory5_CreateSwapChainForHwnd(graphics.factory, (IUnknown *)graphics.queue, window, &desc, NULL, NULL,
                                             &chain));
    HRESULT query_result = IDXGISwapChain1_QueryInterface(chain, &IID_IDXGISwapChain3, (void **)&graphics.chain);
    IDXGISwapChain1_Release(chain);
    TRY(query_result);
    if (!options.dxgi_alt_enter)
        TRY(IDXGIFactory5_MakeWindowAssociation(graphics.factory, window, DXGI_MWA_NO_ALT_ENTER));
    if (options.waitable) graphics.latency_object = IDXGISwapChain3_GetFrameLatencyWaitableObject(graphics.chain);
    return true;
}

bool create_device(HWND window) {
    TRY(CreateDXGIFactory2(0, &IID_IDXGIFactory5, (void **)&graphics.factory));
    TRY(D3D12CreateDevice(NULL, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, (void **)&graphics.device));
    TRY(ID3D12Device_CreateCommandQueue(graphics.device, &(D3D12_COMMAND_QUEUE_DESC){0}, &IID_ID3D12CommandQueue,
                                        (void **)&graphics.queue));
    TRY(ID3D12Device_CreateFence(graphics.device, 0, D3D12_FENCE_FLAG_NONE, &IID_ID3D12Fence,
                                 (void **)&graphics.fence));
    graphics.fence_event = CreateEventW(NULL, FALSE, FALSE, NULL);
    return create_swap_chain(window) &&
           create_views(D3D12_DESCRIPTOR_HEAP_TYPE_RTV, BUFFER_COUNT + 1, &graphics.target_heap, graphics.views) &&
           create_views(D3D12_DESCRIPTOR_HEAP_TYPE_DSV, 1, &graphics.depth_heap, &graphics.depth_view) &&
           create_targets() && create_scene();
}

// Also releases what a failed create_device left. On a lost device the first two steps may fail, which is harmless.
void release_device(void) {
    if (graphics.fullscreen && !options.bugs[BUG_RELEASE_IN_FULLSCREEN])
        IDXGISwapChain3_SetFullscreenState(graphics.chain, FALSE, NULL);
    if (graphics.fence) drain_queue();
    release_scene();
    for (int i = 0; i < BUFFER_COUNT; i++)
        RELEASE(graphics.buffers[i]);
    RELEASE(graphics.depth);
    RELEASE(graphics.target_heap);
    RELEASE(graphics.depth_heap);
    if (graphics.latency_object) CloseHandle(graphics.latency_object);
    RELEASE(graphics.chain);
    RELEASE(graphics.fence);
    if (graphics.fence_event) CloseHandle(graphics.fence_event);
    RELEASE(graphics.queue);
    if (!options.bugs[BUG_DEVICE_LEAK]) RELEASE(graphics.device);
    RELEASE(graphics.factory);
    graphics = (Graphics){.width = graphics.width, .height = graphics.height};
}
