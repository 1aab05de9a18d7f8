#include "expr/planes.h"

#include "expr/elementwise.h"
#include "expr/evaluate.h"
#include "expr/join.h"
#include "expr/scheduler.h"
#include "expr/view.h"

enum { MOST_PLANES = 32 };

static gpu_walk walk_of_plane(const gpu_node *whole, int k) {
  gpu_walk walk = gpu_dense_walk(whole->shape);
  walk.offset = k * walk.stride[whole->shape.rank - 1];
  return walk;
}

// The array of which part k is still that plane, or NULL.
static gpu_array *array_under(const gpu_node *join, int k) {
  const gpu_node *part = join->parts[k].node;
  const gpu_walk walk = walk_of_plane(join, k);
  return part->kind == GPU_NODE_VIEW && gpu_equal_shapes(part->array->shape, join->shape) &&
                 gpu_same_walks(part->shape, &part->walk, &walk)
             ? part->array
             : NULL;
}

// If few planes are new, and nothing else reads the old array, they are copied into it after all.
static gpu_status run_planes(gpu_scope *scope, const gpu_node *join, gpu_array **result) {
  const int count = gpu_part_count(join);
  gpu_array *old = NULL;
  bool is_kept[MOST_PLANES];
  int kept = 0;
  for (int k = 0; k < count; k++) {
    old = old ? old : array_under(join, k);
    is_kept[k] = old && array_under(join, k) == old && join->parts[k].node->references == 1;
    kept += is_kept[k];
  }
  if (!old || 2 * kept <= count)
    return gpu_run_join(scope, join, result);
  GPU_TRY(gpu_scope_keep(scope, old));
  for (int k = 0; k < count; k++)
    if (!is_kept[k])
      GPU_TRY(gpu_evaluate(join->parts[k].node));
  if (old->references != 1 + kept || old->buffer->references != 1)
    return gpu_run_join(scope, join, result);
  gpu_buffer_forget(old->buffer);
  for (int k = 0; k < count; k++) {
    gpu_node *part = join->parts[k].node;
    if (!is_kept[k])
      GPU_TRY(gpu_run_plan(&(gpu_plan){
          .value = part, .shape = part->shape, .result = old, .walk = walk_of_plane(join, k)}));
  }
  *result = old;
  return GPU_OK;
}

// The plane across `dim` that a walk over a shape covers, or -1.
static int plane_at(const gpu_node *target, int dim, gpu_shape shape, const gpu_walk *walk) {
  for (int d = 0; d < GPU_MOST_DIMS; d++)
    if ((d < shape.rank ? shape.dims[d] : 1) != (d == dim ? 1 : target->dims[d]))
      return -1;
  gpu_walk plane = gpu_dense_walk(target->shape);
  const int64_t k = walk->offset / plane.stride[dim];
  plane.offset = k * plane.stride[dim];
  return k < target->dims[dim] && gpu_same_walks(shape, walk, &plane) ? (int)k : -1;
}

static gpu_status join_with(gpu_scope *scope, gpu_node *target, int dim, int changed,
                            gpu_node *value, gpu_node **result) {
  const int count = (int)target->dims[dim];
  gpu_node *planes[MOST_PLANES];
  for (int k = 0; k < count; k++) {
    planes[k] = value;
    if (k != changed)
      GPU_TRY(gpu_slice(scope, target, dim, k, &planes[k]));
  }
  return gpu_join(scope, planes, count, dim, result);
}

static bool reads_with_turns(gpu_node *value, const gpu_array *array) {
  gpu_graph graph;
  gpu_graph_below(value, &graph);
  for (int place = 0; place < graph.count; place++)
    if (graph.nodes[place]->kind == GPU_NODE_TURNED && graph.nodes[place]->array == array)
      return true;
  return false;
}

gpu_status gpu_with_new_plane(gpu_scope *scope, gpu_node *target, const gpu_walk *walk,
                              gpu_node *value, gpu_node **result) {
  const int dim = target->shape.rank - 1;
  GPU_DECLINE_UNLESS(target->dims[dim] > 1 && target->dims[dim] <= MOST_PLANES &&
                     !gpu_is_complex(target->type));
  const int changed = plane_at(target, dim, value->shape, walk);
  const bool has_planes = gpu_is_assembled(target);
  GPU_DECLINE_UNLESS(changed >= 0 && (has_planes || (target->kind == GPU_NODE_STORED &&
                                                     reads_with_turns(value, target->array))));
  GPU_DECLINE_UNLESS(has_planes ||
                     !gpu_memory_is_tight(scope->context, 2 * gpu_array_bytes(target->array)));
  GPU_TRY(join_with(scope, target, dim, changed, value, result));
  (*result)->run = run_planes;
  (*result)->newest_plane = (uint8_t)(changed + 1);
  return GPU_OK;
}

// Whether writing into the target would first store or copy all of it.
static bool has_no_array_to_write(const gpu_node *target, int dim) {
  if (target->work == GPU_WORK_JOIN)
    return !gpu_is_assembled(target) && target->joined_dim == dim;
  return target->kind == GPU_NODE_CONSTANT ||
         (target->kind == GPU_NODE_STORED && target->holders > 1);
}

gpu_status gpu_with_new_part(gpu_scope *scope, gpu_node *target, gpu_shape shape,
                             const gpu_walk *walk, gpu_node *value, gpu_node **result) {
  const int dim = shape.dims[0] == 1 ? 0 : target->shape.rank - 1;
  const int64_t count = target->dims[dim];
  GPU_DECLINE_UNLESS(count > 1 && count <= GPU_MOST_PARTS && target->count / count >= GPU_LARGE &&
                     !gpu_is_complex(target->type) && has_no_array_to_write(target, dim));
  const int changed = plane_at(target, dim, shape, walk);
  GPU_DECLINE_UNLESS(changed >= 0 &&
                     (value->kind == GPU_NODE_CONSTANT || gpu_equal_shapes(value->shape, shape)));
  GPU_TRY(gpu_cast(scope, target->type, value, &value));
  if (value->kind == GPU_NODE_CONSTANT)
    GPU_TRY(gpu_constant_of(scope, value->type, value->value, shape, &value));
  GPU_DECLINE_UNLESS(value->count > 1);
  return join_with(scope, target, dim, changed, value, result);
}
