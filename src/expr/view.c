#include "expr/view.h"

#include <stdlib.h>
#include <string.h>

#include "expr/evaluate.h"
#include "expr/scheduler.h"

// Rewrites a walk over the shape `from` as one over `to`; false if none exists.
typedef struct {
  gpu_shape from, to;
  const gpu_window *window; // NULL for a reshape
  bool turns;               // the window has some
} change;

gpu_window gpu_whole_window(gpu_shape shape) {
  gpu_window window;
  window.rank = shape.rank;
  for (int d = 0; d < GPU_MOST_DIMS; d++) {
    window.start[d] = 0;
    window.turn[d] = (gpu_turn){0};
    window.extent[d] = d < shape.rank ? shape.dims[d] : 1;
    window.step[d] = 1;
    window.from[d] = d;
  }
  return window;
}

static gpu_walk through_window(const gpu_walk *walk, const gpu_window *window) {
  gpu_walk seen = {.offset = walk->offset};
  for (int d = 0; d < GPU_MOST_DIMS; d++)
    seen.offset += window->start[d] * walk->stride[d];
  for (int d = 0; d < window->rank; d++)
    if (window->extent[d] > 1)
      seen.stride[d] = window->step[d] * walk->stride[window->from[d]];
  return seen;
}

// How far the turns of the window and of a leaf have moved place i along dimension d.
static int64_t jumps_at(const gpu_window *window, int d, int64_t stride, gpu_turn own, int64_t i) {
  const int64_t jump = i >= window->turn[d].edge ? window->turn[d].jump : 0;
  const int64_t source = window->start[window->from[d]] + i * window->step[d] + jump;
  return jump * stride + (source >= own.edge ? own.jump : 0);
}

// The first place at which a run from `start` is on the other side of an edge, if it ever is.
static int64_t crossing(int64_t start, int64_t step, int64_t edge) {
  return step > 0 ? gpu_ceil_div(edge - start, step) : step < 0 ? (start - edge) / -step + 1 : 0;
}

// The one turn that does the work of both along dimension d. False if there is none.
static bool combine_turns(const gpu_window *window, int d, int64_t stride, gpu_turn own,
                          gpu_turn *both) {
  const int64_t start = window->start[window->from[d]], step = window->step[d];
  const int64_t edges[] = {window->turn[d].edge, crossing(start, step, own.edge),
                           crossing(start + window->turn[d].jump, step, own.edge)};
  for (int k = 0; k < 3; k++) {
    const int64_t i = edges[k];
    if (i < 1 || i >= window->extent[d] || i == both->edge)
      continue;
    const int64_t jump =
        jumps_at(window, d, stride, own, i) - jumps_at(window, d, stride, own, i - 1);
    if (jump != 0 && (both->jump != 0 || i > INT32_MAX || llabs(jump) > INT32_MAX))
      return false;
    if (jump != 0)
      *both = (gpu_turn){(int32_t)i, (int32_t)jump};
  }
  return true;
}

// Completes the copy of a leaf, whose walk has been seen through the window without any turns.
static bool carry_turns(const gpu_window *window, const gpu_node *leaf, gpu_node *copy) {
  static const gpu_turn none[GPU_MOST_DIMS];
  const gpu_turn *own = leaf->kind == GPU_NODE_TURNED ? leaf->turn : none;
  for (int d = 0; d < GPU_MOST_DIMS; d++)
    copy->walk.offset += window->start[d] >= own[d].edge ? own[d].jump : 0;
  int turns = 0, movers[GPU_MOST_DIMS] = {0};
  for (int d = 0; d < window->rank; d++) {
    const int from = window->from[d];
    if (window->extent[d] == 1 || leaf->dims[from] == 1 ||
        (window->step[d] == 0 && window->turn[d].jump == 0))
      continue;
    if ((movers[from]++ > 0 && own[from].jump != 0) ||
        !combine_turns(window, d, leaf->walk.stride[from], own[from], &copy->turn[d]))
      return false;
    turns += copy->turn[d].jump != 0;
  }
  if (leaf->kind == GPU_NODE_POSITIONS)
    return turns == 0;
  copy->kind = turns > 0 ? GPU_NODE_TURNED : GPU_NODE_VIEW;
  return turns <= GPU_MOST_TURNS;
}

// Each new dimension must fit evenly into a run of old ones that has a single stride.
static bool reshape_walk(const change *change, gpu_walk *walk) {
  const gpu_walk old = *walk;
  int next = 0;
  int64_t run = 1, stride = 0;
  *walk = (gpu_walk){.offset = old.offset};
  for (int d = 0; d < change->to.rank; d++) {
    const int64_t extent = change->to.dims[d];
    for (; run % extent != 0; run *= change->from.dims[next++]) {
      if (run == 1)
        stride = old.stride[next];
      else if (change->from.dims[next] > 1 && old.stride[next] != stride * run)
        return false;
    }
    if (extent > 1)
      walk->stride[d] = stride;
    stride *= extent;
    run /= extent;
  }
  return true;
}

// A turn survives a reshape that only adds or drops dimensions of one element.
static bool reshape_turns(const gpu_node *leaf, gpu_node *copy) {
  int from = 0;
  for (int d = 0; d < copy->shape.rank; d++) {
    if (copy->dims[d] == 1)
      continue;
    while (from + 1 < GPU_MOST_DIMS && leaf->dims[from] == 1)
      from++;
    if (from == GPU_MOST_DIMS || leaf->dims[from] != copy->dims[d])
      return false;
    copy->turn[d] = leaf->turn[from++];
  }
  return leaf->count == copy->count;
}

// Copies one node, whose operands have been copied. GPU_DECLINED if a leaf cannot follow the
// change.
static gpu_status rebuild(gpu_scope *scope, const change *change, const gpu_node *node,
                          gpu_node *const operands[3], gpu_node **result) {
  const gpu_node_kind kind = node->kind == GPU_NODE_STORED ? GPU_NODE_VIEW : node->kind;
  gpu_node *copy = NULL;
  GPU_TRY(gpu_node_new(scope, kind, node->type, change->to, &copy));
  if (operands[0])
    gpu_node_attach(copy, operands, gpu_size_of_operands(operands));
  gpu_node_set_array(copy, node->array);
  copy->value = node->value;
  copy->primitive = node->primitive;
  copy->slow = node->slow;
  copy->nonnegative = node->nonnegative;
  copy->lacks_minus_zero = node->lacks_minus_zero;
  copy->suspect = node->suspect;
  *result = copy;
  if (kind != GPU_NODE_VIEW && kind != GPU_NODE_TURNED && kind != GPU_NODE_POSITIONS)
    return GPU_OK;
  copy->walk = node->walk;
  for (int d = 0; d < GPU_MOST_DIMS; d++)
    if (node->dims[d] == 1)
      copy->walk.stride[d] = 0;
  if (!change->window) {
    GPU_DECLINE_UNLESS(reshape_walk(change, &copy->walk) &&
                       (kind != GPU_NODE_TURNED || reshape_turns(node, copy)));
    return GPU_OK;
  }
  copy->walk = through_window(&copy->walk, change->window);
  if (change->turns || kind == GPU_NODE_TURNED)
    GPU_DECLINE_UNLESS(carry_turns(change->window, node, copy));
  return GPU_OK;
}

// An expression is viewed by viewing its leaves. A scalar in it broadcasts, and is not copied.
static gpu_status view_leaves(gpu_scope *scope, const change *change, gpu_node *x,
                              gpu_node **result) {
  int64_t count = 0;
  GPU_TRY(gpu_count_elements(change->to, &count));
  if (count == 0)
    return gpu_constant(scope, x->type, 0, change->to, result);
  GPU_TRY(gpu_prepare_view(x, count, change->turns));
  x->computed |= !(change->window && gpu_is_worth_repeating(x, count));
  gpu_graph graph;
  gpu_graph_below(x, &graph);
  GPU_DECLINE_UNLESS(gpu_graph_fits(&graph, change->to.rank, GPU_MOST_LONG_STEPS));
  // Attaching a copy may start another walk, so the places of the operands are read first.
  int operand_places[GPU_MOST_LONG_STEPS][3];
  for (int place = 0; place < graph.count; place++)
    for (int i = 0; i < 3; i++) {
      const gpu_node *operand = graph.nodes[place]->operands[i];
      operand_places[place][i] = operand ? operand->place : -1;
    }
  for (int place = 0; place < graph.count; place++) {
    gpu_node *node = graph.nodes[place], *operands[3];
    if (node->count == 1 && node != x)
      continue;
    node->passes += node->operands[0] != NULL;
    for (int i = 0; i < 3; i++)
      operands[i] = operand_places[place][i] < 0 ? NULL : graph.nodes[operand_places[place][i]];
    GPU_TRY(rebuild(scope, change, node, operands, &graph.nodes[place]));
  }
  *result = graph.nodes[graph.count - 1];
  return GPU_OK;
}

// The part of a join that a window shows whole and alone, or NULL.
static gpu_node *part_in(const gpu_node *x, const gpu_window *window) {
  if (x->work != GPU_WORK_JOIN)
    return NULL;
  gpu_node *part = x->parts[window->start[x->joined_dim]].node;
  for (int d = 0; d < GPU_MOST_DIMS; d++) {
    const int64_t extent = d < window->rank ? window->extent[d] : 1;
    const bool is_in_order = window->from[d] == d && window->step[d] == 1 && !window->turn[d].jump;
    if (extent != part->dims[d] || (extent > 1 && !is_in_order))
      return NULL;
  }
  return part;
}

gpu_status gpu_view(gpu_scope *scope, gpu_node *x, const gpu_window *window, gpu_node **result) {
  GPU_DECLINE_UNLESS(gpu_node_is_plain(x) && window->rank <= GPU_MOST_DIMS);
  change change = {x->shape, {window->rank, window->extent}, window, false};
  for (int d = 0; d < window->rank; d++)
    change.turns |= window->turn[d].jump != 0;
  GPU_TRY(gpu_prepare_parts(x));
  gpu_node *part = part_in(x, window);
  if (part) {
    *result = part;
    return gpu_scope_keep_node(scope, part);
  }
  gpu_node *seen = NULL;
  gpu_status status = view_leaves(scope, &change, x, &seen);
  if (status == GPU_DECLINED && x->kind != GPU_NODE_STORED) {
    GPU_TRY(gpu_evaluate(x));
    status = view_leaves(scope, &change, x, &seen);
  }
  GPU_TRY(status);
  *result = seen;
  return GPU_OK;
}

// A formula names the same few columns again and again.
static gpu_node *recent_slice(const gpu_node *x, int dim, int64_t place) {
  enum { MOST_LOOKS = 8 };
  if (x->kind != GPU_NODE_STORED || x->shape.rank != 2 || dim > 1 || gpu_is_complex(x->type) ||
      !gpu_node_is_plain(x))
    return NULL;
  const int along = 1 - dim;
  const gpu_link *link = x->array->buffer->readers.last;
  for (int looks = 0; link && looks < MOST_LOOKS; link = link->previous, looks++) {
    gpu_node *view = link->item;
    if (view->kind == GPU_NODE_VIEW && view->array == x->array && view->evaluations == 0 &&
        view->count == x->dims[along] && view->dims[along] == view->count &&
        view->walk.offset == place * x->walk.stride[dim] &&
        view->walk.stride[along] == x->walk.stride[along])
      return view;
  }
  return NULL;
}

static bool is_joined_along(const gpu_node *x, int dim) {
  return x->work == GPU_WORK_JOIN && x->joined_dim == dim;
}

gpu_status gpu_slice(gpu_scope *scope, gpu_node *x, int dim, int64_t place, gpu_node **result) {
  if (is_joined_along(x, dim))
    GPU_TRY(gpu_prepare_parts(x));
  gpu_node *known = is_joined_along(x, dim) ? x->parts[place].node : recent_slice(x, dim, place);
  if (known) {
    *result = known;
    return gpu_scope_keep_node(scope, known);
  }
  gpu_window window = gpu_whole_window(x->shape);
  window.start[dim] = place;
  window.extent[dim] = 1;
  return gpu_view(scope, x, &window, result);
}

static bool is_straight(const gpu_node *x) {
  return gpu_node_is_plain(x) && (x->kind == GPU_NODE_STORED || x->kind == GPU_NODE_VIEW);
}

gpu_status gpu_splice(gpu_scope *scope, const gpu_node *a, const gpu_node *b, int dim,
                      gpu_node **result) {
  GPU_DECLINE_UNLESS(is_straight(a) && is_straight(b) && a->array == b->array && a->count > 0 &&
                     b->count > 0);
  int64_t dims[GPU_MOST_DIMS];
  gpu_walk walk = {.offset = a->walk.offset};
  for (int d = 0; d < GPU_MOST_DIMS; d++) {
    GPU_DECLINE_UNLESS(d == dim || a->dims[d] == b->dims[d]);
    GPU_DECLINE_UNLESS(a->dims[d] == 1 || b->dims[d] == 1 ||
                       a->walk.stride[d] == b->walk.stride[d]);
    dims[d] = a->dims[d] + (d == dim ? b->dims[d] : 0);
    walk.stride[d] = a->dims[d] > 1 ? a->walk.stride[d] : b->dims[d] > 1 ? b->walk.stride[d] : 0;
  }
  const int64_t edge = a->dims[dim];
  const int64_t jump = b->walk.offset - (a->walk.offset + edge * walk.stride[dim]);
  GPU_DECLINE_UNLESS(jump != 0 && llabs(jump) <= INT32_MAX && edge <= INT32_MAX);
  GPU_TRY(gpu_node_new(scope, GPU_NODE_TURNED, a->type, (gpu_shape){GPU_MOST_DIMS, dims}, result));
  gpu_node *both = *result;
  gpu_node_set_array(both, a->array);
  both->walk = walk;
  both->turn[dim] = (gpu_turn){(int32_t)edge, (int32_t)jump};
  both->nonnegative = a->nonnegative && b->nonnegative;
  both->suspect = a->suspect || b->suspect;
  return GPU_OK;
}

gpu_status gpu_reshape(gpu_scope *scope, gpu_node *x, gpu_shape shape, gpu_node **result) {
  GPU_DECLINE_UNLESS(!(x->kind == GPU_NODE_STORED && gpu_is_sparse(x->array)));
  // The same node would do, but Octave narrows a complex array that is reshaped.
  if (gpu_equal_shapes(x->shape, shape) && x->narrows == gpu_is_complex(x->type)) {
    *result = x;
    return GPU_OK;
  }
  if (x->kind != GPU_NODE_STORED && x->kind != GPU_NODE_WHOLE && shape.rank <= GPU_MOST_DIMS) {
    const gpu_status status =
        view_leaves(scope, &(change){x->shape, shape, NULL, false}, x, result);
    if (status != GPU_DECLINED)
      return status;
  }
  GPU_TRY(gpu_evaluate(x));
  gpu_array *shared = NULL;
  GPU_TRY(gpu_array_share(scope, x->array, shape, &shared));
  GPU_TRY(gpu_node_of(scope, shared, result));
  (*result)->nonnegative = x->nonnegative;
  (*result)->suspect = x->suspect;
  return GPU_OK;
}

gpu_status gpu_flatten(gpu_scope *scope, gpu_node *x, gpu_node **result) {
  const int64_t dims[] = {x->count, 1};
  return gpu_reshape(scope, x, (gpu_shape){2, dims}, result);
}

gpu_status gpu_transpose(gpu_scope *scope, gpu_node *x, gpu_node **result) {
  GPU_DECLINE_UNLESS(gpu_node_is_plain(x));
  gpu_window window = gpu_whole_window(x->shape);
  for (int d = 0; d < 2; d++) {
    window.from[d] = 1 - d;
    window.extent[d] = x->dims[1 - d];
  }
  if (x->dims[0] == 1 || x->dims[1] == 1)
    return gpu_reshape(scope, x, (gpu_shape){window.rank, window.extent}, result);
  return gpu_view(scope, x, &window, result);
}
