// In c = feval (k, c), the launch waits until Octave has let go of the old c. Any other call into
// the package, or look at an array, ends the wait too, so nothing can see the results before they
// are made.
#pragma once

#include <memory>

#include "ops/own_kernels/own_call.h"

namespace gpu {

class waiting_launch {
public:
  // The room for the one call that there can be.
  static gpu_own_call *call() { return &s_call; }
  // The call has been prepared, and keeps `awaited` alive.
  static void start(std::shared_ptr<gpu_own_kernel> kernel, const gpu_node *awaited);
  static bool exists() { return s_awaited; }
  // Launches the call, if one is waiting, and gives it up if that fails.
  static gpu_status end() { return s_awaited ? launch(true) : GPU_OK; }
  // There is no one to tell of a failure here, so the call then goes on waiting.
  static void note_let_go(const gpu_node *node) {
    if (node && node == s_awaited)
      launch(false);
  }

private:
  static gpu_status launch(bool is_last_try);

  static inline gpu_own_call s_call;
  static inline const gpu_node *s_awaited;
};

} // namespace gpu
