#include "linalg/functions/covariance.h"

#include "expr/evaluate.h"
#include "expr/formula.h"
#include "linalg/matrices.h"
#include "linalg/product.h"
#include "ops/indexing/shapes.h"

// Below this many elements, a centred copy costs less than the wait that could avoid it.
enum { FEWEST_TO_SURVEY = 1 << 18 };

// The sums of the columns, and whether the means are so small beside the spread that taking them
// out of x'*x afterwards cancels three bits at most. NaN, Inf and overflow all fail that test.
static gpu_status survey(gpu_scope *scope, gpu_node *x, gpu_node **sums, bool *needs_centring) {
  gpu_formula f = {scope, GPU_OK};
  gpu_node *both =
      gpu_f_reduce(&f, GPU_SUM, gpu_f_apply(&f, GPU_OP_COMPLEX, x, gpu_f_square(&f, x)), 1);
  *sums = gpu_f_unary(&f, GPU_OP_REAL, both);
  gpu_node *share =
      gpu_f_binary(&f, GPU_OP_DIVIDE, gpu_f_square(&f, *sums), gpu_f_unary(&f, GPU_OP_IMAG, both));
  gpu_node *is_small = gpu_f_binary(
      &f, GPU_OP_AND, gpu_f_with(&f, GPU_OP_LESS, share, 0.875 * (double)gpu_extent(x, 0)),
      gpu_f_unary(&f, GPU_OP_ISFINITE, both));
  gpu_node *is_large = gpu_f_unary(&f, GPU_OP_NOT, is_small);
  GPU_TRY(f.status);
  return gpu_holds_anywhere(is_large, needs_centring);
}

gpu_status gpu_covariance(gpu_scope *scope, gpu_node *x, bool population, gpu_node **result) {
  const double rows = (double)gpu_extent(x, 0);
  gpu_formula f = {scope, GPU_OK};
  gpu_node *sums = NULL, *products = NULL;
  bool needs_centring = true;
  if (x->type == GPU_DOUBLE && x->count >= FEWEST_TO_SURVEY && gpu_extent(x, 1) > 1)
    GPU_TRY(survey(scope, x, &sums, &needs_centring));
  else
    sums = gpu_f_reduce(&f, GPU_SUM, x, 1);
  if (needs_centring) {
    gpu_node *means = gpu_f_with(&f, GPU_OP_DIVIDE, sums, rows);
    GPU_TRY(f.status);
    GPU_TRY(gpu_evaluate(means));
    GPU_TRY(gpu_binary(scope, GPU_OP_SUBTRACT, x, means, &x));
  }
  GPU_TRY(gpu_product(scope, x, GPU_ADJOINT, x, GPU_AS_STORED, &products));
  if (!needs_centring) {
    gpu_node *column = NULL;
    GPU_TRY(gpu_transpose(scope, sums, &column));
    gpu_node *excess = gpu_f_binary(&f, GPU_OP_MULTIPLY, column, sums);
    products =
        gpu_f_binary(&f, GPU_OP_SUBTRACT, products, gpu_f_with(&f, GPU_OP_DIVIDE, excess, rows));
  }
  return gpu_f_finish(&f, gpu_f_with(&f, GPU_OP_DIVIDE, products, rows - !population), result);
}

gpu_status gpu_correlation(gpu_scope *scope, gpu_node *x, gpu_node **result) {
  const int64_t n = gpu_extent(x, 1);
  gpu_node *c = NULL, *variances = NULL, *across = NULL;
  GPU_TRY(gpu_covariance(scope, x, false, &c));
  GPU_TRY(gpu_diagonal_of(scope, c, 0, &variances));
  gpu_formula f = {scope, GPU_OK};
  gpu_node *down = gpu_f_apply(&f, GPU_OP_SQRT, variances, NULL);
  // A column's correlation with itself is 1 unless it holds NaN, even if it is constant.
  gpu_node *has_nan = gpu_f_reduce(&f, GPU_ANY, gpu_f_unary(&f, GPU_OP_ISNAN, x), 1);
  gpu_node *own = gpu_f_replace(&f, gpu_f_cast(&f, x->type, gpu_f_number(&f, 1)), has_nan, NAN);
  GPU_TRY(f.status);
  GPU_TRY(gpu_transpose(scope, down, &across));
  c = gpu_f_binary(&f, GPU_OP_DIVIDE, c, gpu_f_binary(&f, GPU_OP_MULTIPLY, down, across));
  GPU_TRY(f.status);
  return gpu_where_index(scope, GPU_OP_EQUAL, n, n, own, c, result);
}
