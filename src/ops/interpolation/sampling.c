// In each kernel, `row` is the point and `column` is the set of values.
#include "math/element.h"
#include "math/kernel/kernel.h"
#include "math/ops/interpolation_job.h"

// Variant v has v + 1 dimensions, so that its loops unroll. The last has any number.
enum { RANK_VARIANTS = 4 };
// Linear interpolation has one more for each fixed rank, whose points need no conversion. It loads
// all of a point's coordinates at once. A third set is for such points among real values at the
// knots 1, 2, 3 and so on, which need no search and no wider type.
enum { LINEAR_VARIANTS = 3 * RANK_VARIANTS - 1 };

// Unrolls a loop on the GPU if its length is a constant.
#ifdef __CUDACC_RTC__
#define UNROLL_WHOLE _Pragma("unroll")
#else
#define UNROLL_WHOLE
#endif

typedef struct {
  double x, left, right; // the point, and the knots of its cell
  int64_t cell;
  bool is_filled;
} location;

GPU_INLINE double rounded_for(const gpu_grid_dimension *along, double x) {
  return along->rounds ? (double)(float)x : x;
}

GPU_INLINE double coordinate(const gpu_grid_dimension *along, int64_t point) {
  const int64_t k = along->period ? point / along->repeat % along->period : point;
  return rounded_for(along,
                     gpu_load_real(gpu_float_type(along->single_points, false), along->points, k));
}

GPU_INLINE location locate_at(const gpu_interpolation_job *grid, int d, double x) {
  const gpu_grid_dimension *along = &grid->along[d];
  location found;
  found.x = along->falls ? -x : x;
  const gpu_cell cell = gpu_find_cell(&along->axis, found.x, false);
  found.cell = cell.index;
  found.left = cell.left;
  found.right = cell.right;
  found.is_filled =
      x != x ? grid->fills_nan
             : grid->fills_outside && (found.x < along->axis.first || found.x > along->axis.last);
  return found;
}

GPU_INLINE location locate(const gpu_interpolation_job *grid, int d, int64_t point) {
  return locate_at(grid, d, coordinate(&grid->along[d], point));
}

GPU_INLINE int rank_of(const gpu_interpolation_job *grid, int variant) {
  return variant < RANK_VARIANTS - 1 ? variant + 1 : grid->rank;
}

GPU_INLINE bool takes_right_knot(const gpu_interpolation_job *grid, int d, location at) {
  const gpu_grid_dimension *along = &grid->along[d];
  if (grid->method == GPU_PREVIOUS)
    return !(at.x < at.right);
  if (grid->method == GPU_NEXT)
    return at.x > at.left;
  if (grid->manner == GPU_LIKE_INTERP1)
    return !(at.x < rounded_for(along, at.left + at.right) / 2);
  return rounded_for(along, at.x - at.left) >= rounded_for(along, at.right - at.x);
}

#define FILL(part) (type == GPU_SINGLE ? (T)grid->single_fill[part] : (T)grid->fill[part])

GPU_KERNEL(sample_nearest, GPU_REAL_FLOATS,
           (gpu_interpolation_job grid; const T *values; T * result;), {
             const gpu_interpolation_job *grid = &job->grid;
             const T *value = job->values + column * grid->set_step;
             bool is_filled = false;
             for (int d = 0; d < grid->rank; d++) {
               const location at = locate(grid, d, row);
               is_filled |= at.is_filled;
               value += (at.cell + takes_right_knot(grid, d, at)) * grid->along[d].step;
             }
             for (int part = 0; part < grid->parts; part++)
               job->result[i * grid->parts + part] = is_filled ? FILL(part) : value[part];
           })

GPU_KERNEL_VARIANTS(sample_linear, GPU_REAL_FLOATS, LINEAR_VARIANTS,
                    (gpu_interpolation_job grid; const T *values; T * result;), {
                      const gpu_interpolation_job *grid = &job->grid;
                      const int rank = rank_of(grid, variant % RANK_VARIANTS);
                      const bool is_direct = variant >= RANK_VARIANTS,
                                 is_counted = variant >= 2 * RANK_VARIANTS;
                      const int parts = is_counted ? 1 : grid->parts;
                      T given[RANK_VARIANTS] = {0};
                      UNROLL_WHOLE
                      for (int d = 0; d < (is_direct ? rank : 0); d++)
                        given[d] = ((const T *)grid->along[d].points)[i];
                      const bool by_slope = rank == 1 && grid->manner == GPU_LIKE_INTERP1;
                      const T *v = job->values + (is_direct ? 0 : column * grid->set_step);
                      T t[GPU_MOST_GRID_DIMS] = {0}, width = 1;
                      bool is_filled = false;
                      UNROLL_WHOLE
                      for (int d = 0; d < (is_counted ? rank : 0); d++) {
                        const int count = (int)grid->along[d].axis.count;
                        const T x = given[d];
                        const int left = x < (T)count ? (x > 1 ? (int)x : 1) : count - 1;
                        is_filled |= x != x ? grid->fills_nan
                                            : grid->fills_outside & ((x < 1) | (x > (T)count));
                        v += (int64_t)(left - 1) * (int)grid->along[d].step;
                        t[d] = x - (T)left;
                      }
                      UNROLL_WHOLE
                      for (int d = 0; d < (is_counted ? 0 : rank); d++) {
                        const location at =
                            is_direct ? locate_at(grid, d, given[d]) : locate(grid, d, row);
                        is_filled |= at.is_filled;
                        v += at.cell * grid->along[d].step;
                        t[d] = (T)(at.x - at.left);
                        width = (T)(at.right - at.left);
                        if (!by_slope && grid->along[d].axis.knots)
                          t[d] /= width;
                      }
                      const int64_t down = grid->along[0].step, across = grid->along[1].step;
                      for (int part = 0; part < parts; part++, v++) {
                        T sum = 0;
                        if (is_filled) {
                          sum = FILL(part);
                        } else if (by_slope) {
                          sum = (v[down] - v[0]) / width * t[0] + v[0];
                        } else if (rank == 2 && grid->manner == GPU_LIKE_INTERP2) {
                          const T a = v[0], b = v[across] - a, c = v[down] - a,
                                  twist = v[down + across] - a - b - c;
                          sum = a + b * t[1] + c * t[0] + twist * t[1] * t[0];
                        } else {
                          UNROLL_WHOLE
                          for (int corner = 0; corner < 1 << rank; corner++) {
                            T weight = 1;
                            int64_t offset = 0;
                            UNROLL_WHOLE
                            for (int d = 0; d < rank; d++) {
                              weight *= corner >> d & 1 ? t[d] : 1 - t[d];
                              offset += corner >> d & 1 ? grid->along[d].step : 0;
                            }
                            sum += weight * v[offset];
                          }
                        }
                        job->result[i * parts + part] = sum;
                      }
                    })

// The four stored numbers that a cubic is made from along one dimension, and their weights.
typedef struct {
  int64_t offset[4];
  double weight[4];
} taps;

GPU_INLINE taps hermite_taps(const gpu_grid_dimension *along, location at) {
  const double width = at.right - at.left, t = (at.x - at.left) / width;
  const double rise = t * t * (3 - 2 * t), bend = width * t * (t - 1);
  const int64_t left = at.cell * along->step, right = left + along->step;
  const taps made = {{left, right, left + along->to_slope, right + along->to_slope},
                     {1 - rise, rise, bend * (t - 1), bend * t}};
  return made;
}

// A knot that is missing beyond an end lies on the parabola through the last three.
GPU_INLINE taps convolution_taps(const gpu_grid_dimension *along, location at) {
  const double t = (at.x - at.left) / (at.right - at.left), s = 1 - t;
  const double before = -t * s * s / 2, after = -s * t * t / 2;
  const int64_t left = at.cell * along->step, right = left + along->step;
  taps made = {{left - along->step, left, right, right + along->step},
               {before, 1 + t * t * (1.5 * t - 2.5), 1 + s * s * (1.5 * s - 2.5), after}};
  if (at.cell == 0) {
    made.offset[0] = made.offset[3];
    made.weight[1] += 3 * before;
    made.weight[2] -= 3 * before;
  } else if (at.cell == along->axis.count - 2) {
    made.offset[3] = made.offset[0];
    made.weight[2] += 3 * after;
    made.weight[1] -= 3 * after;
  }
  return made;
}

GPU_KERNEL_VARIANTS(sample_cubic, GPU_REAL_FLOATS, RANK_VARIANTS,
                    (gpu_interpolation_job grid; const T *values; T * result;), {
                      const gpu_interpolation_job *grid = &job->grid;
                      const int rank = rank_of(grid, variant);
                      const bool has_slopes = grid->method != GPU_CUBIC_CONVOLUTION;
                      const T *v = job->values + column * grid->set_step;
                      taps along[GPU_MOST_GRID_DIMS];
                      location at = locate(grid, 0, row);
                      bool is_filled = false;
                      int d = 0;
                      UNROLL_WHOLE
                      do {
                        if (d > 0)
                          at = locate(grid, d, row);
                        is_filled |= at.is_filled;
                        along[d] = has_slopes ? hermite_taps(&grid->along[d], at)
                                              : convolution_taps(&grid->along[d], at);
                      } while (++d < rank);
                      for (int part = 0; part < grid->parts; part++, v++) {
                        const int64_t *first = along[0].offset;
                        T sum = 0;
                        if (is_filled) {
                          sum = FILL(part);
                        } else if (rank == 1 && has_slopes) {
                          // As a polynomial, which keeps level stretches exactly level.
                          const T width = (T)(at.right - at.left), x = (T)(at.x - at.left);
                          const T chord = (v[first[1]] - v[first[0]]) / width;
                          const T a = (v[first[2]] - chord) / width,
                                  b = (v[first[3]] - chord) / width;
                          sum = (((a + b) / width * x - (a + b + a)) * x + v[first[2]]) * x +
                                v[first[0]];
                        } else {
                          UNROLL_WHOLE
                          for (int line = 0; line < 1 << 2 * (rank - 1); line++) {
                            T weight = 1, inner = 0;
                            int64_t offset = 0;
                            UNROLL_WHOLE
                            for (int e = 1; e < rank; e++) {
                              const int tap = line >> 2 * (e - 1) & 3;
                              weight *= (T)along[e].weight[tap];
                              offset += along[e].offset[tap];
                            }
                            UNROLL_WHOLE
                            for (int tap = 0; tap < 4; tap++)
                              inner += (T)along[0].weight[tap] * v[offset + first[tap]];
                            sum += weight * inner;
                          }
                        }
                        job->result[i * grid->parts + part] = sum;
                      }
                    })

#ifdef GPU_HOST_CODE
#include "backend/run_kernel.h"
#include "ops/interpolation/sampling.h"

static bool reads_points_directly(const gpu_interpolation_job *job, bool single) {
  bool is_direct = job->rank < RANK_VARIANTS;
  for (const gpu_grid_dimension *along = job->along; along < job->along + job->rank; along++)
    is_direct &= !along->period && along->single_points == single && (single || !along->rounds);
  return is_direct;
}

static bool has_counted_knots(const gpu_interpolation_job *job) {
  enum { EXACT_IN_SINGLE = 1 << 24 };
  bool is_counted = job->parts == 1 && job->set_step <= INT32_MAX;
  for (const gpu_grid_dimension *along = job->along; along < job->along + job->rank; along++)
    is_counted &= !along->axis.knots && !along->falls && along->axis.count <= EXACT_IN_SINGLE;
  return is_counted;
}

gpu_status gpu_sample_grid(gpu_scope *scope, const gpu_interpolation_job *job, const void *values,
                           int64_t points, gpu_array *result) {
  gpu_items items = {.type = gpu_float_type(gpu_is_single(result->type), false),
                     .count = result->count,
                     .rows = points,
                     .work = (int64_t)4 * job->rank};
  if (job->method < GPU_LINEAR)
    return GPU_RUN(scope, sample_nearest, items, *job, values, result->data);
  items.variant = (int)gpu_min(job->rank, RANK_VARIANTS) - 1;
  items.work += (int64_t)1 << (job->method == GPU_LINEAR ? job->rank : 2 * job->rank);
  if (job->method != GPU_LINEAR)
    return GPU_RUN(scope, sample_cubic, items, *job, values, result->data);
  if (points == result->count && reads_points_directly(job, items.type == GPU_SINGLE))
    items.variant += (has_counted_knots(job) ? 2 : 1) * RANK_VARIANTS;
  return GPU_RUN(scope, sample_linear, items, *job, values, result->data);
}
#endif
