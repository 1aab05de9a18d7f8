#include "expr/scheduler.h"

#include <stdlib.h>

#include "backend/backend.h"
#include "base/context.h"

// Below this many results, repeating a slow operation costs less than another launch.
enum { WORTH_A_LAUNCH = 1 << 16 };
// A recipe that has been run or copied this often belongs to a loop.
enum { MOST_PASSES = 4 };
// A value in a variable may keep this many times its own size alive. What it keeps beyond that is
// hoarded, and is bounded for each value and for all of them together.
enum { MOST_HELD_PER_BYTE = 4, MOST_HOARDED_BY_ONE = 1 << 18, MOST_HOARDED = 1 << 21 };
// The rounds of a loop share a kernel until they make about this much code.
enum { MOST_WEIGHT = 96 };
// Few statements have more temporaries alive at once.
enum { MOST_UNNAMED = 16 };

static gpu_node *largest_of(gpu_node *const nodes[3]) {
  gpu_node *largest = NULL;
  int most_steps = 0;
  for (int i = 0; i < 3; i++) {
    gpu_graph graph;
    gpu_graph_below(nodes[i], &graph);
    if (graph.count > most_steps) {
      most_steps = graph.count;
      largest = nodes[i];
    }
  }
  return largest;
}

static size_t own_bytes(const gpu_node *node) {
  return node->count * gpu_dtype_size(node->type);
}

static bool is_stored_in_variable(const gpu_buffer *buffer) {
  for (const gpu_link *link = buffer->readers.first; link; link = link->next) {
    const gpu_node *reader = link->item;
    if (reader->kind == GPU_NODE_STORED && reader->holders > 0)
      return true;
  }
  return false;
}

typedef struct {
  const gpu_buffer *const *each;
  int count;
} buffer_list;

// `room` must have a place for each node.
static buffer_list buffers_of(const gpu_graph *graph, const gpu_buffer **room) {
  int count = 0;
  for (int place = 0; place < graph->count; place++) {
    const gpu_array *array = graph->nodes[place]->array;
    bool is_new = array;
    for (int i = 0; is_new && i < count; i++)
      is_new = room[i] != array->buffer;
    if (is_new)
      room[count++] = array->buffer;
  }
  return (buffer_list){room, count};
}

// Of all, or of those that only pending values keep alive.
static size_t bytes_in(buffer_list buffers, bool only_abandoned) {
  size_t bytes = 0;
  for (int k = 0; k < buffers.count; k++)
    if (!only_abandoned || !is_stored_in_variable(buffers.each[k]))
      bytes += buffers.each[k]->bytes;
  return bytes;
}

static size_t bytes_read(const gpu_graph *graph, bool only_abandoned) {
  const gpu_buffer *room[GPU_MOST_GRAPH_NODES];
  return bytes_in(buffers_of(graph, room), only_abandoned);
}

// Whether another round of a loop might not fit into the kernel, or make it slow to compile.
static bool has_had_enough_rounds(gpu_node *state) {
  gpu_graph graph;
  gpu_graph_below(state, &graph);
  const bool is_long = graph.count > GPU_MOST_STEPS / 2 || graph.reads > GPU_MOST_LONG_READS / 2 ||
                       gpu_graph_weight(&graph) > MOST_WEIGHT;
  return is_long && !gpu_is_expansion(state);
}

// The state of a loop is stored when a round first uses it. Cut there, and not wherever the limits
// happen to fall, every kernel has the same form and leaves no half of a round behind.
gpu_node *gpu_due_before_building(gpu_node *const operands[3], int64_t results,
                                  gpu_kernel_size *size) {
  for (int i = 0; i < 3 && operands[i]; i++) {
    gpu_node *x = operands[i];
    if (x->work == GPU_WORK_JOIN || (x->slow && results >= WORTH_A_LAUNCH && x->count < results) ||
        (x->is_carried && !x->users.first && has_had_enough_rounds(x)))
      return x;
  }
  return gpu_operands_fit(operands, size) ? NULL : largest_of(operands);
}

gpu_node *gpu_due_before_splitting(gpu_node *join) {
  for (int k = 0;
       k < gpu_part_count(join) && join->is_carried && !gpu_is_assembled(join) && join->passes == 0;
       k++)
    if (has_had_enough_rounds(join->parts[k].node))
      return join;
  return NULL;
}

gpu_node *gpu_due_before_summing(const gpu_node *terms, unsigned dims) {
  const gpu_list *sums = &terms->context->scheduler.sums;
  gpu_node *oldest = sums->first ? sums->first->item : NULL;
  const bool can_share = oldest && sums->count < GPU_MOST_SUMS && oldest->summed_dims == dims &&
                         gpu_equal_shapes(oldest->operands[0]->shape, terms->shape);
  return can_share ? NULL : oldest;
}

// A loop that uses m and then sets m = !m adds a step to the recipe of m in each round, and would
// need a new kernel each time. The chain is cut at the first node that something else refers to.
static gpu_node *end_of_growing_chain(const gpu_graph *graph, const gpu_node *except) {
  bool in_chain[GPU_MOST_GRAPH_NODES];
  for (int place = 0; place < graph->count; place++) {
    gpu_node *node = graph->nodes[place];
    in_chain[place] = node->operands[0] && node->passes >= MOST_PASSES;
    for (int i = 0; i < 3 && node->operands[i]; i++)
      in_chain[place] |= in_chain[node->operands[i]->place];
    if (in_chain[place] && node->references > 1 && node != except)
      return node;
  }
  return NULL;
}

static gpu_node *outermost_whole_work(const gpu_graph *graph) {
  for (int place = graph->count - 1; place >= 0; place--)
    if (graph->nodes[place]->kind == GPU_NODE_WHOLE)
      return graph->nodes[place];
  return NULL;
}

bool gpu_is_worth_repeating(gpu_node *x, int64_t count) {
  enum { MOST_STEPS = 16, MOST_READS = 5, MOST_READS_IN_ALL = 15 };
  if (!gpu_is_large(x) || !x->operands[0] || x->slow || x->computed || count > x->count ||
      count < x->count / 2)
    return false;
  gpu_graph graph;
  gpu_graph_below(x, &graph);
  return graph.count <= MOST_STEPS && graph.reads <= MOST_READS &&
         graph.reads * (x->passes + 2) <= MOST_READS_IN_ALL;
}

// An expression is viewed by viewing its leaves, but as a rule only once: after that it is worth
// storing. The state of a loop would have to be stored sooner or later, and a variable that is
// shifted is likely to be shifted again.
gpu_node *gpu_due_before_viewing(gpu_node *x, int64_t count, bool turns) {
  if (!x->operands[0])
    return x->kind == GPU_NODE_WHOLE ? x : NULL;
  if (x->computed || x->is_carried || (x->slow && count > x->count) ||
      (turns && (x->named_at || !gpu_is_large(x)) && !gpu_is_worth_repeating(x, count)))
    return x;
  gpu_graph graph;
  gpu_graph_below(x, &graph);
  gpu_node *due = outermost_whole_work(&graph);
  return due ? due : end_of_growing_chain(&graph, NULL);
}

bool gpu_is_expansion(gpu_node *node) {
  enum { LEAST_COUNT = 1 << 18, LEAST_GROWTH = 16 };
  if (node->count < LEAST_COUNT || !node->operands[0])
    return false;
  gpu_graph graph;
  gpu_graph_below(node, &graph);
  return !outermost_whole_work(&graph) &&
         bytes_read(&graph, false) <= own_bytes(node) / LEAST_GROWTH;
}

bool gpu_is_fresh_expansion(gpu_node *node) {
  return !node->computed && node->passes == 0 && gpu_is_expansion(node);
}

// A card makes a short recipe of singles again sooner than it stores and reads them.
bool gpu_is_worth_expanding(gpu_node *node) {
  enum { MOST_EXPANDED_WEIGHT = 48 };
  if (node->passes != 1 || node->type != GPU_SINGLE || !gpu_is_expansion(node))
    return gpu_is_fresh_expansion(node);
  gpu_graph graph;
  gpu_graph_below(node, &graph);
  return gpu_graph_weight(&graph) <= MOST_EXPANDED_WEIGHT;
}

bool gpu_is_read_across(const gpu_node *leaf) {
  if (leaf->kind != GPU_NODE_VIEW && leaf->kind != GPU_NODE_TURNED)
    return false;
  int64_t first = 0;
  for (int d = 0; d < leaf->shape.rank; d++) {
    const int64_t stride = leaf->dims[d] > 1 ? llabs(leaf->walk.stride[d]) : 0;
    if (stride != 0 && stride < first)
      return true;
    first = first ? first : stride;
  }
  return false;
}

// A value is stored when it is about to be computed a second time. A scalar of a step or two, such
// as a step length, costs less than the launch that would store it, and may be repeated once more.
static bool is_worth_keeping(const gpu_node *node) {
  const bool is_trifle = node->count == 1 && node->steps <= 4 && !node->slow && node->passes < 3;
  return node->computed && node->operands[0] && node->references > 1 && !is_trifle;
}

static bool can_draw_in(const gpu_plan *plan, const gpu_node *draw) {
  return plan->reduction == GPU_NO_REDUCTION && !plan->positions && draw != plan->value &&
         gpu_equal_shapes(draw->shape, plan->shape) && !(draw->computed && draw->references > 1);
}

// A matrix of all pairs is no state of a loop, though it may take over a variable. The vectors that
// it is made of would be computed again for each pair.
static bool is_due_in_expansion(const gpu_node *node, int64_t pairs) {
  enum { MANY_PAIRS = 1 << 24, LEAST_REPEATS = 256, FEW_STEPS = 3 };
  if (node->is_carried && node->holders > 0)
    return node->count < pairs;
  return pairs >= MANY_PAIRS && node->count > 1 && node->count <= pairs / LEAST_REPEATS &&
         node->steps > FEW_STEPS;
}

bool gpu_is_due_in(const gpu_plan *plan, gpu_node *node) {
  if (node->kind == GPU_NODE_WHOLE)
    return node->work != GPU_WORK_DRAW || !can_draw_in(plan, node);
  if (plan->reduction == GPU_NO_REDUCTION)
    return is_worth_keeping(node) && node != plan->value &&
           !(plan->takes_siblings && gpu_equal_shapes(node->shape, plan->shape));
  if (plan->expands)
    return is_due_in_expansion(node, plan->value->count);
  // A reduction keeps nothing, and the state of a loop will be needed again.
  return (node->is_carried && node->holders > 0) || is_worth_keeping(node);
}

static gpu_node *draw_beside_transpose(const gpu_graph *graph) {
  gpu_node *draw = outermost_whole_work(graph);
  for (int place = 0; draw && place < graph->count; place++)
    if (gpu_is_read_across(graph->nodes[place]))
      return draw;
  return NULL;
}

gpu_node *gpu_due_before_launch(const gpu_plan *plan, gpu_graph *graph) {
  gpu_node *const roots[GPU_MOST_ROOTS] = {plan->value, plan->positions};
  gpu_graph_of(roots, graph);
  // Even one value may have outgrown a kernel, as each node that is stored inside it adds a read.
  if (!gpu_graph_fits(graph, plan->shape.rank, GPU_MOST_LONG_STEPS))
    return largest_of(plan->replaces_value ? plan->value->operands : roots);
  for (int place = graph->count - 1; place >= 0; place--)
    if (gpu_is_due_in(plan, graph->nodes[place]))
      return graph->nodes[place];
  gpu_node *draw = plan->value->slow ? draw_beside_transpose(graph) : NULL;
  return draw ? draw : end_of_growing_chain(graph, plan->replaces_value ? plan->value : NULL);
}

bool gpu_is_ready_with_others(const gpu_plan *plan, gpu_graph *graph) {
  gpu_graph_below(plan->value, graph);
  for (int k = 0; k < plan->other_count && graph->count <= GPU_MOST_JOINT_STEPS; k++)
    gpu_graph_add(plan->others[k].value, graph);
  bool is_ready = gpu_graph_fits(graph, plan->shape.rank, GPU_MOST_JOINT_STEPS);
  for (int place = 0; is_ready && place < graph->count; place++) {
    gpu_node *node = graph->nodes[place];
    is_ready = node->kind != GPU_NODE_WHOLE && node->evaluations == 0 &&
               node->passes < MOST_PASSES && !gpu_is_read_across(node) &&
               !gpu_is_due_in(plan, node);
  }
  return is_ready;
}

// Nothing more can be folded into most work that is not element-wise, nor into a bare draw.
static gpu_node *finished_work(const gpu_graph *graph, const gpu_node *named) {
  for (int place = graph->count - 1; place >= 0; place--) {
    gpu_node *node = graph->nodes[place];
    if (node->kind == GPU_NODE_WHOLE && node->work != GPU_WORK_SUM &&
        (node->work != GPU_WORK_DRAW || node == named))
      return node;
  }
  return NULL;
}

// What a recipe keeps alive beyond its share. A mask may hold as much as the doubles that it was
// made from. Arrays that are still in variables cost nothing yet, so large work on a few of them
// may wait for the next statement.
static size_t hoarded_in(buffer_list read, bool has_steps, bool has_whole_work,
                         const gpu_node *named) {
  enum { MOST_LIVE_PER_BYTE = 16 };
  const size_t size = gpu_max((int64_t)own_bytes(named), named->count * (int64_t)sizeof(double));
  size_t held = bytes_in(read, false);
  if (held / MOST_HELD_PER_BYTE > size &&
      (has_whole_work || (gpu_is_large(named) && has_steps && held / MOST_LIVE_PER_BYTE <= size)))
    held = bytes_in(read, true) + size;
  return held / MOST_HELD_PER_BYTE > size ? held - MOST_HELD_PER_BYTE * size : 0;
}

static size_t hoarded_by(const gpu_graph *graph, const gpu_node *named) {
  const gpu_buffer *room[GPU_MOST_GRAPH_NODES];
  return hoarded_in(buffers_of(graph, room), graph->count > 1, outermost_whole_work(graph), named);
}

// Whether the tally shows that a long recipe can wait, and hoards nothing.
static bool is_surely_harmless(gpu_node *node) {
  enum { FEW_STEPS = 8 };
  const int parts = gpu_is_assembled(node) ? 0 : gpu_part_count(node);
  if ((parts > 0 ? node->parts[0].node : node)->steps <= FEW_STEPS)
    return false;
  const gpu_tally *tally = gpu_add_to_tally(parts > 0 ? node->parts[0].node : node);
  for (int k = 1; k < parts; k++)
    gpu_add_to_tally(node->parts[k].node);
  if (!tally->has_whole_work && !tally->lacks_buffers && tally->steps <= GPU_MOST_GRAPH_NODES &&
      hoarded_in((buffer_list){tally->buffers, tally->buffer_count}, true, false, node) == 0)
    return true;
  gpu_clear_tally(node->context);
  return false;
}

// As d is after d = zeros (n, 3), when d(:, 1) = ... follows.
static bool may_be_filled_by_parts(const gpu_node *x) {
  const int64_t parts = gpu_min(x->dims[0], x->dims[x->shape.rank - 1]);
  return parts > 1 && parts <= GPU_MOST_OUTPUTS && x->count / parts >= GPU_LARGE &&
         !gpu_is_complex(x->type);
}

gpu_node *gpu_due_when_named(gpu_node *node) {
  if (node->kind == GPU_NODE_STORED)
    return NULL;
  if (is_surely_harmless(node)) {
    gpu_node_note_hoard(node, 0);
    return NULL;
  }
  size_t hoarded = 0;
  // The other planes of an assembled array were looked at when they were assigned.
  const int first = gpu_is_assembled(node) ? node->newest_plane - 1 : 0;
  const int end = gpu_is_assembled(node) ? first + 1 : (int)gpu_max(gpu_part_count(node), 1);
  for (int k = first; k < end; k += GPU_MOST_ROOTS) {
    gpu_node *roots[GPU_MOST_ROOTS] = {node};
    for (int i = 0; node->work == GPU_WORK_JOIN && i < GPU_MOST_ROOTS && k + i < end; i++)
      roots[i] = node->parts[k + i].node;
    gpu_graph graph;
    gpu_graph_of(roots, &graph);
    gpu_node *work = finished_work(&graph, node);
    if (work)
      return work;
    hoarded += hoarded_by(&graph, node);
  }
  if ((node->kind == GPU_NODE_CONSTANT && !may_be_filled_by_parts(node)) ||
      hoarded > MOST_HOARDED_BY_ONE)
    return node;
  gpu_node_note_hoard(node, hoarded);
  return NULL;
}

gpu_node *gpu_due_among_sums(const gpu_context *context) {
  for (const gpu_link *link = context->scheduler.sums.first; link; link = link->next) {
    gpu_graph graph;
    gpu_graph_below(link->item, &graph);
    if (!gpu_node_exists(link->item) || hoarded_by(&graph, link->item) > MOST_HOARDED_BY_ONE)
      return link->item;
  }
  return NULL;
}

gpu_node *gpu_due_for_hoarding(const gpu_context *context) {
  const gpu_scheduler *scheduler = &context->scheduler;
  return scheduler->hoarded_bytes > MOST_HOARDED ? scheduler->hoarding.first->item : NULL;
}

gpu_node *gpu_oldest_unnamed(const gpu_context *context) {
  const gpu_list *unnamed = &context->scheduler.unnamed;
  return unnamed->count > MOST_UNNAMED ? unnamed->first->item : NULL;
}

bool gpu_memory_is_tight(const gpu_context *context, size_t bytes) {
  return gpu_device_bytes_in_use(context) + bytes > gpu_device_capacity(context) / 2;
}

// An operation has its arguments in its scope, which is a reference but not a holder.
bool gpu_storing_frees_memory(gpu_node *node) {
  if (node->references > node->holders || node->evaluations > 0 || !gpu_node_exists(node))
    return false;
  gpu_graph graph;
  gpu_graph_below(node, &graph);
  return !outermost_whole_work(&graph) && bytes_read(&graph, true) > own_bytes(node) &&
         gpu_graph_fits(&graph, node->shape.rank, GPU_MOST_LONG_STEPS);
}

bool gpu_takes_long(const gpu_node *value, int64_t points) {
  const double steps_in_a_second = value->context->backend->shares_host_memory ? 0x1p30 : 0x1p38;
  return (double)points * value->steps * (value->slow ? 16 : 1) > steps_in_a_second;
}
