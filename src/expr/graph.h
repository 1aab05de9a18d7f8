// Joins nodes into a graph, and walks it. A walk marks what it visits, so a node that several
// others share counts once.
#pragma once

#include "base/context.h"
#include "expr/node.h"

GPU_BEGIN_C

enum { GPU_MOST_ROOTS = 3, GPU_MOST_GRAPH_NODES = GPU_MOST_ROOTS * GPU_MOST_LONG_STEPS };

// The nodes that some roots are made of, each once, with operands before their users. A node's
// `place` is its index here, until the next walk. Evaluating any node outdates the list.
typedef struct {
  int count;
  int reads; // the nodes among them that access memory or count positions
  gpu_node *nodes[GPU_MOST_GRAPH_NODES];
} gpu_graph;

// Roots may be NULL.
void gpu_graph_of(gpu_node *const roots[GPU_MOST_ROOTS], gpu_graph *graph);
// Adds the nodes of one more root, after those that are there. The graph must not be empty, nor
// have over GPU_MOST_JOINT_STEPS nodes, and no other walk may have come in between.
void gpu_graph_add(gpu_node *root, gpu_graph *graph);
static inline void gpu_graph_below(gpu_node *root, gpu_graph *graph) {
  gpu_node *const roots[GPU_MOST_ROOTS] = {root, NULL, NULL};
  gpu_graph_of(roots, graph);
}

// Whether a graph fits into a kernel over a grid of this rank, if it may have so many steps.
bool gpu_graph_fits(const gpu_graph *graph, int rank, int most_steps);
// Roughly how much code a graph makes, where a sum makes 1.
int gpu_graph_weight(const gpu_graph *graph);

// The tally is a running total over the recipes that have been asked about lately, and so bounds
// each of them. It counts a node once, which spares a long formula a walk at every operation.
const gpu_tally *gpu_add_to_tally(gpu_node *root);

typedef struct {
  int steps, reads; // at most
} gpu_kernel_size;

// Operands may be NULL.
gpu_kernel_size gpu_size_of_operands(gpu_node *const operands[3]);
// Whether one more operation on them fits into a kernel. It also gives their size.
bool gpu_operands_fit(gpu_node *const operands[3], gpu_kernel_size *size);
// Completes a blank node. The operands must fit.
void gpu_node_attach(gpu_node *node, gpu_node *const operands[3], gpu_kernel_size size);

// Whether two nodes have the same values, as far as a short look at their recipes can tell.
bool gpu_same_recipes(const gpu_node *a, const gpu_node *b);
bool gpu_node_reads(gpu_node *node, const gpu_buffer *buffer);
// The pending values that read a buffer, chained through `next_found`, with operands first.
gpu_node *gpu_pending_readers(const gpu_buffer *buffer);

GPU_END_C
