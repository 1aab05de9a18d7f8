#include "octave/value/hooks.h"

#include <octave/quit.h>

#include <exception>
#include <new>
#include <utility>

#include "base/context.h"
#include "runtime/device.h"

namespace gpu {

namespace {

std::exception_ptr parked_exception;
gpu_context context = gpu_blank_context();

void *allocate_for_octave(size_t bytes) {
  return operator new(bytes, std::nothrow);
}

void release_for_octave(void *data) {
  operator delete(data);
}

gpu_status check_for_interrupt() {
  try {
    octave_quit();
  } catch (...) {
    return park_current_exception();
  }
  return GPU_OK;
}

} // namespace

gpu_context *the_context() {
  return &context;
}

void install_core_hooks() {
  // A thread's objects are destroyed before any library's, such as those that NVRTC is using.
  static thread_local const struct thread_joiner {
    ~thread_joiner() { gpu_device_join_threads(&context); }
  } joiner;
  context.host = {allocate_for_octave, release_for_octave, check_for_interrupt, nullptr};
}

gpu_status park_current_exception() {
  parked_exception = std::current_exception();
  return GPU_HOST_EXCEPTION;
}

void throw_parked_exception() {
  std::rethrow_exception(std::exchange(parked_exception, nullptr));
}

} // namespace gpu
