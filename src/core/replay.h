// Runs a capture's frames through the display model and counts how often it agrees with Windows.
#pragma once

#include "core/capture.h"
#include "core/display.h"

typedef struct {
    Display display;              // the monitor that the chain was on; a period of 0 if none could be found
    const char *exclusion_reason; // why the stream is outside the model and has no counts; or NULL
    int unscored;                 // frames copied to the front buffer, or with no display or completion time
    int shown, within_1ms;
    int returns, returns_within_1ms; // of Presents with an interval, in a closed loop
    int real_drops, model_drops, agreed_drops;
} Agreement;

// Fills one agreement for each of the capture's chains. `period` is a hint for finding the monitors, or 0.
bool replay_capture(Capture *capture, double period, Agreement *agreements, Error *error);
