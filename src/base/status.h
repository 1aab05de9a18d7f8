// Status codes, and the message that explains the last failure.
#pragma once

#include "math/portable.h"

GPU_BEGIN_C

typedef enum {
  GPU_OK,
  GPU_INVALID_INPUT,
  GPU_NONCONFORMANT,
  GPU_OUT_OF_MEMORY,
  GPU_NO_DEVICE,
  GPU_DEVICE_FAILURE,
  GPU_INVALID_ARRAY,
  GPU_FORKED,
  GPU_WORKER_FAILURE,
  GPU_HOST_EXCEPTION, // a callback threw or was interrupted; the binding holds the exception
  GPU_DECLINED,       // not a case for the device: the binding leaves it to Octave
  GPU_PUT_OFF,        // only from a step that was allowed to wait (base/backlog.h)
} gpu_status;

const char *gpu_status_id(gpu_status status);
const char *gpu_message(void);
// Visible to other oct-files, since an observer that stops an event has to say why.
void gpu_set_message(const char *format, ...)
    __attribute__((format(printf, 1, 2), visibility("default")));
// Why a call was last declined, or NULL. Taking the reason clears it. It must be a literal.
const char *gpu_take_decline_reason(void);
void gpu_set_decline_reason(const char *reason);

#define GPU_FAIL(status, ...) (gpu_set_message(__VA_ARGS__), (status))
#define GPU_DECLINE(reason) (gpu_set_decline_reason(reason), GPU_DECLINED)

// Returning early is safe wherever a gpu_scope owns the temporaries.
#define GPU_TRY(call)                                                                              \
  do {                                                                                             \
    const gpu_status try_status = (call);                                                          \
    if (try_status != GPU_OK)                                                                      \
      return try_status;                                                                           \
  } while (0)

#define GPU_REQUIRE(condition, status, ...)                                                        \
  do {                                                                                             \
    if (!(condition))                                                                              \
      return GPU_FAIL(status, __VA_ARGS__);                                                        \
  } while (0)

#define GPU_DECLINE_UNLESS(condition)                                                              \
  do {                                                                                             \
    if (!(condition))                                                                              \
      return GPU_DECLINE("it needs " #condition);                                                  \
  } while (0)

GPU_END_C
