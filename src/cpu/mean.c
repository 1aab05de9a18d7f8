#include "cpu/cpu.h"

// A task sums a tile of up to WIDTH neighbouring outputs over one part of the length.
enum { WIDTH = 512, LANES = 8, SHORTEST_PART = 1 << 14 };

typedef struct {
  int64_t origin; // of the tile's first element
  int64_t first, length;
  int width;
} tile;

GPU_INLINE void sum_tile_as(const gpu_mean_job *job, gpu_dtype type, bool weighted, tile part,
                            gpu_mean_sum *sums) {
  for (int i = 0; i < part.width; i++)
    sums[i] = gpu_mean_zero();
  for (int64_t k = 0; k < part.length; k++)
    for (int i = 0; i < part.width; i++) {
      const int64_t offset = part.origin + k * job->inner + i;
      const double weight =
          weighted ? gpu_mean_weight(job, job->weights_are_vector ? part.first + k : offset) : 1;
      if (!gpu_is_valid_weight(weight)) {
#pragma omp atomic write
        *job->bad_weight = weight;
      }
      gpu_mean_add(&sums[i], type, gpu_load_element(type, job->x, offset), weighted, weight,
                   job->omit_nan);
    }
}

GPU_INLINE void add_lines(const void *x, gpu_dtype type, int64_t origin, int64_t lines,
                          int64_t stride, int width, double *high, double *low) {
  for (int64_t k = 0; k < lines; k++)
#pragma omp simd
    for (int i = 0; i < width; i++) {
      const double value = gpu_load_real(type, x, origin + k * stride + i);
      if (type == GPU_SINGLE) {
        high[i] += value;
        continue;
      }
      const double sum = high[i] + value, part = sum - high[i];
      low[i] += (high[i] - (sum - part)) + (value - part);
      high[i] = sum;
    }
}

// The vectorised sum of plain real data. It gives up on NaN, Inf and near overflow.
GPU_INLINE bool try_plain_tile(const gpu_mean_job *job, gpu_dtype type, tile part,
                               gpu_mean_sum *sums) {
  // Short lines are taken several at a time, to fill the vector lanes.
  const int fold = job->inner < LANES && part.length >= (int64_t)4 * LANES ? LANES : 1;
  const int lanes = part.width * fold;
  double high[WIDTH], low[WIDTH];
  memset(high, 0, lanes * sizeof *high);
  memset(low, 0, lanes * sizeof *low);
  const int64_t lines = part.length / fold, stride = job->inner * fold;
  add_lines(job->x, type, part.origin, lines, stride, lanes, high, low);
  add_lines(job->x, type, part.origin + lines * stride, 1, 0,
            (int)(part.length % fold) * part.width, high, low);
  for (int i = 0; i < part.width; i++) {
    gpu_wide sum = {0};
    for (int lane = i; lane < lanes; lane += part.width)
      sum = gpu_wide_add_aligned(sum, high[lane], low[lane]);
    if (!(fabs(sum.high) + fabs(sum.low) < GPU_WIDE_LARGEST))
      return false;
    sums[i] = (gpu_mean_sum){.re = sum, .total = {.high = (double)part.length}};
  }
  return true;
}

static void sum_tile(const gpu_mean_job *job, tile part, gpu_mean_sum *sums) {
  const gpu_dtype type = job->x_type;
  if (job->weights && type == GPU_DOUBLE)
    sum_tile_as(job, GPU_DOUBLE, true, part, sums);
  else if (job->weights)
    sum_tile_as(job, type, true, part, sums);
  else if (!(type == GPU_DOUBLE && try_plain_tile(job, GPU_DOUBLE, part, sums)) &&
           !(type == GPU_SINGLE && try_plain_tile(job, GPU_SINGLE, part, sums)))
    sum_tile_as(job, type, false, part, sums);
}

gpu_status cpu_mean(gpu_scope *scope, const gpu_mean_job *job) {
  const bool is_complex = gpu_is_complex(job->x_type), weighted = job->weights != NULL;
  const int64_t outputs = job->inner * job->outer, across = gpu_ceil_div(job->inner, WIDTH);
  const int64_t parts = gpu_max(
      gpu_min(CPU_PARTS / (across * job->outer), job->length * job->inner / SHORTEST_PART), 1);
  const int64_t part_length = gpu_ceil_div(job->length, parts);
  gpu_mean_sum *partial = NULL;
  if (parts > 1)
    GPU_TRY(gpu_scratch(scope, GPU_HOST, parts * outputs, sizeof *partial, &partial));

#pragma omp parallel for collapse(3) if (outputs * job->length > CPU_PARALLEL_WORK)
  for (int64_t p = 0; p < parts; p++)
    for (int64_t slab = 0; slab < job->outer; slab++)
      for (int64_t i = 0; i < job->inner; i += WIDTH) {
        const int64_t first = gpu_min(p * part_length, job->length), output = slab * job->inner + i;
        const tile part = {(slab * job->length + first) * job->inner + i, first,
                           gpu_min(part_length, job->length - first),
                           (int)gpu_min(WIDTH, job->inner - i)};
        gpu_mean_sum sums[WIDTH];
        sum_tile(job, part, partial ? partial + p * outputs + output : sums);
        for (int k = 0; !partial && k < part.width; k++)
          gpu_mean_finish(job, output + k, sums[k], is_complex, weighted);
      }

  for (int64_t i = 0; partial && i < outputs; i++) {
    for (int64_t p = 1; p < parts; p++)
      gpu_mean_merge(&partial[i], partial[p * outputs + i], is_complex, weighted);
    gpu_mean_finish(job, i, partial[i], is_complex, weighted);
  }
  return GPU_OK;
}
