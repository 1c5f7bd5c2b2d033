// The shared memory between swaplab and the layer in a program that it has started. swaplab sends commands and waits
// for each reply. The layer waits for nothing: it updates the status in place, and drops a record if the ring is full.
#pragma once

#include "compat/conditions.h"
#include "core/faults.h"
#include "core/timeline.h"
#include "core/validation.h"
#include "win/events.h"

#define LAYER_FILE_NAME "swaplab_layer.dll"

enum {
    LAYER_MAX_CHAINS = 64,
    LAYER_MAX_FENCES = 1024,
    LAYER_RECORD_CAPACITY = 8192,
    LAYER_PAYLOAD_CAPACITY = 1 << 20,
    LAYER_TEXT_CAPACITY = 640,
};

typedef struct {
    char version[32];
    size_t channel_size;
    DWORD controller_id; // swaplab's process
    int64_t clock_origin;
    Display display; // the virtual one
    bool draws_stamp, traces_calls;
    bool times_every_frame; // on the GPU, even the short ones
    bool reserves_tearing;  // a later policy may need the flag, which only a creation can add
} LayerOptions;

// The counts go on from one start of the program to the next. Frames and rebuilds are those of the main chain.
typedef struct {
    uint64_t frames, resizes, recreations, skipped, device_resets, violations, dropped_records;
    uint64_t call_counts[CALL_COUNT];
    double rebuild_seconds;
} LayerCounters;

typedef struct {
    LayerCounters counters;
    int chain_count, created_chain_count;
    int removed_chain_count; // whose device is lost, or will be at its next call
    int presents_since_loss;
    bool is_recovering; // from a loss that the program has been told of, until its main chain presents again
    bool is_stalled;    // by a script
    bool has_exited;    // through ExitProcess, which a crash does not call
    double frame_time, refresh;
    Size frame_size;
} LayerStatus;

typedef enum { RECORD_NOTE, RECORD_VIOLATION, RECORD_POLICY_ERROR, RECORD_EVENT, RECORD_FRAME, RECORD_CALL } RecordType;

// No pointer in a record is valid in swaplab. An event's one string is `text`.
typedef struct {
    RecordType type;
    union {
        struct {
            Event event;
            char text[LAYER_TEXT_CAPACITY];
        };
        FrameRecord frame;
        struct {
            DxgiCall call;
            double end_time;
        };
    };
} LayerRecord;

// As the program sees the chain.
typedef struct {
    HWND window;
    int id;
    bool is_main, has_stamp;
    bool is_in_target; // its window is the one that swaplab drives, or a child of it
    ValidationState state;
    uint32_t scaling, samples, color_space, latency, present_flags;
    CallType creation;
    int device_reference_count;
} LayerChainInfo;

typedef enum {
    COMMAND_SET_WINDOW,
    COMMAND_LIST_CHAINS,
    COMMAND_SET_POLICY,
    COMMAND_INJECT_FAULT,
    COMMAND_CLEAR_FAULTS,
    COMMAND_SET_CONDITIONS,
    COMMAND_REMOVE_DEVICE,
    COMMAND_USE_FENCE,
    COMMAND_RELEASE_STALLS,
} CommandType;

typedef enum {
    SCRIPT_FENCE_CREATE,
    SCRIPT_FENCE_SIGNAL,
    SCRIPT_FENCE_SIGNAL_FROM_QUEUE,
    SCRIPT_FENCE_STALL_QUEUE,
    SCRIPT_FENCE_GET_VALUE,
    SCRIPT_FENCE_ABANDON,
} ScriptFenceOperation;

typedef struct {
    CommandType type;
    HWND window;
    Fault fault;
    SimulatedConditions conditions;
    ScriptFenceOperation operation;
    uint64_t fence_serial;

    // The reply, too
    uint64_t value; // a fence's; the policy's length; a count
    Result result;
    Error error;
} LayerCommand;

typedef struct {
    LayerOptions options;
    LayerStatus status;
    LayerCommand command;
    volatile LONG written_count, read_count;
    LayerRecord records[LAYER_RECORD_CAPACITY];
    union {
        char policy_source[LAYER_PAYLOAD_CAPACITY];
        LayerChainInfo chains[LAYER_MAX_CHAINS];
    };
} LayerChannel;

typedef struct {
    LayerChannel *channel;
    HANDLE mapping, command_event, reply_event;
} LayerConnection;

// The objects are named after the program's process. Without `creates`, false if swaplab has not made them.
bool layer_connect(LayerConnection *connection, DWORD process_id, bool creates);
void layer_disconnect(LayerConnection *connection);

// One thread at a time on each side.
void layer_write_record(LayerChannel *channel, const LayerRecord *record, size_t size);
bool layer_read_record(LayerChannel *channel, LayerRecord *record);
