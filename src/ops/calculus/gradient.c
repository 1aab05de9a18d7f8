#include "math/kernel/kernel.h"

// The items are laid out with `column` along the dimension. The order of operations is Octave's.
GPU_KERNEL(central_differences, GPU_FLOATS,
           (const T *x; const double *at; double spacing; int64_t stride, last; T * slopes;), {
             const bool has_before = column > 0, has_after = column < job->last;
             const T before = job->x[has_before ? i - job->stride : i];
             const T after = job->x[has_after ? i + job->stride : i];
             double width = 0;
             if (has_before)
               width = job->at ? job->at[column] - job->at[column - 1] : job->spacing;
             if (has_after)
               width += job->at ? job->at[column + 1] - job->at[column] : job->spacing;
             const R run = (R)width;
             const T rise = gpu_minus(after, before);
             if (has_after)
               job->slopes[i] = GPU_NUMBER(gpu_re(rise) / run, gpu_im(rise) / run);
             else
               job->slopes[i] = GPU_NUMBER(gpu_re(after) / run - gpu_re(before) / run,
                                           gpu_im(after) / run - gpu_im(before) / run);
           })

#ifdef GPU_HOST_CODE
#include "backend/run_kernel.h"
#include "base/shape.h"
#include "expr/evaluate.h"
#include "expr/formula.h"
#include "ops/calculus/gradient.h"

// The next element along the dimension, or the one before. At an end it is the element itself.
static gpu_node *neighbour(gpu_formula *f, gpu_node *x, int dim, bool is_after) {
  gpu_window window = gpu_whole_window(x->shape);
  window.start[dim] = is_after;
  window.turn[dim] = (gpu_turn){is_after ? (int32_t)x->dims[dim] - 1 : 1, -1};
  GPU_F_STEP(f, gpu_view, x, &window);
}

static gpu_node *is_at(gpu_formula *f, const gpu_node *x, int dim, int64_t place) {
  gpu_extents line = gpu_unit_extents(dim + 1);
  gpu_walk walk = {0};
  line.dims[dim] = x->dims[dim];
  walk.stride[dim] = 1;
  return gpu_f_apply(f, GPU_OP_EQUAL, gpu_f_positions(f, gpu_shape_of(&line), &walk),
                     gpu_f_scalar(f, GPU_INT64, (double)place));
}

// The kernel's arithmetic as an expression, which fuses with the work around it.
static gpu_status as_formula(gpu_scope *scope, gpu_node *x, int dim, double spacing,
                             gpu_node **result) {
  GPU_TRY(gpu_evaluate(x));
  gpu_formula *f = &(gpu_formula){scope, GPU_OK};
  gpu_node *before = neighbour(f, x, dim, false), *after = neighbour(f, x, dim, true);
  gpu_node *rise = gpu_f_apply(f, GPU_OP_SUBTRACT, after, before);
  gpu_node *is_last = is_at(f, x, dim, x->dims[dim] - 1);
  gpu_node *is_end = gpu_f_apply(f, GPU_OP_OR, is_at(f, x, dim, 0), is_last);
  gpu_node *step = gpu_f_scalar(f, x->type, spacing);
  if (spacing == 1) {
    gpu_node *share = gpu_f_select(f, is_end, step, gpu_f_scalar(f, x->type, 0.5));
    return gpu_f_finish(f, gpu_f_apply(f, GPU_OP_MULTIPLY, rise, share), result);
  }
  gpu_node *run = gpu_f_select(f, is_end, step, gpu_f_scalar(f, x->type, spacing + spacing));
  gpu_node *most = gpu_f_apply(f, GPU_OP_DIVIDE, gpu_f_select(f, is_last, after, rise), run);
  gpu_node *rest = gpu_f_select(f, is_last, gpu_f_apply(f, GPU_OP_DIVIDE, before, step),
                                gpu_f_scalar(f, x->type, 0));
  return gpu_f_finish(f, gpu_f_apply(f, GPU_OP_SUBTRACT, most, rest), result);
}

gpu_status gpu_gradient(gpu_scope *scope, gpu_node *x, int dim, double spacing,
                        gpu_node *coordinates, gpu_node **result) {
  if (!coordinates && gpu_is_large(x) && x->count <= INT32_MAX / 2 && !gpu_is_complex(x->type))
    return as_formula(scope, x, dim, spacing, result);
  gpu_items items = {.type = x->type, .count = x->count, .rows = 1, .columns = gpu_extent(x, dim)};
  for (int d = 0; d < dim; d++)
    items.rows *= gpu_extent(x, d);
  gpu_array *values = NULL, *at = NULL, *slopes = NULL;
  GPU_TRY(gpu_node_array(scope, x, &values));
  if (coordinates)
    GPU_TRY(gpu_node_array(scope, coordinates, &at));
  GPU_TRY(gpu_array_new(scope, GPU_DEVICE, x->type, x->shape, &slopes));
  GPU_TRY(GPU_RUN(scope, central_differences, items, .x = values->data, .at = at ? at->data : NULL,
                  .spacing = spacing, .stride = items.rows, .last = items.columns - 1,
                  .slopes = slopes->data));
  return gpu_node_of(scope, slopes, result);
}
#endif
