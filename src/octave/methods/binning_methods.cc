// Histograms, accumarray and accumdim, and the statistics of moving windows.
#include "base/shape.h"
#include "expr/reduce.h"
#include "octave/interpreter/functions.h"
#include "octave/methods/coordinates.h"
#include "ops/binning/accumulation.h"
#include "ops/binning/histogram.h"
#include "ops/binning/windows.h"
#include "ops/indexing/positions.h"

namespace gpu {

namespace {

int first_dimension_over_one(const gpu_node *x) {
  for (int d = 0; d < x->shape.rank; d++)
    if (gpu_extent(x, d) > 1)
      return d;
  return 0;
}

octave_value_list histc(call &self, arguments args, int nargout) {
  gpu_node *x = self.node(args(0)), *counts = nullptr, *bins = nullptr;
  const int dim = args.length() > 2 ? self.plain_dimension(args(2)) : first_dimension_over_one(x);
  self.decline_unless(dim < x->shape.rank);
  coordinate_reader reader(self);
  const gpu_coordinates edges = reader.all_of(args(1));
  self.check(gpu_histogram(self.scope(), x, dim, &edges, GPU_LAST_EDGE_IS_BIN, &counts,
                           nargout > 1 ? &bins : nullptr));
  return bins ? ovl(self.result(counts), self.result(bins)) : ovl(self.result(counts));
}

// [counts, bins] = (x, edges, closes right, wants counts), for histcounts and discretize.
octave_value_list between_edges(call &self, arguments args, int nargout) try {
  gpu_node *x = self.node(args(0)), *counts = nullptr, *bins = nullptr;
  coordinate_reader reader(self);
  const gpu_coordinates edges = reader.all_of(args(1));
  self.decline_unless(edges.count > 1);
  const gpu_edge_rule rule = args(2).is_true() ? GPU_BINS_CLOSE_RIGHT : GPU_BINS_CLOSE_LEFT;
  self.check(gpu_histogram(self.scope(), self.make(gpu_flatten, x), 0, &edges, rule,
                           args(3).is_true() ? &counts : nullptr, nargout > 1 ? &bins : nullptr));
  return ovl(counts ? self.result(counts) : Matrix(),
             bins ? self.result(self.make(gpu_reshape, bins, x->shape)) : Matrix());
} catch (const declined &) {
  const char *reason = gpu_take_decline_reason();
  self.fail(GPU_INVALID_INPUT, reason ? reason : "it takes a full real array and its edges");
}

octave_value_list hist(call &self, arguments args, int nargout) {
  decline_because(self, nargout == 0, "a plot is drawn from host arrays");
  // Octave's code works on the bins one by one.
  octave_value_list arranged = args;
  arranged(0) = self.result(self.node(args(0)));
  for (int i = 1; i < args.length(); i++)
    arranged(i) = self.host_value(args(i));
  return run_octave_code(self, arranged, nargout);
}

bool is_given(arguments args, int i) {
  return i < args.length() && !args(i).isempty();
}

// The function and the fill value, which are args(first) and the next, and the values.
gpu_accumulation read_accumulation(call &self, arguments args, int first) {
  gpu_accumulation request = {};
  if (is_given(args, first)) {
    self.decline_unless(args(first).is_function_handle());
    const char *const names[] = {"sum", "mean", "prod", "min", "max", "numel"};
    const std::string name = name_in_handle(args(first));
    const auto found =
        std::find(std::begin(names), std::end(names), name == "length" ? "numel" : name);
    decline_because(self, found == std::end(names) || is_users_function(name),
                    "only sum, mean, prod, min, max and numel are accumulated on the device");
    request.accumulator = gpu_accumulator(found - names);
  }
  if (is_given(args, first + 1)) {
    const octave_value fill = self.host_value(args(first + 1));
    self.decline_unless(fill.is_real_scalar() && fill.is_double_type());
    request.fill = fill.double_value();
  }
  request.values = self.make(gpu_real_if_possible, self.node(args(1)));
  const gpu_dtype type = request.values->type;
  if (!gpu_is_float(type) && (type == GPU_LOGICAL || request.accumulator == GPU_ACCUMULATE_SUM))
    request.values = self.make(gpu_cast, GPU_DOUBLE, request.values);
  decline_because(self,
                  !gpu_is_float(request.values->type) && request.accumulator < GPU_ACCUMULATE_LEAST,
                  "means and products of integers have no kernel");
  return request;
}

// But for a sum or accumarray's extremes, Octave assigns the results into an array of fill values,
// which is double unless they are zero.
octave_value in_octaves_class(call &self, gpu_node *totals, bool goes_into_fill) {
  static const bool stays_double =
      octave_value(Matrix(1, 2, 0.0)).subsasgn("(", {ovl(1)}, octave_value(1.0F)).is_double_type();
  if (goes_into_fill && stays_double)
    totals = self.make(gpu_cast, gpu_float_type(false, gpu_is_complex(totals->type)), totals);
  return self.narrowing_result(totals);
}

bool finds_extremes(const gpu_accumulation &request) {
  return request.accumulator == GPU_ACCUMULATE_LEAST ||
         request.accumulator == GPU_ACCUMULATE_GREATEST;
}

// Among floating-point extremes, Octave leaves NaN where no subscript points, unless the fill value
// is zero and no value lies on its wrong side.
double fill_among_extremes(call &self, const gpu_accumulation &request) {
  static const bool leaves_nan = std::isnan(
      call_named("accumarray", ovl(2, -1, Matrix(), handle_named("max")), 1)(0).array_value()(0));
  if (!leaves_nan || gpu_is_complex(request.values->type))
    return request.fill;
  if (request.fill != 0)
    return octave_NaN;
  const gpu_op right_side =
      request.accumulator == GPU_ACCUMULATE_LEAST ? GPU_OP_LESS_EQUAL : GPU_OP_GREATER_EQUAL;
  gpu_node *is_right = self.make(gpu_binary_number, right_side, request.values, 0.0);
  bool has_wrong = false;
  self.check(gpu_holds_anywhere(self.make(gpu_unary, GPU_OP_NOT, is_right), &has_wrong));
  return has_wrong ? octave_NaN : 0;
}

// The columns of a matrix, or the elements of a cell.
std::vector<gpu_node *> subscript_columns(call &self, const octave_value &subscripts) {
  std::vector<gpu_node *> columns;
  if (subscripts.iscell()) {
    for (gpu_node *given : self.nodes(subscripts.cell_value(), 0))
      columns.push_back(self.make(gpu_flatten, given));
    return columns;
  }
  gpu_node *matrix = self.node(subscripts);
  self.decline_unless(matrix->shape.rank == 2 && gpu_extent(matrix, 1) <= GPU_MOST_DIMS);
  if (gpu_extent(matrix, 1) == 1)
    return {matrix};
  gpu_window column = gpu_whole_window(matrix->shape);
  for (column.extent[1] = 1; column.start[1] < gpu_extent(matrix, 1); column.start[1]++)
    columns.push_back(self.make(gpu_view, matrix, &column));
  return columns;
}

int64_t greatest_key(call &self, gpu_node *keys) {
  int64_t greatest = 0;
  self.check(gpu_greatest_key(self.scope(), keys, &greatest));
  return greatest;
}

octave_value_list sum_into_sparse(call &self, const gpu_accumulation &request,
                                  const std::vector<gpu_node *> &columns,
                                  const std::vector<int64_t> &size) {
  decline_because(self, request.accumulator != GPU_ACCUMULATE_SUM,
                  "a sparse result takes only sums");
  self.decline_unless(request.fill == 0 && size.size() == 2 && size[0] > 1);
  const gpu_dtype type = gpu_float_type(false, gpu_is_complex(request.values->type));
  gpu_node *values = self.make(gpu_flatten, self.make(gpu_cast, type, request.values));
  return dispatch("sparse",
                  ovl(self.result(columns[0]), columns.size() > 1 ? self.result(columns[1]) : 1.0,
                      self.result(values), double(size[0]), double(size[1])),
                  1);
}

octave_value_list accumarray(call &self, arguments args, int) {
  gpu_accumulation request = read_accumulation(self, args, 3);
  const std::vector<gpu_node *> columns = subscript_columns(self, args(0));
  self.decline_unless(!columns.empty() && columns.size() <= GPU_MOST_DIMS &&
                      (args(1).dims().isvector() || args(1).dims().zero_by_zero()));
  std::vector<int64_t> size;
  for (gpu_node *column : columns) {
    self.decline_unless(column->count == columns[0]->count && column->type != GPU_LOGICAL &&
                        (request.values->count == 1 || request.values->count == column->count));
    if (!is_given(args, 2))
      size.push_back(greatest_key(self, column));
  }
  if (is_given(args, 2))
    size = self.whole_numbers(args(2));
  else if (size.size() == 1)
    size.push_back(1);
  self.decline_unless(size.size() >= 2 && (columns.size() == 1 || columns.size() == size.size()) &&
                      *std::min_element(size.begin(), size.end()) >= 0);
  if (is_given(args, 5) && args(5).is_true())
    return sum_into_sparse(self, request, columns, size);
  const gpu_shape shape = {int(size.size()), size.data()};
  request.shape = gpu_trimmed(shape);
  request.keys = columns.size() == 1
                     ? columns[0]
                     : self.make(gpu_sub2ind, shape, columns.data(), int(columns.size()));
  if (finds_extremes(request) && args(1).isfloat())
    request.fill = fill_among_extremes(self, request);
  else if (finds_extremes(request))
    self.decline_unless(!std::isnan(request.fill));
  return in_octaves_class(self, self.make(gpu_accumulate, &request),
                          request.fill != 0 && request.accumulator != GPU_ACCUMULATE_SUM &&
                              !finds_extremes(request));
}

octave_value_list accumdim(call &self, arguments args, int) {
  gpu_accumulation request = read_accumulation(self, args, 4);
  gpu_node *subscripts = self.node(args(0)), *values = request.values;
  const int dim =
      args.length() > 2 ? self.plain_dimension(args(2)) : first_dimension_over_one(values);
  self.decline_unless(args(0).dims().isvector() && subscripts->count == gpu_extent(values, dim) &&
                      request.accumulator != GPU_ACCUMULATE_COUNT &&
                      (args(1).isfloat() || request.accumulator == GPU_ACCUMULATE_SUM));
  const int64_t greatest = greatest_key(self, subscripts);
  const int64_t wanted = is_given(args, 3) ? self.whole_number(args(3)) : 0;
  self.decline_unless(wanted == 0 || wanted >= greatest);
  gpu_extents size = gpu_extents_of(values->shape);
  size.rank = std::max(size.rank, dim + 1);
  size.dims[dim] = std::max(wanted, greatest);
  request.shape = gpu_trimmed(gpu_shape_of(&size));
  request.keys = subscripts;
  return in_octaves_class(self, self.make(gpu_accumulate_along, request, dim),
                          request.fill != 0 && request.accumulator != GPU_ACCUMULATE_SUM);
}

// What the running Octave's function makes of [0; 0; 3] in single, with a window of 3.
octave_value on_small_sample(const char *function) {
  FloatColumnVector sample(3, 0);
  sample(2) = 3;
  return call_named(function, ovl(sample, 3), 1)(0);
}

void read_ends(call &self, const octave_value &given, gpu_moving_window &window) {
  window.ends = GPU_ENDS_FILL;
  if (!is_word(given)) {
    const octave_value fill = self.host_value(given);
    self.decline_unless(fill.is_real_scalar() && (fill.isnumeric() || fill.islogical()));
    window.fill = fill.double_value();
    return;
  }
  const char *const names[] = {"shrink", "discard", "fill", "same", "periodic"};
  const auto found = std::find(std::begin(names), std::end(names), self.option_name(given));
  self.decline_unless(found != std::end(names));
  window.ends = gpu_window_ends(found - names);
  window.fill = octave_NaN;
}

// Reads the arguments from `i` on, and says whether a flag for NaN or "Endpoints" was among them.
bool read_window_options(call &self, arguments args, int i, gpu_moving_window &window, int &dim) {
  bool has_options = false;
  if (i < args.length() && !args(i).is_string())
    dim = self.plain_dimension(args(i++));
  for (; i < args.length(); i++) {
    self.decline_unless(is_word(args(i)));
    const std::string word = self.option_name(args(i));
    const bool has_value = i + 1 < args.length();
    has_options |= word != "dim";
    if (word == "omitnan" || word == "omitmissing")
      window.omits_nan = true;
    else if (word == "includenan" || word == "includemissing")
      window.omits_nan = false;
    else if (word == "dim" && has_value)
      dim = self.plain_dimension(args(++i));
    else if (word == "endpoints" && has_value)
      read_ends(self, args(++i), window);
    else
      decline_because(self, word != "nancond" || !has_value, "this option has no kernel");
  }
  return has_options;
}

octave_value move_window(call &self, arguments args, gpu_window_statistic statistic) {
  const bool is_extreme = statistic == GPU_MOVING_LEAST || statistic == GPU_MOVING_GREATEST;
  gpu_node *x = self.node(args(0));
  const gpu_dtype type = x->type;
  decline_because(self, !gpu_is_float(type) && type != GPU_LOGICAL,
                  "windows of integers have no kernel");
  const std::vector<int64_t> widths = self.whole_numbers(args(1));
  self.decline_unless(widths.size() <= 2 && x->count > 0);
  gpu_moving_window window = {statistic, GPU_ENDS_SHRINK, widths[0], widths.back(),
                              0,         is_extreme,      false};
  if (widths.size() == 1) {
    window.before = widths[0] > 0 ? widths[0] / 2 : -1;
    window.after = (widths[0] - 1) / 2;
  }
  self.decline_unless(window.before >= 0 && window.after >= 0);
  int next = 2, dim = gpu_first_long_dimension(x->shape);
  if ((statistic == GPU_MOVING_VARIANCE || statistic == GPU_MOVING_DEVIATION) &&
      is_given(args, next) && !args(next).is_string()) {
    const int64_t weight = self.whole_number(args(next++));
    self.decline_unless(weight == 0 || weight == 1);
    window.divides_by_count = weight == 1;
  }
  // With those options the function is MATLAB's, and without them it is the running Octave's.
  const bool is_matlabs = read_window_options(self, args, next, window, dim);
  self.decline_unless(window.ends <= GPU_ENDS_DISCARD || window.before + window.after < INT_MAX);
  static const bool keeps_class = on_small_sample("movsum").is_single_type();
  if (type == GPU_LOGICAL)
    x = self.make(gpu_cast, GPU_DOUBLE, x);
  x = self.make(gpu_moving_statistic, x, dim, &window);
  if (!is_matlabs && !keeps_class)
    x = self.make(gpu_cast, gpu_float_type(false, gpu_is_complex(x->type)), x);
  return self.narrowing_result(x);
}

template <gpu_window_statistic statistic>
octave_value_list moving(call &self, arguments args, int) {
  return move_window(self, args, statistic);
}

octave_value_list movmad(call &self, arguments args, int) {
  static const bool from_median = on_small_sample("movmad").array_value()(1) == 0;
  return move_window(self, args,
                     from_median ? GPU_MOVING_MEDIAN_DISTANCE : GPU_MOVING_MEAN_DISTANCE);
}

const method_table binning_methods{
    {"histc", histc, 2, 3, 2},
    {"hist", hist, 1, 3, 2},
    {"__plt_get_axis_arg__", run_octave_code, 1, any_number, 3}, // hist calls it
    {"__gpu_bins__", between_edges, 4, 4, 2},
    {"accumarray", accumarray, 2, 6},
    {"accumdim", accumdim, 2, 6},
    {"movsum", moving<GPU_MOVING_SUM>, 2, any_number},
    {"movmean", moving<GPU_MOVING_MEAN>, 2, any_number},
    {"movprod", moving<GPU_MOVING_PRODUCT>, 2, any_number},
    {"movmin", moving<GPU_MOVING_LEAST>, 2, any_number},
    {"movmax", moving<GPU_MOVING_GREATEST>, 2, any_number},
    {"movvar", moving<GPU_MOVING_VARIANCE>, 2, any_number},
    {"movstd", moving<GPU_MOVING_DEVIATION>, 2, any_number},
    {"movmedian", moving<GPU_MOVING_MEDIAN>, 2, any_number},
    {"movmad", movmad, 2, any_number},
    {"__gpu_median_movmad__", moving<GPU_MOVING_MEDIAN_DISTANCE>, 2, any_number},
};

} // namespace

} // namespace gpu
