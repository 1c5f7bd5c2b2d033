// How the platform differs from Windows, where every member is 0. docs/rules.md describes each difference.
#pragma once

#include "core/base.h"

typedef struct {
    const char *wine_version; // for reports; no decision reads it
    bool posix_shell;         // commands are quoted for one, and paths may name its devices

    bool window_manager; // places the windows, answers late, and does the dragging
    bool size_loop_accumulates, child_windows_cannot_present, no_message_for_monitor_changes;
    bool input_ignores_button_swap, size_loop_always_shows_contents;
    bool display_mode_outlives_process, mode_change_moves_neighbors, mode_change_strands_cursor;

    bool private_bytes_omit_shared_memory;
    bool accepts_invalid_calls, zero_size_resize_fails, clear_view_is_ignored, unloads_driver_early;
    bool fullscreen_restores_creation_rect, presents_on_own_thread;
    bool version_11_always_stretches, version_11_keeps_buffer_count, version_11_keeps_gamma;
    bool shows_float_values_unconverted;
    bool remove_device_is_ignored, idle_queues_leak_fences, vulkan_replaces_debug_layer;
    bool resize_keeps_buffer_index, present_overtakes_queue, creation_races_window_changes;
    bool zero_size_creation_crashes, second_chain_crashes, software_surface_keeps_size;
} Quirks;

extern Quirks quirks;

// Fills `quirks`. Call it once, before any other thread starts.
void detect_quirks(void);
