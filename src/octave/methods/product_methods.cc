// Matrix products, quotients and powers.
#include "octave/methods/product_methods.h"

#include "base/host_rules.h"
#include "expr/elementwise.h"
#include "expr/view.h"
#include "linalg/linear_solve.h"
#include "linalg/matrices.h"
#include "linalg/matrix_operators.h"
#include "linalg/product.h"
#include "octave/interpreter/registration.h"
#include "octave/methods/listed_methods.h"
#include "octave/value/gpu_value.h"
#include "octave/value/methods.h"
#include "octave/value/sparse_access.h"
#include "sparse/arithmetic.h"
#include "sparse/dense_solve.h"
#include "sparse/sparse.h"
#include "sparse/sparse_product.h"
#include "sparse/substitution.h"

namespace gpu {

namespace {

// The number of elements of a sparse matrix may overflow.
bool has_one_element(const octave_value &value) {
  return value.issparse() ? value.dims().all_ones() : value.numel() == 1;
}

bool is_scalar(const octave_value &value) {
  return !value.issparse() && value.numel() == 1;
}

bool is_structured(const octave_value &value) {
  return value.is_diag_matrix() || value.is_perm_matrix();
}

// m*x or m\x for a diagonal or permutation matrix on the host; with `on_right`, x*m or x/m.
gpu_node *apply_structured(call &self, const octave_value &m, bool divides, bool on_right,
                           const octave_value &other) {
  // Of a single row or column, `diag` would make a matrix.
  self.decline_unless(std::min(m.rows(), m.columns()) > 1);
  const bool is_diagonal = m.is_diag_matrix();
  const Array<octave_idx_type> order =
      is_diagonal ? Array<octave_idx_type>() : m.perm_matrix_value().col_perm_vec();
  const gpu_structured_matrix matrix = {
      {m.rows(), m.columns()}, is_diagonal ? self.node(m.diag(0)) : nullptr, order.data()};
  return self.make(gpu_apply_structured, &matrix, divides, on_right, self.node(other));
}

// Of two matrices, of which one or both are sparse.
gpu_node *multiply_sparse(call &self, const octave_value &a, gpu_form a_form, const octave_value &b,
                          gpu_form b_form) {
  gpu_node *left = sparse_operand(self, a), *right = sparse_operand(self, b);
  if (!gpu_node_is_sparse(right))
    return self.make(gpu_sparse_product, left, a_form, self.make(gpu_in_form, b_form, right));
  if (!gpu_node_is_sparse(left))
    return self.make(gpu_full_times_sparse, left, a_form, right, b_form);
  left = self.make(gpu_sparse_transpose, left, a_form);
  return self.make(gpu_sparse_times_sparse, left, self.make(gpu_sparse_transpose, right, b_form));
}

gpu_node *multiply(call &self, const octave_value &a, gpu_form a_form, const octave_value &b,
                   gpu_form b_form) {
  self.decline_unless(!has_one_element(a) && !has_one_element(b) && a.ndims() == 2 &&
                      b.ndims() == 2);
  if (a.issparse() || b.issparse())
    return multiply_sparse(self, a, a_form, b, b_form);
  self.decline_unless(!is_structured(a) && !is_structured(b));
  gpu_node *left = self.node(a);
  return self.make(gpu_product, left, a_form, self.node(b), b_form);
}

// As in lambda * eye (n).
octave_value scale_diagonal(call &self, gpu_op op, const octave_value &a, const octave_value &b) {
  const bool is_left = a.is_diag_matrix();
  const octave_value &m = is_left ? a : b;
  gpu_node *number = self.node(is_left ? b : a);
  self.decline_unless((op == GPU_OP_MULTIPLY || is_left) && gpu_is_float(number->type) &&
                      std::min(m.rows(), m.columns()) > 1);
  gpu_node *values = self.make(gpu_binary, op, self.node(m.diag(0)), number);
  if (m.rows() > m.columns())
    values = self.make(gpu_transpose, values);
  gpu_node *others = GPU_HOST_SCALES_UNSTORED_ZEROS
                         ? self.make(gpu_cast, values->type,
                                     self.make(gpu_binary, op, self.make(gpu_number, 0.0), number))
                         : nullptr;
  return self.narrowing_result(
      self.make(gpu_where_index, GPU_OP_EQUAL, m.rows(), m.columns(), values, others));
}

octave_value by_elements(call &self, gpu_op op, const octave_value &a, const octave_value &b) {
  if (is_structured(a) || is_structured(b)) {
    self.decline_unless(a.is_diag_matrix() || b.is_diag_matrix());
    return scale_diagonal(self, op, a, b);
  }
  gpu_node *left = self.node(a);
  return self.result(self.make(gpu_binary_folded, op, left, self.node(b)));
}

octave_value_list mtimes(call &self, arguments args, int) {
  const octave_value &a = args(0), &b = args(1);
  if (is_scalar(a) || is_scalar(b))
    return by_elements(self, GPU_OP_MULTIPLY, a, b);
  if (is_structured(a))
    return self.result(apply_structured(self, a, false, false, b));
  if (is_structured(b))
    return self.result(apply_structured(self, b, false, true, a));
  return self.result(multiply(self, a, GPU_AS_STORED, b, GPU_AS_STORED));
}

octave_value_list mldivide(call &self, arguments args, int) {
  if (is_scalar(args(0)))
    return by_elements(self, GPU_OP_DIVIDE, args(1), args(0));
  if (is_structured(args(0)))
    return self.result(apply_structured(self, args(0), true, false, args(1)));
  gpu_node *a = self.node(args(0));
  return self.result(self.make(gpu_solve, a, self.node(args(1))));
}

octave_value_list mrdivide(call &self, arguments args, int) {
  if (is_scalar(args(1)))
    return by_elements(self, GPU_OP_DIVIDE, args(0), args(1));
  if (is_structured(args(1)))
    return self.result(apply_structured(self, args(1), true, true, args(0)));
  gpu_node *a = self.node(args(1));
  return self.result(self.make(gpu_solve_on_right, self.node(args(0)), a));
}

octave_value_list mpower(call &self, arguments args, int) {
  if (is_scalar(args(0)) && is_scalar(args(1)))
    return by_elements(self, GPU_OP_POWER, args(0), args(1));
  self.decline_unless(is_scalar(args(1)) && !is_structured(args(0)));
  gpu_node *a = self.node(args(0));
  const octave_value exponent = self.host_value(args(1));
  self.decline_unless(exponent.isfloat() && exponent.isreal());
  return self.result(self.make(gpu_mpower, a, exponent.double_value(), exponent.is_single_type()));
}

// With a sparse matrix, one that is sparse and 1x1 acts as a number.
octave_value scale_sparse(call &self, gpu_op op, const octave_value &a, const octave_value &b) {
  gpu_node *matrix = sparse_operand(self, a), *number = sparse_operand(self, b);
  number = self.make(gpu_sparse_to_full, number);
  if (b.issparse())
    self.check(gpu_sparse_require_finite(self.scope(), number));
  return self.result(
      self.make(gpu_node_is_sparse(matrix) ? gpu_sparse_binary : gpu_binary, op, matrix, number));
}

octave_value_list sparse_mtimes(call &self, arguments args, int) {
  const octave_value &a = args(0), &b = args(1);
  if (has_one_element(a) && (!has_one_element(b) || !a.issparse()))
    return scale_sparse(self, GPU_OP_MULTIPLY, b, a);
  if (has_one_element(b))
    return scale_sparse(self, GPU_OP_MULTIPLY, a, b);
  return self.result(multiply(self, a, GPU_AS_STORED, b, GPU_AS_STORED));
}

octave_value_list sparse_mldivide(call &self, arguments args, int) {
  if (is_scalar(args(0)))
    return scale_sparse(self, GPU_OP_DIVIDE, args(1), args(0));
  self.decline_unless(!is_structured(args(1)));
  gpu_node *b = self.node(args(1));
  return self.result(self.make(gpu_sparse_substitute, sparse_operand(self, args(0)), b));
}

octave_value_list sparse_mrdivide(call &self, arguments args, int) {
  if (is_scalar(args(1)))
    return scale_sparse(self, GPU_OP_DIVIDE, args(0), args(1));
  self.decline_unless(!is_structured(args(0)) && args(0).ndims() == 2);
  gpu_node *b = self.make(gpu_transpose, self.node(args(0)));
  gpu_node *a = self.make(gpu_sparse_transpose, sparse_operand(self, args(1)), GPU_TRANSPOSED);
  return self.result(self.make(gpu_transpose, self.make(gpu_sparse_substitute, a, b)));
}

// For what substitution has declined.
template <bool on_right>
octave_value_list divide_as_full(call &self, arguments args, int) {
  const octave_value &divisor = args(on_right), &other = args(!on_right);
  self.decline_unless(!is_structured(divisor) && !is_structured(other) && divisor.ndims() == 2 &&
                      other.ndims() == 2);
  const auto turned = [&](gpu_node *x) {
    return !on_right               ? x
           : gpu_node_is_sparse(x) ? self.make(gpu_sparse_transpose, x, GPU_TRANSPOSED)
                                   : self.make(gpu_transpose, x);
  };
  gpu_node *a = turned(sparse_operand(self, divisor)), *b = turned(sparse_operand(self, other));
  return self.result(turned(self.make(gpu_sparse_solve_as_full, a, b)));
}

// For what is too large to be made full. If it declines too, the earlier reason stands.
octave_value_list divide_by_iterating(call &self, arguments args, int nargout) {
  const char *reason = gpu_take_decline_reason();
  try {
    return run_composed(self, args, nargout);
  } catch (const declined &) {
    gpu_set_decline_reason(reason);
    throw;
  }
}

octave_value_list sparse_mpower(call &self, arguments args, int) {
  self.decline_unless(!args(1).issparse() && !args(0).isempty());
  gpu_node *a = sparse_operand(self, args(0));
  return self.result(self.make(gpu_sparse_power, a, self.whole_number(args(1))));
}

const sparse_method_table sparse_methods = {
    {"mtimes", sparse_mtimes, 2, 2},          {"mldivide", sparse_mldivide, 2, 2},
    {"mrdivide", sparse_mrdivide, 2, 2},      {"mldivide", divide_as_full<false>, 2, 2},
    {"mrdivide", divide_as_full<true>, 2, 2}, {"mldivide", divide_by_iterating, 2, 2},
    {"mrdivide", divide_by_iterating, 2, 2},  {"mpower", sparse_mpower, 2, 2},
};

const method_table product_methods = {
    {"mtimes", mtimes, 2, 2},
    {"mldivide", mldivide, 2, 2},
    {"mrdivide", mrdivide, 2, 2},
    {"mpower", mpower, 2, 2},
};

octave_value transposed(const octave_value &x, gpu_form form) {
  if (form == GPU_AS_STORED)
    return x;
  return octave::unary_op(
      form == GPU_ADJOINT ? octave_value::op_hermitian : octave_value::op_transpose, x);
}

// Octave's parser makes one operator of a'*b, so the transpose need never exist.
template <gpu_form a_form, gpu_form b_form>
octave_value compound_product(const octave_base_value &left, const octave_base_value &right) {
  const octave_value a = reference_to(left), b = reference_to(right);
  const auto in_two_steps = [&] {
    return octave::binary_op(octave_value::op_mul, transposed(a, a_form), transposed(b, b_form));
  };
  // Declining costs more than all the rest of x' * 2.
  if (has_one_element(a) || has_one_element(b))
    return in_two_steps();
  try {
    call self("mtimes");
    return self.result(multiply(self, a, a_form, b, b_form));
  } catch (const declined &) {
    return in_two_steps();
  }
}

} // namespace

void install_compound_products(int left, int right) {
  register_operator(octave_value::op_trans_mul, left, right,
                    compound_product<GPU_TRANSPOSED, GPU_AS_STORED>);
  register_operator(octave_value::op_herm_mul, left, right,
                    compound_product<GPU_ADJOINT, GPU_AS_STORED>);
  register_operator(octave_value::op_mul_trans, left, right,
                    compound_product<GPU_AS_STORED, GPU_TRANSPOSED>);
  register_operator(octave_value::op_mul_herm, left, right,
                    compound_product<GPU_AS_STORED, GPU_ADJOINT>);
}

} // namespace gpu
