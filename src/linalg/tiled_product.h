// Products in single precision whose result is small, on which cuBLAS leaves most of a card idle.
// A generated kernel makes them, and computes a cheap factor as it goes.
#pragma once

#include "expr/node.h"

GPU_BEGIN_C

// gain * a * b + added
typedef struct {
  gpu_node *a, *b;
  bool a_is_turned, b_is_turned; // transposed
  double gain;
  gpu_node *added; // optional
} gpu_tiled_job;

bool gpu_suits_tiles(const gpu_node *factor, int64_t rows, int64_t columns, int64_t depth);
// Whether a matrix, such as `label == 1:k`, is quicker to make again than to read.
bool gpu_is_cheap_factor(gpu_node *x);
gpu_status gpu_tiled_product(gpu_scope *scope, gpu_tiled_job job, gpu_array **result);

GPU_END_C
