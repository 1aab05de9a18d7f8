#include "base/checkpoint.h"

#include "base/backlog.h"
#include "base/context.h"

static bool reaches_device(const gpu_event *event) {
  return event->kind != GPU_EVENT_COMPILATION && event->kind != GPU_EVENT_ALLOCATION &&
         event->kind != GPU_EVENT_HOST_ALLOCATION && event->kind != GPU_EVENT_DECLINED;
}

gpu_status gpu_checkpoint(gpu_context *context, const gpu_event *event) {
  if (context->backlog.first && reaches_device(event) && !event->can_wait)
    GPU_TRY(gpu_finish_backlog(context));
  if (context->observer.see)
    GPU_TRY(context->observer.see(context->observer.data, event));
  context->totals[event->kind].events++;
  context->totals[event->kind].bytes += (int64_t)event->bytes;
  return GPU_OK;
}

gpu_status gpu_event_ended(gpu_context *context, gpu_status status) {
  const gpu_observer *observer = &context->observer;
  return observer->see_end ? observer->see_end(observer->data, status) : status;
}

gpu_status gpu_check_interrupt(gpu_scope *scope) {
  const gpu_host_services *host = &scope->context->host;
  return host->check_interrupt && !scope->context->backlog.is_running ? host->check_interrupt()
                                                                      : GPU_OK;
}
