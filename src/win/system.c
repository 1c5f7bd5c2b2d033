#include "win/system.h"

#include "win/quirks.h"

#include <psapi.h>
#include <stdlib.h>
#include <string.h>

bool fail_system(Error *error, const char *what) {
    char words[256] = "unknown error";
    DWORD length = FormatMessageA(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL, GetLastError(), 0,
                                  words, sizeof words, NULL);
    while (length && strchr(".\r\n", words[length - 1]))
        words[--length] = '\0';
    return fail(error, "%s: %s", what, words);
}

AnyFunction system_function(const wchar_t *library, const char *name) {
    HMODULE module = LoadLibraryExW(library, NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
    return module ? (AnyFunction)GetProcAddress(module, name) : NULL;
}

size_t process_memory(HANDLE process) {
    PROCESS_MEMORY_COUNTERS counters;
    if (!K32GetProcessMemoryInfo(process, &counters, sizeof counters)) return 0;
    // Mesa 25's software driver allocates from a memfd, which of Wine's counters only the working set includes.
    return quirks.private_bytes_omit_shared_memory ? counters.WorkingSetSize : counters.PagefileUsage;
}

// Wine's GetProcessHandleCount always answers 0, but it does list the system's handles.
static int count_listed_handles(void) {
    enum { SYSTEM_HANDLE_INFORMATION = 16, CAPACITY = 1 << 15 };
    struct {
        ULONG count;
        struct {
            ULONG process;
            BYTE type, flags;
            USHORT value;
            void *object;
            ULONG access;
        } handles[CAPACITY];
    } *list = malloc(sizeof *list);
    LONG(WINAPI * query)
    (int, void *, ULONG, ULONG *) =
        (LONG(WINAPI *)(int, void *, ULONG, ULONG *))system_function(L"ntdll.dll", "NtQuerySystemInformation");
    int count = 0;
    if (list && query(SYSTEM_HANDLE_INFORMATION, list, sizeof *list, NULL) == 0) {
        for (ULONG i = 0; i < list->count; i++)
            count += list->handles[i].process == GetCurrentProcessId();
    }
    free(list);
    return count;
}

int process_handle_count(void) {
    DWORD count = 0;
    GetProcessHandleCount(GetCurrentProcess(), &count);
    return count ? (int)count : count_listed_handles();
}
