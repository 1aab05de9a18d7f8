// One call from Octave into the core: its temporaries, and its errors.
#pragma once

#include <octave/oct.h>

#include <climits>
#include <string>
#include <vector>

#include "expr/expression.h"
#include "octave/value/hooks.h"
#include "octave/value/host_array.h"

namespace gpu {

// Thrown by a method, to leave the call to Octave on the host.
struct declined {};

class call {
public:
  enum class start { now, later };

  // `function` is the public name that errors begin with.
  explicit call(std::string function, start device = start::now);
  // The name must outlast the call. This spares the commonest operations a copy of it.
  struct lasting_name {
    const char *text;
  };
  explicit call(lasting_name function);
  call(const call &) = delete;
  call &operator=(const call &) = delete;
  ~call() { gpu_scope_close(&m_scope); }

  const std::string &function() const {
    if (m_function.empty())
      m_function = m_lasting_name;
    return m_function;
  }
  gpu_scope *scope() { return &m_scope; }
  void check(gpu_status status) const {
    if (status != GPU_OK)
      raise(status);
    // The core may have declined one way of working, and found another.
    gpu_set_decline_reason(nullptr);
  }
  void start_device() const;
  [[noreturn]] void fail(gpu_status status, const std::string &message) const;

  void decline_unless(bool condition) const {
    if (!condition)
      throw declined();
  }

  // A full numeric or logical value as an operand of an expression; anything else is declined.
  gpu_node *node(const octave_value &value);
  // Those of all the arguments from `first` on.
  std::vector<gpu_node *> nodes(const octave_value_list &args, int first);
  // As `node`, but sparse arrays and those of many dimensions pass too.
  gpu_node *any_node(const octave_value &value);
  // The node that a function of the core gives: make (gpu_binary, GPU_OP_ADD, a, b).
  template <typename Function, typename... Arguments>
  gpu_node *make(Function function, Arguments... arguments) {
    gpu_node *made = nullptr;
    check(function(scope(), arguments..., &made));
    return made;
  }
  // The node as a gpuArray.
  octave_value result(gpu_node *node);
  // The same elements, but to be made real if they have no imaginary part, as a function's are.
  gpu_node *narrowing(gpu_node *node);
  octave_value narrowing_result(gpu_node *node) { return result(narrowing(node)); }
  // A value with any gpuArray gathered, for small arguments such as sizes and dimensions.
  octave_value host_value(const octave_value &value);
  // A gpuArray with the values of a host array.
  octave_value upload(const octave_value &value, const char *name);

  // Evaluates a gpuArray, and borrows the data of a host value until the call ends.
  gpu_array *array(const octave_value &value, const char *name);
  // The same, but NULL for [].
  gpu_array *optional_array(const octave_value &value, const char *name);
  // The array as an Octave value: a gpuArray, or a host value.
  octave_value result(gpu_array *array, gpu_place place);
  // Unlike `result`, keeps a complex array complex when its imaginary parts are all zero.
  octave_value gather(gpu_array *array);

  // `value`, whose array is `array`, as a host value.
  octave_value on_host(const octave_value &value, gpu_array *array);

  // The rest are in small_arguments.cc. These four decline what they cannot give.
  // From 0.
  int64_t dimension(const octave_value &value);
  // From 0, and below GPU_MOST_DIMS.
  int plain_dimension(const octave_value &value);
  // A vector that is not empty.
  std::vector<int64_t> whole_numbers(const octave_value &value);
  int64_t whole_number(const octave_value &value);

  // In lower case.
  std::string option_name(const octave_value &value) const;
  // What follows the option name args(i).
  const octave_value &option_value(const octave_value_list &args, int i) const;

  // A real scalar that is finite and not negative; `fallback` for [].
  double nonnegative(const octave_value &value, const char *name, double fallback);
  // A whole number that is not negative, or Inf for no limit; `fallback` for [].
  int64_t count(const octave_value &value, const char *name, int64_t fallback);
  NDArray reals(const octave_value &value, const char *name);

private:
  void begin(start device) const;
  [[noreturn]] void raise(gpu_status status) const;
  gpu_node *existing_node(const octave_value &value, const char *name);
  double real_scalar(const octave_value &value, const char *name);

  mutable std::string m_function;
  const char *m_lasting_name = "";
  gpu_scope m_scope = gpu_scope_open(the_context());
  borrowed_arrays m_borrowed;
};

bool is_default(const octave_value &value);
// The device if any argument is a gpuArray, else the host.
gpu_place result_place(const octave_value_list &arguments);
// A value as an error message quotes it.
std::string describe(const octave_value &value);
std::string to_text(double value);

} // namespace gpu
