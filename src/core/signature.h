// Recognises a file by its first bytes, to decide whether an output may replace it.
#pragma once

#include "core/base.h"

// The first bytes of --csv and --trace files. Changing one makes existing files unrecognisable.
#define CSV_SIGNATURE \
    "Application,ProcessID,SwapChainAddress,PresentRuntime,SyncInterval,PresentFlags,TimeInMs,CPUStartTimeInMs," \
    "MsBetweenPresents,MsInPresentAPI,MsCPUBusy,MsCPUWait,MsBetweenAppStart,MsRenderPresentLatency,MsGPUTime," \
    "MsUntilDisplayed,MsBetweenDisplayChange," \
    "MsFrameWork,MsSwapChainWait,MsPolicyWait,MsRebuild,MsLua,MsStartToDisplay,Missed,Width,Height,DisplaySource"
#define CSV_HEADER CSV_SIGNATURE ",Window,Policy\n"
#define TRACE_HEADER "[{\"name\":\"process_name\",\"ph\":\"M\",\"pid\":1,\"args\":{\"name\":\"swaplab\"}}"

enum { SIGNATURE_LENGTH = 1024 };

// FILE_FORMAT_REPORT is a CSV, trace, JUnit or HTML file of swaplab's.
typedef enum { FILE_FORMAT_OTHER, FILE_FORMAT_REPORT, FILE_FORMAT_PNG } FileFormat;

// `head` is up to SIGNATURE_LENGTH bytes from the start of the file, and a NUL.
FileFormat signature_detect_format(const char *head);
