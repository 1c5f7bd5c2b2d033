#include "core/capture_columns.h"

// The best name first. Case is ignored.
static const char *const column_names[COLUMN_COUNT][7] = {
    [APPLICATION] = {"Application"},
    [PROCESS] = {"ProcessID"},
    [ADDRESS] = {"SwapChainAddress"},
    [FRAME_TYPE] = {"FrameType"},
    [MODE] = {"PresentMode"},
    [DISPLAY_SOURCE] = {"DisplaySource"},
    [INTERVAL] = {"SyncInterval"},
    [TEARING] = {"AllowsTearing"},
    [FLAGS] = {"PresentFlags"},
    [DROPPED] = {"Dropped"},
    [MULTIPLIER] = {"Frame Gen Multiplier"},
    [FRAME_WORK] = {"MsFrameWork"},
    [CPU_BUSY] = {"MsCPUBusy", "CPUBusy", "CpuActive"},
    [BETWEEN] = {"MsBetweenPresents"},
    [IN_PRESENT] = {"MsInPresentAPI", "MsCPUWait", "CPUWait"},
    [GPU_BUSY] = {"MsGPUBusy", "GPUBusy", "msGPUActive", "GpuActive", "MsGPUTime", "GPUTime"},
    [READY] = {"MsRenderPresentLatency", "msUntilRenderComplete"},
    [SHOWN] = {"MsUntilDisplayed"},
    [FRAME_TIME] = {"FrameTime", "MsBetweenAppStart"},
    [GPU_LATENCY] = {"GPULatency", "MsGPULatency"},
    [GPU_SPAN] = {"GPUTime", "MsGPUTime"},
    [SHOWN_FROM_START] = {"DisplayLatency", "MsDisplayLatency"},
    [PRESENT_MS] = {"TimeInMs"},
    [PRESENT_SECONDS] = {"TimeInSeconds"},
    [PRESENT_TICKS] = {"TimeInQPC"},
    [START_MS] = {"CPUStartTime", "CPUStartTimeInMs", "CPUStartQPCTime", "CPUStartQPCTimeInMs"},
    [START_SECONDS] = {"CPUStartTimeInSeconds"},
    [START_TICKS] = {"CPUStartQPC"},
};

static int find_field(const Csv *csv, const char *name) {
    for (int i = 0; i < csv->count; i++) {
        if (csv_equals(csv->fields[i], name)) return i;
    }
    return -1;
}

static void ignore_unneeded_columns(CaptureLayout *layout) {
    int *position = layout->position;
    if (has_column(layout, TEARING)) position[FLAGS] = -1;
    if (has_column(layout, READY)) position[GPU_LATENCY] = position[GPU_SPAN] = -1;
    if (has_column(layout, SHOWN)) position[SHOWN_FROM_START] = -1;
    if (has_column(layout, BETWEEN)) position[FRAME_TIME] = -1;
    layout->clock = NO_CLOCK;
    for (Column column = PRESENT_MS; column < NO_CLOCK; column++) {
        if (layout->clock != NO_CLOCK || (column >= START_MS && !has_column(layout, CPU_BUSY))) position[column] = -1;
        if (has_column(layout, column)) layout->clock = column;
    }
}

bool capture_parse_header(CaptureLayout *layout, const Csv *csv) {
    if (find_field(csv, "Application") < 0 && find_field(csv, "ProcessID") < 0) return false;
    for (Column column = 0; column < COLUMN_COUNT; column++) {
        layout->position[column] = -1;
        for (const char *const *name = column_names[column]; *name && !has_column(layout, column); name++) {
            layout->position[column] = find_field(csv, *name);
            layout->name[column] = *name;
        }
    }
    ignore_unneeded_columns(layout);
    layout->min_width = 0;
    for (Column column = 0; column < COLUMN_COUNT; column++)
        layout->min_width = MAX(layout->min_width, layout->position[column] + 1);
    for (layout->max_width = csv->count; layout->max_width > 0 && !*csv->fields[layout->max_width - 1];)
        layout->max_width--;
    // OCAT's first row ends in a description of the system, whose commas are not always quoted.
    if (find_field(csv, "Motherboard") >= layout->min_width) layout->max_width = CSV_MAX_FIELDS;
    return true;
}

static bool report_missing(Error *error, const char *columns) {
    return fail(error, "the capture lacks a needed column: %s", columns);
}

bool capture_check_columns(const CaptureLayout *layout, CaptureNeed need, Error *error) {
    for (Column column = APPLICATION; column <= PROCESS; column++) {
        if (!has_column(layout, column)) return report_missing(error, column_names[column][0]);
    }
    if (need != NEED_COSTS) {
        return layout->clock != NO_CLOCK || has_column(layout, BETWEEN) || has_column(layout, FRAME_TIME) ||
               report_missing(error, "TimeInMs, TimeInSeconds, CPUStartTime, MsBetweenPresents or FrameTime");
    }
    if (!has_column(layout, CPU_BUSY) && !has_column(layout, FRAME_WORK) &&
        !(has_column(layout, BETWEEN) && has_column(layout, IN_PRESENT))) {
        return report_missing(error, "MsCPUBusy (or CPUBusy, or msBetweenPresents with msInPresentAPI)");
    }
    return has_column(layout, GPU_BUSY) || has_column(layout, READY) ||
           report_missing(error,
                          "MsGPUBusy (or GPUBusy, msGPUActive or msUntilRenderComplete); capture with GPU tracking");
}
