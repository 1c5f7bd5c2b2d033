#include "win/quirks.h"

#include <stdlib.h>
#include <windows.h>

Quirks quirks;

// In a virtual desktop Wine places the windows itself. One is asked for by name, or in the registry.
static bool has_virtual_desktop(void) {
    char name[64] = "Default";
    GetUserObjectInformationA(GetThreadDesktop(GetCurrentThreadId()), UOI_NAME, name, sizeof name, NULL);
    return lstrcmpiA(name, "Default") != 0 || RegGetValueA(HKEY_CURRENT_USER, "Software\\Wine\\Explorer", "Desktop",
                                                           RRF_RT_REG_SZ, NULL, NULL, NULL) == ERROR_SUCCESS;
}

void detect_quirks(void) {
    const char *(*get_version)(void) =
        (const char *(*)(void))(void (*)(void))GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version");
    if (!get_version) return;
    long major = strtol(get_version(), NULL, 10);
    quirks = (Quirks){.wine_version = get_version(),
                      .posix_shell = true,
                      .window_manager = !has_virtual_desktop(),
                      .size_loop_accumulates = true,
                      .input_ignores_button_swap = true,
                      .size_loop_always_shows_contents = true,
                      .child_windows_cannot_present = true,
                      .no_message_for_monitor_changes = true,
                      .display_mode_outlives_process = true,
                      .mode_change_moves_neighbors = true,
                      .mode_change_strands_cursor = major <= 8,
                      .private_bytes_omit_shared_memory = true,
                      .accepts_invalid_calls = true,
                      .zero_size_resize_fails = true,
                      .clear_view_is_ignored = true,
                      .unloads_driver_early = major <= 8,
                      .fullscreen_restores_creation_rect = true,
                      .presents_on_own_thread = major > 8,
                      .version_11_always_stretches = true,
                      .version_11_keeps_buffer_count = true,
                      .version_11_keeps_gamma = true,
                      .shows_float_values_unconverted = true,
                      .remove_device_is_ignored = true,
                      .idle_queues_leak_fences = true,
                      .vulkan_replaces_debug_layer = true,
                      .resize_keeps_buffer_index = major <= 9,
                      .present_overtakes_queue = major <= 8,
                      .creation_races_window_changes = major <= 8,
                      .zero_size_creation_crashes = major <= 8,
                      .second_chain_crashes = major > 8,
                      .software_surface_keeps_size = major <= 8};
}
