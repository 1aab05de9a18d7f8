#include "call.h"

#include <new>
#include <sstream>
#include <utility>

#include "core/device.h"
#include "core/elementwise.h"
#include "core/evaluate.h"
#include "core/memory.h"
#include "core/pending.h"
#include "core/transfer.h"
#include "gpu_value.h"
#include "host_array.h"

namespace gpu {

namespace {

std::exception_ptr parked_exception;
octave::interpreter *running_interpreter;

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

octave::interpreter &the_interpreter() {
  return *running_interpreter;
}

void install_core_hooks(octave::interpreter &interpreter) {
  running_interpreter = &interpreter;
  gpu_set_host_allocator(allocate_for_octave, release_for_octave);
  gpu_set_interrupt_check(check_for_interrupt);
}

gpu_status park_current_exception() {
  parked_exception = std::current_exception();
  return GPU_HOST_EXCEPTION;
}

call::call(std::string function, start device) : m_function(std::move(function)) {
  if (device == start::now)
    start_device();
}

void call::start_device() const {
  check(gpu_device_start());
  if (const char *reason = gpu_take_fallback_reason())
    warning_with_id("gpu:cpu-fallback", "%s: running on the CPU, because %s", m_function.c_str(),
                    reason);
}

void call::check(gpu_status status) const {
  if (status == GPU_HOST_EXCEPTION)
    std::rethrow_exception(std::exchange(parked_exception, nullptr));
  decline_unless(status != GPU_DECLINED);
  if (status != GPU_OK)
    fail(status, gpu_message());
}

void call::fail(gpu_status status, const std::string &message) const {
  error_with_id(gpu_status_id(status), "%s: %s", m_function.c_str(), message.c_str());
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

octave_value call::result(gpu_node *node) {
  if (!gpu_fusion_is_on())
    check(gpu_evaluate(node));
  return make_gpu_value(node);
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
  octave_value uploaded = result(array(value, name), GPU_DEVICE);
  as_gpu_value(uploaded)->node()->narrows = false;
  return uploaded;
}

int64_t call::dimension(const octave_value &value) {
  const octave_value number = host_value(value);
  decline_unless(number.is_real_scalar() && number.isnumeric());
  const double dim = number.double_value();
  decline_unless(dim >= 1 && dim <= INT_MAX && dim == std::floor(dim));
  return static_cast<int64_t>(dim) - 1;
}

gpu_array *call::array(const octave_value &value, const char *name) {
  gpu_array *array = nullptr;
  if (is_gpu_value(value)) {
    gpu_node *resident = existing_node(value, name);
    check(gpu_evaluate(resident));
    check(gpu_node_array(scope(), make(gpu_settle, resident), &array));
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
  if (array->place != GPU_HOST)
    check(gpu_array_copy_to(scope(), GPU_HOST, array, &array));
  return take_host_array(array);
}

octave_value call::on_host(const octave_value &value, gpu_array *array) {
  return is_gpu_value(value) ? gather(array) : value;
}

std::string call::option_name(const octave_value &value) const {
  if (!value.is_string() || value.ndims() > 2 || value.rows() > 1)
    fail(GPU_INVALID_INPUT, "expected an option name, not " + describe(value));
  return value.xtolower().string_value();
}

const octave_value &call::option_value(const octave_value_list &args, int i) const {
  if (i + 1 == args.length())
    fail(GPU_INVALID_INPUT, "option " + describe(args(i)) + " needs a value");
  return args(i + 1);
}

NDArray call::reals(const octave_value &value, const char *name) {
  if (!is_gpu_value(value) && value.is_real_scalar())
    return value.array_value();
  gpu_array *numbers = array(value, name);
  if (gpu_is_complex(numbers->type))
    fail(GPU_INVALID_INPUT, std::string(name) + " must be real, not complex");
  return on_host(value, numbers).array_value();
}

double call::real_scalar(const octave_value &value, const char *name) {
  if (value.ndims() != 2 || value.rows() != 1 || value.columns() != 1)
    fail(GPU_INVALID_INPUT, std::string(name) + " must be a real scalar, not " + describe(value));
  return reals(value, name)(0);
}

double call::nonnegative(const octave_value &value, const char *name, double fallback) {
  const double number = is_default(value) ? fallback : real_scalar(value, name);
  if (!(number >= 0 && std::isfinite(number)))
    fail(GPU_INVALID_INPUT,
         std::string(name) + " must be finite and nonnegative, not " + to_text(number));
  return number;
}

int64_t call::count(const octave_value &value, const char *name, int64_t fallback) {
  if (is_default(value))
    return fallback;
  const double number = real_scalar(value, name);
  if (!(number >= 0 && number == std::floor(number)))
    fail(GPU_INVALID_INPUT,
         std::string(name) + " must be a nonnegative integer, not " + to_text(number));
  return static_cast<int64_t>(std::min(number, 0x1p60));
}

bool is_default(const octave_value &value) {
  return value.isnumeric() && value.ndims() == 2 && value.is_zero_by_zero();
}

gpu_place result_place(const octave_value_list &arguments) {
  for (octave_idx_type i = 0; i < arguments.length(); i++)
    if (is_gpu_value(arguments(i)))
      return GPU_DEVICE;
  return GPU_HOST;
}

std::string describe(const octave_value &value) {
  if (value.is_string() && value.ndims() == 2 && value.rows() <= 1)
    return '"' + value.string_value() + '"';
  if (value.is_real_scalar())
    return to_text(value.double_value());
  return "a " + value.dims().str() + " " + value.class_name();
}

std::string to_text(double value) {
  std::ostringstream text;
  text << value;
  return std::isnan(value) ? "NaN" : std::isinf(value) ? (value > 0 ? "Inf" : "-Inf") : text.str();
}

} // namespace gpu
