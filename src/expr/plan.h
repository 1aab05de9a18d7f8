// Turns an expression into a program, and launches it.
#pragma once

#include "expr/graph.h"

GPU_BEGIN_C

// A further result of a plan. It follows the plan's strides from an offset of its own.
typedef struct {
  gpu_node *value;
  gpu_array *result;
  int64_t offset;
} gpu_output;

typedef struct {
  gpu_node *value;
  gpu_node *positions; // optional: where each value goes, in place of `walk`
  gpu_shape shape;     // of the grid, to which both broadcast
  gpu_array *result;
  gpu_walk walk;
  gpu_reduction reduction;
  unsigned reduced_dims;
  double *extreme_positions;
  const gpu_output *others; // only of a store without positions, a real sum or a matrix product
  int other_count;
  gpu_run_ends margins; // only of a store whose grid runs along the first dimension of the result
  bool is_stencil;
  bool takes_siblings; // what is worth keeping on its grid can be stored by the same kernel
  bool expands;        // it reduces an expansion, which is better computed again than stored
  bool is_check;       // a look at the values, which does not count as a use of them
  bool replaces_value; // the result is about to take the place of the value's recipe
  bool must_finish;    // the result is in a variable, so Ctrl-C must not stop the write halfway
} gpu_plan;

// `graph` has the plan's nodes, which must fit into one kernel and include no whole work but
// draws of the plan's shape.
gpu_status gpu_launch_plan(const gpu_plan *plan, const gpu_graph *graph);

// The nodes of all that a plan computes.
void gpu_graph_of_plan(const gpu_plan *plan, gpu_graph *graph);

// How a leaf is read at each point of a grid that it broadcasts to.
gpu_access gpu_access_of(const gpu_node *node);

typedef struct {
  gpu_access *accesses;
  int access_count;
  int64_t *extent;
  int *rank;
} gpu_grid_walks;

// Appends the dimensions whose bits are in `dims`, merging those that every access of `given` walks
// as one. Gives the number of points in them.
int64_t gpu_add_dimensions(gpu_grid_walks grid, gpu_shape shape, unsigned dims,
                           const gpu_access *given);

// Also has each program compiled for a GPU, which needs none. Fails in a build without CUDA.
gpu_status gpu_also_compile_kernels(gpu_context *context, bool on);

GPU_END_C
