#include "gpu/d3d11/backend.h"

#include "gpu/d3d11/renderer.h"
#include "gpu/d3d11/transfer.h"

#include <stdlib.h>

// A RenderContext of this back end is a Context11.

static void release_targets(RenderContext *context) {
    targets11_release((Context11 *)context);
}

static void destroy_context(RenderContext *context) {
    renderer11_close((Context11 *)context);
    free(context);
}

static Result create_context(Backend *backend, RenderContext **created, SwapChain *chain, Shaders *shaders) {
    Context11 *context = malloc(sizeof *context);
    if (!context) return E_OUTOFMEMORY;
    *context = (Context11){.device = (Device11 *)backend, .chain = chain, .shaders = shaders};
    Result result = renderer11_open(context);
    if (result != S_OK) destroy_context((RenderContext *)context);
    *created = result == S_OK ? (RenderContext *)context : NULL;
    return result;
}

static Result create_targets(Backend *backend, RenderContext **context, SwapChain *chain, const Desc *desc,
                             Shaders *shaders) {
    if (!*context) TRY(create_context(backend, context, chain, shaders));
    return targets11_create((Context11 *)*context, desc);
}

static Result submit_frame(RenderContext *context, const FrameJob *job) {
    return renderer11_draw((Context11 *)context, job);
}

static Result present(Backend *backend, SwapChain *chain, DxgiCall *call) {
    Result result = swap_chain_call(chain, call);
    device11_log_messages((Device11 *)backend);
    return result;
}

static double get_gpu_time(RenderContext *context, int frame_index) {
    return renderer11_get_gpu_time((Context11 *)context, frame_index);
}

static bool read_back(RenderContext *context, Image *image, Error *error) {
    return transfer11_read((Context11 *)context, image, error);
}

static int list_adapters(Backend *backend, Adapter adapters[MAX_ADAPTERS]) {
    return factory_list_adapters(&backend->factory, adapters);
}

static Result get_removed_reason(Backend *backend) {
    return ID3D11Device_GetDeviceRemovedReason(((Device11 *)backend)->d3d);
}

// The queries that stand in for the fence are made as they are needed, and are no leak.
static unsigned get_reference_count(Backend *backend) {
    const Device11 *device = (Device11 *)backend;
    ID3D11Device_AddRef(device->d3d);
    unsigned count = ID3D11Device_Release(device->d3d);
    for (int i = 0; i < MAX_PENDING_SIGNALS; i++)
        count -= device->signals[i] != NULL;
    return count;
}

static Result get_present_object(Backend *backend, int queue_index, void **object) {
    (void)queue_index;
    *object = ((Device11 *)backend)->d3d;
    return S_OK;
}

static Result create_view(Backend *backend, void *buffer, void **view) {
    return ID3D11Device_CreateRenderTargetView(((Device11 *)backend)->d3d, buffer, NULL,
                                               (ID3D11RenderTargetView **)view);
}

Backend *d3d11_get_backend(void) {
    static const BackendFunctions functions = {.api = API_DIRECT3D_11,
                                               .buffer_interface = &IID_ID3D11Texture2D,
                                               .list_adapters = list_adapters,
                                               .create_device = device11_create,
                                               .create_device_with_chain = device11_create_with_chain,
                                               .destroy_device = device11_destroy,
                                               .get_removed_reason = get_removed_reason,
                                               .get_reference_count = get_reference_count,
                                               .supports = device11_supports,
                                               .get_present_object = get_present_object,
                                               .has_device_latency = true,
                                               .create_view = create_view,
                                               .call_context = device11_call_context,
                                               .create_targets = create_targets,
                                               .release_targets = release_targets,
                                               .destroy_context = destroy_context,
                                               .submit_frame = submit_frame,
                                               .present = present,
                                               .get_gpu_time = get_gpu_time,
                                               .read_back = read_back,
                                               .signal_fence = device11_signal,
                                               .get_completed_value = device11_get_completed_value};
    static Device11 device = {.backend.functions = &functions};
    return &device.backend;
}
