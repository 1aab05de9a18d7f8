#include "math/kernel/generic.h"
#include "math/kernel/kernel.h"

#define BEND(at)                                                                                   \
  (variant >= 2 ? ((x[(at)-step] - x[at]) + (x[(at) + step] - x[at])) * (T)0.5                     \
                : ((x[(at)-step] - x[at]) / h + (x[(at) + step] - x[at]) / h) / twice)

// The order of operations is Octave's. At an end, the two nearest differences are extrapolated. The
// variant is the rank less two, and two more if every spacing is 1.
GPU_KERNEL_VARIANTS(second_differences, GPU_REAL_FLOATS, 4,
                    (const T *x; double spacings[3]; int64_t extents[3]; double *result;), {
                      const T *x = job->x + i;
                      double sum = 0;
                      GPU_UNROLL(3)
                      for (int d = 0; d < variant % 2 + 2; d++) {
                        const int64_t place = d == 0 ? row : d == 1 ? column : page;
                        const int64_t step =
                            (d > 0 ? job->extents[0] : 1) * (d > 1 ? job->extents[1] : 1);
                        const T h = (T)job->spacings[d], twice = h + h;
                        const int64_t inward = place == 0                     ? step
                                               : place == job->extents[d] - 1 ? -step
                                                                              : 0;
                        const double near = BEND(inward);
                        sum += inward == 0 ? near : 2 * near - BEND(2 * inward);
                      }
                      job->result[i] = sum / (variant % 2 + 2);
                    })

#ifdef GPU_HOST_CODE
#include "backend/run_kernel.h"
#include "expr/evaluate.h"
#include "ops/calculus/laplacian.h"

gpu_status gpu_laplacian(gpu_scope *scope, gpu_node *x, const double spacings[3],
                         gpu_node **result) {
  GPU_DECLINE_UNLESS((x->type == GPU_DOUBLE || x->type == GPU_SINGLE) && x->shape.rank <= 3);
  for (int d = 0; d < x->shape.rank; d++)
    GPU_DECLINE_UNLESS(x->dims[d] >= 4 && fabs(spacings[d]) > 1e-30 && fabs(spacings[d]) < 1e30);
  gpu_array *values = NULL, *bends = NULL;
  GPU_TRY(gpu_node_array(scope, x, &values));
  GPU_TRY(gpu_array_new(scope, GPU_DEVICE, GPU_DOUBLE, x->shape, &bends));
  gpu_items items = gpu_items_of(values);
  items.variant =
      x->shape.rank - 2 + 2 * (spacings[0] == 1 && spacings[1] == 1 && spacings[2] == 1);
  GPU_TRY(GPU_RUN(scope, second_differences, items, values->data,
                  {spacings[0], spacings[1], spacings[2]}, {x->dims[0], x->dims[1], x->dims[2]},
                  bends->data));
  return gpu_node_of(scope, bends, result);
}
#endif
