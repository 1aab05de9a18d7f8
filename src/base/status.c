#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>

// A thread that compiles a kernel must not change what the main one is about to report.
static _Thread_local char message[512];
static const char *decline_reason;

const char *gpu_status_id(gpu_status status) {
  switch (status) {
  case GPU_INVALID_INPUT: return "gpu:invalid-input";
  case GPU_NONCONFORMANT: return "gpu:nonconformant";
  case GPU_OUT_OF_MEMORY: return "gpu:out-of-memory";
  case GPU_NO_DEVICE: return "gpu:no-device";
  case GPU_INVALID_ARRAY: return "gpu:invalid-array";
  case GPU_FORKED: return "gpu:forked";
  case GPU_WORKER_FAILURE: return "gpu:worker-failure";
  default: return "gpu:device-failure";
  }
}

const char *gpu_message(void) {
  return message;
}

const char *gpu_take_decline_reason(void) {
  const char *reason = decline_reason;
  decline_reason = NULL;
  return reason;
}

void gpu_set_decline_reason(const char *reason) {
  decline_reason = reason;
}

void gpu_set_message(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
}
