// What every intercepted call passes: validation against Windows' rules, fault injection, counters and the trace.
// Safe from any thread. The lock is never held across a call into DXGI, which may re-enter.
#pragma once

#include "core/faults.h"
#include "core/validation.h"
#include "dxgi/trace.h"

typedef struct {
    uint64_t call_counts[CALL_COUNT], violation_count;
    Error last_violation;
} InterceptorCounters;

// The latest call that did not return S_OK.
typedef struct {
    const char *call_name;
    Result result;
    bool injected;
} CallFailure;

// Takes the place of the log and the trace. Both are called without the lock.
typedef struct {
    void (*report_violation)(const DxgiCall *call, ValidationResult validation);
    void (*record_call)(const DxgiCall *call);
} InterceptorObserver;

// All zeroes is ready for use.
typedef struct {
    const InterceptorObserver *observer;
    bool defers_to_runtime; // a call that breaks a rule is still made
    bool times_calls;
    SRWLOCK lock; // also guards each ValidationState that is passed in
    Faults faults;
    Output *trace;
    InterceptorCounters counters;
    CallFailure last_failure;
    Result injected_loss; // like a real one, it lasts until a device is created
} Interceptor;

// Evaluates `expression` unless the interceptor answers in its place, and gives the result either way.
// `state` is NULL for a call that concerns no swap chain.
#define INTERCEPT(interceptor, state, call, expression) \
    interceptor_leave(interceptor, state, call, \
                      interceptor_enter(interceptor, state, call) ? (expression) : (call)->result)

bool interceptor_enter(Interceptor *interceptor, const ValidationState *state, DxgiCall *call);
Result interceptor_leave(Interceptor *interceptor, ValidationState *state, DxgiCall *call, Result result);

// `subject` names the call.
void describe_violation(Error *error, const char *subject, ValidationResult validation);

bool interceptor_add_fault(Interceptor *interceptor, Fault fault);
// Returns how many faults had not run out.
int interceptor_clear_faults(Interceptor *interceptor);

// The reason of an injected loss of the device, or S_OK.
Result interceptor_get_injected_loss(Interceptor *interceptor);
void interceptor_set_injected_loss(Interceptor *interceptor, Result reason);

InterceptorCounters interceptor_get_counters(Interceptor *interceptor);
// The call that returned `result`, as far as the interceptor knows.
CallFailure interceptor_get_failure(Interceptor *interceptor, Result result);

void interceptor_start_trace(Interceptor *interceptor, Output *trace);
