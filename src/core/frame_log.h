// Where finished frames go: the summary, the series for a report, and a CSV file in PresentMon's layout.
#pragma once

#include "core/series.h"
#include "core/summary.h"

enum { POLICY_FIELD_CAPACITY = 320 };

// One CSV file, which all logs share.
typedef struct {
    void (*write)(void *file, const char *row, size_t length); // NULL without a file
    void *file;
    char application[128]; // as a CSV field
    unsigned process_id;
    bool has_origin;
    double origin;
} CsvWriter;

typedef struct {
    Summary summary;
    FrameSeries *series; // NULL without a report
    uint64_t skip;       // frames of warm-up still to leave out

    CsvWriter *csv;                                           // may be NULL
    void (*observe)(void *context, const FrameRecord *frame); // may be NULL; gets the warm-up too
    void *observer_context;
    int window_id;
    unsigned chain_id;
    char policy[POLICY_FIELD_CAPACITY], previous_policy[POLICY_FIELD_CAPACITY]; // as CSV fields
    uint64_t previous_policy_frame_count;                                       // still to come
    bool has_rows;
    double last_present, last_return, last_shown;
} FrameLog;

// Names the process in the rows from now on.
void csv_writer_set_process(CsvWriter *csv, const char *application, unsigned process_id);

// Names the policy in the rows that follow the next `pending_frame_count`.
void frame_log_set_policy(FrameLog *log, const char *name, uint64_t pending_frame_count);

void frame_log_add(FrameLog *log, const FrameRecord *frame);

// Takes every frame that the timeline has finished with.
void frame_log_collect(FrameLog *log, Timeline *timeline, double now);
