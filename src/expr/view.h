// Slices, permutations and reshapes. They move no data, and become part of the expression.
#pragma once

#include "expr/node.h"

GPU_BEGIN_C

// Moving one place along dimension d of the result moves step[d] places along dimension from[d] of
// the source. A step may be zero or negative, and several dimensions may move along the same one.
// The first element is at the coordinates `start`. All count from 0, and must stay in bounds.
typedef struct {
  int rank;
  int64_t extent[GPU_MOST_DIMS], step[GPU_MOST_DIMS];
  int from[GPU_MOST_DIMS];
  int64_t start[GPU_MOST_DIMS];
  gpu_turn turn[GPU_MOST_DIMS]; // along each dimension of the result; a jump is in places too
} gpu_window;

// The window that shows all of an array, to be edited. Every one of its GPU_MOST_DIMS is set.
gpu_window gpu_whole_window(gpu_shape shape);

// It declines only turns that no walk can make.
gpu_status gpu_view(gpu_scope *scope, gpu_node *x, const gpu_window *window, gpu_node **result);
// All that lies at one place along a dimension, as in x(:, k).
gpu_status gpu_slice(gpu_scope *scope, gpu_node *x, int dim, int64_t place, gpu_node **result);
// Two runs of one array, end to end along `dim`. It declines unless one walk with a turn makes
// them.
gpu_status gpu_splice(gpu_scope *scope, const gpu_node *a, const gpu_node *b, int dim,
                      gpu_node **result);
// The shape must have as many elements as x.
gpu_status gpu_reshape(gpu_scope *scope, gpu_node *x, gpu_shape shape, gpu_node **result);
// x(:)
gpu_status gpu_flatten(gpu_scope *scope, gpu_node *x, gpu_node **result);
// x.' of each page.
gpu_status gpu_transpose(gpu_scope *scope, gpu_node *x, gpu_node **result);

GPU_END_C
