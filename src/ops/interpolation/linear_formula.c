#include "ops/interpolation/linear_formula.h"

#include "expr/formula.h"

// Up to this many knots, the place of a point is good to a quarter of a cell in single precision.
enum { LEAST_POINTS = 1 << 16, MOST_KNOTS = 1 << 19 };

typedef struct {
  gpu_node *right;            // the position of the cell's second knot, from 0
  gpu_node *distance, *width; // from its first knot; the width is NULL for 1
} cell;

static bool suits(gpu_linear_inputs in) {
  const gpu_interpolation_job *job = in.job;
  const gpu_dtype type = in.values->type;
  bool fits = job->method == GPU_LINEAR && !gpu_is_complex(type) && gpu_node_is_plain(in.values) &&
              job->set_step == in.values->count && job->rank <= 2 &&
              job->manner == (job->rank == 1 ? GPU_LIKE_INTERP1 : GPU_LIKE_INTERP2);
  bool is_pending = false;
  for (int d = 0; fits && d < job->rank; d++) {
    const gpu_grid_dimension *along = &job->along[d];
    const gpu_node *x = in.points[d];
    is_pending |= x->kind != GPU_NODE_STORED;
    fits = x->type == type && x->count >= LEAST_POINTS && !along->period && !along->falls &&
           along->rounds == gpu_is_single(type) && !in.axes[d].strays && along->axis.count >= 3 &&
           along->axis.count <= MOST_KNOTS && along->axis.density > 0x1p-100 &&
           along->axis.density < 0x1p100;
  }
  return fits && is_pending;
}

static gpu_node *with(gpu_formula *f, gpu_op op, gpu_node *x, double value) {
  return x ? gpu_f_apply(f, op, x, gpu_f_scalar(f, x->type, value)) : NULL;
}

static gpu_node *minus(gpu_formula *f, gpu_node *a, gpu_node *b) {
  return gpu_f_apply(f, GPU_OP_SUBTRACT, a, b);
}

static gpu_node *plus_product(gpu_formula *f, gpu_node *sum, gpu_node *a, gpu_node *b) {
  return gpu_f_apply(f, GPU_OP_ADD, sum, gpu_f_apply(f, GPU_OP_MULTIPLY, a, b));
}

static gpu_node *clamped(gpu_formula *f, gpu_node *x, int64_t greatest) {
  return with(f, GPU_OP_MIN, with(f, GPU_OP_MAX, x, 1), (double)greatest);
}

// The knots 1, 2, 3 and so on are their own positions. Among others, the nearest is one end.
static cell find_cell(gpu_formula *f, const gpu_surveyed_axis *along, gpu_node *x) {
  const gpu_axis *axis = &along->axis;
  if (!along->knots) {
    gpu_node *left = gpu_f_apply(f, GPU_OP_FLOOR, clamped(f, x, axis->count - 1), NULL);
    return (cell){gpu_f_apply(f, GPU_OP_POSITION_OF, left, NULL), minus(f, x, left), NULL};
  }
  gpu_node *knots = gpu_f_array(f, along->knots);
  gpu_node *place =
      with(f, GPU_OP_MULTIPLY, with(f, GPU_OP_SUBTRACT, x, axis->first), axis->density);
  place = clamped(f, with(f, GPU_OP_ADD, place, 0.5), axis->count - 2);
  gpu_node *nearest = gpu_f_apply(f, GPU_OP_POSITION_OF, place, NULL);
  gpu_node *near = gpu_f_cast(f, x->type, gpu_f_take(f, knots, nearest));
  gpu_node *is_before = gpu_f_apply(f, GPU_OP_LESS, x, near);
  gpu_node *next = with(f, GPU_OP_POSITION_ADD, nearest, 1);
  gpu_node *other = gpu_f_select(f, is_before, with(f, GPU_OP_POSITION_ADD, nearest, -1), next);
  gpu_node *far = gpu_f_cast(f, x->type, gpu_f_take(f, knots, other));
  return (cell){gpu_f_select(f, is_before, nearest, next),
                minus(f, x, gpu_f_select(f, is_before, far, near)),
                gpu_f_apply(f, GPU_OP_ABS, minus(f, far, near), NULL)};
}

static gpu_node *over_width(gpu_formula *f, gpu_node *x, cell at) {
  return at.width ? gpu_f_apply(f, GPU_OP_DIVIDE, x, at.width) : x;
}

// The values lie in `source` from `offset` on.
typedef struct {
  gpu_node *source;
  int64_t offset;
} table;

// A column of a matrix is read where it lies.
static table table_of(gpu_formula *f, gpu_node *values) {
  gpu_walk dense = gpu_dense_walk(values->shape);
  dense.offset = values->walk.offset;
  if (values->kind == GPU_NODE_VIEW && gpu_same_walks(values->shape, &values->walk, &dense) &&
      values->array->shape.rank <= GPU_MOST_DIMS)
    return (table){gpu_f_array(f, values->array), dense.offset};
  return (table){values, 0};
}

static gpu_node *value_at(gpu_formula *f, table values, gpu_node *position, int64_t shift) {
  return gpu_f_take(f, values.source,
                    with(f, GPU_OP_POSITION_ADD, position, (double)(values.offset + shift)));
}

static gpu_node *on_line(gpu_formula *f, table values, cell at) {
  gpu_node *left = value_at(f, values, at.right, -1), *right = value_at(f, values, at.right, 0);
  return plus_product(f, left, over_width(f, minus(f, right, left), at), at.distance);
}

static gpu_node *on_plane(gpu_formula *f, table values, int64_t rows, cell down, cell across) {
  gpu_node *last = gpu_f_apply(f, GPU_OP_POSITION_ADD, down.right,
                               with(f, GPU_OP_POSITION_MULTIPLY, across.right, (double)rows));
  gpu_node *a = value_at(f, values, last, -1 - rows);
  gpu_node *b = minus(f, value_at(f, values, last, -1), a);
  gpu_node *c = minus(f, value_at(f, values, last, -rows), a);
  gpu_node *twist = minus(f, minus(f, minus(f, value_at(f, values, last, 0), a), b), c);
  gpu_node *s = over_width(f, across.distance, across), *t = over_width(f, down.distance, down);
  return plus_product(f, plus_product(f, plus_product(f, a, b, s), c, t),
                      gpu_f_apply(f, GPU_OP_MULTIPLY, twist, s), t);
}

static gpu_node *is_filled(gpu_formula *f, const gpu_interpolation_job *job, int d, gpu_node *x) {
  const gpu_axis *axis = &job->along[d].axis;
  gpu_node *outside = gpu_f_apply(f, GPU_OP_OR, with(f, GPU_OP_LESS, x, axis->first),
                                  with(f, GPU_OP_GREATER, x, axis->last));
  return job->fills_nan ? gpu_f_apply(f, GPU_OP_OR, outside, gpu_f_apply(f, GPU_OP_ISNAN, x, NULL))
                        : outside;
}

static gpu_node *fill_of(gpu_formula *f, const gpu_interpolation_job *job, gpu_dtype type) {
  const gpu_scalar fill = type == GPU_SINGLE ? (gpu_scalar){.singles = {job->single_fill[0]}}
                                             : (gpu_scalar){.doubles = {job->fill[0]}};
  GPU_F_STEP(f, gpu_constant_of, type, fill, (gpu_shape){2, (int64_t[]){1, 1}});
}

gpu_status gpu_linear_formula(gpu_scope *scope, gpu_linear_inputs in, gpu_node **result) {
  GPU_DECLINE_UNLESS(suits(in));
  const gpu_interpolation_job *job = in.job;
  gpu_formula f = {scope, GPU_OK};
  const table values = table_of(&f, in.values);
  const cell down = find_cell(&f, &in.axes[0], in.points[0]);
  gpu_node *sample = job->rank == 1 ? on_line(&f, values, down)
                                    : on_plane(&f, values, job->along[0].axis.count, down,
                                               find_cell(&f, &in.axes[1], in.points[1]));
  if (!job->fills_outside)
    return gpu_f_finish(&f, sample, result);
  gpu_node *filled = is_filled(&f, job, 0, in.points[0]);
  if (job->rank == 2)
    filled = gpu_f_apply(&f, GPU_OP_OR, filled, is_filled(&f, job, 1, in.points[1]));
  return gpu_f_finish(&f, gpu_f_select(&f, filled, fill_of(&f, job, in.values->type), sample),
                      result);
}
