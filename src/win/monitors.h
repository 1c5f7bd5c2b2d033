// Monitors and their modes. They are numbered from 1, the primary one first.
#pragma once

#include "core/layout.h"
#include "win/system.h"

enum { DEFAULT_HZ = 60 };

typedef struct {
    HMONITOR handle;
    wchar_t device[CCHDEVICENAME];
    RECT area, work;
    int hz, dpi;
    bool primary;
    bool unplugged; // by monitors_simulate_plug
} Monitor;

// Fills `monitors` from position 0 and returns their count.
int monitors_list(Monitor monitors[MAX_MONITORS]);
bool monitor_get(int number, Monitor *monitor);
int monitor_of_window(HWND window);
// In seconds, exactly as the mode has it: EnumDisplaySettings gives 59 for 59.94 Hz.
double monitor_get_refresh_period(HWND window);

// On an HDR desktop, the user's setting.
enum { SCRGB_WHITE_NITS = 80 };
double monitor_get_sdr_white_nits(HWND window);
MonitorLayout monitors_get_layout(void);

// The monitor's modes in turn; false after the last. A mode may come more than once.
bool monitor_mode(const Monitor *monitor, int position, DisplayMode *mode);

// For this run only: monitors_restore, or the end of the process however it comes, undoes it.
bool monitor_set_mode(const Monitor *monitor, DisplayMode mode, Error *error);

// Notes each monitor's mode and position, as the first change of mode does, unless they are noted; or forgets them.
void monitors_remember(bool remembers);

// Puts back what was noted, once.
void monitors_restore(void);

// The option that makes swaplab.exe wait for the process whose number follows, then restore the modes.
#define MODE_RESTORE_OPTION "--restore-modes-after"
void monitors_restore_after(DWORD process_id);

// Windows has no public call for either, so these change only what this file reports. A DPI of 0 ends it.
void monitors_simulate_dpi(int number, int dpi);
void monitors_simulate_plug(int number, bool plugged);
bool monitors_simulate_scale(void);
