// The queue from the window thread, and from the host, to the script.
#pragma once

#include "core/desc.h"
#include "core/layout.h"
#include "core/result.h"
#include "win/system.h"

// Scripts can handle all but the last, which says that DXGI's fullscreen state may have changed by itself.
#define EVENT_TYPES(X) \
    X(FRAME, "frame") \
    X(RESIZE, "resize") \
    X(MOVE, "move") \
    X(STATE, "state") \
    X(DRAG_START, "drag_start") \
    X(DRAG_END, "drag_end") \
    X(FOCUS, "focus") \
    X(KEY, "key") \
    X(MOUSE, "mouse") \
    X(DPI, "dpi") \
    X(DISPLAY, "display") \
    X(REBUILD, "rebuild") \
    X(DEVICE_LOST, "device_lost") \
    X(DEVICE_RESTORED, "device_restored") \
    X(CLOSE, "close") \
    X(EXCLUSIVE, "exclusive")

#define EVENT_ENUMERATOR(id, name) EVENT_##id,
typedef enum { EVENT_TYPES(EVENT_ENUMERATOR) } EventType;
extern const char *const event_names[];

typedef enum { MOUSE_MOVE, MOUSE_DOWN, MOUSE_UP, MOUSE_WHEEL } MouseAction;

// Strings are literals.
typedef struct {
    EventType type;
    int window_id; // 0 for an event of the device
    double time;
    union {
        Size size; // resize, drag_start, drag_end, display
        Position position;
        bool focused;
        struct {
            const char *name;
            bool repeated, alt, ctrl, shift;
        } key;
        struct {
            MouseAction action;
            const char *button;
            Position position;
            int wheel_delta;
        } mouse;
        struct {
            int dpi;
            bool simulated;
        } scale;
        struct {
            Step step;
            const char *cause;
            Size size;
            int buffer_count;
            Format format;
            Result result;
            double drain_duration, duration;
        } rebuild;
        struct {
            const char *call_name;
            Result reason;
            bool injected;
        } loss;
        struct {
            const char *adapter_name; // lasts until the next loss
            double duration;
        } recovery;
    };
} Event;

enum { MAX_EVENTS = 4096 };

typedef struct {
    SRWLOCK lock;
    HANDLE wake; // set whenever the frame thread has something to look at
    Event ring[MAX_EVENTS];
    volatile LONG count;
    int first, dropped_count;
} EventQueue;

void events_open(EventQueue *queue);
void events_push(EventQueue *queue, Event event);
bool events_pop(EventQueue *queue, Event *event);
