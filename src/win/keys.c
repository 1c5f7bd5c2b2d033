#include "win/keys.h"

static const char *const names[256] = {
    [VK_BACK] = "backspace",
    [VK_TAB] = "tab",
    [VK_RETURN] = "enter",
    [VK_PAUSE] = "pause",
    [VK_ESCAPE] = "escape",
    [VK_SPACE] = "space",
    "pageup",
    "pagedown",
    "end",
    "home",
    "left",
    "up",
    "right",
    "down",
    [VK_INSERT] = "insert",
    "delete",
    ['0'] = "0",
    "1",
    "2",
    "3",
    "4",
    "5",
    "6",
    "7",
    "8",
    "9",
    ['A'] = "a",
    "b",
    "c",
    "d",
    "e",
    "f",
    "g",
    "h",
    "i",
    "j",
    "k",
    "l",
    "m",
    "n",
    "o",
    "p",
    "q",
    "r",
    "s",
    "t",
    "u",
    "v",
    "w",
    "x",
    "y",
    "z",
    [VK_F1] = "f1",
    "f2",
    "f3",
    "f4",
    "f5",
    "f6",
    "f7",
    "f8",
    "f9",
    "f10",
    "f11",
    "f12",
    [VK_OEM_PLUS] = "plus",
    "comma",
    "minus",
    "period",
};

const char *key_name(int code) {
    return code >= 0 && code < COUNT_OF(names) ? names[code] : NULL;
}

static void post_key(HWND window, int code, bool alt, bool down) {
    UINT flags = MapVirtualKeyW((UINT)code, MAPVK_VK_TO_VSC) | (alt ? KF_ALTDOWN : 0) | (down ? 0 : KF_UP | KF_REPEAT);
    UINT message = (alt ? WM_SYSKEYDOWN : WM_KEYDOWN) + (down ? 0 : 1);
    PostMessageW(window, message, (WPARAM)code, MAKELPARAM(1, flags));
}

void key_press(HWND window, KeyChord chord) {
    int codes[4], count = 0;
    if (chord.ctrl) codes[count++] = VK_CONTROL;
    if (chord.shift) codes[count++] = VK_SHIFT;
    if (chord.alt) codes[count++] = VK_MENU;
    codes[count++] = chord.code;

    bool has_focus = GetForegroundWindow() == window;
    INPUT inputs[2 * COUNT_OF(codes)];
    for (int i = 0; i < 2 * count; i++) {
        bool down = i < count;
        int code = codes[down ? i : 2 * count - 1 - i];
        bool extended = code >= VK_PRIOR && code <= VK_DELETE;
        inputs[i] = (INPUT){.type = INPUT_KEYBOARD,
                            .ki = {.wVk = (WORD)code,
                                   .wScan = (WORD)MapVirtualKeyW((UINT)code, MAPVK_VK_TO_VSC),
                                   .dwFlags = (down ? 0 : KEYEVENTF_KEYUP) | (extended ? KEYEVENTF_EXTENDEDKEY : 0)}};
        if (!has_focus) post_key(window, code, chord.alt && (down || code != VK_MENU), down);
    }
    if (has_focus) SendInput(2 * (UINT)count, inputs, sizeof(INPUT));
}
