// How many instances of shaders/load.hlsl give GPU work of a requested duration, learnt from timestamps.
#pragma once

#include "core/base.h"

enum { LOAD_SIDE = 64 }; // of its render target

// All zeroes has measured nothing yet.
typedef struct {
    double instance_seconds;
} LoadCalibration;

unsigned load_get_instance_count(const LoadCalibration *calibration, double seconds);
void load_calibrate(LoadCalibration *calibration, unsigned instance_count, double seconds);
