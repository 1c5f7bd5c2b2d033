// The names of keys, and pressing them.
#pragma once

#include "win/system.h"

// By virtual-key code; NULL for a key without a name, such as a modifier.
const char *key_name(int code);

typedef struct {
    int code;
    bool alt, ctrl, shift;
} KeyChord;

// Real input if the window has the focus. If not, its messages are posted, so that no other window is typed into.
void key_press(HWND window, KeyChord chord);
