// Each operator on a gpuArray is a call of the function that names it.
#include "octave/methods/operators.h"

#include <octave/ov-scalar.h>

#include <utility>

#include "linalg/product.h"
#include "octave/interpreter/callers.h"
#include "octave/interpreter/registration.h"
#include "octave/methods/product_methods.h"
#include "octave/value/fallback.h"
#include "octave/value/gpu_value.h"
#include "octave/value/masked.h"
#include "octave/value/methods.h"

namespace gpu {

namespace {

bool is_host_number(const octave_base_value &x) {
  return x.type_id() == octave_scalar::static_type_id();
}

// A number that meets singles is rounded at once, which saves a node.
gpu_node *operand_beside(call &self, gpu_op op, const octave_value &x, const octave_value &other) {
  const gpu_value *array = is_host_number(x.get_rep()) ? as_gpu_value(other) : nullptr;
  if (!array || op == GPU_OP_POWER || array->type() != GPU_SINGLE)
    return self.node(x);
  const int64_t dims[] = {1, 1};
  return self.make(gpu_constant, GPU_SINGLE, x.double_value(), gpu_shape{2, dims});
}

// Making lists of arguments and results would be a twentieth of the cost of a small sum.
octave_value without_lists(const char *name, gpu_op op, const octave_value &a,
                           const octave_value &b) {
  try {
    call self(call::lasting_name{name});
    return self.result(self.make(gpu_binary_folded, op, operand_beside(self, op, a, b),
                                 operand_beside(self, op, b, a)));
  } catch (const declined &) {
    return dispatch(name, ovl(a, b), 1)(0);
  }
}

octave_value masked_operator(int op, const octave_value &a, const octave_value &b) {
  switch (op) {
  case octave_value::op_add: return masked_binary("plus", GPU_OP_ADD, a, b);
  case octave_value::op_sub: return masked_binary("minus", GPU_OP_SUBTRACT, a, b);
  case octave_value::op_el_mul: return masked_binary("times", GPU_OP_MULTIPLY, a, b);
  case octave_value::op_mul:
    return masked_binary("mtimes", GPU_OP_MULTIPLY, a, b, scalar_operand::either);
  case octave_value::op_div:
    return masked_binary("mrdivide", GPU_OP_DIVIDE, a, b, scalar_operand::second);
  default: return {};
  }
}

template <int op>
octave_value device_binary(const octave_base_value &a, const octave_base_value &b) {
  if (gpu_value::any_is_postponed())
    if (auto masked = masked_operator(op, reference_to(a), reference_to(b)); masked.is_defined())
      return masked;
  if (op == octave_value::op_add)
    return without_lists("plus", GPU_OP_ADD, reference_to(a), reference_to(b));
  if (op == octave_value::op_sub)
    return without_lists("minus", GPU_OP_SUBTRACT, reference_to(a), reference_to(b));
  if (op == octave_value::op_el_mul)
    return without_lists("times", GPU_OP_MULTIPLY, reference_to(a), reference_to(b));
  const bool number_on_right = is_host_number(b) && !a.issparse();
  const bool has_number = number_on_right || (is_host_number(a) && !b.issparse());
  if (op == octave_value::op_mul && has_number)
    return without_lists("mtimes", GPU_OP_MULTIPLY, reference_to(a), reference_to(b));
  if (op == octave_value::op_div && number_on_right)
    return without_lists("mrdivide", GPU_OP_DIVIDE, reference_to(a), reference_to(b));
  if (op == octave_value::op_el_pow && has_number && !gpu_value::any_is_postponed())
    return without_lists("power", GPU_OP_POWER, reference_to(a), reference_to(b));
  static const dispatcher function(octave_value::binary_op_fcn_name(octave_value::binary_op(op)));
  return function(ovl(reference_to(a), reference_to(b)), 1)(0);
}

template <int op>
octave_value binary_operator(const octave_base_value &a, const octave_base_value &b) {
  if (running_code() != code::for_host)
    return device_binary<op>(a, b);
  return call_gathered(octave_value::binary_op_fcn_name(octave_value::binary_op(op)),
                       ovl(reference_to(a), reference_to(b)), 1)(0);
}

template <int op>
octave_value unary_operator(const octave_base_value &x) {
  if (running_code() == code::for_host)
    return call_gathered(octave_value::unary_op_fcn_name(octave_value::unary_op(op)),
                         ovl(reference_to(x)), 1)(0);
  static const dispatcher function(octave_value::unary_op_fcn_name(octave_value::unary_op(op)));
  return function(ovl(reference_to(x)), 1)(0);
}

template <int op>
void step_by_one(octave_base_value &x) {
  const octave_value stepped = device_binary<op>(x, octave_value(1.0).get_rep());
  auto &value = static_cast<gpu_value &>(x);
  value.replace_node(as_gpu_value(stepped)->node());
  value.maybe_economize();
}

template <int... ops>
void install_binary(int a, int b, std::integer_sequence<int, ops...>) {
  (register_operator(octave_value::binary_op(ops), a, b, binary_operator<ops>), ...);
  install_compound_products(a, b);
}

template <int... ops>
void install_unary(int type, std::integer_sequence<int, ops...>) {
  (register_operator(octave_value::unary_op(ops), type, unary_operator<ops>), ...);
}

} // namespace

void install_operators() {
  const int own = gpu_value::static_type_id();
  const auto binary_ops = std::make_integer_sequence<int, octave_value::op_el_or + 1>();
  for (int other = 0; other < own; other++) {
    install_binary(own, other, binary_ops);
    install_binary(other, own, binary_ops);
  }
  install_binary(own, own, binary_ops);
  install_unary(own, std::make_integer_sequence<int, octave_value::op_hermitian + 1>());
  register_operator(octave_value::op_incr, own, step_by_one<octave_value::op_add>);
  register_operator(octave_value::op_decr, own, step_by_one<octave_value::op_sub>);
}

} // namespace gpu
