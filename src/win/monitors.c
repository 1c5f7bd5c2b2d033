#include "win/monitors.h"

#include "win/process.h"
#include "win/quirks.h"

#include <shellscalingapi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MODE_RESTORE_START_TIMEOUT_MS = 5000 };

// Monitors belong to the desktop, so this state is the process's and not a window's.
static Monitor remembered[MAX_MONITORS];
static volatile LONG remembered_count;
static HANDLE change_flag;
static int simulated_dpi[MAX_MONITORS];
static bool simulated_unplugged[MAX_MONITORS];

typedef struct {
    Monitor *monitors;
    int count;
} Listing;

// Virtual displays report no rate, as 0 or 1.
static int get_usable_hz(DWORD hz) {
    return hz > 1 ? (int)hz : DEFAULT_HZ;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the callback's type is Windows'
static BOOL CALLBACK add_monitor(HMONITOR handle, HDC context, RECT *rect, LPARAM argument) {
    (void)context;
    (void)rect;
    Listing *listing = (Listing *)argument; // NOLINT(performance-no-int-to-ptr)
    MONITORINFOEXW info = {.cbSize = sizeof info};
    DEVMODEW mode = {.dmSize = sizeof mode};
    UINT dpi = USER_DEFAULT_SCREEN_DPI, vertical_dpi;
    if (!GetMonitorInfoW(handle, (MONITORINFO *)&info)) return TRUE;
    EnumDisplaySettingsW(info.szDevice, ENUM_CURRENT_SETTINGS, &mode);
    GetDpiForMonitor(handle, MDT_EFFECTIVE_DPI, &dpi, &vertical_dpi);
    Monitor *monitor = &listing->monitors[listing->count++];
    *monitor = (Monitor){.handle = handle,
                         .area = info.rcMonitor,
                         .work = info.rcWork,
                         .hz = get_usable_hz(mode.dmDisplayFrequency),
                         .dpi = (int)dpi,
                         .primary = (info.dwFlags & MONITORINFOF_PRIMARY) != 0};
    memcpy(monitor->device, info.szDevice, sizeof monitor->device);
    return listing->count < MAX_MONITORS;
}

static int compare_monitors(const void *a, const void *b) {
    const Monitor *x = a, *y = b;
    return x->primary != y->primary ? y->primary - x->primary : wcscmp(x->device, y->device);
}

int monitors_list(Monitor monitors[MAX_MONITORS]) {
    Listing listing = {monitors, 0};
    EnumDisplayMonitors(NULL, NULL, add_monitor, (LPARAM)&listing);
    qsort(monitors, (size_t)listing.count, sizeof *monitors, compare_monitors);
    for (int i = 0; i < listing.count; i++) {
        if (simulated_dpi[i]) monitors[i].dpi = simulated_dpi[i];
        monitors[i].unplugged = simulated_unplugged[i];
    }
    return listing.count;
}

bool monitor_get(int number, Monitor *monitor) {
    Monitor monitors[MAX_MONITORS];
    if (number < 1 || number > monitors_list(monitors)) return false;
    *monitor = monitors[number - 1];
    return true;
}

int monitor_of_window(HWND window) {
    Monitor monitors[MAX_MONITORS];
    HMONITOR handle = MonitorFromWindow(window, MONITOR_DEFAULTTONEAREST);
    for (int i = monitors_list(monitors) - 1; i > 0; i--) {
        if (monitors[i].handle == handle && !monitors[i].unplugged) return i + 1;
    }
    return 1;
}

static MONITORINFOEXW get_monitor_info(HWND window) {
    MONITORINFOEXW info = {.cbSize = sizeof info};
    GetMonitorInfoW(MonitorFromWindow(window, MONITOR_DEFAULTTONEAREST), (MONITORINFO *)&info);
    return info;
}

// Returns false if no active path leads to the device.
static bool find_display_target(const wchar_t *device, DISPLAYCONFIG_PATH_TARGET_INFO *target) {
    enum { MAX_PATHS = 4 * MAX_MONITORS };
    DISPLAYCONFIG_PATH_INFO paths[MAX_PATHS];
    DISPLAYCONFIG_MODE_INFO modes[3 * MAX_PATHS];
    UINT32 path_count = COUNT_OF(paths), mode_count = COUNT_OF(modes);
    if (QueryDisplayConfig(QDC_ONLY_ACTIVE_PATHS, &path_count, paths, &mode_count, modes, NULL) != ERROR_SUCCESS)
        return false;
    for (UINT32 i = 0; i < path_count; i++) {
        DISPLAYCONFIG_SOURCE_DEVICE_NAME source = {.header = {DISPLAYCONFIG_DEVICE_INFO_GET_SOURCE_NAME, sizeof source,
                                                              paths[i].sourceInfo.adapterId, paths[i].sourceInfo.id}};
        *target = paths[i].targetInfo;
        if (DisplayConfigGetDeviceInfo(&source.header) == ERROR_SUCCESS &&
            wcscmp(source.viewGdiDeviceName, device) == 0)
            return true;
    }
    return false;
}

double monitor_get_refresh_period(HWND window) {
    MONITORINFOEXW info = get_monitor_info(window);
    DISPLAYCONFIG_PATH_TARGET_INFO target;
    if (find_display_target(info.szDevice, &target) && target.refreshRate.Denominator &&
        target.refreshRate.Numerator > target.refreshRate.Denominator)
        return (double)target.refreshRate.Denominator / target.refreshRate.Numerator;
    DEVMODEW mode = {.dmSize = sizeof mode};
    EnumDisplaySettingsW(info.szDevice, ENUM_CURRENT_SETTINGS, &mode);
    return 1.0 / get_usable_hz(mode.dmDisplayFrequency);
}

double monitor_get_sdr_white_nits(HWND window) {
    MONITORINFOEXW info = get_monitor_info(window);
    DISPLAYCONFIG_PATH_TARGET_INFO target;
    if (!find_display_target(info.szDevice, &target)) return SCRGB_WHITE_NITS;
    DISPLAYCONFIG_SDR_WHITE_LEVEL white = {
        .header = {DISPLAYCONFIG_DEVICE_INFO_GET_SDR_WHITE_LEVEL, sizeof white, target.adapterId, target.id}};
    bool is_known = DisplayConfigGetDeviceInfo(&white.header) == ERROR_SUCCESS && white.SDRWhiteLevel > 0;
    return is_known ? SCRGB_WHITE_NITS * (double)white.SDRWhiteLevel / 1000 : SCRGB_WHITE_NITS;
}

static Rect to_rect(RECT rect) {
    return (Rect){{rect.left, rect.top}, {rect.right - rect.left, rect.bottom - rect.top}};
}

MonitorLayout monitors_get_layout(void) {
    Monitor monitors[MAX_MONITORS];
    MonitorLayout layout = {.count = monitors_list(monitors)};
    for (int i = 0; i < layout.count; i++)
        layout.monitors[i] =
            (MonitorBounds){to_rect(monitors[i].area), to_rect(monitors[i].work), !monitors[i].unplugged};
    return layout;
}

bool monitor_mode(const Monitor *monitor, int position, DisplayMode *mode) {
    DEVMODEW settings = {.dmSize = sizeof settings};
    if (!EnumDisplaySettingsW(monitor->device, (DWORD)position, &settings)) return false;
    *mode = (DisplayMode){{(int)settings.dmPelsWidth, (int)settings.dmPelsHeight},
                          get_usable_hz(settings.dmDisplayFrequency)};
    return true;
}

// Set while process `id` has modes to put back. Its mode-restore process sets it first, to say that it has noted the
// layout.
static HANDLE open_change_flag(DWORD id) {
    char name[64];
    snprintf(name, sizeof name, "swaplab-changed-modes-%lu", id);
    return CreateEventA(NULL, TRUE, FALSE, name);
}

// Windows undoes a CDS_FULLSCREEN change when its process dies. Wine 8 does not, so another process stands by.
static void start_mode_restore_process(void) {
    if (!change_flag && quirks.display_mode_outlives_process) {
        char arguments[64];
        snprintf(arguments, sizeof arguments, MODE_RESTORE_OPTION " %lu", GetCurrentProcessId());
        change_flag = open_change_flag(GetCurrentProcessId());
        process_start_self_detached(arguments);
        WaitForSingleObject(change_flag, MODE_RESTORE_START_TIMEOUT_MS);
    }
    if (change_flag) SetEvent(change_flag);
}

static DEVMODEW describe_mode(DisplayMode mode) {
    return (DEVMODEW){.dmSize = sizeof(DEVMODEW),
                      .dmFields = DM_PELSWIDTH | DM_PELSHEIGHT | (mode.hz ? DM_DISPLAYFREQUENCY : 0),
                      .dmPelsWidth = (DWORD)mode.size.width,
                      .dmPelsHeight = (DWORD)mode.size.height,
                      .dmDisplayFrequency = (DWORD)mode.hz};
}

bool monitor_set_mode(const Monitor *monitor, DisplayMode mode, Error *error) {
    DEVMODEW settings = describe_mode(mode);
    monitors_remember(true);
    start_mode_restore_process();
    LONG result = ChangeDisplaySettingsExW(monitor->device, &settings, NULL, CDS_FULLSCREEN, NULL);
    // Wine 8 leaves the cursor outside a smaller desktop, and its server crashes on that when our window goes.
    if (quirks.mode_change_strands_cursor) ClipCursor(NULL);
    return result == DISP_CHANGE_SUCCESSFUL ||
           fail(error, "the display refused the mode %dx%d (ChangeDisplaySettings: %ld)", mode.size.width,
                mode.size.height, result);
}

void monitors_remember(bool remembers) {
    if (!remembers || !remembered_count) remembered_count = remembers ? monitors_list(remembered) : 0;
}

static bool has_changed(const Monitor *before) {
    Monitor monitors[MAX_MONITORS];
    for (int i = monitors_list(monitors) - 1; i >= 0; i--) {
        if (wcscmp(monitors[i].device, before->device) != 0) continue;
        return !EqualRect(&monitors[i].area, &before->area) || monitors[i].hz != before->hz;
    }
    return false;
}

static void restore_monitor(const Monitor *before, DWORD flags) {
    const RECT *area = &before->area;
    DEVMODEW settings = describe_mode((DisplayMode){{area->right - area->left, area->bottom - area->top}, before->hz});
    settings.dmFields |= DM_POSITION; // a change of mode moves the neighbours too
    settings.dmPosition = (POINTL){area->left, area->top};
    ChangeDisplaySettingsExW(before->device, &settings, NULL, flags, NULL);
}

// One at a time, Wine moves a neighbour out of the way and back, and Wine 8's desktop can stop answering after that.
// Its registry must be told first: it knows nothing of what the user has changed since Wine started.
static void restore_monitors_together(int count) {
    for (int i = 0; i < count; i++)
        restore_monitor(&remembered[i], CDS_UPDATEREGISTRY | CDS_NORESET);
    ChangeDisplaySettingsExW(NULL, NULL, NULL, 0, NULL);
}

void monitors_restore(void) {
    int count = InterlockedExchange(&remembered_count, 0);
    for (int i = 0; i < count; i++) {
        if (quirks.mode_change_moves_neighbors && has_changed(&remembered[i])) restore_monitors_together(count);
        if (has_changed(&remembered[i])) restore_monitor(&remembered[i], 0);
    }
    if (change_flag) ResetEvent(change_flag);
}

void monitors_restore_after(DWORD process_id) {
    SetConsoleCtrlHandler(NULL, TRUE);
    HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, process_id), flag = open_change_flag(process_id);
    monitors_remember(true);
    SetEvent(flag);
    if (process) WaitForSingleObject(process, INFINITE);
    if (WaitForSingleObject(flag, 0) == WAIT_OBJECT_0) monitors_restore();
}

void monitors_simulate_dpi(int number, int dpi) {
    simulated_dpi[number - 1] = dpi;
}

void monitors_simulate_plug(int number, bool plugged) {
    simulated_unplugged[number - 1] = !plugged;
}

bool monitors_simulate_scale(void) {
    for (int i = 0; i < MAX_MONITORS; i++) {
        if (simulated_dpi[i]) return true;
    }
    return false;
}
