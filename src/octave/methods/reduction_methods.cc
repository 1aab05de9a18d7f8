// The methods that reduce an array: sums, tests, extremes, spreads and norms.
#include "base/host_rules.h"
#include "expr/elementwise.h"
#include "expr/view.h"
#include "linalg/measures.h"
#include "octave/methods/listed_methods.h"
#include "octave/methods/reduction_options.h"
#include "ops/order/extremes.h"
#include "ops/statistics/moments.h"

using gpu::call;
using gpu::reduction_options;

namespace {

constexpr int sum_flags = reduction_options::classes | reduction_options::nan_flags;

// A call over several dimensions cannot be left to Octave, which would refuse or misread it.
template <typename Work>
octave_value_list with_many_dims(call &self, const reduction_options &options, Work work) {
  try {
    return work();
  } catch (const gpu::declined &) {
    if (options.many_dims)
      self.fail(GPU_INVALID_INPUT, "these values need Octave's own order of evaluation, which "
                                   "takes one dimension at a time; give a single DIM");
    throw;
  }
}

template <auto reduce, int allowed>
octave_value_list fold(call &self, const octave_value_list &args, int) {
  gpu_node *x = self.node(args(0));
  const reduction_options options(self, x, args, 1, allowed);
  // Octave reduces [] as a column.
  if (gpu_is_0x0(x->shape) && !(GPU_HOST_KEEPS_EMPTY_DIMS ? options.has_dims : options.many_dims))
    x = self.make(gpu_flatten, x);
  return with_many_dims(self, options,
                        [&] { return ovl(self.result(self.make(reduce, x, &options))); });
}

octave_value_list count_nonzeros(call &self, const octave_value_list &args, int) {
  const gpu_sum_options everything = {GPU_ALL_DIMS, GPU_DEFAULT_CLASS, false};
  gpu_node *nonzero = self.make(gpu_cast, GPU_LOGICAL, self.node(args(0)));
  return ovl(self.result(self.make(gpu_sum, nonzero, &everything)));
}

octave_value_list dot(call &self, const octave_value_list &args, int) {
  const int64_t dim = args.length() > 2 ? self.dimension(args(2)) : int64_t{GPU_USUAL_DIM};
  return ovl(self.result(self.make(gpu_dot, self.node(args(0)), self.node(args(1)), dim)));
}

template <gpu_reduction reduction>
octave_value_list extreme(call &self, const octave_value_list &args, int nargout) {
  gpu_node *x = self.node(args(0)), *value = nullptr, *index = nullptr;
  self.decline_unless(args.length() == 1 || gpu::is_default(args(1)));
  const reduction_options given(self, x, args, 2,
                                reduction_options::nan_flags | reduction_options::linear_flag);
  // As in MATLAB, an index over several dimensions can only be linear.
  const gpu_extreme_options options = {reduction, given.dims, given.has_nan_flag && !given.omit_nan,
                                       given.linear || given.many_dims};
  self.check(gpu_extreme(self.scope(), x, &options, &value, nargout > 1 ? &index : nullptr));
  return index ? ovl(self.result(value), self.result(index)) : ovl(self.result(value));
}

double real_number(call &self, const octave_value &argument) {
  const octave_value value = self.host_value(argument);
  self.decline_unless(value.isnumeric() && value.isreal() && value.numel() == 1);
  return value.double_value();
}

template <gpu_node *gpu_dispersion::*measure>
octave_value_list spread(call &self, const octave_value_list &args, int nargout) {
  gpu_node *x = self.node(args(0));
  const bool has_weight = args.length() > 1 && !args(1).is_string();
  const double weight = has_weight && !gpu::is_default(args(1)) ? real_number(self, args(1)) : 0;
  reduction_options options(self, x, args, has_weight ? 2 : 1, reduction_options::nan_flags);
  // Octave's versions disagree on the shapes for empty arrays.
  self.decline_unless((weight == 0 || weight == 1) &&
                      (x->count > 0 || options.many_dims || options.has_nan_flag));
  if (gpu_is_0x0(x->shape) && !options.has_dims)
    options.dims = GPU_ALL_DIMS;
  gpu_dispersion found{};
  self.check(gpu_variance(self.scope(), x, &options, weight == 1, nargout > 1, &found));
  return nargout > 1 ? ovl(self.result(found.*measure), self.result(found.mean))
                     : ovl(self.result(found.*measure));
}

octave_value_list rms(call &self, const octave_value_list &args, int) {
  gpu_node *x = self.node(args(0));
  reduction_options options(self, x, args, 1, reduction_options::nan_flags);
  if (gpu_is_0x0(x->shape) && !options.has_dims)
    options.dims = GPU_ALL_DIMS;
  return ovl(self.result(self.make(gpu_root_mean_square, x, &options)));
}

octave_value_list norm(call &self, const octave_value_list &args, int) {
  gpu_node *x = self.node(args(0));
  double p = 2;
  gpu_norm_kind kind = GPU_NORM_OF_MATRIX;
  for (int i = 1; i < args.length(); i++) {
    const bool is_name = gpu::is_word(args(i));
    const std::string name = is_name ? self.option_name(args(i)) : "";
    if (i == args.length() - 1 && (name == "rows" || name == "columns" || name == "cols")) {
      kind = name == "rows" ? GPU_NORM_OF_ROWS : GPU_NORM_OF_COLUMNS;
      continue;
    }
    self.decline_unless(i == 1);
    // MATLAB takes this one norm of an array of any rank.
    if (name == "fro" && args.length() == 2 && x->shape.rank > 2)
      x = self.make(gpu_flatten, x);
    if (name == "fro")
      kind = GPU_NORM_OF_ELEMENTS;
    else
      p = name == "inf" ? HUGE_VAL : name == "-inf" ? -HUGE_VAL : real_number(self, args(i));
  }
  return ovl(self.result(self.make(gpu_norm, x, p, kind)));
}

octave_value_list vecnorm(call &self, const octave_value_list &args, int) {
  gpu_node *x = self.node(args(0));
  const double p = args.length() > 1 && !gpu::is_default(args(1)) ? real_number(self, args(1)) : 2;
  const int64_t dim = args.length() > 2 ? self.dimension(args(2)) : int64_t{GPU_USUAL_DIM};
  return ovl(self.result(self.make(gpu_vecnorm, x, p, dim)));
}

octave_value_list isequal(call &self, const octave_value_list &args, int) {
  // One of the arguments is a gpuArray, which no cell, struct, handle or object equals.
  for (int i = 0; i < args.length(); i++)
    if (!(args(i).isnumeric() || args(i).islogical() || args(i).is_string()) ||
        args(i).dims() != args(0).dims())
      return ovl(false);
  const auto numbers = [&](int i) {
    return self.node(args(i).is_string() ? octave_value(args(i).array_value(true)) : args(i));
  };
  gpu_node *first = numbers(0);
  bool differs = false;
  for (int i = 1; i < args.length() && !differs; i++) {
    gpu_node *other = numbers(i), *unequal = self.make(gpu_binary, GPU_OP_NOT_EQUAL, first, other);
    if (self.function() == "isequaln") {
      gpu_node *both_nan =
          self.make(gpu_binary, GPU_OP_AND, self.make(gpu_unary, GPU_OP_ISNAN, first),
                    self.make(gpu_unary, GPU_OP_ISNAN, other));
      unequal = self.make(gpu_binary, GPU_OP_XOR, unequal, both_nan);
    }
    self.check(gpu_holds_anywhere(unequal, &differs));
  }
  return ovl(!differs);
}

const gpu::method_table reduction_methods = {
    {"sum", fold<gpu_sum, sum_flags>, 1, 4},
    {"prod", fold<gpu_prod, sum_flags>, 1, 4},
    {"sumsq", fold<gpu_sumsq, reduction_options::nan_flags>, 1, 3},
    {"any", fold<gpu_any, 0>, 1, 2},
    {"all", fold<gpu_all, 0>, 1, 2},
    {"nnz", count_nonzeros, 1, 1},
    {"dot", dot, 2, 3},
    {"min", extreme<GPU_LEAST>, 1, 1, 2},
    {"min", extreme<GPU_LEAST>, 3, 5, 2},
    {"max", extreme<GPU_GREATEST>, 1, 1, 2},
    {"max", extreme<GPU_GREATEST>, 3, 5, 2},
    {"min", gpu::run_composed, 3, 7, 2},
    {"max", gpu::run_composed, 3, 7, 2},
    {"var", spread<&gpu_dispersion::variance>, 1, 4, 2},
    {"std", spread<&gpu_dispersion::deviation>, 1, 4, 2},
    {"var", gpu::run_with_options, 1, 4, 2},
    {"std", gpu::run_with_options, 1, 4, 2},
    {"rms", rms, 1, 3},
    {"norm", norm, 1, 3},
    {"vecnorm", vecnorm, 1, 3},
    {"vecnorm", gpu::run_with_options, 1, 3},
    {"isequal", isequal, 2, gpu::any_number},
    {"isequaln", isequal, 2, gpu::any_number},
};

} // namespace
