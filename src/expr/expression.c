#include "expr/expression.h"

#include <string.h>

#include "backend/primitive_table.h"
#include "expr/evaluate.h"
#include "expr/graph.h"
#include "expr/join.h"
#include "expr/view.h"

static gpu_status new_expanded(gpu_scope *scope, gpu_node_kind kind, gpu_dtype type,
                               gpu_node *const operands[3], gpu_node **result) {
  int64_t dims[GPU_MOST_DIMS] = {1, 1, 1, 1, 1, 1, 1, 1};
  for (int i = 0; i < 3 && operands[i]; i++)
    for (int d = 0; d < operands[i]->shape.rank; d++) {
      const int64_t extent = operands[i]->dims[d];
      GPU_DECLINE_UNLESS(extent == 1 || dims[d] == 1 || extent == dims[d]);
      dims[d] = extent == 1 ? dims[d] : extent;
    }
  return gpu_node_new(scope, kind, type, (gpu_shape){GPU_MOST_DIMS, dims}, result);
}

static gpu_status new_broadcast(gpu_scope *scope, gpu_node_kind kind, gpu_dtype type,
                                gpu_node *const operands[3], gpu_node **result) {
  const gpu_node *model = operands[0];
  bool expands = false;
  for (int i = 0; i < 3 && operands[i]; i++) {
    GPU_DECLINE_UNLESS(gpu_node_is_plain(operands[i]));
    if (model->count == 1)
      model = operands[i];
    else if (i > 0 && operands[i]->count != 1)
      expands |= memcmp(operands[i]->dims, model->dims, sizeof model->dims) != 0;
  }
  gpu_node *node = NULL;
  GPU_TRY(expands ? new_expanded(scope, kind, type, operands, &node)
                  : gpu_node_shaped_like(scope, kind, type, model, &node));
  gpu_kernel_size size;
  GPU_TRY(gpu_prepare_operands(operands, node->count, &size));
  gpu_node_attach(node, operands, size);
  *result = node;
  return GPU_OK;
}

static bool is_join(const gpu_node *x) {
  return x && x->work == GPU_WORK_JOIN;
}

// The join among the operands, if the operation can be done on each of its parts; otherwise NULL.
static gpu_status find_join(gpu_node *const operands[3], gpu_dtype type, gpu_node **found) {
  gpu_node *join = *found = NULL;
  for (int i = 0; i < 3 && operands[i]; i++) {
    GPU_TRY((gpu_is_assembled(operands[i]) ? gpu_evaluate : gpu_prepare_parts)(operands[i]));
    join = !join && is_join(operands[i]) ? operands[i] : join;
  }
  bool fits = join && !gpu_is_complex(type);
  for (int i = 0; fits && i < 3 && operands[i]; i++) {
    const gpu_node *x = operands[i];
    fits = gpu_node_is_plain(x) && (!is_join(x) || gpu_equal_shapes(x->shape, join->shape));
    for (int d = 0; fits && d < GPU_MOST_DIMS; d++)
      fits = x->dims[d] == 1 || x->dims[d] == join->dims[d];
  }
  *found = fits ? join : NULL;
  return GPU_OK;
}

// The slices of an operand that meet the parts. Between them they view its recipe once.
static gpu_status slice(gpu_scope *scope, gpu_node *x, int dim, int count, gpu_node **slices) {
  const bool was_computed = x && x->computed;
  for (int k = 0; k < count; k++) {
    slices[k] = x;
    if (!x || x->dims[dim] == 1)
      continue;
    x->computed &= was_computed;
    GPU_TRY(gpu_slice(scope, x, dim, k, &slices[k]));
  }
  return GPU_OK;
}

// `row` is NULL for a selection.
static gpu_status apply_to_parts(gpu_scope *scope, const gpu_primitive *row, const gpu_node *join,
                                 gpu_node *const operands[3], gpu_node **result) {
  const int count = gpu_part_count(join), dim = join->joined_dim;
  gpu_node *slices[3][GPU_MOST_PARTS], *parts[GPU_MOST_PARTS];
  for (int i = 0; i < 3; i++)
    GPU_TRY(slice(scope, operands[i], dim, count, slices[i]));
  for (int k = 0; k < count; k++)
    GPU_TRY(row ? gpu_apply_as(scope, row->op, row->result, slices[0][k], slices[1][k], &parts[k])
                : gpu_select(scope, slices[0][k], slices[1][k], slices[2][k], &parts[k]));
  return gpu_join(scope, parts, count, dim, result);
}

bool gpu_is_operation(const gpu_node *node, gpu_op op) {
  return node->kind == GPU_NODE_PRIMITIVE && gpu_primitives[node->primitive].op == op;
}

static bool lacks_minus_zero(const gpu_node *x) {
  return x->kind == GPU_NODE_CONSTANT ? gpu_constant_value(x).re > 0
                                      : x->nonnegative && x->lacks_minus_zero;
}

// Of a result that holds nothing below zero.
static bool avoids_minus_zero(gpu_op op, const gpu_node *a, const gpu_node *b) {
  switch (op) {
  case GPU_OP_ABS:
  case GPU_OP_EXP:
  case GPU_OP_HYPOT:
  case GPU_OP_COSH: return true;
  case GPU_OP_ADD: return lacks_minus_zero(a) || (b && lacks_minus_zero(b));
  case GPU_OP_MULTIPLY: return a == b || (b && lacks_minus_zero(a) && lacks_minus_zero(b));
  case GPU_OP_CAST:
  case GPU_OP_SQRT: return lacks_minus_zero(a);
  default: return false;
  }
}

// Judged from the operands alone. Minus zero may slip through.
static bool stays_nonnegative(gpu_op op, const gpu_node *a, const gpu_node *b) {
  const bool a_fixed = a->nonnegative && a->kind == GPU_NODE_CONSTANT;
  const bool b_fixed = b && b->nonnegative && b->kind == GPU_NODE_CONSTANT;
  const bool both = a->nonnegative && (!b || b->nonnegative);
  switch (op) {
  case GPU_OP_ABS:
  case GPU_OP_HYPOT:
  case GPU_OP_SQRT:
  case GPU_OP_EXP:
  case GPU_OP_COSH: return true;
  case GPU_OP_CAST:
  case GPU_OP_ADD:
  case GPU_OP_FLOOR:
  case GPU_OP_CEIL:
  case GPU_OP_ROUND:
  case GPU_OP_FIX:
  case GPU_OP_TANH:
  case GPU_OP_ATAN:
  case GPU_OP_LOG1P:
  case GPU_OP_EXPM1:
  case GPU_OP_MIN: return both;
  case GPU_OP_POWER:
    return both || (b && b->kind == GPU_NODE_CONSTANT && fmod(gpu_constant_value(b).re, 2) == 0);
  case GPU_OP_MULTIPLY: return both || a == b;
  case GPU_OP_DIVIDE: return both && b && lacks_minus_zero(b);
  case GPU_OP_MAX: return both || a_fixed || b_fixed;
  default: return false;
  }
}

// As in abs (z) <= 2, which seldom needs the root.
static bool is_size_beside_bound(gpu_op op, const gpu_node *a, const gpu_node *b) {
  return gpu_is_large(a) && gpu_op_has(op, GPU_ORDERS) && gpu_is_operation(a, GPU_OP_ABS) &&
         gpu_is_complex(a->operands[0]->type) && !a->computed && !a->named_at &&
         b->kind == GPU_NODE_CONSTANT && b->count == 1;
}

gpu_status gpu_apply_as(gpu_scope *scope, gpu_op op, gpu_dtype type, gpu_node *a, gpu_node *b,
                        gpu_node **result) {
  const int primitive = gpu_find_primitive(op, type, a->type, b ? b->type : GPU_NO_TYPE);
  GPU_DECLINE_UNLESS(primitive >= 0);
  const gpu_primitive *row = &gpu_primitives[primitive];
  gpu_node *node = NULL, *join = NULL;
  if (is_join(a) || is_join(b))
    GPU_TRY(find_join((gpu_node *[3]){a, b}, row->result, &join));
  if (join)
    return apply_to_parts(scope, row, join, (gpu_node *[3]){a, b}, result);
  if (b && is_size_beside_bound(op, a, b)) {
    GPU_TRY(gpu_scope_keep_node(scope, a->operands[0]));
    GPU_TRY(gpu_apply(scope, GPU_OP_ABS_BESIDE, a->operands[0], b, &a));
  }
  // Only conversions are folded, as the host's library may round other things differently.
  if (op == GPU_OP_CAST && a->kind == GPU_NODE_CONSTANT) {
    GPU_TRY(gpu_node_new(scope, GPU_NODE_CONSTANT, row->result, a->shape, &node));
    row->loop(1, &a->value, &a->value, &node->value);
    node->suspect = a->suspect || !isfinite(gpu_constant_value(node).re);
  } else {
    GPU_TRY(new_broadcast(scope, GPU_NODE_PRIMITIVE, row->result, (gpu_node *[3]){a, b}, &node));
    node->primitive = primitive;
    node->slow |= gpu_op_has(op, GPU_SLOW);
  }
  node->nonnegative |= !gpu_is_complex(node->type) && stays_nonnegative(op, a, b);
  node->lacks_minus_zero = node->nonnegative && avoids_minus_zero(op, a, b);
  *result = node;
  return GPU_OK;
}

gpu_status gpu_apply(gpu_scope *scope, gpu_op op, gpu_node *a, gpu_node *b, gpu_node **result) {
  return gpu_apply_as(scope, op, GPU_NO_TYPE, a, b, result);
}

gpu_status gpu_select(gpu_scope *scope, gpu_node *mask, gpu_node *yes, gpu_node *no,
                      gpu_node **result) {
  GPU_DECLINE_UNLESS(mask->type == GPU_LOGICAL && yes->type == no->type);
  gpu_node *const operands[3] = {mask, yes, no}, *join = NULL;
  GPU_TRY(find_join(operands, yes->type, &join));
  if (join)
    return apply_to_parts(scope, NULL, join, operands, result);
  GPU_TRY(new_broadcast(scope, GPU_NODE_SELECT, yes->type, operands, result));
  (*result)->nonnegative = yes->nonnegative && no->nonnegative;
  return GPU_OK;
}

gpu_status gpu_take(gpu_scope *scope, gpu_node *source, gpu_node *positions, gpu_node **result) {
  GPU_DECLINE_UNLESS(gpu_node_is_plain(source) && positions->type == GPU_INT64);
  GPU_TRY(gpu_evaluate(source));
  GPU_TRY(new_broadcast(scope, GPU_NODE_TAKE, source->type, (gpu_node *[3]){positions}, result));
  gpu_node_set_array(*result, source->array);
  (*result)->nonnegative = source->nonnegative;
  (*result)->suspect = source->suspect;
  return GPU_OK;
}

gpu_status gpu_whole(gpu_scope *scope, gpu_dtype type, gpu_shape shape, gpu_whole_work run,
                     gpu_node *const operands[3], gpu_node **result) {
  gpu_kernel_size size;
  GPU_TRY(gpu_prepare_operands(operands, 0, &size));
  gpu_node *node = NULL;
  GPU_TRY(gpu_node_new(scope, GPU_NODE_WHOLE, type, shape, &node));
  gpu_node_attach(node, operands, size);
  node->run = run;
  *result = node;
  return GPU_OK;
}
