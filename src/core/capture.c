#include "core/capture.h"

#include "core/csv.h"

#include <math.h>
#include <stdlib.h>

const char *const present_mode_names[] = {"Unknown",
                                          "Hardware: Legacy Flip",
                                          "Hardware: Legacy Copy to front buffer",
                                          "Hardware: Independent Flip",
                                          "Composed: Flip",
                                          "Hardware Composed: Independent Flip",
                                          "Composed: Copy with GPU GDI",
                                          "Composed: Copy with CPU GDI",
                                          "Composed: Composition Atlas",
                                          NULL};

void capture_free(Capture *capture) {
    free(capture->frames);
    capture->frames = NULL;
    capture->count = capture->capacity = 0;
}

bool capture_is_compositor(const CapturedChain *chain) {
    return csv_equals(chain->application, "dwm.exe");
}

bool capture_has_costs(const CapturedFrame *frame) {
    return !frame->generated && !isnan(frame->cpu) && !isnan(frame->gpu);
}
