// A running total over all the recipes that have been asked about lately. It bounds each of them,
// and a node is counted only once, so a long formula need not be walked again at every operation.
// Its state is the `tally` of the scheduler.
#pragma once

#include "base/context.h"
#include "expr/node.h"

GPU_BEGIN_C

// Takes in whatever it lacks of the recipe.
const gpu_tally *gpu_add_to_tally(gpu_node *root);

static inline void gpu_clear_tally(gpu_context *context) {
  gpu_tally *tally = &context->scheduler.tally;
  *tally = (gpu_tally){.clearings = tally->clearings + 1};
}

static inline bool gpu_is_tallied(const gpu_node *node) {
  return node->tallied_at > node->context->scheduler.tally.clearings;
}

GPU_END_C
