// What the checkpoint is told, and what it keeps.
#pragma once

#include "base/status.h"

GPU_BEGIN_C

typedef enum {
  GPU_EVENT_LAUNCH,     // a kernel or a library call
  GPU_EVENT_EXPRESSION, // the launch of a fused expression
  GPU_EVENT_COMPILATION,
  GPU_EVENT_UPLOAD,
  GPU_EVENT_DOWNLOAD,
  GPU_EVENT_WAIT,
  GPU_EVENT_ALLOCATION,
  GPU_EVENT_HOST_ALLOCATION,
  GPU_EVENT_CONTROL,  // any other request to the back end, such as to open or describe the device
  GPU_EVENT_DECLINED, // a call is left to Octave on the host
  GPU_EVENT_KINDS
} gpu_event_kind;

// The texts last only as long as the observer's call.
typedef struct {
  gpu_event_kind kind;
  const char *name;
  const char *reason; // why a call was declined; otherwise NULL
  size_t bytes;       // that are copied or allocated; otherwise 0
  bool can_wait;      // a step that need not follow the backlog at once
} gpu_event;

// Sees each event before it happens. Any status but GPU_OK stops it, and is its result.
typedef struct {
  gpu_status (*see)(void *data, const gpu_event *event);
  void *data;
  // Is told when a launch, a set of copies, a wait or a request has returned. It may be NULL.
  gpu_status (*see_end)(void *data, gpu_status status);
} gpu_observer;

typedef struct {
  int64_t events, bytes;
} gpu_total;

GPU_END_C
