// Reads the arguments that steer a call: options, sizes, dimensions and tolerances.
#include <sstream>

#include "octave/value/call.h"
#include "octave/value/gpu_value.h"

namespace gpu {

int64_t call::dimension(const octave_value &value) {
  const octave_value number = host_value(value);
  decline_unless(number.is_real_scalar() && number.isnumeric());
  const double dim = number.double_value();
  decline_unless(dim >= 1 && dim <= INT_MAX && dim == std::floor(dim));
  return static_cast<int64_t>(dim) - 1;
}

std::vector<int64_t> call::whole_numbers(const octave_value &value) {
  decline_unless(value.isnumeric() && value.isreal() && !value.isempty() &&
                 value.dims().isvector());
  const NDArray numbers = host_value(value).array_value();
  std::vector<int64_t> wholes(numbers.numel());
  for (octave_idx_type k = 0; k < numbers.numel(); k++) {
    decline_unless(std::abs(numbers(k)) < 0x1p53 && numbers(k) == std::floor(numbers(k)));
    wholes[k] = static_cast<int64_t>(numbers(k));
  }
  return wholes;
}

int64_t call::whole_number(const octave_value &value) {
  decline_unless(value.dims().numel() == 1);
  return whole_numbers(value)[0];
}

int call::plain_dimension(const octave_value &value) {
  const int64_t dim = dimension(value);
  decline_unless(dim < GPU_MOST_DIMS);
  return static_cast<int>(dim);
}

std::string call::option_name(const octave_value &value) const {
  if (!value.is_string() || value.ndims() > 2 || value.rows() > 1)
    fail(GPU_INVALID_INPUT, "expected an option name, not " + describe(value));
  std::string name = value.string_value();
  for (char &letter : name)
    letter = char(std::tolower(static_cast<unsigned char>(letter)));
  return name;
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
