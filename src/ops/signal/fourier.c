#include "ops/signal/fourier.h"

#include "backend/half_spectrum.h"
#include "backend/in_turn.h"
#include "backend/signal_steps.h"
#include "expr/assign.h"
#include "expr/elementwise.h"
#include "expr/evaluate.h"
#include "expr/view.h"
#include "runtime/device.h"
#include "runtime/recording/taped_steps.h"
#include "runtime/transfer.h"

// After this many complex inverses in a row the next is expected to be one too. A wrong guess has
// cost a transform, so the run must then be longer.
enum { TRUSTED_RUN = 2, RUN_AFTER_MISTAKE = 32, FIRST_LOOK = 1 << 12 };

static int64_t product(const int64_t *extents, int first, int end) {
  int64_t count = 1;
  for (int d = first; d < end; d++)
    count *= extents[d];
  return count;
}

static gpu_status resize(gpu_scope *scope, gpu_node *x, gpu_shape shape, gpu_node **result) {
  gpu_window kept = gpu_whole_window(x->shape);
  for (int d = 0; d < shape.rank; d++)
    kept.extent[d] = gpu_min(kept.extent[d], shape.dims[d]);
  const gpu_shape kept_shape = {shape.rank, kept.extent};
  *result = x;
  if (!gpu_equal_shapes(kept_shape, x->shape))
    GPU_TRY(gpu_view(scope, x, &kept, result));
  if (gpu_equal_shapes(kept_shape, shape))
    return GPU_OK;
  gpu_array *padded = NULL;
  GPU_TRY(gpu_array_new(scope, GPU_DEVICE, x->type, shape, &padded));
  GPU_TRY(GPU_LAUNCH(scope, zero, padded->data, gpu_array_bytes(padded)));
  const gpu_part corner = {.shape = kept_shape, .walk = gpu_dense_walk(shape)};
  GPU_TRY(gpu_fill(padded, &corner, *result));
  return gpu_node_of(scope, padded, result);
}

// Takes x as pages of rows x columns, and transposes each.
static gpu_status swap_axes(gpu_scope *scope, gpu_node *x, int64_t rows, int64_t columns,
                            gpu_node **result) {
  *result = x;
  if (rows == 1 || columns == 1)
    return GPU_OK;
  const int64_t dims[] = {rows, columns, x->count / gpu_max(rows * columns, 1)};
  GPU_TRY(gpu_reshape(scope, x, (gpu_shape){dims[2] == 1 ? 2 : 3, dims}, &x));
  return gpu_transpose(scope, x, result);
}

// The steps from here on ignore the shapes of their operands, and give columns.

static gpu_status run_job(gpu_scope *scope, gpu_fourier_job job, gpu_node *x, gpu_array *to) {
  gpu_scope workspace = gpu_scope_open(scope->context);
  gpu_array *from = NULL;
  gpu_status status = gpu_node_array(&workspace, x, &from);
  if (status == GPU_OK) {
    job.from = from->data;
    job.to = to->data;
    status = gpu_transform_in_turn(&workspace, &job);
  }
  gpu_scope_close(&workspace);
  return status;
}

// Over the first `rank` dimensions of the layout, which a back end can take at once.
static gpu_status transform(gpu_scope *scope, gpu_fourier_kind kind, gpu_fourier_layout layout,
                            gpu_node *x, gpu_node **result) {
  const int rank = (int)gpu_min(layout.rank, GPU_MOST_FOURIER_DIMS);
  layout.pages *= product(layout.extent, rank, layout.rank);
  layout.rank = rank;
  const int64_t rows =
      kind == GPU_FOURIER_TO_HALF ? gpu_half_rows(layout.extent[0]) : layout.extent[0];
  gpu_array *to = NULL;
  GPU_TRY(gpu_matrix_new(scope, GPU_DEVICE,
                         gpu_float_type(layout.single, kind != GPU_FOURIER_FROM_HALF),
                         rows * product(layout.extent, 1, rank) * layout.pages, 1, &to));
  GPU_TRY(run_job(scope, (gpu_fourier_job){.kind = kind, .layout = layout}, x, to));
  return gpu_node_of(scope, to, result);
}

// Over the dimensions that `transform` leaves, each brought to the front in its turn.
static gpu_status transform_rest(gpu_scope *scope, gpu_fourier_kind kind,
                                 const gpu_fourier_layout *layout, gpu_node **x) {
  for (int d = GPU_MOST_FOURIER_DIMS; d < layout->rank; d++) {
    const int64_t length = layout->extent[d], lines = (*x)->count / length;
    const int64_t inner = lines / (product(layout->extent, d + 1, layout->rank) * layout->pages);
    GPU_TRY(swap_axes(scope, *x, inner, length, x));
    GPU_TRY(
        transform(scope, kind, (gpu_fourier_layout){1, {length}, lines, layout->single}, *x, x));
    GPU_TRY(swap_axes(scope, *x, length, inner, x));
  }
  return GPU_OK;
}

static gpu_status forward_real(gpu_scope *scope, const gpu_fourier_layout *layout, gpu_node *x,
                               gpu_node **result) {
  gpu_array *half = NULL, *whole = NULL;
  const int64_t count = x->count;
  GPU_TRY(transform(scope, GPU_FOURIER_TO_HALF, *layout, x, &x));
  GPU_TRY(transform_rest(scope, GPU_FOURIER_FORWARD, layout, &x));
  GPU_TRY(gpu_node_array(scope, x, &half));
  GPU_TRY(gpu_matrix_new(scope, GPU_DEVICE, half->type, count, 1, &whole));
  GPU_TRY(gpu_unfold_spectrum(scope,
                              &(gpu_spectrum_job){*layout, half->count, whole->data, half->data}));
  return gpu_node_of(scope, whole, result);
}

// Of real lines that run across `inner` rows. The results go straight back into those rows.
static gpu_status forward_real_across(gpu_scope *scope, const gpu_fourier_layout *layout,
                                      int64_t inner, gpu_node *x, gpu_node **result) {
  gpu_array *half = NULL, *whole = NULL;
  const gpu_shape shape = x->shape;
  GPU_TRY(swap_axes(scope, x, inner, layout->extent[0], &x));
  GPU_TRY(transform(scope, GPU_FOURIER_TO_HALF, *layout, x, &x));
  GPU_TRY(gpu_node_array(scope, x, &half));
  GPU_TRY(gpu_array_new(scope, GPU_DEVICE, half->type, shape, &whole));
  GPU_TRY(gpu_unfold_spectrum_across(
      scope, &(gpu_spectrum_job){*layout, half->count, whole->data, half->data}, inner));
  return gpu_node_of(scope, whole, result);
}

// A complex transform's operand, once it is stored.
typedef struct {
  gpu_node *node;
  bool is_private; // nothing else can read it
} operand;

// cuFFT is quicker in place, where it has half as much memory to keep in the cache.
static gpu_status store_operand(gpu_scope *scope, const gpu_fourier_layout *layout, gpu_node *x,
                                operand *stored) {
  const bool is_temporary = x->kind == GPU_NODE_PRIMITIVE && x->users.count == 0 &&
                            x->as_watched.item && x->hoarded_bytes == 0;
  *stored = (operand){x, is_temporary && layout->rank <= GPU_MOST_FOURIER_DIMS &&
                             !gpu_backend_of(scope)->shares_host_memory};
  if (!stored->is_private)
    return gpu_evaluate(x);
  gpu_array *copy = NULL;
  GPU_TRY(gpu_node_copy(scope, x, &copy));
  return gpu_node_of(scope, copy, &stored->node);
}

static gpu_status transform_operand(gpu_scope *scope, gpu_fourier_kind kind,
                                    const gpu_fourier_layout *layout, operand x,
                                    gpu_node **result) {
  if (!x.is_private)
    return transform(scope, kind, *layout, x.node, result);
  *result = x.node;
  return run_job(scope, (gpu_fourier_job){.kind = kind, .layout = *layout}, x.node, x.node->array);
}

// A test of a spectrum's symmetry. Its answer stays on the device until it is read.
typedef struct {
  gpu_scope scope;
  int *asymmetric;
} symmetry_test;

static gpu_status start_test(symmetry_test *test, const gpu_spectrum_job *job) {
  GPU_TRY(gpu_scratch(&test->scope, GPU_DEVICE, 1, sizeof(int), &test->asymmetric));
  GPU_TRY(GPU_LAUNCH(&test->scope, zero, test->asymmetric, sizeof(int)));
  return gpu_fold_spectrum(&test->scope, job, test->asymmetric);
}

static gpu_status end_test(symmetry_test *test, gpu_status status) {
  gpu_scope_close(&test->scope);
  if (status == GPU_OK)
    gpu_check_last_download_late(test->scope.context);
  return status;
}

static gpu_status fold_if_symmetric(gpu_scope *scope, const gpu_spectrum_job *job,
                                    bool *symmetric) {
  symmetry_test test = {gpu_scope_open(scope->context), NULL};
  int asymmetric = 0;
  gpu_status status = start_test(&test, job);
  if (status == GPU_OK)
    status = gpu_download(scope, &asymmetric, test.asymmetric, sizeof asymmetric);
  *symmetric = !asymmetric;
  return end_test(&test, status);
}

// Most spectra that are not symmetric show it in their first elements. The card goes on to the
// complex transform while the host waits for that answer. If it is no, the result is of no use.
static gpu_status transform_during_test(gpu_scope *scope, symmetry_test *test,
                                        const gpu_fourier_layout *layout, int64_t half_count,
                                        operand x, int *asymmetric, gpu_node **result) {
  gpu_spectrum_job job = {*layout, gpu_min(half_count, FIRST_LOOK), x.node->array->data, NULL};
  GPU_TRY(gpu_scratch(&test->scope, GPU_DEVICE, job.half_count, gpu_dtype_size(x.node->type),
                      &job.half));
  GPU_TRY(start_test(test, &job));
  GPU_TRY(gpu_fence(scope));
  GPU_TRY(transform_operand(scope, GPU_FOURIER_INVERSE, layout, x, result));
  return gpu_download_at_fence(scope, asymmetric, test->asymmetric, sizeof *asymmetric);
}

// Leaves the result NULL unless the spectrum is seen not to be symmetric.
static gpu_status try_complex_inverse(gpu_scope *scope, const gpu_fourier_layout *layout,
                                      int64_t half_count, gpu_node *x, gpu_node **result) {
  gpu_scope attempt = gpu_scope_open(scope->context);
  symmetry_test test = {gpu_scope_open(scope->context), NULL};
  operand stored;
  gpu_node *made = NULL;
  int asymmetric = 0;
  gpu_status status = store_operand(&attempt, layout, x, &stored);
  if (status == GPU_OK)
    status = transform_during_test(&attempt, &test, layout, half_count, stored, &asymmetric, &made);
  status = end_test(&test, status);
  *result = status == GPU_OK && asymmetric ? made : NULL;
  if (*result)
    status = gpu_scope_keep_node(scope, made);
  gpu_scope_close(&attempt);
  return status;
}

// Only the order of the work depends on what the last spectra were, and never the result.
static gpu_status inverse(gpu_scope *scope, const gpu_fourier_layout *layout, bool assume_symmetry,
                          gpu_node *x, gpu_node **result) {
  const int64_t half_count =
      gpu_half_rows(layout->extent[0]) * product(layout->extent, 1, layout->rank) * layout->pages;
  GPU_TRY(gpu_cast(scope, gpu_float_type(layout->single, true), x, &x));
  int *run = &scope->context->complex_inverses;
  if (!assume_symmetry && *run >= TRUSTED_RUN && layout->rank <= GPU_MOST_FOURIER_DIMS) {
    GPU_TRY(try_complex_inverse(scope, layout, half_count, x, result));
    if (*result)
      return GPU_OK;
    *run = -RUN_AFTER_MISTAKE;
  }
  operand whole;
  gpu_array *half = NULL;
  GPU_TRY(store_operand(scope, layout, x, &whole));
  GPU_TRY(gpu_matrix_new(scope, GPU_DEVICE, x->type, half_count, 1, &half));
  const gpu_spectrum_job job = {*layout, half_count, whole.node->array->data, half->data};
  bool symmetric = true;
  GPU_TRY(assume_symmetry ? gpu_fold_spectrum(scope, &job, NULL)
                          : fold_if_symmetric(scope, &job, &symmetric));
  *run = (int)(symmetric ? gpu_min(*run, 0) : gpu_min(*run + 1, TRUSTED_RUN));
  if (!symmetric) {
    GPU_TRY(transform_rest(scope, GPU_FOURIER_INVERSE, layout, &whole.node));
    return transform_operand(scope, GPU_FOURIER_INVERSE, layout, whole, result);
  }
  GPU_TRY(gpu_node_of(scope, half, &x));
  GPU_TRY(transform_rest(scope, GPU_FOURIER_INVERSE, layout, &x));
  return transform(scope, GPU_FOURIER_FROM_HALF, *layout, x, result);
}

bool gpu_real_inverse_is_quicker(const gpu_node *x, gpu_shape shape, int first, int count) {
  return gpu_is_complex(x->type) && gpu_is_large(x) && x->count <= INT32_MAX &&
         gpu_equal_shapes(x->shape, shape) && first == 0 && x->dims[0] > 1 && count > 0 &&
         count <= GPU_MOST_FOURIER_DIMS && !x->context->scheduler.fusion_is_off;
}

// x(k) + conj (x(-k)) is the spectrum of twice the real part. It is symmetric, so half will do.
static gpu_status twice_real_inverse(gpu_scope *scope, const gpu_fourier_layout *layout, int count,
                                     gpu_node *x, gpu_node **result) {
  gpu_window half = gpu_whole_window(x->shape);
  half.extent[0] = gpu_half_rows(x->dims[0]);
  gpu_window opposite = half;
  for (int d = 0; d < count; d++)
    if (x->dims[d] > 1) {
      opposite.step[d] = -1;
      opposite.turn[d] = (gpu_turn){1, (int32_t)x->dims[d]};
    }
  gpu_node *mirrored = NULL, *sum = NULL;
  GPU_TRY(gpu_view(scope, x, &opposite, &mirrored));
  GPU_TRY(gpu_apply(scope, GPU_OP_CONJ, mirrored, NULL, &mirrored));
  GPU_TRY(gpu_view(scope, x, &half, &sum));
  GPU_TRY(gpu_apply(scope, GPU_OP_ADD, sum, mirrored, &sum));
  return transform(scope, GPU_FOURIER_FROM_HALF, *layout, sum, result);
}

static gpu_status transform_pages(gpu_scope *scope, gpu_direction direction,
                                  const gpu_fourier_layout *layout, gpu_node *x,
                                  gpu_node **result) {
  if (direction != GPU_FORWARD)
    return inverse(scope, layout, direction == GPU_INVERSE_SYMMETRIC, x, result);
  if (!gpu_is_complex(x->type))
    return forward_real(scope, layout, x, result);
  operand stored;
  GPU_TRY(store_operand(scope, layout, x, &stored));
  GPU_TRY(transform_operand(scope, GPU_FOURIER_FORWARD, layout, stored, result));
  return transform_rest(scope, GPU_FOURIER_FORWARD, layout, result);
}

gpu_status gpu_fourier(gpu_scope *scope, gpu_direction direction, gpu_node *x, gpu_shape shape,
                       int first, int count, gpu_node **result) {
  const bool single = gpu_is_single(x->type);
  int64_t elements = 0;
  GPU_TRY(gpu_count_elements(shape, &elements));
  if (elements == 0 || x->count == 0)
    return gpu_constant(scope, gpu_float_type(single, false), 0, shape, result);
  GPU_TRY(gpu_cast(scope, gpu_float_type(single, gpu_is_complex(x->type)), x, &x));
  GPU_TRY(resize(scope, x, shape, &x));

  const int64_t inner = product(shape.dims, 0, first);
  const int64_t length = product(shape.dims, first, first + count);
  if (length == 1)
    return direction == GPU_INVERSE_SYMMETRIC ? gpu_unary(scope, GPU_OP_REAL, x, result)
                                              : gpu_reshape(scope, x, shape, result);
  gpu_fourier_layout layout = {.pages = elements / length, .single = single};
  for (int d = first; d < first + count; d++)
    if (shape.dims[d] > 1)
      layout.extent[layout.rank++] = shape.dims[d];

  if (direction == GPU_FORWARD && inner >= 8 && !gpu_is_complex(x->type))
    return forward_real_across(scope, &layout, inner, x, result);
  const bool is_doubled = direction == GPU_INVERSE_REAL_PART;
  GPU_TRY(swap_axes(scope, x, inner, length, &x));
  GPU_TRY(is_doubled ? twice_real_inverse(scope, &layout, count, x, &x)
                     : transform_pages(scope, direction, &layout, x, &x));
  GPU_TRY(swap_axes(scope, x, length, inner, &x));
  GPU_TRY(gpu_reshape(scope, x, shape, result));
  if (direction == GPU_FORWARD)
    return GPU_OK;
  const double scale = (is_doubled ? 0.5 : 1) / (double)length;
  return gpu_binary_number(scope, GPU_OP_MULTIPLY, *result, scale, result);
}
