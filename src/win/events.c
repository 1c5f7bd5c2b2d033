#include "win/events.h"

#define EVENT_NAME(id, name) name,
const char *const event_names[] = {EVENT_TYPES(EVENT_NAME) NULL};

void events_open(EventQueue *queue) {
    InitializeSRWLock(&queue->lock);
    queue->wake = CreateEventW(NULL, FALSE, FALSE, NULL);
}

// Only the latest of a run of these matters.
static bool supersedes(const Event *event, const Event *last) {
    if (event->type != last->type || event->window_id != last->window_id) return false;
    if (event->type == EVENT_MOUSE) return event->mouse.action == MOUSE_MOVE && last->mouse.action == MOUSE_MOVE;
    return event->type == EVENT_RESIZE || event->type == EVENT_MOVE;
}

void events_push(EventQueue *queue, Event event) {
    if (event.time == 0) event.time = clock_now();
    AcquireSRWLockExclusive(&queue->lock);
    bool was_empty = queue->count == 0;
    if (was_empty) queue->first = 0; // keeps to the pages already in use
    Event *last = was_empty ? NULL : &queue->ring[(queue->first + queue->count - 1) % MAX_EVENTS];
    if (last && supersedes(&event, last)) {
        *last = event; // `count` must not dip to 0: the frame thread reads it without the lock before it sleeps
    } else if (queue->count < MAX_EVENTS) {
        queue->ring[(queue->first + queue->count) % MAX_EVENTS] = event;
        queue->count++;
    } else {
        queue->dropped_count++;
    }
    ReleaseSRWLockExclusive(&queue->lock);
    if (was_empty) SetEvent(queue->wake);
}

bool events_pop(EventQueue *queue, Event *event) {
    if (queue->count == 0) return false;
    AcquireSRWLockExclusive(&queue->lock);
    *event = queue->ring[queue->first];
    queue->first = (queue->first + 1) % MAX_EVENTS;
    queue->count--;
    int dropped_count = queue->dropped_count;
    queue->dropped_count = 0;
    ReleaseSRWLockExclusive(&queue->lock);
    if (dropped_count)
        log_note("%d events were dropped: %d were waiting for the script, which is the limit", dropped_count,
                 MAX_EVENTS);
    return true;
}
