// Limits on a window's client size.
#pragma once

#include "core/base.h"

// A member that is all zeroes sets no limit.
typedef struct {
    Size min, max, aspect, step;
} SizeLimits;

// The nearest allowed size. With an aspect, the width follows the height if `height_leads`, else the reverse.
Size size_limits_apply(const SizeLimits *limits, Size size, bool height_leads);
