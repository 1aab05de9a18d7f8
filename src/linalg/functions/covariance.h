// The covariances of the columns of a matrix.
#pragma once

#include "expr/expression.h"

GPU_BEGIN_C

// x is a floating-point matrix of two rows or more. With `population`, the divisor is the number of
// rows, and not one less.
gpu_status gpu_covariance(gpu_scope *scope, gpu_node *x, bool population, gpu_node **result);
// As corrcoef, for such a matrix that is real.
gpu_status gpu_correlation(gpu_scope *scope, gpu_node *x, gpu_node **result);

GPU_END_C
