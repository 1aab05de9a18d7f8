// The package's entry point, and the functions that manage the device and its arrays.
#include "base/memory.h"
#include "expr/pending.h"
#include "expr/plan.h"
#include "octave/functions/compile/version.h"
#include "octave/functions/cuda_kernel_function.h"
#include "octave/interpreter/functions.h"
#include "octave/interpreter/internal_function.h"
#include "octave/interpreter/registration.h"
#include "octave/interpreter/session.h"
#include "octave/methods/operators.h"
#include "octave/value/call.h"
#include "octave/value/gpu_value.h"
#include "octave/value/kept_uploads.h"
#include "octave/value/methods.h"
#include "runtime/device.h"
#include "workers/membership.h"

using gpu::call;
using gpu::the_context;

static gpu_status reclaim_memory(gpu_context *context) {
  gpu::drop_all_uploads();
  gpu::version::drop_idle_recordings();
  return gpu_reclaim_memory(context);
}

static const char wait_help[] = R"(-*- texinfo -*-
@deftypefn {} {} wait (@var{dev})
Return when the device has finished all the work queued on it.

@example
wait (gpuDevice ());
@end example
@seealso{gpuDevice, gputimeit}
@end deftypefn)";

// Deferred work starts only here, so the microseconds of an .m file would be in every timing.
static octave_value_list wait_for_device(const octave_value_list &args, int nargout) {
  call self("wait");
  if (args.length() != 1 || args(0).class_name() != "gpuDevice" || nargout > 0)
    self.fail(GPU_INVALID_INPUT, "it takes one gpuDevice, and gives no result");
  self.check(gpu_finish_pending(the_context()));
  self.check(gpu_wait(self.scope()));
  return ovl();
}

DEFMETHOD_DLD(__gpu__, interpreter, , , "__gpu__ (): register the gpuArray type. Internal.") {
  // Live values need this library's code, whatever is cleared.
  gpu::attach_to(interpreter);
  gpu::install_core_hooks();
  the_context()->memory.reclaim = reclaim_memory;
  if (gpu::gpu_value::static_type_id() < 0) {
    gpu::gpu_value::register_type(gpu::install_methods);
    gpu::install_operators();
    gpu::register_cuda_kernels();
    gpu::register_internal_functions();
    gpu::register_built_in_function("wait", wait_help, wait_for_device);
    gpu::register_built_in_method("wait", "gpuDevice");
    gpu::disable_warning(gpu::fallback_warning);
    // When one worker fails the launcher ends the others, which would all save to one file.
    if (gpu_workers_join(the_context()))
      gpu::call_named("sigterm_dumps_octave_core", ovl(false), 0);
  }
  return ovl();
}

GPU_INTERNAL_FUNCTION(__gpu_array__, args, , "g = __gpu_array__ (x): see gpuArray. Internal.") {
  if (args.length() != 1)
    print_usage();
  return call("gpuArray").upload(args(0), "X");
}

GPU_INTERNAL_FUNCTION(__gpu_gather__, args, , "x = __gpu_gather__ (g): see gather. Internal.") {
  if (args.length() != 1)
    print_usage();
  if (!gpu::is_gpu_value(args(0)))
    return args(0);
  return call("gather").host_value(args(0));
}

GPU_INTERNAL_FUNCTION(__gpu_inspect__, args, , "[class, exists] = __gpu_inspect__ (x). Internal.") {
  if (args.length() != 1)
    print_usage();
  const gpu::gpu_value *value = gpu::as_gpu_value(args(0));
  if (!value)
    return ovl(args(0).class_name(), false);
  return ovl(gpu_dtype_class(value->type()), value->exists() && !gpu_in_forked_child());
}

GPU_INTERNAL_FUNCTION(__gpu_count__, , , "n = __gpu_count__ (): see gpuDeviceCount. Internal.") {
  return ovl(gpu_device_count(the_context()));
}

GPU_INTERNAL_FUNCTION(__gpu_select__, args, , "__gpu_select__ (index): see gpuDevice. Internal.") {
  if (args.length() != 1)
    print_usage();
  call self("gpuDevice", call::start::later);
  if (!gpu::is_default(args(0)))
    self.check(gpu_device_select(the_context(), self.count(args(0), "INDEX", 0) - 1));
  self.start_device();
  return ovl();
}

GPU_INTERNAL_FUNCTION(__gpu_deselect__, , , "__gpu_deselect__ (): see gpuDevice. Internal.") {
  call("gpuDevice", call::start::later).check(gpu_device_deselect(the_context()));
  gpu::drop_stale_uploads();
  return ovl();
}

GPU_INTERNAL_FUNCTION(__gpu_reset__, args, , "__gpu_reset__ (index): see gpuDevice. Internal.") {
  if (args.length() != 1)
    print_usage();
  const call self("reset", call::start::later);
  self.check(gpu_device_reset(the_context(), args(0).int_value() - 1));
  gpu::drop_stale_uploads();
  return ovl();
}

GPU_INTERNAL_FUNCTION(__gpu_bytes_in_use__, , ,
                      "[bytes, peak] = __gpu_bytes_in_use__ (). Internal.") {
  gpu::drop_stale_uploads();
  return ovl(static_cast<double>(gpu_device_bytes_in_use(the_context())),
             static_cast<double>(gpu_take_peak_bytes(the_context())));
}

GPU_INTERNAL_FUNCTION(__gpu_limit_memory__, args, , "__gpu_limit_memory__ (bytes). Internal.") {
  if (args.length() != 1)
    print_usage();
  call self("__gpu_limit_memory__", call::start::later);
  the_context()->memory.limit = self.count(args(0), "BYTES", INT64_MAX);
  return ovl();
}

GPU_INTERNAL_FUNCTION(__gpu_counts__, , , "totals = __gpu_counts__ (). Internal.") {
  const gpu_total *passed = the_context()->totals;
  octave_scalar_map totals;
  totals.assign("fallbacks", static_cast<double>(passed[GPU_EVENT_DECLINED].events));
  totals.assign("kernels", static_cast<double>(passed[GPU_EVENT_EXPRESSION].events));
  totals.assign("launches", static_cast<double>(passed[GPU_EVENT_LAUNCH].events));
  totals.assign("steps", static_cast<double>(the_context()->scheduler.steps_launched));
  totals.assign("compiled", static_cast<double>(passed[GPU_EVENT_COMPILATION].events));
  totals.assign("uploads", static_cast<double>(passed[GPU_EVENT_UPLOAD].events));
  totals.assign("downloads", static_cast<double>(passed[GPU_EVENT_DOWNLOAD].events));
  totals.assign("downloaded_bytes", static_cast<double>(passed[GPU_EVENT_DOWNLOAD].bytes));
  totals.assign("graphs", static_cast<double>(the_context()->graphs_launched));
  return ovl(totals);
}

GPU_INTERNAL_FUNCTION(__gpu_fusion__, args, ,
                      "was_on = __gpu_fusion__ ([on]): see gpu_fusion. Internal.") {
  const bool was_on = !the_context()->scheduler.fusion_is_off;
  if (args.length() > 0)
    the_context()->scheduler.fusion_is_off = !args(0).bool_value();
  return ovl(was_on);
}

GPU_INTERNAL_FUNCTION(__gpu_also_compile__, args, ,
                      "__gpu_also_compile__ (on): also compile for a GPU. Internal.") {
  if (args.length() != 1)
    print_usage();
  call("__gpu_also_compile__", call::start::later)
      .check(gpu_also_compile_kernels(the_context(), args(0).bool_value()));
  return ovl();
}
