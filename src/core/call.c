#include "core/call.h"

#include <stdarg.h>
#include <stdio.h>

#define CALL_NAME(id, name) name,
const char *const call_names[] = {CALLS(CALL_NAME) NULL};

static void describe_buffers(const DxgiCall *call, char *text, size_t capacity) {
    size_t used =
        (size_t)snprintf(text, capacity, "\"width\":%u,\"height\":%u,\"buffers\":%u,\"format\":%u,\"flags\":%u",
                         call->width, call->height, call->count, call->format, call->flags);
    if (is_creation(call)) {
        snprintf(text + used, capacity - used,
                 ",\"effect\":%u,\"scaling\":%u,\"samples\":%u,\"usage\":%u,\"stereo\":%d,\"fullscreen\":%d,"
                 "\"refresh\":[%u,%u],\"scanline_order\":%u%s",
                 call->effect, call->scaling, call->samples, call->usage, call->stereo, call->fullscreen,
                 call->refresh_numerator, call->refresh_denominator, call->scanline_order,
                 call->creates_device ? ",\"with_device\":true" : "");
    }
    for (uint32_t i = 0; call->has_masks && i < MIN(call->count, MAX_BUFFERS) && used < capacity; i++) {
        used += (size_t)snprintf(text + used, capacity - used, ",\"buffer%u\":{\"mask\":%u,\"queue\":%d}", i,
                                 call->masks[i], call->queues[i] + 1);
    }
}

void call_describe(const DxgiCall *call, char *text, size_t capacity) {
    switch (call->type) {
    case CALL_CREATE_FOR_HWND:
    case CALL_CREATE_LEGACY:
    case CALL_CREATE_FOR_COMPOSITION:
    case CALL_CREATE_FOR_CORE_WINDOW:
    case CALL_RESIZE_BUFFERS:
    case CALL_RESIZE_BUFFERS1: describe_buffers(call, text, capacity); break;
    case CALL_CREATE_RESOURCE:
    case CALL_RESIZE_TARGET:
    case CALL_SET_SOURCE_SIZE:
        snprintf(text, capacity, "\"width\":%u,\"height\":%u,\"format\":%u", call->width, call->height, call->format);
        break;
    case CALL_PRESENT: snprintf(text, capacity, "\"interval\":%u,\"flags\":%u", call->value, call->flags); break;
    case CALL_SET_TARGETS: snprintf(text, capacity, "\"back_buffer\":%d", call->view != NULL); break;
    case CALL_MAKE_WINDOW_ASSOCIATION: snprintf(text, capacity, "\"flags\":%u", call->flags); break;
    case CALL_SET_FULLSCREEN:
    case CALL_GET_FULLSCREEN:
        snprintf(text, capacity, "\"fullscreen\":%d,\"monitor\":%d", call->fullscreen, call->monitor);
        break;
    default: snprintf(text, capacity, "\"value\":%u", call->value); break;
    }
}

typedef struct {
    const char *name; // NULL ends a list
    uint32_t value;
} NamedConstant;

#define NAMED_CONSTANT(id, name, value, original) {name, value},
static const NamedConstant formats[] = {DX_FORMATS(NAMED_CONSTANT){0}}, effects[] = {DX_EFFECTS(NAMED_CONSTANT){0}},
                           scalings[] = {DX_SCALINGS(NAMED_CONSTANT){0}},
                           alpha_modes[] = {DX_ALPHA_MODES(NAMED_CONSTANT){0}},
                           color_spaces[] = {DX_COLOR_SPACES(NAMED_CONSTANT){0}},
                           chain_flags[] = {DX_CHAIN_FLAGS(NAMED_CONSTANT){0}},
                           present_flags[] = {DX_PRESENT_FLAGS(NAMED_CONSTANT){0}},
                           association_flags[] = {DX_ASSOCIATION_FLAGS(NAMED_CONSTANT){0}};

typedef struct {
    char *text;
    size_t capacity, length;
} TextBuffer;

static void append_text(TextBuffer *buffer, const char *format, ...) PRINTF_LIKE(2);
static void append_text(TextBuffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(buffer->text + buffer->length, buffer->capacity - buffer->length, format, arguments);
    va_end(arguments);
    buffer->length = MIN(buffer->length + (size_t)length, buffer->capacity - 1);
}

static void append_constant(TextBuffer *buffer, const char *label, const NamedConstant *constant, uint32_t value) {
    while (constant->name && constant->value != value)
        constant++;
    if (constant->name) {
        append_text(buffer, "%s %s", label, constant->name);
    } else {
        append_text(buffer, "%s %u", label, value);
    }
}

static void append_flags(TextBuffer *buffer, const char *label, const NamedConstant *constant, uint32_t flags) {
    append_text(buffer, "%s%s", label, flags ? "" : " 0");
    char separator = ' ';
    for (; constant->name; constant++) {
        if (!(flags & constant->value)) continue;
        append_text(buffer, "%c%s", separator, constant->name);
        flags &= ~constant->value;
        separator = '|';
    }
    if (flags) append_text(buffer, "%c0x%x", separator, flags);
}

static void append_size_and_format(TextBuffer *buffer, const DxgiCall *call) {
    append_text(buffer, "%ux%u", call->width, call->height);
    append_constant(buffer, ", format", formats, call->format);
}

static void append_buffers(TextBuffer *buffer, const DxgiCall *call) {
    append_text(buffer, "count %u, ", call->count);
    append_size_and_format(buffer, call);
    append_flags(buffer, ", flags", chain_flags, call->flags);
}

// Members that have their usual value are omitted.
static void append_creation(TextBuffer *buffer, const DxgiCall *call) {
    append_buffers(buffer, call);
    append_constant(buffer, ", effect", effects, call->effect);
    if (call->samples != 1 || call->quality)
        append_text(buffer, ", samples %u, quality %u", call->samples, call->quality);
    if (call->scaling) append_constant(buffer, ", scaling", scalings, call->scaling);
    if (call->alpha_mode) append_constant(buffer, ", alpha mode", alpha_modes, call->alpha_mode);
    append_text(buffer, "%s%s", call->stereo ? ", stereo" : "", call->fullscreen ? ", fullscreen" : "");
}

static void append_node_masks(TextBuffer *buffer, const DxgiCall *call) {
    if (!call->has_masks) append_text(buffer, ", node masks null");
    for (uint32_t i = 0; call->has_masks && i < MIN(call->count, MAX_BUFFERS); i++)
        append_text(buffer, "%s 0x%x", i ? "" : ", node masks", call->masks[i]);
}

void call_format_arguments(const DxgiCall *call, char *text, size_t capacity) {
    TextBuffer buffer = {text, capacity, 0};
    text[0] = '\0';
    switch (call->type) {
    case CALL_CREATE_FOR_HWND:
    case CALL_CREATE_LEGACY:
    case CALL_CREATE_FOR_COMPOSITION:
    case CALL_CREATE_FOR_CORE_WINDOW: append_creation(&buffer, call); break;
    case CALL_RESIZE_BUFFERS: append_buffers(&buffer, call); break;
    case CALL_RESIZE_BUFFERS1:
        append_buffers(&buffer, call);
        append_node_masks(&buffer, call);
        break;
    case CALL_CREATE_RESOURCE:
    case CALL_RESIZE_TARGET: append_size_and_format(&buffer, call); break;
    case CALL_SET_SOURCE_SIZE: append_text(&buffer, "%ux%u", call->width, call->height); break;
    case CALL_PRESENT:
        append_text(&buffer, "interval %u", call->value);
        append_flags(&buffer, ", flags", present_flags, call->flags);
        break;
    case CALL_MAKE_WINDOW_ASSOCIATION: append_flags(&buffer, "flags", association_flags, call->flags); break;
    case CALL_SET_FULLSCREEN:
        append_text(&buffer, "fullscreen %s", call->fullscreen ? "true" : "false");
        if (call->monitor) append_text(&buffer, ", output %d", call->monitor);
        break;
    case CALL_GET_BUFFER:
    case CALL_DRAW: append_text(&buffer, "buffer %u", call->value); break;
    case CALL_SET_LATENCY:
    case CALL_SET_DEVICE_LATENCY: append_text(&buffer, "latency %u", call->value); break;
    case CALL_SET_BACKGROUND: append_text(&buffer, "colour #%06x", call->value); break;
    case CALL_SET_COLOR_SPACE:
    case CALL_CHECK_COLOR_SPACE: append_constant(&buffer, "colour space", color_spaces, call->value); break;
    default: break;
    }
}
