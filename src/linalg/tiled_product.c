#include "linalg/tiled_product.h"

#include "backend/backend.h"
#include "base/context.h"
#include "expr/evaluate.h"
#include "expr/formula.h"
#include "expr/scheduler.h"
#include "expr/view.h"

enum { DEPTH_BIT = 1 << 2 };

// Those of the largest size.
static int64_t tiles_of(int64_t rows, int64_t columns) {
  return gpu_ceil_div(rows, 32) * gpu_ceil_div(columns, 32);
}

bool gpu_suits_tiles(const gpu_node *factor, int64_t rows, int64_t columns, int64_t depth) {
  enum {
    LEAST_DEPTH = 8,
    FEW_TILES = 4,
    MOST_TILES = 264,
    LEAST_TERMS = 1 << 19,
    MOST_TERMS = 1 << 26
  };
  const int64_t tiles = tiles_of(rows, columns);
  return factor->type == GPU_SINGLE && !factor->context->backend->shares_host_memory &&
         gpu_min(rows, columns) > 1 && depth >= LEAST_DEPTH && tiles <= MOST_TILES &&
         rows * columns >= LEAST_TERMS / depth &&
         (tiles <= FEW_TILES || rows * columns <= MOST_TERMS / depth);
}

bool gpu_is_cheap_factor(gpu_node *x) {
  enum { FEW_STEPS = 8 };
  return !x->slow && x->steps <= FEW_STEPS && gpu_is_fresh_expansion(x);
}

static gpu_status store_unless_leaf(gpu_node *x) {
  return x->operands[0] || x->kind == GPU_NODE_WHOLE ? gpu_evaluate(x) : GPU_OK;
}

// A factor on the grid of GPU_MATRIX_PRODUCT, where its dimension `outer` becomes `side`.
static gpu_status on_grid(gpu_scope *scope, int outer, int side, gpu_node **x) {
  if (!gpu_is_cheap_factor(*x))
    GPU_TRY(store_unless_leaf(*x));
  gpu_window window = {.rank = 3,
                       .extent = {1, 1, (*x)->dims[1 - outer]},
                       .step = {1, 1, 1},
                       .from = {2, 2, 1 - outer}};
  window.extent[side] = (*x)->dims[outer];
  window.from[side] = outer;
  return gpu_view(scope, *x, &window, x);
}

// The factors are on the grid. Each page of the result gets a part of the depth.
static gpu_status launch_tiles(gpu_scope *scope, gpu_tiled_job job, int64_t pages,
                               gpu_array **result) {
  const int64_t rows = job.a->dims[0], columns = job.b->dims[1];
  gpu_node *gain = NULL;
  GPU_TRY(gpu_constant(scope, GPU_SINGLE, job.gain, (gpu_shape){2, (int64_t[]){1, 1}}, &gain));
  GPU_TRY(gpu_array_new(scope, GPU_DEVICE, GPU_SINGLE,
                        (gpu_shape){pages > 1 ? 3 : 2, (int64_t[]){rows, columns, pages}}, result));
  const gpu_output others[] = {{job.b, *result, 0}, {gain, *result, 0}, {job.added, *result, 0}};
  const gpu_plan plan = {.value = job.a,
                         .shape = {3, (int64_t[]){rows, columns, job.a->dims[2]}},
                         .result = *result,
                         .walk = {.stride = {1, rows}},
                         .reduction = GPU_MATRIX_PRODUCT,
                         .reduced_dims = DEPTH_BIT,
                         .others = others,
                         .other_count = job.added ? 3 : 2};
  gpu_graph graph;
  gpu_graph_of_plan(&plan, &graph);
  return gpu_launch_plan(&plan, &graph);
}

// A long depth is split among enough blocks to fill a card, and their pages are then added up.
gpu_status gpu_tiled_product(gpu_scope *scope, gpu_tiled_job job, gpu_array **result) {
  enum { MOST_BLOCKS = 528, LEAST_SPLIT = 512, SHORT_DEPTH = 1024 };
  if (job.added)
    GPU_TRY(store_unless_leaf(job.added));
  GPU_TRY(on_grid(scope, job.a_is_turned, 0, &job.a));
  GPU_TRY(on_grid(scope, !job.b_is_turned, 1, &job.b));
  const int64_t depth = job.a->dims[2];
  if (depth <= SHORT_DEPTH)
    return launch_tiles(scope, job, 1, result);
  const int64_t pages =
      gpu_min(MOST_BLOCKS / tiles_of(job.a->dims[0], job.b->dims[1]), depth / LEAST_SPLIT);
  gpu_node *added = job.added, *sum = NULL;
  job.added = NULL;
  GPU_TRY(launch_tiles(scope, job, pages, result));
  GPU_TRY(gpu_node_of(scope, *result, &sum));
  GPU_TRY(gpu_reduce(scope, GPU_SUM, sum, DEPTH_BIT, &sum, NULL));
  if (added)
    GPU_TRY(gpu_binary(scope, GPU_OP_ADD, sum, added, &sum));
  return gpu_node_array(scope, sum, result);
}
