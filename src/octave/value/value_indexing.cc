// g(...), gpuArray.zeros (...), and a gpuArray as the index or the value for a host array.

#include <octave/ov-scalar.h>

#include <set>

#include "expr/view.h"
#include "octave/interpreter/functions.h"
#include "octave/interpreter/registration.h"
#include "octave/value/gpu_value.h"
#include "octave/value/host_generators.h"
#include "octave/value/masked.h"
#include "octave/value/methods.h"
#include "octave/value/sparse_access.h"
#include "octave/value/subscripts.h"

namespace gpu {

namespace {

void check_bounds(const subscript_list &list, gpu_shape shape) {
  for (int d = 0; d < list.core.rank; d++)
    if (list.core.along[d].reach > list.extents.dims[d])
      octave::err_index_out_of_range(list.core.rank, d + 1, list.core.along[d].reach,
                                     list.extents.dims[d], to_dims(shape));
}

// As in x(:, k) and x(k, :), which formulas on columns are full of. NULL for anything else.
gpu_node *line_of(call &self, gpu_node *x, const octave_value_list &subscripts) {
  if (subscripts.length() != 2 || x->shape.rank != 2 || !gpu_is_large(x))
    return nullptr;
  const int dim = subscripts(0).is_magic_colon();
  if (subscripts(dim).type_id() != octave_scalar::static_type_id() ||
      !subscripts(1 - dim).is_magic_colon())
    return nullptr;
  const double place = subscripts(dim).double_value();
  if (!(place >= 1 && place <= double(x->dims[dim]) && place == std::floor(place)))
    return nullptr;
  shorten_search_for_end_in_running_file();
  return self.make(gpu_slice, x, dim, int64_t(place) - 1);
}

gpu_node *indexed(call &self, gpu_node *x, const octave_value_list &subscripts) {
  if (gpu_node *line = line_of(self, x, subscripts))
    return line;
  const subscript_list list(self, subscripts, x->shape, subscript_list::use::reading);
  check_bounds(list, x->shape);
  if (list.core.rank > 1)
    return self.make(gpu_index, x, &list.core);
  return self.make(gpu_index_by_array, x, &list.core.along[0], to_shape(list.first_shape));
}

octave_value call_constructor(const std::string &name, octave_value_list args) {
  static const std::set<std::string> on_device = {"zeros", "ones", "eye",   "NaN",
                                                  "nan",   "Inf",  "inf",   "true",
                                                  "false", "rand", "randn", "randi"};
  static const std::set<std::string> on_host = {"linspace", "logspace", "colon",   "speye",
                                                "randperm", "sprand",   "sprandn", "sprandsym"};
  if (on_device.count(name))
    return call_named(name, args.append(octave_value("gpuArray")), 1)(0);
  call self("gpuArray");
  const borrowed_generators generators(name, args);
  if (!on_host.count(name))
    self.fail(GPU_INVALID_INPUT, "there is no constructor gpuArray." + name);
  for (octave_idx_type i = 0; i < args.length(); i++)
    args(i) = self.host_value(args(i));
  if ((name == "linspace" || name == "logspace") && args.length() > 0 && args(0).isfloat())
    args(0) = self.result(self.any_node(args(0)));
  const octave_value made = call_named(name, args, 1)(0);
  return made.is_range() ? self.result(self.any_node(made)) : back_on_device(self, made);
}

octave_base_value *gather_for_assignment(const octave_base_value &value) {
  return static_cast<const gpu_value &>(value).gathered("subsasgn").clone();
}

} // namespace

octave_value gpu_value::do_index_op(const octave_value_list &subscripts, bool resize_ok) {
  if (subscripts.empty())
    return as_value();
  if (subscripts.length() == 1 && !resize_ok && is_gpu_value(subscripts(0)) && exists() &&
      gpu_is_large(node())) {
    const auto pack = [x = as_value(), subscripts] {
      return as_gpu_value(x)->read_elements(subscripts, false);
    };
    octave_value masked = read_through_mask(as_value(), subscripts(0), pack);
    if (masked.is_defined())
      return masked;
  }
  return read_elements(subscripts, resize_ok);
}

octave_value gpu_value::read_elements(const octave_value_list &subscripts, bool resize_ok) const {
  call self(call::lasting_name{"subsref"});
  try {
    self.decline_unless(!resize_ok);
    if (issparse())
      return self.result(index_sparse(self, self.any_node(as_value()), subscripts));
    return self.narrowing_result(indexed(self, self.node(as_value()), subscripts));
  } catch (const declined &) {
    const host_trip trip = note_fallback("subsref");
    return back_on_device(self, gathered("subsref").index_op(subscripts, resize_ok));
  }
}

octave_value gpu_value::subsref(const std::string &kinds,
                                const std::list<octave_value_list> &subscripts) {
  if (kinds[0] == '(')
    return do_index_op(subscripts.front(), false).next_subsref(kinds, subscripts);
  // For gpuArray.zeros (3), Octave calls gpuArray () and indexes the empty result.
  if (kinds[0] == '.' && dims().zero_by_zero()) {
    const bool has_arguments = kinds.size() > 1 && kinds[1] == '(';
    return call_constructor(subscripts.front()(0).string_value(),
                            has_arguments ? *std::next(subscripts.begin()) : octave_value_list())
        .next_subsref(kinds, subscripts, has_arguments ? 2 : 1);
  }
  call self("subsref");
  return host_sample(self, type(), numel() == 1 ? 1 : 2).subsref(kinds, subscripts);
}

octave_value_list gpu_value::subsref(const std::string &kinds,
                                     const std::list<octave_value_list> &subscripts, int) {
  return subsref(kinds, subscripts);
}

static octave_value with_dims(const char *function, const octave_value &x, const dim_vector &dims) {
  octave_value_list args(1, x);
  for (int d = 0; d < dims.ndims(); d++)
    args.append(octave_value(dims(d)));
  return dispatch(function, args, 1)(0);
}

octave_value gpu_value::reshape(const dim_vector &new_dims) const {
  return with_dims("reshape", as_value(), new_dims);
}

octave_value gpu_value::resize(const dim_vector &new_dims, bool) const {
  return with_dims("resize", as_value(), new_dims);
}

octave_value gpu_value::all(int dim) const {
  return dispatch("all", dim < 0 ? ovl(as_value()) : ovl(as_value(), dim + 1), 1)(0);
}

octave::idx_vector gpu_value::index_vector(bool require_integers) const {
  return gathered("subsindex").index_vector(require_integers);
}

// Octave decides from the type that is promised here whether to convert the host array too.
octave_base_value::type_conv_info gpu_value::numeric_conversion_function() const {
  call self("subsasgn");
  const bool is_complex = iscomplex();
  const gpu_dtype actual = isfloat() ? gpu_float_type(gpu_is_single(type()), is_complex) : type();
  const octave_value sample =
      issparse() ? gathered("subsasgn") : host_sample(self, actual, numel() == 1 ? 1 : 2);
  return {gather_for_assignment, sample.type_id()};
}

} // namespace gpu
