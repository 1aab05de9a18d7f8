#include "expr/interior.h"

#include "expr/evaluate.h"
#include "expr/view.h"

// Below this size, copying the values back costs less than the launches for the rim.
enum { WORTH_THE_LAUNCHES = 1 << 18 };

// The box that a walk over the value's shape covers in the target, if it is one.
static bool find_box(const gpu_node *target, const gpu_walk *walk, const gpu_node *value,
                     gpu_window *box) {
  *box = gpu_whole_window(value->shape);
  bool is_box = true;
  int64_t rest = walk->offset;
  for (int d = 0; d < GPU_MOST_DIMS; rest /= target->dims[d++]) {
    box->start[d] = rest % target->dims[d];
    is_box &= box->start[d] + value->dims[d] <= target->dims[d] &&
              (value->dims[d] == 1 || walk->stride[d] == target->walk.stride[d]);
  }
  return is_box;
}

static bool reads_neighbours(gpu_node *value, const gpu_array *array, const gpu_walk *walk) {
  gpu_graph graph;
  gpu_graph_below(value, &graph);
  bool reads = false;
  for (int place = 0; place < graph.count; place++) {
    const gpu_node *node = graph.nodes[place];
    if (node->kind == GPU_NODE_WHOLE && node->work != GPU_WORK_DRAW)
      return false;
    reads |= node->array && node->array->buffer == array->buffer &&
             (node->kind != GPU_NODE_VIEW || !gpu_same_walks(value->shape, &node->walk, walk));
  }
  return reads;
}

static gpu_status copy_window(gpu_scope *scope, gpu_node *target, const gpu_window *window,
                              gpu_array *array) {
  gpu_node *side = NULL;
  GPU_TRY(gpu_view(scope, target, window, &side));
  return gpu_run_plan(
      &(gpu_plan){.value = side, .shape = side->shape, .result = array, .walk = side->walk});
}

// What lies before and after the box along dimension d, within the box along the later ones. Two
// sides of one thickness are one window, with a further dimension that steps between them.
static gpu_status copy_sides(gpu_scope *scope, gpu_node *target, const gpu_window *box, int d,
                             gpu_array *array) {
  gpu_window side = gpu_whole_window(target->shape);
  for (int later = d + 1; later < side.rank; later++) {
    side.start[later] = box->start[later];
    side.extent[later] = box->extent[later];
  }
  const int64_t before = box->start[d], end = before + box->extent[d];
  const int64_t after = target->dims[d] - end;
  side.extent[d] = before;
  if (before == after) {
    side.from[side.rank] = d;
    side.step[side.rank] = end;
    side.extent[side.rank++] = 2;
  }
  if (before > 0)
    GPU_TRY(copy_window(scope, target, &side, array));
  side.start[d] = end;
  side.extent[d] = after;
  return after > 0 && after != before ? copy_window(scope, target, &side, array) : GPU_OK;
}

// The sides along the first dimension, if the stencil's kernel can copy them.
static gpu_run_ends thin_margins(const gpu_node *target, const gpu_window *box) {
  enum { THICKEST = 8 };
  const int64_t before = box->start[0], after = target->dims[0] - before - box->extent[0];
  if (before + after == 0 || gpu_max(before, after) > THICKEST || box->extent[0] == 1)
    return (gpu_run_ends){0};
  return (gpu_run_ends){target->array->data, (int32_t)before, (int32_t)after};
}

gpu_status gpu_with_new_interior(gpu_scope *scope, gpu_node *target, const gpu_walk *walk,
                                 gpu_node *value, gpu_node **result) {
  gpu_window box;
  GPU_DECLINE_UNLESS(target->count >= WORTH_THE_LAUNCHES && target->shape.rank < GPU_MOST_DIMS &&
                     value->count >= target->count / 4 * 3 && value->operands[0] &&
                     find_box(target, walk, value, &box) &&
                     reads_neighbours(value, target->array, walk));
  gpu_array *array = NULL;
  GPU_TRY(gpu_array_new(scope, GPU_DEVICE, target->type, target->shape, &array));
  const gpu_run_ends margins = thin_margins(target, &box);
  for (int d = margins.source ? 1 : 0; d < target->shape.rank; d++)
    GPU_TRY(copy_sides(scope, target, &box, d, array));
  GPU_TRY(gpu_run_plan(&(gpu_plan){.value = value,
                                   .shape = value->shape,
                                   .result = array,
                                   .walk = *walk,
                                   .margins = margins,
                                   .is_stencil = true}));
  GPU_TRY(gpu_node_of(scope, array, result));
  (*result)->suspect = target->suspect || value->suspect;
  (*result)->nonnegative = target->nonnegative && value->nonnegative;
  // For anyone who still holds it, the value is now simply that part of the array.
  if (value->kind != GPU_NODE_STORED)
    gpu_node_replace(value, array, walk);
  return GPU_OK;
}
