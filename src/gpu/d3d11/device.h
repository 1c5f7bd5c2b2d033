// The device and its immediate context. Event queries stand in for the fence, which Direct3D 11.0 does not have.
#pragma once

#include "gpu/backend.h"

#include <d3d11.h>

enum { MAX_PENDING_SIGNALS = 256 };

typedef struct {
    Backend backend;
    ID3D11Device *d3d;
    ID3D11DeviceContext *context;
    IDXGIDevice2 *dxgi;
    ID3D11InfoQueue *messages; // with the debug layer
    int adapter_index;
    SwapChain *bound_chain; // the one whose buffer was made the render target last, if no other target has been since

    // A ring of queries. The first `pending_count` from `first_pending` have been issued for these values.
    ID3D11Query *signals[MAX_PENDING_SIGNALS];
    uint64_t signal_values[MAX_PENDING_SIGNALS];
    int first_pending, pending_count;
    uint64_t reached_value;
} Device11;

Result device11_create(Backend *backend, int adapter_index);
Result device11_create_with_chain(void *backend, DXGI_SWAP_CHAIN_DESC *desc, IDXGISwapChain **chain);
unsigned device11_destroy(Backend *backend);
bool device11_supports(Backend *backend, BackendFeature feature, const Desc *desc);
void device11_log_messages(Device11 *device);

void device11_call_context(Backend *backend, SwapChain *chain, DxgiCall *call);

// Tells validation of a call on the context. All chains share the context, so one's call unbinds another's buffer.
void device11_record_context_call(Device11 *device, SwapChain *chain, DxgiCall *call);

Result device11_signal(Backend *backend, uint64_t value);
uint64_t device11_get_completed_value(Backend *backend);

// Intercepted like Direct3D 12's CreateCommittedResource.
HRESULT device11_create_texture(Device11 *device, int window_id, const D3D11_TEXTURE2D_DESC *desc,
                                ID3D11Texture2D **texture);
HRESULT device11_create_buffer(Device11 *device, int window_id, const D3D11_BUFFER_DESC *desc, const void *bytes,
                               ID3D11Buffer **buffer);
