#include "linalg/fused_products.h"

#include "expr/evaluate.h"
#include "expr/formula.h"
#include "expr/scheduler.h"
#include "linalg/tiled_product.h"
#include "ops/indexing/shapes.h"

enum { MOST_DEPTH = 4, LEAST_SPREAD = 1 << 18 };

// Each element of the factor is about to be read many times.
static gpu_status stored_in_form(gpu_scope *scope, gpu_form form, gpu_node **x) {
  if ((*x)->kind != GPU_NODE_VIEW)
    GPU_TRY(gpu_evaluate(*x));
  return gpu_in_form(scope, form, *x, x);
}

static gpu_status sum_of_outer_products(gpu_scope *scope, gpu_node *a, gpu_form a_form, gpu_node *b,
                                        gpu_form b_form, gpu_node **result) {
  GPU_TRY(stored_in_form(scope, a_form, &a));
  GPU_TRY(stored_in_form(scope, b_form, &b));
  gpu_formula f = {scope, GPU_OK};
  gpu_node *sum = NULL;
  for (int64_t k = 0; k < a->dims[1]; k++) {
    gpu_node *column = NULL, *row = NULL;
    GPU_TRY(gpu_slice(scope, a, 1, k, &column));
    GPU_TRY(gpu_slice(scope, b, 0, k, &row));
    gpu_node *term = gpu_f_binary(&f, GPU_OP_MULTIPLY, column, row);
    sum = k == 0 ? term : gpu_f_binary(&f, GPU_OP_ADD, sum, term);
  }
  return gpu_f_finish(&f, sum, result);
}

// Weighs the matrix along its dimension `inner` by each of the vectors, which lie along `along` in
// theirs, and in the result. The sums share one pass.
static gpu_status weighted_sums(gpu_scope *scope, gpu_node *matrix, int inner, gpu_node *vectors,
                                int along, gpu_node **result) {
  const int count = (int)vectors->dims[1 - along];
  gpu_node *sums[GPU_MOST_SUMS] = {NULL};
  for (int k = 0; k < count; k++) {
    gpu_node *x = NULL;
    GPU_TRY(gpu_slice(scope, vectors, 1 - along, k, &x));
    if (along != inner)
      GPU_TRY(gpu_transpose(scope, x, &x));
    GPU_TRY(gpu_binary(scope, GPU_OP_MULTIPLY, matrix, x, &x));
    GPU_TRY(gpu_sum_in_company(scope, x, 1u << inner, &sums[k]));
  }
  for (int k = 0; k < count && along == inner; k++)
    GPU_TRY(gpu_transpose(scope, sums[k], &sums[k]));
  *result = sums[0];
  if (count <= 1)
    return GPU_OK;
  int64_t dims[] = {sums[0]->dims[0], sums[0]->dims[1]};
  dims[1 - along] = count;
  return gpu_concatenate(scope, sums, count, 1 - along, matrix->type, (gpu_shape){2, dims}, result);
}

// An expansion that is used again and again is stored, as a loop may use it many times more.
gpu_status gpu_fused_product(gpu_scope *scope, gpu_node *a, gpu_form a_form, gpu_node *b,
                             gpu_form b_form, gpu_node **result) {
  const int a_turned = a_form != GPU_AS_STORED, b_turned = b_form != GPU_AS_STORED;
  const int64_t rows = a->dims[a_turned], columns = b->dims[!b_turned], depth = b->dims[b_turned];
  *result = NULL;
  if (depth <= MOST_DEPTH && gpu_min(rows, columns) >= 2 * depth && rows >= LEAST_SPREAD / columns)
    return sum_of_outer_products(scope, a, a_form, b, b_form, result);
  if (columns <= GPU_MOST_SUMS && gpu_is_worth_expanding(a)) {
    GPU_TRY(stored_in_form(scope, b_form, &b));
    return weighted_sums(scope, a, !a_turned, b, 0, result);
  }
  if (rows <= GPU_MOST_SUMS && gpu_is_worth_expanding(b)) {
    GPU_TRY(stored_in_form(scope, a_form, &a));
    return weighted_sums(scope, b, b_turned, a, 1, result);
  }
  const bool has_cheap_factor = gpu_is_cheap_factor(a) || gpu_is_cheap_factor(b);
  if (!has_cheap_factor || !gpu_suits_tiles(a, rows, columns, depth))
    return GPU_OK;
  gpu_array *product = NULL;
  GPU_TRY(gpu_tiled_product(scope, (gpu_tiled_job){a, b, a_turned, b_turned, .gain = 1}, &product));
  return gpu_node_of(scope, product, result);
}
