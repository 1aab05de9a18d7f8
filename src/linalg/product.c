#include "linalg/product.h"

#include "backend/in_turn.h"
#include "base/memory.h"
#include "expr/elementwise.h"
#include "expr/evaluate.h"
#include "expr/reduce.h"
#include "expr/scheduler.h"
#include "linalg/fused_products.h"
#include "linalg/known_diagonal.h"
#include "linalg/matrices.h"
#include "linalg/tiled_product.h"
#include "runtime/device.h"

// A product is gain * operands[0] * operands[1]. An update is gain * operands[0] + operands[1],
// where the first is a product and the second is optional.
static double gain_of(const gpu_node *node) {
  return node->parameters[0].doubles[0];
}

static gpu_status defer(gpu_scope *scope, gpu_whole_work run, gpu_shape shape, double gain,
                        gpu_node *first, gpu_node *second, gpu_node **result) {
  GPU_TRY(gpu_whole(scope, first->type, shape, run, (gpu_node *[]){first, second, NULL}, result));
  (*result)->parameters[0].doubles[0] = gain;
  return GPU_OK;
}

// What is added goes in by its own kernel: BLAS would not read a matrix whose factor is zero.
static gpu_status multiply(gpu_scope *scope, const gpu_node *product, double gain, gpu_node *added,
                           gpu_array **result) {
  gpu_node *a = product->operands[0], *b = product->operands[1];
  if (gpu_suits_tiles(a, a->dims[0], b->dims[1], a->dims[1]))
    return gpu_tiled_product(scope, (gpu_tiled_job){a, b, .gain = gain * gain_of(product), added},
                             result);
  gpu_gemm_job job = {product->type,
                      gpu_extent(a, 0),
                      gpu_extent(b, 1),
                      gpu_extent(a, 1),
                      1,
                      .c_column_stride = gpu_extent(a, 0),
                      .alpha = gain * gain_of(product),
                      .adds = added};
  gpu_array *source = NULL;
  GPU_TRY(gpu_locate(scope, a, &job.a, &source));
  GPU_TRY(gpu_locate(scope, b, &job.b, &source));
  GPU_TRY(added ? gpu_node_copy(scope, added, result)
                : gpu_array_new(scope, GPU_DEVICE, product->type, product->shape, result));
  job.c = (*result)->data;
  const gpu_status status = gpu_product_in_turn(scope, &job);
  GPU_REQUIRE(status != GPU_DECLINED, GPU_INVALID_INPUT,
              "a factor of a product (%s by %s) has a dimension too large for this Octave's BLAS",
              gpu_size_of(a->shape).text, gpu_size_of(b->shape).text);
  return status;
}

static gpu_status run_product(gpu_scope *scope, const gpu_node *node, gpu_array **result) {
  return multiply(scope, node, 1, NULL, result);
}

static gpu_status run_update(gpu_scope *scope, const gpu_node *node, gpu_array **result) {
  gpu_node *product = node->operands[0], *added = node->operands[1], *sum = NULL;
  if (product->kind == GPU_NODE_WHOLE && product->references == 1)
    return multiply(scope, product, gain_of(node), added, result);
  // Something else wants the product itself, which is then computed once for both.
  GPU_TRY(gpu_evaluate(product));
  GPU_TRY(gpu_binary_number(scope, GPU_OP_MULTIPLY, product, gain_of(node), &sum));
  if (added)
    GPU_TRY(gpu_binary(scope, GPU_OP_ADD, sum, added, &sum));
  return gpu_node_copy(scope, sum, result);
}

// Multiplies *gain by a real constant. One far from 1 may be there to prevent overflow, and BLAS
// would skip the whole product for a zero, so those stay where they were written.
static bool absorb(const gpu_node *constant, gpu_dtype type, double *gain) {
  if (constant->kind != GPU_NODE_CONSTANT || constant->count != 1 ||
      (constant->type != GPU_DOUBLE &&
       constant->type != gpu_float_type(gpu_is_single(type), false)))
    return false;
  const double joined = *gain * gpu_constant_value(constant).re;
  if (!(fabs(joined) >= 0x1p-24 && fabs(joined) <= 0x1p24))
    return false;
  *gain = joined;
  return true;
}

static gpu_node *without_gain(gpu_node *x, double *gain) {
  if (gpu_is_operation(x, GPU_OP_NEGATE) && gpu_equal_shapes(x->shape, x->operands[0]->shape)) {
    *gain = -*gain;
    return without_gain(x->operands[0], gain);
  }
  for (int i = 0; i < 2 && gpu_is_operation(x, GPU_OP_MULTIPLY); i++) {
    gpu_node *rest = x->operands[1 - i];
    if (rest->type == x->type && gpu_equal_shapes(x->shape, rest->shape) &&
        absorb(x->operands[i], x->type, gain))
      return without_gain(rest, gain);
  }
  return x;
}

// An expression is evaluated before it is transposed, so that X'*X evaluates X once.
static gpu_status take_factor(gpu_scope *scope, gpu_dtype type, gpu_form form, gpu_node **x,
                              double *gain, gpu_gemm_factor *place) {
  gpu_array *source = NULL;
  GPU_TRY(gpu_cast(scope, type, *x, x));
  *x = without_gain(*x, gain);
  GPU_TRY(gpu_scope_keep_node(scope, *x));
  GPU_TRY(gpu_locate(scope, *x, place, &source));
  GPU_TRY(gpu_in_form(scope, form, *x, x));
  return gpu_locate(scope, *x, place, &source);
}

// The variable keeps the recipe, and the product gets a copy.
static gpu_status copy_if_cheap(gpu_scope *scope, gpu_node **x) {
  if (!(*x)->named_at || !gpu_is_cheap_factor(*x))
    return GPU_OK;
  gpu_array *copy = NULL;
  GPU_TRY(gpu_node_copy(scope, *x, &copy));
  return gpu_node_of(scope, copy, x);
}

static bool are_adjoint(gpu_gemm_factor a, gpu_gemm_factor b) {
  return a.data == b.data && a.column_stride == b.column_stride &&
         ((a.form == GPU_ADJOINT && b.form == GPU_AS_STORED) ||
          (a.form == GPU_AS_STORED && b.form == GPU_ADJOINT));
}

// Inner and outer products of vectors are element-wise work, which fuses with what surrounds it.
static gpu_status vector_product(gpu_scope *scope, gpu_node *a, gpu_node *b, gpu_node **result) {
  if (gpu_extent(a, 1) == 1)
    return gpu_binary(scope, GPU_OP_MULTIPLY, a, b, result);
  gpu_node *terms = NULL;
  GPU_TRY(gpu_in_form(scope, GPU_TRANSPOSED, a, &a));
  GPU_TRY(gpu_binary(scope, GPU_OP_MULTIPLY, a, b, &terms));
  return gpu_reduce(scope, GPU_SUM, terms, GPU_ALL_DIMS, result, NULL);
}

// Two real products are half the work of a complex one, and leave the real factor as it is.
static gpu_status mixed_product(gpu_scope *scope, gpu_node *a, gpu_form a_form, gpu_node *b,
                                gpu_form b_form, gpu_node **result) {
  const bool left = gpu_is_complex(a->type);
  gpu_node *parts[2] = {NULL, NULL}, *z = NULL;
  GPU_TRY(gpu_in_form(scope, left ? a_form : b_form, left ? a : b, &z));
  for (int i = 0; i < 2; i++) {
    GPU_TRY(gpu_unary(scope, i == 0 ? GPU_OP_REAL : GPU_OP_IMAG, z, &parts[i]));
    GPU_TRY(left ? gpu_product(scope, parts[i], GPU_AS_STORED, b, b_form, &parts[i])
                 : gpu_product(scope, a, a_form, parts[i], GPU_AS_STORED, &parts[i]));
  }
  return gpu_binary(scope, GPU_OP_COMPLEX, parts[0], parts[1], result);
}

// The array of which a factor is a block or a transpose, if it is one and fills its buffer.
static gpu_array *array_behind(gpu_node *x) {
  double gain = 1;
  x = without_gain(x, &gain);
  const gpu_node *leaf = gpu_is_operation(x, GPU_OP_CONJ) ? x->operands[0] : x;
  if (leaf->kind != GPU_NODE_STORED && leaf->kind != GPU_NODE_VIEW)
    return NULL;
  const bool repeats =
      leaf->kind == GPU_NODE_VIEW && ((leaf->dims[0] > 1 && !leaf->walk.stride[0]) ||
                                      (leaf->dims[1] > 1 && !leaf->walk.stride[1]));
  return !repeats && gpu_array_bytes(leaf->array) == leaf->array->buffer->bytes ? leaf->array
                                                                                : NULL;
}

static gpu_status look_for_nonfinite(gpu_scope *scope, gpu_array *array) {
  gpu_node *whole = NULL;
  GPU_TRY(gpu_node_of(scope, array, &whole));
  const gpu_status status = gpu_require_finite(scope, whole);
  array->buffer->notes.finite = status == GPU_OK;
  return status == GPU_DECLINED ? GPU_OK : status;
}

// Whether a factor is real matters only where it meets Inf or NaN. What is found out about a matrix
// is noted with its memory, so that a loop of products with it does not wait.
static gpu_status real_factor_if_possible(gpu_scope *scope, gpu_node *other, gpu_node **x) {
  if (!(*x)->narrows)
    return GPU_OK;
  gpu_array *own = array_behind(*x), *met = array_behind(other);
  const bool is_whole = own && own->count == (*x)->count;
  if (is_whole && own->buffer->notes.has_imaginary)
    return GPU_OK;
  if (met && !met->buffer->notes.finite && other->count > (*x)->count)
    GPU_TRY(look_for_nonfinite(scope, met));
  if (met && met->buffer->notes.finite && !(*x)->suspect)
    return GPU_OK;
  if (is_whole)
    GPU_TRY(gpu_scope_keep(scope, own));
  GPU_TRY(gpu_real_if_possible(scope, *x, x));
  if (is_whole)
    own->buffer->notes.has_imaginary = gpu_is_complex((*x)->type);
  return GPU_OK;
}

// If `m` is known to be diagonal, the rows or columns of x are scaled. Otherwise it gives NULL.
static gpu_status scale_by_diagonal(gpu_scope *scope, gpu_node *m, gpu_form m_form, bool on_right,
                                    gpu_node *x, gpu_form x_form, gpu_node **result) {
  gpu_node *d = NULL;
  *result = NULL;
  GPU_TRY(gpu_known_diagonal(scope, m, &d));
  if (!d)
    return GPU_OK;
  if (m_form == GPU_ADJOINT)
    GPU_TRY(gpu_unary(scope, GPU_OP_CONJ, d, &d));
  GPU_TRY(gpu_in_form(scope, on_right ? GPU_TRANSPOSED : GPU_AS_STORED, d, &d));
  GPU_TRY(gpu_in_form(scope, x_form, x, &x));
  return gpu_scale_lines(scope, d, x, result);
}

gpu_status gpu_product(gpu_scope *scope, gpu_node *a, gpu_form a_form, gpu_node *b, gpu_form b_form,
                       gpu_node **result) {
  gpu_dtype type = GPU_DOUBLE;
  GPU_TRY(gpu_matrix_type(a, b, &type));
  const int a_turned = a_form != GPU_AS_STORED, b_turned = b_form != GPU_AS_STORED;
  const int64_t dims[] = {gpu_extent(a, a_turned), gpu_extent(b, !b_turned)};
  const int64_t depth = gpu_extent(a, !a_turned);
  GPU_DECLINE_UNLESS(depth == gpu_extent(b, b_turned));
  if (a->count == 0 || b->count == 0)
    return gpu_zeros(scope, gpu_float_type(gpu_is_single(type), false), dims[0], dims[1], result);
  if (depth == 1 || (dims[0] == 1 && dims[1] == 1)) {
    GPU_TRY(gpu_in_form(scope, a_form, a, &a));
    GPU_TRY(gpu_in_form(scope, b_form, b, &b));
    return vector_product(scope, a, b, result);
  }
  GPU_TRY(scale_by_diagonal(scope, a, a_form, false, b, b_form, result));
  if (!*result)
    GPU_TRY(scale_by_diagonal(scope, b, b_form, true, a, a_form, result));
  if (!*result && a->type == type && b->type == type && !gpu_is_complex(type))
    GPU_TRY(gpu_fused_product(scope, a, a_form, b, b_form, result));
  if (*result)
    return GPU_OK;
  const bool same = a == b;
  GPU_TRY(real_factor_if_possible(scope, b, &a));
  if (same)
    b = a;
  else
    GPU_TRY(real_factor_if_possible(scope, a, &b));
  type = gpu_common_float(a->type, b->type);
  if (gpu_is_complex(a->type) != gpu_is_complex(b->type))
    return mixed_product(scope, a, a_form, b, b_form, result);

  if (!same && !gpu_is_complex(type)) {
    GPU_TRY(copy_if_cheap(scope, &a));
    GPU_TRY(copy_if_cheap(scope, &b));
  }
  double gain = 1;
  gpu_gemm_factor left, right;
  GPU_TRY(gpu_cast(scope, type, a, &a));
  b = same ? a : b;
  GPU_TRY(take_factor(scope, type, a_form, &a, &gain, &left));
  GPU_TRY(take_factor(scope, type, b_form, &b, &gain, &right));
  GPU_TRY(defer(scope, run_product, (gpu_shape){2, dims}, gain, a, b, result));
  // As in Octave, X'*X is Hermitian to the last bit, which eig and the solvers look for.
  if (dims[0] == dims[1] && are_adjoint(left, right)) {
    GPU_TRY(gpu_evaluate(*result));
    return gpu_hermitian(scope, *result, result);
  }
  return GPU_OK;
}

// The product in a real node that can still take in a factor or a term; otherwise NULL. Complex
// BLAS would turn an infinite term into NaN.
static gpu_node *open_product(gpu_node *x, double *gain) {
  *gain = 1;
  if (x->kind != GPU_NODE_WHOLE || gpu_is_complex(x->type))
    return NULL;
  if (x->run == run_update && !x->operands[1]) {
    *gain = gain_of(x);
    return x->operands[0];
  }
  return x->run == run_product ? x : NULL;
}

static gpu_status fold(gpu_scope *scope, gpu_op op, gpu_node *a, gpu_node *b, gpu_node **result) {
  double gain = 1;
  gpu_node *product = open_product(a, &gain), *other = b;
  const bool comes_first = product;
  if (!comes_first) {
    product = open_product(b, &gain);
    other = a;
  }
  GPU_DECLINE_UNLESS(product);
  if (op == GPU_OP_MULTIPLY) {
    GPU_DECLINE_UNLESS(absorb(other, product->type, &gain));
    return defer(scope, run_update, product->shape, gain, product, NULL, result);
  }
  GPU_DECLINE_UNLESS((op == GPU_OP_ADD || op == GPU_OP_SUBTRACT) && other->type == product->type &&
                     gpu_equal_shapes(other->shape, product->shape) &&
                     other->kind != GPU_NODE_WHOLE);
  if (op == GPU_OP_SUBTRACT && comes_first)
    GPU_TRY(gpu_unary(scope, GPU_OP_NEGATE, other, &other));
  else if (op == GPU_OP_SUBTRACT)
    gain = -gain;
  return defer(scope, run_update, product->shape, gain, product, other, result);
}

gpu_status gpu_binary_folded(gpu_scope *scope, gpu_op op, gpu_node *a, gpu_node *b,
                             gpu_node **result) {
  const gpu_status status = fold(scope, op, a, b, result);
  return status == GPU_DECLINED ? gpu_binary(scope, op, a, b, result) : status;
}

// Replaces the reference in *x by one to x*y. A scope of its own frees each power when it is done.
static gpu_status multiply_by(gpu_node **x, gpu_node *y) {
  gpu_scope scope = gpu_scope_open(y->context);
  gpu_node *product = NULL;
  gpu_status status = gpu_product(&scope, *x, GPU_AS_STORED, y, GPU_AS_STORED, &product);
  if (status == GPU_OK)
    status = gpu_evaluate(product);
  if (status == GPU_OK) {
    gpu_node_retain(product);
    gpu_node_release(*x);
    *x = product;
  }
  gpu_scope_close(&scope);
  return status;
}

gpu_status gpu_matrix_power(gpu_scope *scope, gpu_node *a, int64_t power, gpu_node **result) {
  if (power == 0)
    return gpu_identity(scope, gpu_float_type(gpu_is_single(a->type), false), gpu_extent(a, 0),
                        result);
  gpu_status status = GPU_OK;
  *result = gpu_node_retain(a);
  for (int bit = 62 - __builtin_clzll(power); bit >= 0 && status == GPU_OK; bit--) {
    status = multiply_by(result, *result);
    if (status == GPU_OK && (power >> bit & 1))
      status = multiply_by(result, a);
  }
  if (status == GPU_OK)
    status = gpu_scope_keep_node(scope, *result);
  gpu_node_release(*result);
  return status;
}
