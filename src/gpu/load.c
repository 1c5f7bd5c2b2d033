#include "gpu/load.h"

#include <math.h>

enum { MAX_INSTANCES = 1 << 24 };

// Slower than any GPU, so that the first frames fall short and cannot hang one.
static const double initial_instance_seconds = 0.0005;

static double get_instance_seconds(const LoadCalibration *calibration) {
    return calibration->instance_seconds > 0 ? calibration->instance_seconds : initial_instance_seconds;
}

unsigned load_get_instance_count(const LoadCalibration *calibration, double seconds) {
    return (unsigned)CLAMP(round(seconds / get_instance_seconds(calibration)), 1, MAX_INSTANCES);
}

void load_calibrate(LoadCalibration *calibration, unsigned instance_count, double seconds) {
    double estimate = get_instance_seconds(calibration), ratio = seconds / instance_count / estimate;
    // A frame can be delayed but never sped up: trust a much faster one at once, and slower ones gradually.
    calibration->instance_seconds = estimate * (ratio < 0.5 ? MAX(ratio, 1.0 / 16) : 1 + (MIN(ratio, 2) - 1) / 8);
}
