#include "base/shape.h"

gpu_extents gpu_unit_extents(int rank) {
  gpu_extents extents = {.rank = rank < 2 ? 2 : rank};
  for (int d = 0; d < GPU_MOST_DIMS; d++)
    extents.dims[d] = 1;
  return extents;
}

gpu_extents gpu_extents_of(gpu_shape shape) {
  return gpu_folded_extents(shape, shape.rank);
}

gpu_extents gpu_folded_extents(gpu_shape shape, int rank) {
  int64_t last = 1;
  for (int d = rank - 1; d < shape.rank; d++)
    last *= shape.dims[d];
  gpu_extents extents;
  extents.rank = rank < 2 ? 2 : rank;
  for (int d = 0; d < GPU_MOST_DIMS; d++)
    extents.dims[d] = d == rank - 1 ? last : d < rank && d < shape.rank ? shape.dims[d] : 1;
  return extents;
}

gpu_extents gpu_line_like(gpu_shape model, int64_t count) {
  const int along = gpu_is_line(model) ? gpu_first_long_dimension(model) : 0;
  gpu_extents line = gpu_unit_extents(along + 1);
  line.dims[along] = count;
  return line;
}

gpu_shape gpu_shape_of(const gpu_extents *extents) {
  return (gpu_shape){extents->rank, extents->dims};
}

gpu_shape gpu_trimmed(gpu_shape shape) {
  while (shape.rank > 2 && shape.dims[shape.rank - 1] == 1)
    shape.rank--;
  return shape;
}

bool gpu_is_0x0(gpu_shape shape) {
  return shape.rank == 2 && shape.dims[0] == 0 && shape.dims[1] == 0;
}

bool gpu_is_vector(gpu_shape shape) {
  return shape.rank == 2 && (shape.dims[0] == 1 || shape.dims[1] == 1);
}

bool gpu_is_line(gpu_shape shape) {
  int long_ones = 0;
  for (int d = 0; d < shape.rank; d++)
    long_ones += shape.dims[d] != 1;
  return long_ones == 1;
}

int gpu_first_long_dimension(gpu_shape shape) {
  for (int d = 0; d < shape.rank; d++)
    if (shape.dims[d] != 1)
      return d;
  return 0;
}

unsigned gpu_dimension_bit(int64_t d) {
  return d < GPU_MOST_DIMS ? 1u << d : 0;
}

gpu_extents gpu_without_ones(gpu_shape shape) {
  gpu_extents kept = gpu_unit_extents(2);
  int count = 0;
  for (int d = 0; d < shape.rank; d++)
    if (shape.dims[d] != 1)
      kept.dims[count++] = shape.dims[d];
  kept.rank = (int)gpu_max(count, 2);
  return kept;
}
