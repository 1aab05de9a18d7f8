#include "octave/value/call.h"

#include <utility>

#include "expr/elementwise.h"
#include "expr/evaluate.h"
#include "expr/pending.h"
#include "expr/view.h"
#include "octave/value/gpu_value.h"
#include "octave/value/kept_uploads.h"
#include "octave/value/known_runs.h"
#include "octave/value/waiting_launch.h"
#include "ops/indexing/sequences.h"
#include "runtime/device.h"
#include "runtime/recording/recorder.h"
#include "runtime/transfer.h"

namespace gpu {

call::call(std::string function, start device) : m_function(std::move(function)) {
  begin(device);
}

call::call(lasting_name function) : m_lasting_name(function.text) {
  begin(start::now);
}

void call::begin(start device) const {
  if (const gpu_status status = waiting_launch::end(); status != GPU_OK)
    check(status);
  if (device == start::now)
    start_device();
}

void call::start_device() const {
  check(gpu_device_start(m_scope.context));
  drop_stale_uploads();
  drop_stale_runs();
  if (const char *reason = gpu_take_fallback_reason(m_scope.context))
    warning_with_id("gpu:cpu-fallback", "%s: running on the CPU, because %s", function().c_str(),
                    reason);
}

void call::raise(gpu_status status) const {
  if (status == GPU_HOST_EXCEPTION)
    throw_parked_exception();
  decline_unless(status != GPU_DECLINED);
  gpu_set_decline_reason(nullptr);
  fail(status, gpu_message());
}

void call::fail(gpu_status status, const std::string &message) const {
  error_with_id(gpu_status_id(status), "%s: %s", function().c_str(), message.c_str());
}

gpu_node *call::existing_node(const octave_value &value, const char *name) {
  const gpu_value *resident = as_gpu_value(value);
  const int64_t empty[] = {0, 0};
  if (!resident->node())
    return make(gpu_constant, GPU_DOUBLE, 0.0, gpu_shape{2, empty});
  if (!resident->exists())
    fail(GPU_INVALID_ARRAY, std::string(name) + " no longer exists: the device was reset");
  check(gpu_scope_keep_node(scope(), resident->node()));
  return resident->node();
}

gpu_node *call::any_node(const octave_value &value) {
  if (is_gpu_value(value))
    return existing_node(value, "a gpuArray");
  if (value.is_real_scalar() && value.is_double_type())
    return make(gpu_number, value.double_value());
  // A long range is cheaper to compute than to copy.
  if (value.is_range() && value.is_double_type() && value.numel() >= 4096) {
    const auto range = value.range_value();
    if (std::isfinite(range.base()) && std::isfinite(range.increment()))
      return make(gpu_range, range.base(), range.increment(), range.final_value(), value.numel());
  }
  decline_unless((value.isnumeric() || value.islogical()) && !value.isobject());
  gpu_node *uploaded = make(gpu_node_of, array(value, "an operand"));
  uploaded->narrows = false;
  return uploaded;
}

gpu_node *call::node(const octave_value &value) {
  decline_unless(!value.issparse());
  gpu_node *operand = any_node(value);
  decline_unless(gpu_node_is_plain(operand));
  return operand;
}

std::vector<gpu_node *> call::nodes(const octave_value_list &args, int first) {
  std::vector<gpu_node *> operands;
  for (int i = first; i < args.length(); i++)
    operands.push_back(node(args(i)));
  return operands;
}

octave_value call::result(gpu_node *node) {
  check(gpu_node_returned(node));
  return make_gpu_value(node);
}

gpu_node *call::narrowing(gpu_node *node) {
  return make(gpu_reshape, node, node->shape);
}

octave_value call::host_value(const octave_value &value) {
  if (!is_gpu_value(value))
    return value;
  gpu_node *resident = existing_node(value, "the gpuArray");
  check(gpu_evaluate(resident));
  octave_value gathered = gather(resident->array);
  if (resident->narrows)
    gathered.maybe_mutate();
  return gathered;
}

octave_value call::upload(const octave_value &value, const char *name) {
  if (is_gpu_value(value)) {
    existing_node(value, name);
    return value;
  }
  gpu_array *on_host = array(value, name);
  octave_value uploaded = result(on_host, GPU_DEVICE);
  gpu_glance_at(on_host, as_gpu_value(uploaded)->node());
  as_gpu_value(uploaded)->node()->narrows = false;
  return uploaded;
}

gpu_array *call::array(const octave_value &value, const char *name) {
  gpu_array *array = nullptr;
  if (is_gpu_value(value)) {
    gpu_node *resident = existing_node(value, name);
    check(gpu_evaluate(resident));
    check(gpu_node_array(scope(), make(gpu_real_if_possible, resident), &array));
    return array;
  }
  if (!(value.isnumeric() || value.islogical()))
    fail(GPU_INVALID_INPUT,
         std::string(name) + " must be a numeric or logical array, not " + value.class_name());
  check(borrow_host_array(scope(), value, m_borrowed, &array));
  return array;
}

gpu_array *call::optional_array(const octave_value &value, const char *name) {
  return is_default(value) ? nullptr : array(value, name);
}

octave_value call::result(gpu_array *array, gpu_place place) {
  if (place == GPU_HOST) {
    octave_value value = gather(array);
    value.maybe_mutate();
    return value;
  }
  if (array->place != GPU_DEVICE)
    check(gpu_array_copy_to(scope(), GPU_DEVICE, array, &array));
  return make_gpu_value(make(gpu_node_of, array));
}

octave_value call::gather(gpu_array *array) {
  if (array->place != GPU_HOST) {
    gpu_refuse_recording(the_context(), "brings a gpuArray's values to the host");
    check(gpu_array_copy_to(scope(), GPU_HOST, array, &array));
  }
  return take_host_array(array);
}

octave_value call::on_host(const octave_value &value, gpu_array *array) {
  return is_gpu_value(value) ? gather(array) : value;
}

} // namespace gpu
