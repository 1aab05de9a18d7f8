#include "expr/graph.h"

#include <string.h>

#include "backend/primitive_table.h"

static bool is_read(const gpu_node *node) {
  return node->kind != GPU_NODE_CONSTANT && node->kind != GPU_NODE_PRIMITIVE &&
         node->kind != GPU_NODE_SELECT;
}

// What a node adds to a kernel's arguments, besides its walk.
static int extra_words_of(const gpu_node *node) {
  return node->kind == GPU_NODE_CONSTANT ? 2 : node->kind == GPU_NODE_TURNED ? GPU_MOST_TURNS : 0;
}

static void list_operands_first(gpu_node *node, uint64_t walk, gpu_graph *graph) {
  node->last_visit = walk;
  for (int i = 0; i < 3 && node->operands[i]; i++)
    if (node->operands[i]->last_visit != walk)
      list_operands_first(node->operands[i], walk, graph);
  graph->reads += is_read(node);
  node->place = graph->count;
  graph->nodes[graph->count++] = node;
}

void gpu_graph_of(gpu_node *const roots[GPU_MOST_ROOTS], gpu_graph *graph) {
  graph->count = graph->reads = 0;
  uint64_t walk = 0;
  for (int i = 0; i < GPU_MOST_ROOTS; i++) {
    if (!roots[i])
      continue;
    walk = walk ? walk : ++roots[i]->context->scheduler.walks;
    if (roots[i]->last_visit != walk)
      list_operands_first(roots[i], walk, graph);
  }
}

void gpu_graph_add(gpu_node *root, gpu_graph *graph) {
  const uint64_t walk = graph->nodes[0]->last_visit;
  if (root->last_visit != walk)
    list_operands_first(root, walk, graph);
}

// Each X(:, 1) of a formula is a node of its own, but a kernel reads them all as one.
static int distinct_reads(const gpu_graph *graph) {
  const gpu_node *views[GPU_MOST_LONG_READS + 1];
  int count = 0, repeats = 0;
  for (int place = 0; place < graph->count && count <= GPU_MOST_LONG_READS; place++) {
    const gpu_node *node = graph->nodes[place];
    if (node->kind != GPU_NODE_VIEW)
      continue;
    int k = 0;
    while (k < count && !gpu_same_recipes(views[k], node))
      k++;
    repeats += k < count;
    if (k == count)
      views[count++] = node;
  }
  return graph->reads - repeats;
}

// A kernel's arguments may have 512 words. The grid takes up to 40, and the results their share.
static bool arguments_fit(int reads, int extra_words, int rank) {
  enum { MOST_WORDS = 472 };
  return reads <= GPU_MOST_LONG_READS &&
         (reads + GPU_MOST_OUTPUTS) * (1 + rank) + extra_words <= MOST_WORDS;
}

bool gpu_graph_fits(const gpu_graph *graph, int rank, int most_steps) {
  if (graph->count <= GPU_MOST_STEPS && graph->reads <= GPU_MOST_READS &&
      most_steps <= GPU_MOST_LONG_STEPS)
    return true;
  int words = 0;
  for (int place = 0; place < graph->count; place++)
    words += extra_words_of(graph->nodes[place]);
  return graph->count <= most_steps && (arguments_fit(graph->reads, words, rank) ||
                                        arguments_fit(distinct_reads(graph), words, rank));
}

static int weight_of(const gpu_node *node) {
  return node->kind == GPU_NODE_PRIMITIVE ? gpu_op_weight(gpu_primitives[node->primitive].op)
         : node->work == GPU_WORK_DRAW    ? GPU_SLOW_WEIGHT
                                          : 1;
}

int gpu_graph_weight(const gpu_graph *graph) {
  int weight = 0;
  for (int place = 0; place < graph->count; place++)
    weight += weight_of(graph->nodes[place]);
  return weight;
}

static void add_buffer(gpu_tally *tally, const gpu_buffer *buffer) {
  for (int k = 0; k < tally->buffer_count; k++)
    if (tally->buffers[k] == buffer)
      return;
  if (tally->buffer_count < GPU_MOST_TALLIED_BUFFERS)
    tally->buffers[tally->buffer_count++] = buffer;
  else
    tally->lacks_buffers = true;
}

static void add_node(gpu_tally *tally, gpu_node *node) {
  node->tallied_at = tally->clearings + 1;
  for (int i = 0; i < 3 && node->operands[i]; i++)
    if (node->operands[i]->tallied_at <= tally->clearings)
      add_node(tally, node->operands[i]);
  tally->steps++;
  tally->reads += is_read(node);
  tally->words += extra_words_of(node);
  tally->weight += weight_of(node);
  tally->has_whole_work |= node->kind == GPU_NODE_WHOLE;
  if (node->array)
    add_buffer(tally, node->array->buffer);
}

const gpu_tally *gpu_add_to_tally(gpu_node *root) {
  gpu_tally *tally = &root->context->scheduler.tally;
  if (root->tallied_at <= tally->clearings)
    add_node(tally, root);
  return tally;
}

static bool has_room_for_one_more(gpu_kernel_size size) {
  return size.steps < GPU_MOST_STEPS && size.reads < GPU_MOST_READS;
}

// Adding up the operands counts what they share more than once. That spares a walk, and does no
// harm until the sum reaches the limits.
static gpu_kernel_size sum_of_operands(gpu_node *const operands[3]) {
  gpu_kernel_size sum = {0, 0};
  for (int i = 0; i < 3; i++)
    if (operands[i]) {
      sum.steps += operands[i]->steps;
      sum.reads += operands[i]->reads;
    }
  return sum;
}

gpu_kernel_size gpu_size_of_operands(gpu_node *const operands[3]) {
  const gpu_kernel_size sum = sum_of_operands(operands);
  if (has_room_for_one_more(sum))
    return sum;
  gpu_graph graph;
  gpu_graph_of(operands, &graph);
  return (gpu_kernel_size){graph.count, graph.reads};
}

bool gpu_operands_fit(gpu_node *const operands[3], gpu_kernel_size *size) {
  enum { MOST_LONG_WEIGHT = 2 * GPU_MOST_LONG_STEPS };
  *size = sum_of_operands(operands);
  if (has_room_for_one_more(*size))
    return true;
  const gpu_tally *tally = &operands[0]->context->scheduler.tally;
  bool is_large = false;
  int rank = 0;
  for (int i = 0; i < 3 && operands[i]; i++) {
    gpu_add_to_tally(operands[i]);
    is_large |= gpu_is_large(operands[i]);
    rank = (int)gpu_max(rank, operands[i]->shape.rank);
  }
  *size = (gpu_kernel_size){tally->steps, tally->reads};
  if (has_room_for_one_more(*size) ||
      (is_large && tally->steps < GPU_MOST_LONG_STEPS && tally->weight < MOST_LONG_WEIGHT &&
       arguments_fit(tally->reads + 1, tally->words, rank)))
    return true;
  gpu_clear_tally(operands[0]->context);
  gpu_graph graph;
  gpu_graph_of(operands, &graph);
  *size = (gpu_kernel_size){graph.count, graph.reads};
  if (has_room_for_one_more(*size))
    return true;
  graph.reads++;
  return is_large && gpu_graph_fits(&graph, rank, GPU_MOST_LONG_STEPS - 1) &&
         gpu_graph_weight(&graph) < MOST_LONG_WEIGHT;
}

void gpu_node_attach(gpu_node *node, gpu_node *const operands[3], gpu_kernel_size size) {
  node->steps = size.steps + 1;
  node->reads = size.reads + is_read(node);
  for (int i = 0; i < 3 && operands[i]; i++) {
    node->operands[i] = gpu_node_retain(operands[i]);
    gpu_list_append(&operands[i]->users, &node->as_user[i], node);
    node->slow |= operands[i]->slow;
    node->suspect |= operands[i]->suspect && gpu_is_float(node->type);
  }
}

static bool are_alike(const gpu_node *a, const gpu_node *b, int *looks) {
  if (a == b)
    return true;
  if (!a || !b || --*looks < 0 || a->kind != b->kind || a->type != b->type ||
      !gpu_equal_shapes(a->shape, b->shape))
    return false;
  if (a->kind == GPU_NODE_CONSTANT)
    return memcmp(&a->value, &b->value, gpu_dtype_size(a->type)) == 0;
  if (a->kind == GPU_NODE_STORED || a->kind == GPU_NODE_VIEW)
    return a->array == b->array && gpu_same_walks(a->shape, &a->walk, &b->walk);
  bool alike =
      a->kind == GPU_NODE_SELECT || (a->kind == GPU_NODE_PRIMITIVE && a->primitive == b->primitive);
  for (int i = 0; i < 3 && alike; i++)
    alike = are_alike(a->operands[i], b->operands[i], looks);
  return alike;
}

bool gpu_same_recipes(const gpu_node *a, const gpu_node *b) {
  int looks = 32;
  return are_alike(a, b, &looks);
}

bool gpu_node_reads(gpu_node *node, const gpu_buffer *buffer) {
  for (int k = 0; k < gpu_part_count(node); k++)
    if (gpu_node_reads(node->parts[k].node, buffer))
      return true;
  gpu_graph graph;
  gpu_graph_below(node, &graph);
  for (int i = 0; i < graph.count; i++)
    if (graph.nodes[i]->array && graph.nodes[i]->array->buffer == buffer)
      return true;
  return false;
}

// A node goes to the front of the chain after all of its users have, so it comes before them.
static gpu_node *find_pending_among(const gpu_list *nodes, uint64_t walk, gpu_node *found) {
  for (const gpu_link *link = nodes->last; link; link = link->previous) {
    gpu_node *node = link->item;
    if (node->last_visit == walk)
      continue;
    node->last_visit = walk;
    found = find_pending_among(&node->users, walk, found);
    if (gpu_node_is_pending(node)) {
      node->next_found = found;
      found = node;
    }
  }
  return found;
}

gpu_node *gpu_pending_readers(const gpu_buffer *buffer) {
  return find_pending_among(&buffer->readers, ++buffer->context->scheduler.walks, NULL);
}
