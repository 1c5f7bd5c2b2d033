// What the textbook program's files share. textbook.c describes the program.
#pragma once
#include <windows.h>

#include <unknwn.h>

#include <directx/d3d12.h>

#include <dxgi1_5.h>
#include <stdbool.h>

#include "textbook_options.h"

enum { BUFFER_COUNT = 2, LOAD_VIEW = BUFFER_COUNT, BUGGY_WIDTH = 1000 };
#define BUFFER_FORMAT DXGI_FORMAT_R8G8B8A8_UNORM

// Everything here but the size is released and created again after a device loss.
typedef struct {
    IDXGIFactory5 *factory;
    ID3D12Device *device;
    ID3D12CommandQueue *queue;
    IDXGISwapChain3 *chain;
    ID3D12Resource *buffers[BUFFER_COUNT], *depth;
    ID3D12DescriptorHeap *target_heap, *depth_heap;
    D3D12_CPU_DESCRIPTOR_HANDLE views[BUFFER_COUNT + 1], depth_view;
    ID3D12Fence *fence;
    HANDLE fence_event, latency_object;
    UINT64 fence_value, frame_fences[BUFFER_COUNT];
    UINT chain_flags, own_index;
    int width, height;
    bool lost, fullscreen, holds_latency_count;
} Graphics;
extern Graphics graphics;

// Returns false after a device loss, and sets graphics.lost. Any other failure exits with status 1.
bool check_result(HRESULT result, const char *call);
#define TRY(call) \
    do { \
        if (!check_result(call, #call)) return false; \
    } while (0)
#define RELEASE(object) \
    do { \
        if (object) IUnknown_Release((IUnknown *)(object)); \
        (object) = NULL; \
    } while (0)

// textbook_device.c. Those that return bool return false after a device loss.
double get_seconds(void);
bool create_device(HWND window);
void release_device(void);
bool wait_for_fence(UINT64 value);
bool signal_queue(void);
bool drain_queue(void);
bool resize_buffers(int width, int height);
HRESULT create_resource(int width, int height, DXGI_FORMAT format, D3D12_RESOURCE_FLAGS flags,
                        D3D12_RESOURCE_STATES state, ID3D12Resource **resource);

// textbook_scene.c
bool create_scene(void);
void release_scene(void);
bool draw_scene(UINT index, unsigned frame);
