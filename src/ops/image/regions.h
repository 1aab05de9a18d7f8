// The connected regions of an image.
#pragma once

#include "expr/node.h"

GPU_BEGIN_C

// A column with, for each pixel, the index of the first one in its region. Neighbours of equal
// value share a region. `steps` is a matrix of `count` rows and 3 columns, with the offsets of one
// of each pair of opposite neighbours.
gpu_status gpu_first_pixels(gpu_scope *scope, gpu_node *image, const double *steps, int64_t count,
                            gpu_node **result);

GPU_END_C
