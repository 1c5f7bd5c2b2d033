// The description of a swap chain and its targets. A viewport keeps a requested one and a current one.
#pragma once

#include "core/dxgi_constants.h"

typedef enum { API_DIRECT3D_12, API_DIRECT3D_11, API_COUNT } GraphicsApi;
typedef enum {
    FORMAT_RGBA8,
    FORMAT_BGRA8,
    FORMAT_RGB10A2,
    FORMAT_RGBA16F,
    FORMAT_RGBA8_SRGB, // these two only for the blit effects
    FORMAT_BGRA8_SRGB,
    FORMAT_COUNT
} Format;
typedef enum { EFFECT_FLIP_DISCARD, EFFECT_FLIP_SEQUENTIAL, EFFECT_DISCARD, EFFECT_SEQUENTIAL } Effect;
typedef enum { SCALING_NONE, SCALING_STRETCH } Scaling;
typedef enum { SPACE_AUTO, SPACE_SRGB, SPACE_SCRGB, SPACE_HDR10 } ColorSpace;
typedef enum { CREATE_DESC1, CREATE_LEGACY, CREATE_WITH_DEVICE } CreateWay;
typedef enum { REBUILD_RESIZE, REBUILD_RECREATE } RebuildWay;

extern const char *const format_names[], *const effect_names[], *const scaling_names[], *const space_names[];
extern const char *const create_names[], *const rebuild_names[], *const api_names[], *const api_titles[];

enum { DEFAULT_FRAME_LATENCY = 3 };

typedef struct {
    Size size;
    GraphicsApi api;    // this and the next are the device's, and so the same for all viewports
    int device_latency; // for a chain that is not waitable
    int buffers, latency, queues;
    int samples, msaa; // of the buffers; of the scene, where the buffers have one
    Format format;
    Effect effect;
    Scaling scaling;
    ColorSpace color_space;
    CreateWay create;
    RebuildWay rebuild;
    bool tearing, waitable, srgb_view;
} Desc;

// False, with the reason, if Windows has no such swap chain. The size is not looked at.
bool desc_validate(const Desc *desc, Error *error);

// What the description asks for that its API does not have, or NULL.
const char *desc_get_api_refusal(const Desc *desc);

// What a change needs rebuilt, in order of cost. Each step includes the work of those before it.
typedef enum { STEP_NOTHING, STEP_TARGETS, STEP_RESIZE, STEP_RECREATE, STEP_DEVICE } Step;
extern const char *const step_names[];

// A member of Desc: a choice among `options`, an integer from `min` to `max`, or else a boolean. Its default is
// `initial`, or else the first option, `min` or false.
typedef struct {
    const char *name;
    size_t offset;
    Step step; // that a change needs
    const char *const *options;
    int min, max, initial;
    bool belongs_to_scene, is_preference; // a preference changes nothing by itself
} Setting;

// Ends with a NULL name. Of two changes that need the same step, the earlier is named as its cause.
extern const Setting settings[];

Desc desc_get_defaults(void);
int desc_get(const Desc *desc, const Setting *setting);
void desc_set(Desc *desc, const Setting *setting, int value);

uint32_t color_space_to_dxgi(ColorSpace space);
uint32_t format_to_dxgi(Format format);
int format_from_dxgi(uint32_t format);    // -1 if a swap chain cannot have it
Format format_remove_srgb(Format format); // the one with the same bytes
uint32_t effect_to_dxgi(Effect effect);
Effect effect_from_dxgi(uint32_t effect);

static inline bool desc_is_blit(const Desc *desc) {
    return desc->effect >= EFFECT_DISCARD;
}

static inline int desc_get_sample_count(const Desc *desc) {
    return desc->samples > 1 ? desc->samples : desc->msaa;
}

// For a target of the host's own: typeless under an sRGB view, so that it still resolves into the UNORM buffer.
uint32_t desc_get_storage_format(const Desc *desc);
uint32_t desc_view_format(const Desc *desc);
uint32_t desc_flags(const Desc *desc);
