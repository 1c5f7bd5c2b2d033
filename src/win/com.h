// COM from C.
#pragma once

#include "win/system.h"

#include <unknwn.h>

#define RELEASE(object) \
    do { \
        if (object) IUnknown_Release((IUnknown *)(object)); \
        (object) = NULL; \
    } while (0)
