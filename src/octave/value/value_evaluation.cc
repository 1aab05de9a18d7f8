// The questions about a gpuArray that may have to compute its value.
#include "expr/carrying.h"
#include "expr/elementwise.h"
#include "expr/pending.h"
#include "expr/reduce.h"
#include "octave/interpreter/callers.h"
#include "octave/value/call.h"
#include "octave/value/fallback.h"
#include "octave/value/gpu_value.h"
#include "runtime/device.h"
#include "runtime/recording/recorder.h"

namespace gpu {

// A call that is already under way may be given such an array by a user's function.
void gpu_value::end_waiting_launch() {
  const call any_call("feval", call::start::later);
}

void gpu_value::maybe_economize() {
  if (m_postponed)
    finish();
  if (m_node && gpu_is_large(m_node))
    gpu_note_variable(m_node, call_depth());
  const gpu_status status = m_node ? gpu_node_named(m_node) : GPU_OK;
  if (status != GPU_OK)
    call("gpuArray", call::start::later).check(status);
}

bool gpu_value::iscomplex() const {
  if (gpu_is_complex(type()) && exists() && m_node->narrows && !gpu_in_forked_child()) {
    call self("iscomplex");
    replace_node(self.make(gpu_real_if_possible, m_node));
  }
  return gpu_is_complex(type());
}

bool gpu_value::is_true() const {
  // Octave's own files test their arguments, which a replay can do again.
  const bool is_recorded = the_context()->recorder && running_code() == code::for_device;
  if (!is_recorded)
    gpu_refuse_recording(the_context(), "tests a gpuArray in a condition");
  const host_trip trip("condition");
  call self("gpuArray");
  gpu_node *x = self.any_node(as_value()), *zeros = nullptr;
  const gpu_status status = x->count > (is_recorded ? 0 : 1)
                                ? gpu_unary(self.scope(), GPU_OP_NOT, x, &zeros)
                                : GPU_DECLINED;
  if (status == GPU_DECLINED)
    return gathered("gpuArray").is_true();
  self.check(status);
  bool has_zero = false;
  self.check(gpu_holds_anywhere(zeros, &has_zero));
  return !has_zero;
}

octave_value gpu_value::gathered(const char *function) const {
  const host_trip trip(function);
  return call(function).host_value(as_value());
}

// Code that is not told the elements' class would take them for double, and answer in that class.
octave_value gpu_value::for_compiled_code() const {
  if (!is_shown_host_arrays() &&
      (issparse() || (numel() != 1 && std::string(gpu_dtype_class(type())) != "double")))
    refuse();
  // Built-ins read sizes and dimensions in this way.
  if (numel() == 1)
    return gathered("gpuArray");
  gpu_set_decline_reason("compiled code reads the array");
  const host_trip trip = note_fallback("gpuArray");
  return gathered("gpuArray");
}

} // namespace gpu
