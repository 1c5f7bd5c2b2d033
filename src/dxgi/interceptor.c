#include "dxgi/interceptor.h"

void describe_violation(Error *error, const char *subject, ValidationResult validation) {
    fail(error, "%s breaks R%d: %s; on Windows %s%s", subject, validation.rule, validation.reason,
         validation.result ? "it returns " : "this can crash or remove the device",
         validation.result ? result_name(validation.result) : "");
}

// Getters and the device's creation work on a removed device. GetCompletedValue stands for a fence at UINT64_MAX.
static bool fails_after_loss(const DxgiCall *call) {
    switch (call->type) {
    case CALL_CREATE_RESOURCE:
    case CALL_SIGNAL:
    case CALL_GET_COMPLETED_VALUE:
    case CALL_PRESENT:
    case CALL_RESIZE_BUFFERS:
    case CALL_RESIZE_BUFFERS1:
    case CALL_GET_BUFFER: return true;
    default: return is_creation(call);
    }
}

static Result choose_injected_result(Interceptor *interceptor, const DxgiCall *call) {
    Result *loss = call->injected_loss ? call->injected_loss : &interceptor->injected_loss;
    if (*loss && fails_after_loss(call)) return RESULT_DEVICE_REMOVED;
    Result result =
        interceptor->faults.count ? faults_take(&interceptor->faults, call->type, call->window_id) : RESULT_OK;
    if (result_is_device_loss(result) && call->type != CALL_CREATE_DEVICE) *loss = result;
    return result;
}

bool interceptor_enter(Interceptor *interceptor, const ValidationState *state, DxgiCall *call) {
    Error violation;
    if (interceptor->times_calls) call->start_time = clock_now();
    AcquireSRWLockExclusive(&interceptor->lock);
    interceptor->counters.call_counts[call->type]++;
    ValidationResult validation = state && !call->unchecked ? validate_call(state, call) : (ValidationResult){0};
    call->broken_rule = validation.rule;
    call->result = interceptor->defers_to_runtime ? RESULT_OK : validation.result;
    call->injected = false;
    if (validation.rule && !interceptor->observer) {
        describe_violation(&violation, call_names[call->type], validation);
        interceptor->counters.violation_count++;
        interceptor->counters.last_violation = violation;
    }
    if (call->result == RESULT_OK && !call->bypasses_faults) {
        call->result = choose_injected_result(interceptor, call);
        call->injected = call->result != RESULT_OK;
    }
    ReleaseSRWLockExclusive(&interceptor->lock);
    if (validation.rule && interceptor->observer) interceptor->observer->report_violation(call, validation);
    if (validation.rule && !interceptor->observer) log_note("%s", violation.text);
    return call->result == RESULT_OK;
}

Result interceptor_leave(Interceptor *interceptor, ValidationState *state, DxgiCall *call, Result result) {
    call->result = result;
    AcquireSRWLockExclusive(&interceptor->lock);
    if (call->type == CALL_CREATE_DEVICE && result == RESULT_OK) interceptor->injected_loss = RESULT_OK;
    if (state) validation_record_call(state, call, result);
    if (result != RESULT_OK) interceptor->last_failure = (CallFailure){call_names[call->type], result, call->injected};
    ReleaseSRWLockExclusive(&interceptor->lock);
    if (interceptor->trace) trace_write_call(interceptor->trace, call, clock_now());
    if (interceptor->observer) interceptor->observer->record_call(call);
    return result;
}

bool interceptor_add_fault(Interceptor *interceptor, Fault fault) {
    AcquireSRWLockExclusive(&interceptor->lock);
    bool added = faults_add(&interceptor->faults, fault);
    ReleaseSRWLockExclusive(&interceptor->lock);
    return added;
}

int interceptor_clear_faults(Interceptor *interceptor) {
    AcquireSRWLockExclusive(&interceptor->lock);
    int count = interceptor->faults.count;
    interceptor->faults.count = 0;
    ReleaseSRWLockExclusive(&interceptor->lock);
    return count;
}

Result interceptor_get_injected_loss(Interceptor *interceptor) {
    AcquireSRWLockShared(&interceptor->lock);
    Result reason = interceptor->injected_loss;
    ReleaseSRWLockShared(&interceptor->lock);
    return reason;
}

void interceptor_set_injected_loss(Interceptor *interceptor, Result reason) {
    AcquireSRWLockExclusive(&interceptor->lock);
    interceptor->injected_loss = reason;
    ReleaseSRWLockExclusive(&interceptor->lock);
}

InterceptorCounters interceptor_get_counters(Interceptor *interceptor) {
    AcquireSRWLockShared(&interceptor->lock);
    InterceptorCounters counters = interceptor->counters;
    ReleaseSRWLockShared(&interceptor->lock);
    return counters;
}

CallFailure interceptor_get_failure(Interceptor *interceptor, Result result) {
    AcquireSRWLockShared(&interceptor->lock);
    CallFailure failure = interceptor->last_failure;
    ReleaseSRWLockShared(&interceptor->lock);
    return failure.result == result ? failure : (CallFailure){"a Direct3D call", result, false};
}

void interceptor_start_trace(Interceptor *interceptor, Output *trace) {
    trace_start(trace);
    interceptor->trace = trace;
    interceptor->times_calls = true;
}
