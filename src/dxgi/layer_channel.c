#include "dxgi/layer_channel.h"

#include <stdio.h>
#include <string.h>

enum { NAME_CAPACITY = 64 };

static const char *format_name(char *name, DWORD process_id, const char *suffix) {
    snprintf(name, NAME_CAPACITY, "swaplab-layer-%lu-%s", process_id, suffix);
    return name;
}

bool layer_connect(LayerConnection *connection, DWORD process_id, bool creates) {
    char name[NAME_CAPACITY];
    format_name(name, process_id, "memory");
    *connection = (LayerConnection){.mapping = creates ? CreateFileMappingA(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE,
                                                                            0, sizeof(LayerChannel), name)
                                                       : OpenFileMappingA(FILE_MAP_WRITE, FALSE, name)};
    if (!connection->mapping) return false;
    connection->channel = MapViewOfFile(connection->mapping, FILE_MAP_WRITE, 0, 0, 0);
    connection->command_event = CreateEventA(NULL, FALSE, FALSE, format_name(name, process_id, "command"));
    connection->reply_event = CreateEventA(NULL, FALSE, FALSE, format_name(name, process_id, "reply"));
    return connection->channel && connection->command_event && connection->reply_event;
}

void layer_disconnect(LayerConnection *connection) {
    if (connection->channel) UnmapViewOfFile(connection->channel);
    const HANDLE handles[] = {connection->mapping, connection->command_event, connection->reply_event};
    for (int i = 0; i < COUNT_OF(handles); i++) {
        if (handles[i]) CloseHandle(handles[i]);
    }
    *connection = (LayerConnection){0};
}

void layer_write_record(LayerChannel *channel, const LayerRecord *record, size_t size) {
    ULONG written_count = (ULONG)channel->written_count;
    // Frames and calls leave room for violations and events, which decide tests.
    ULONG limit = record->type >= RECORD_FRAME ? LAYER_RECORD_CAPACITY * 7 / 8 : LAYER_RECORD_CAPACITY;
    if (written_count - (ULONG)channel->read_count >= limit) {
        channel->status.counters.dropped_records++;
        return;
    }
    memcpy(&channel->records[written_count % LAYER_RECORD_CAPACITY], record, size);
    InterlockedIncrement(&channel->written_count);
}

bool layer_read_record(LayerChannel *channel, LayerRecord *record) {
    if (channel->read_count == channel->written_count) return false;
    MemoryBarrier();
    *record = channel->records[(ULONG)channel->read_count % LAYER_RECORD_CAPACITY];
    InterlockedIncrement(&channel->read_count);
    return true;
}
