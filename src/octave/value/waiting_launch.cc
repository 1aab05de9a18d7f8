#include "octave/value/waiting_launch.h"

#include <utility>

namespace gpu {

// Never destroyed: at exit, the device may have gone first.
static std::shared_ptr<gpu_own_kernel> &waiting_kernel() {
  static auto &kernel = *new std::shared_ptr<gpu_own_kernel>();
  return kernel;
}

void waiting_launch::start(std::shared_ptr<gpu_own_kernel> kernel, const gpu_node *awaited) {
  waiting_kernel() = std::move(kernel);
  s_awaited = awaited;
}

gpu_status waiting_launch::launch(bool is_last_try) {
  const gpu_node *awaited = std::exchange(s_awaited, nullptr);
  const gpu_status status =
      gpu_own_kernel_exists(s_call.kernel) ? gpu_launch_own_call(&s_call) : GPU_OK;
  if (status != GPU_OK && !is_last_try) {
    s_awaited = awaited;
    return status;
  }
  gpu_scope_close(&s_call.scope);
  waiting_kernel().reset();
  return status;
}

} // namespace gpu
