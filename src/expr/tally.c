#include "expr/tally.h"

#include "expr/graph.h"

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
  tally->reads += gpu_is_read(node);
  tally->words += gpu_extra_words(node);
  tally->weight += gpu_node_weight(node);
  tally->has_whole_work |= node->kind == GPU_NODE_WHOLE;
  if (node->array)
    add_buffer(tally, node->array->buffer);
}

const gpu_tally *gpu_add_to_tally(gpu_node *root) {
  gpu_tally *tally = &root->context->scheduler.tally;
  if (!gpu_is_tallied(root))
    add_node(tally, root);
  return tally;
}
