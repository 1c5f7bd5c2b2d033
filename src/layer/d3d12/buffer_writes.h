// R24: notes which back buffer a command list makes writable, and checks it when the list is executed.
#pragma once

// `resource` need not be a back buffer.
void buffer_writes_record(const void *list, const void *resource);
void buffer_writes_forget(const void *list);
void buffer_writes_check(const void *list);
