#include "core/desc.h"

const char *const format_names[] = {"rgba8", "bgra8", "rgb10a2", "rgba16f", "rgba8_srgb", "bgra8_srgb", NULL};
const char *const effect_names[] = {"flip_discard", "flip_sequential", "discard", "sequential", NULL};
const char *const scaling_names[] = {"none", "stretch", NULL};
const char *const space_names[] = {"auto", "srgb", "scrgb", "hdr10", NULL};
const char *const create_names[] = {"desc1", "legacy", "with_device", NULL};
const char *const api_names[] = {"d3d12", "d3d11", NULL};
const char *const api_titles[] = {"Direct3D 12", "Direct3D 11", NULL};
const char *const rebuild_names[] = {"resize", "recreate", NULL};

const char *const step_names[] = {"nothing", "targets", "resize", "recreate", "device", NULL};

#define MEMBER(member) #member, offsetof(Desc, member)
const Setting settings[] = {
    {MEMBER(api), STEP_DEVICE, .options = api_names},
    {MEMBER(create), STEP_RECREATE, .options = create_names},
    {MEMBER(tearing), .step = STEP_RECREATE},  // R15
    {MEMBER(waitable), .step = STEP_RECREATE}, // R15
    {MEMBER(effect), STEP_RECREATE, .options = effect_names},
    {MEMBER(scaling), STEP_RECREATE, .options = scaling_names}, // R8
    {MEMBER(samples), STEP_RECREATE, .min = 1, .max = 16},
    {MEMBER(format), STEP_RESIZE, .options = format_names},
    {MEMBER(buffers), STEP_RESIZE, .min = 1, .max = MAX_BUFFERS, .initial = 2},
    {MEMBER(queues), STEP_RESIZE, .min = 1, .max = MAX_BUFFERS},
    {MEMBER(msaa), STEP_TARGETS, .min = 1, .max = 16, .belongs_to_scene = true},
    {MEMBER(srgb_view), .step = STEP_TARGETS},
    {MEMBER(color_space), STEP_TARGETS, .options = space_names},
    {MEMBER(latency), STEP_NOTHING, .min = 1, .max = MAX_BUFFERS}, // a setter (R40)
    {MEMBER(device_latency), STEP_NOTHING, .min = 1, .max = MAX_BUFFERS, .initial = DEFAULT_FRAME_LATENCY},
    {MEMBER(rebuild), STEP_NOTHING, .options = rebuild_names, .is_preference = true},
    {0},
};

_Static_assert(sizeof(Format) == sizeof(int), "a choice is read as an int");

int desc_get(const Desc *desc, const Setting *setting) {
    const char *member = (const char *)desc + setting->offset;
    return setting->options || setting->max ? *(const int *)member : *(const bool *)member;
}

void desc_set(Desc *desc, const Setting *setting, int value) {
    char *member = (char *)desc + setting->offset;
    if (setting->options || setting->max) {
        *(int *)member = value;
    } else {
        *(bool *)member = value;
    }
}

Desc desc_get_defaults(void) {
    Desc desc = {0};
    for (const Setting *setting = settings; setting->name; setting++)
        desc_set(&desc, setting, MAX(setting->initial, setting->min));
    return desc;
}

uint32_t color_space_to_dxgi(ColorSpace space) {
    return space == SPACE_SCRGB ? DX_SPACE_SCRGB : space == SPACE_HDR10 ? DX_SPACE_HDR10 : DX_SPACE_SRGB;
}

static const uint32_t dxgi_formats[] = {DX_FORMAT_RGBA8,   DX_FORMAT_BGRA8,      DX_FORMAT_RGB10A2,
                                        DX_FORMAT_RGBA16F, DX_FORMAT_RGBA8_SRGB, DX_FORMAT_BGRA8_SRGB};
static const uint32_t dxgi_effects[] = {DX_EFFECT_FLIP_DISCARD, DX_EFFECT_FLIP_SEQUENTIAL, DX_EFFECT_DISCARD,
                                        DX_EFFECT_SEQUENTIAL};

static bool validate_swap_model(const Desc *desc, Error *error) {
    const char *effect = effect_names[desc->effect];
    if (!desc_is_blit(desc)) {
        if (desc->buffers < 2)
            return fail(error, "buffers must be from 2 to 16 with the effect %s (R4); 1 needs a blit effect", effect);
        if (desc->samples > 1)
            return fail(error, "samples must be 1 with the effect %s (R4); multisample the scene with msaa instead",
                        effect);
        return format_remove_srgb(desc->format) == desc->format ||
               fail(error, "the format %s needs a blit effect (R3); with %s, use srgb_view", format_names[desc->format],
                    effect);
    }
    // Microsoft's reference forbids the first, though Windows has been seen to accept it.
    if (desc->samples > 1 && desc->effect == EFFECT_SEQUENTIAL)
        return fail(error, "samples above 1 need the effect discard");
    const char *key = desc->waitable                   ? "waitable"
                      : desc->tearing                  ? "tearing"
                      : desc->srgb_view                ? "srgb_view"
                      : desc->scaling == SCALING_NONE  ? "scaling none"
                      : desc->color_space > SPACE_SRGB ? "an HDR colour space"
                                                       : NULL;
    return !key || fail(error, "%s needs a flip effect, not %s", key, effect);
}

const char *desc_get_api_refusal(const Desc *desc) {
    if (desc->api == API_DIRECT3D_11) return desc->queues > 1 ? "Direct3D 11 has no present queues (R125)" : NULL;
    if (desc_is_blit(desc)) return "Direct3D 12 has only the two flip effects (R2); set api to d3d11";
    if (desc->create == CREATE_WITH_DEVICE)
        return "Direct3D 12 cannot create a swap chain with its device; set api to d3d11";
    return desc->device_latency != DEFAULT_FRAME_LATENCY
               ? "a Direct3D 12 device has no frame latency; use waitable and latency"
               : NULL;
}

bool desc_validate(const Desc *desc, Error *error) {
    if (!validate_swap_model(desc, error)) return false;
    if (desc->queues > desc->buffers) {
        return fail(error, "%d queues need at least as many buffers, not %d", desc->queues, desc->buffers);
    }
    if (desc->srgb_view && desc->format != FORMAT_RGBA8 && desc->format != FORMAT_BGRA8) {
        return fail(error, "srgb_view needs the format rgba8 or bgra8, not %s", format_names[desc->format]);
    }
    if (desc->color_space == SPACE_SCRGB && desc->format != FORMAT_RGBA16F) {
        return fail(error, "the colour space scrgb needs the format rgba16f (R42)");
    }
    if (desc->color_space == SPACE_HDR10 && desc->format != FORMAT_RGB10A2) {
        return fail(error, "the colour space hdr10 needs the format rgb10a2 (R42)");
    }
    if (desc->create != CREATE_DESC1 && desc->scaling == SCALING_NONE) {
        return fail(error, "a chain from the legacy call always stretches, so scaling cannot be none (R9)");
    }
    return true;
}

uint32_t format_to_dxgi(Format format) {
    return dxgi_formats[format];
}

int format_from_dxgi(uint32_t format) {
    for (int i = 0; i < FORMAT_COUNT; i++) {
        if (dxgi_formats[i] == format) return i;
    }
    return -1;
}

Format format_remove_srgb(Format format) {
    return format == FORMAT_RGBA8_SRGB ? FORMAT_RGBA8 : format == FORMAT_BGRA8_SRGB ? FORMAT_BGRA8 : format;
}

uint32_t effect_to_dxgi(Effect effect) {
    return dxgi_effects[effect];
}

Effect effect_from_dxgi(uint32_t effect) {
    int index = COUNT_OF(dxgi_effects) - 1;
    while (index > 0 && dxgi_effects[index] != effect)
        index--;
    return (Effect)index;
}

uint32_t desc_get_storage_format(const Desc *desc) {
    enum { RGBA8_TYPELESS = 27, BGRA8_TYPELESS = 90 };
    if (!desc->srgb_view) return format_to_dxgi(desc->format);
    return desc->format == FORMAT_BGRA8 ? BGRA8_TYPELESS : RGBA8_TYPELESS;
}

uint32_t desc_view_format(const Desc *desc) {
    if (!desc->srgb_view) return format_to_dxgi(desc->format);
    return desc->format == FORMAT_BGRA8 ? DX_FORMAT_BGRA8_SRGB : DX_FORMAT_RGBA8_SRGB;
}

uint32_t desc_flags(const Desc *desc) {
    return (desc->tearing ? DX_FLAG_ALLOW_TEARING : 0) | (desc->waitable ? DX_FLAG_WAITABLE : 0);
}
