// The life of a node, and the leaves of expressions.
#include "expr/node.h"

#include <stdlib.h>
#include <string.h>

#include "backend/primitive_table.h"
#include "base/context.h"
#include "runtime/transfer.h"

gpu_node *gpu_node_retain(gpu_node *node) {
  if (node)
    node->references++;
  return node;
}

void gpu_node_set_array(gpu_node *node, gpu_array *array) {
  node->array = gpu_array_retain(array);
  if (array)
    gpu_list_append(&array->buffer->readers, &node->as_reader, node);
}

void gpu_clear_tally(gpu_context *context) {
  gpu_tally *tally = &context->scheduler.tally;
  *tally = (gpu_tally){.clearings = tally->clearings + 1};
}

// The tally must not outlast a buffer that it lists, nor a recipe that it has counted.
static void leave_tally(const gpu_node *node) {
  if (node->tallied_at > node->context->scheduler.tally.clearings)
    gpu_clear_tally(node->context);
}

static void drop_work(gpu_node *node) {
  if (node->work == GPU_WORK_SUM)
    gpu_list_remove(&node->context->scheduler.sums, &node->as_reader);
  for (int k = 0; k < gpu_part_count(node); k++) {
    gpu_list_remove(&node->parts[k].node->users, &node->parts[k].as_user);
    gpu_node_release(node->parts[k].node);
  }
  if (node->work == GPU_WORK_JOIN)
    free(node->parts);
  node->work = GPU_WORK_APART;
}

static void drop_recipe(gpu_node *node) {
  if (node->work != GPU_WORK_APART)
    drop_work(node);
  if (node->array) {
    leave_tally(node);
    gpu_list_remove(&node->array->buffer->readers, &node->as_reader);
    gpu_array_release(node->array);
  }
  for (int i = 0; i < 3 && node->operands[i]; i++) {
    gpu_list_remove(&node->operands[i]->users, &node->as_user[i]);
    gpu_node_release(node->operands[i]);
    node->operands[i] = NULL;
  }
}

// A loop makes and frees hundreds of nodes in a round, more than malloc keeps at hand. Reuse would
// hide a stale pointer from the sanitizer.
#ifdef __SANITIZE_ADDRESS__
enum { MOST_SPARE_NODES = 0 };
#else
enum { MOST_SPARE_NODES = 1024 };
#endif

static void keep_or_free(gpu_node *node) {
  gpu_scheduler *scheduler = &node->context->scheduler;
  if (scheduler->spare_count == MOST_SPARE_NODES) {
    free(node);
    return;
  }
  node->next_found = scheduler->spare;
  scheduler->spare = node;
  scheduler->spare_count++;
}

static gpu_node *spare_or_new(gpu_scheduler *scheduler) {
  gpu_node *node = scheduler->spare;
  if (!node)
    return malloc(sizeof *node);
  scheduler->spare = node->next_found;
  scheduler->spare_count--;
  return node;
}

void gpu_node_release(gpu_node *node) {
  if (!node || --node->references > 0)
    return;
  if (node->context->scheduler.newest == node)
    node->context->scheduler.newest = NULL;
  drop_recipe(node);
  keep_or_free(node);
}

static void release_node(void *node) {
  gpu_node_release(node);
}

gpu_status gpu_scope_keep_node(gpu_scope *scope, gpu_node *node) {
  return gpu_scope_own(scope, gpu_node_retain(node), release_node);
}

bool gpu_node_exists(const gpu_node *node) {
  return node->generation == gpu_memory_generation(node->context);
}

void gpu_node_note_hoard(gpu_node *node, size_t bytes) {
  gpu_scheduler *scheduler = &node->context->scheduler;
  gpu_list_remove(node->hoarded_bytes ? &scheduler->hoarding : &scheduler->unnamed,
                  &node->as_watched);
  scheduler->hoarded_bytes -= node->hoarded_bytes;
  node->hoarded_bytes = gpu_node_is_pending(node) ? bytes : 0;
  scheduler->hoarded_bytes += node->hoarded_bytes;
  if (node->hoarded_bytes)
    gpu_list_append(&scheduler->hoarding, &node->as_watched, node);
}

void gpu_node_update_lists(gpu_node *node) {
  gpu_scheduler *scheduler = &node->context->scheduler;
  const bool is_pending =
      node->holders > 0 && node->kind != GPU_NODE_STORED && gpu_node_exists(node);
  if (is_pending == gpu_node_is_pending(node))
    return;
  if (is_pending) {
    gpu_list_append(&scheduler->pending, &node->as_pending, node);
    gpu_list_append(&scheduler->unnamed, &node->as_watched, node);
  } else {
    gpu_list_remove(&scheduler->pending, &node->as_pending);
    gpu_node_note_hoard(node, 0);
  }
}

gpu_node *gpu_node_hold(gpu_node *node) {
  if (node) {
    node->holders++;
    gpu_node_update_lists(node);
  }
  return gpu_node_retain(node);
}

void gpu_node_let_go(gpu_node *node) {
  if (node) {
    node->holders--;
    gpu_node_update_lists(node);
  }
  gpu_node_release(node);
}

static gpu_status new_blank(gpu_scope *scope, gpu_node_kind kind, gpu_dtype type,
                            gpu_node **result) {
  gpu_node *node = spare_or_new(&scope->context->scheduler);
  GPU_REQUIRE(node, GPU_OUT_OF_MEMORY, "out of host memory");
  *node = (gpu_node){.context = scope->context,
                     .kind = kind,
                     .type = type,
                     .narrows = gpu_is_complex(type),
                     .nonnegative = type >= GPU_UINT8,
                     .references = 1,
                     .steps = 1,
                     .reads = kind != GPU_NODE_CONSTANT,
                     .generation = gpu_memory_generation(scope->context)};
  *result = node;
  return gpu_scope_own(scope, node, release_node);
}

gpu_status gpu_node_new(gpu_scope *scope, gpu_node_kind kind, gpu_dtype type, gpu_shape shape,
                        gpu_node **result) {
  while (shape.rank > 2 && shape.dims[shape.rank - 1] == 1)
    shape.rank--;
  GPU_DECLINE_UNLESS(shape.rank <= GPU_MOST_DIMS);
  int64_t count = 0;
  GPU_TRY(gpu_count_elements(shape, &count));
  GPU_TRY(new_blank(scope, kind, type, result));
  gpu_node *node = *result;
  for (int d = 0; d < GPU_MOST_DIMS; d++)
    node->dims[d] = d < shape.rank ? shape.dims[d] : 1;
  node->shape = (gpu_shape){(int)gpu_max(shape.rank, 2), node->dims};
  node->count = count;
  return GPU_OK;
}

gpu_status gpu_node_shaped_like(gpu_scope *scope, gpu_node_kind kind, gpu_dtype type,
                                const gpu_node *model, gpu_node **result) {
  GPU_TRY(new_blank(scope, kind, type, result));
  gpu_node *node = *result;
  memcpy(node->dims, model->dims, sizeof node->dims);
  node->shape = (gpu_shape){model->shape.rank, node->dims};
  node->count = model->count;
  return GPU_OK;
}

static bool is_made_from_whole_numbers(const gpu_node *node) {
  return node->kind == GPU_NODE_PRIMITIVE && gpu_primitives[node->primitive].op == GPU_OP_CAST &&
         !gpu_is_float(node->operands[0]->type);
}

bool gpu_is_known_finite(const gpu_node *node) {
  return node->array ? node->array->buffer->notes.finite : is_made_from_whole_numbers(node);
}

void gpu_node_replace(gpu_node *node, gpu_array *array, const gpu_walk *walk) {
  if (!walk && is_made_from_whole_numbers(node))
    array->buffer->notes.finite = true;
  leave_tally(node);
  gpu_array_retain(array);
  drop_recipe(node);
  node->kind = walk ? GPU_NODE_VIEW : GPU_NODE_STORED;
  gpu_node_set_array(node, array);
  gpu_array_release(array);
  node->walk = walk ? *walk : gpu_dense_walk(node->shape);
  node->steps = node->reads = 1;
  node->slow = node->computed = node->is_carried = false;
  gpu_node_update_lists(node);
}

gpu_walk gpu_dense_walk(gpu_shape shape) {
  gpu_walk walk = {0};
  int64_t stride = 1;
  for (int d = 0; d < shape.rank && d < GPU_MOST_DIMS; stride *= shape.dims[d++])
    walk.stride[d] = stride;
  return walk;
}

bool gpu_same_walks(gpu_shape shape, const gpu_walk *a, const gpu_walk *b) {
  bool same = a->offset == b->offset;
  for (int d = 0; d < shape.rank; d++)
    same &= shape.dims[d] == 1 || a->stride[d] == b->stride[d];
  return same;
}

bool gpu_is_start_of_array(const gpu_node *node) {
  if (node->kind != GPU_NODE_VIEW)
    return node->kind == GPU_NODE_STORED;
  const gpu_walk dense = gpu_dense_walk(node->shape);
  return gpu_same_walks(node->shape, &node->walk, &dense);
}

static bool is_finite(gpu_element x) {
  return isfinite(x.re) && isfinite(x.im);
}

void gpu_glance_at(const gpu_array *source, gpu_node *copy) {
  enum { GLANCE = 4096 };
  if (source->place != GPU_HOST || !gpu_is_float(source->type))
    return;
  for (int64_t i = 0; i < gpu_min(source->count, GLANCE); i++)
    copy->suspect |= !is_finite(gpu_load_element(source->type, source->data, i));
  if (copy->array)
    copy->array->buffer->notes.finite = !copy->suspect && source->count <= GLANCE;
}

gpu_status gpu_constant_of(gpu_scope *scope, gpu_dtype type, gpu_scalar value, gpu_shape shape,
                           gpu_node **result) {
  GPU_TRY(gpu_node_new(scope, GPU_NODE_CONSTANT, type, shape, result));
  (*result)->value = value;
  (*result)->suspect = !is_finite(gpu_constant_value(*result));
  (*result)->nonnegative = !gpu_is_complex(type) && gpu_constant_value(*result).re >= 0;
  return GPU_OK;
}

gpu_status gpu_node_of(gpu_scope *scope, gpu_array *array, gpu_node **result) {
  if (array->place == GPU_HOST && gpu_is_scalar(array) && !gpu_is_sparse(array)) {
    gpu_scalar value = {0};
    memcpy(&value, array->data, gpu_dtype_size(array->type));
    return gpu_constant_of(scope, array->type, value, array->shape, result);
  }
  const gpu_array *source = array;
  if (array->place == GPU_HOST)
    GPU_TRY(gpu_array_copy_to(scope, GPU_DEVICE, array, &array));
  if (array->shape.rank <= GPU_MOST_DIMS && !gpu_is_sparse(array)) {
    GPU_TRY(gpu_node_new(scope, GPU_NODE_STORED, array->type, array->shape, result));
    gpu_node_replace(*result, array, NULL);
    gpu_glance_at(source, *result);
    return GPU_OK;
  }
  GPU_TRY(new_blank(scope, GPU_NODE_STORED, array->type, result));
  gpu_node_set_array(*result, array);
  (*result)->shape = array->shape;
  (*result)->count = array->count;
  gpu_glance_at(source, *result);
  return GPU_OK;
}

gpu_status gpu_constant(gpu_scope *scope, gpu_dtype type, double value, gpu_shape shape,
                        gpu_node **result) {
  gpu_scalar stored = {0};
  gpu_store_element(type, &stored, 0, gpu_make_element(value, 0, 0));
  return gpu_constant_of(scope, type, stored, shape, result);
}

gpu_status gpu_number(gpu_scope *scope, double value, gpu_node **result) {
  const int64_t dims[] = {1, 1};
  return gpu_constant(scope, GPU_DOUBLE, value, (gpu_shape){2, dims}, result);
}

gpu_status gpu_positions(gpu_scope *scope, gpu_shape shape, const gpu_walk *walk,
                         gpu_node **result) {
  GPU_TRY(gpu_node_new(scope, GPU_NODE_POSITIONS, GPU_INT64, shape, result));
  (*result)->walk = *walk;
  return GPU_OK;
}
