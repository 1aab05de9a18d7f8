// The element-wise operators and functions, and conversions between classes.
#include "octave/methods/elementwise_methods.h"

#include <map>

#include "expr/elementwise.h"
#include "linalg/product.h"
#include "octave/interpreter/functions.h"
#include "octave/methods/listed_methods.h"
#include "octave/value/gpu_value.h"
#include "octave/value/masked.h"
#include "octave/value/methods.h"
#include "ops/arithmetic/bits.h"
#include "ops/arithmetic/classes.h"
#include "ops/arithmetic/whole_numbers.h"
#include "ops/special/special.h"

namespace gpu {

namespace {

template <gpu_op op>
octave_value_list unary(call &self, const octave_value_list &args, int) {
  if (gpu_value::any_is_postponed())
    if (auto masked = masked_unary(self.function().c_str(), op, args(0)); masked.is_defined())
      return masked;
  return self.result(self.make(gpu_unary, op, self.node(args(0))));
}

octave_value_list real_part(call &self, const octave_value_list &args, int nargout) {
  const gpu_value *x = as_gpu_value(args(0));
  if (x && x->exists() && x->postponed() && x->postponed()->real_part)
    return x->postponed()->real_part();
  return unary<GPU_OP_REAL>(self, args, nargout);
}

template <gpu_op op, bool swapped = false>
octave_value_list binary(call &self, const octave_value_list &args, int) {
  if (gpu_value::any_is_postponed())
    if (auto masked = masked_binary(self.function().c_str(), op, args(swapped), args(!swapped));
        masked.is_defined())
      return masked;
  gpu_node *a = self.node(args(swapped)), *b = self.node(args(!swapped));
  return self.result(self.make(gpu_binary_folded, op, a, b));
}

// plus (a, b, c), and so on.
template <gpu_op op>
octave_value_list chained(call &self, const octave_value_list &args, int) {
  gpu_node *result = self.node(args(0));
  for (octave_idx_type i = 1; i < args.length(); i++)
    result = self.make(gpu_binary_folded, op, result, self.node(args(i)));
  return self.result(result);
}

// For the functions that expand a scalar, and do not broadcast otherwise.
void require_same_size(call &self, const octave_value_list &args) {
  self.decline_unless(args(0).numel() == 1 || args(1).numel() == 1 ||
                      args(0).dims() == args(1).dims());
}

template <gpu_op op>
octave_value_list same_size(call &self, const octave_value_list &args, int nargout) {
  require_same_size(self, args);
  return binary<op>(self, args, nargout);
}

octave_value_list bitshift(call &self, const octave_value_list &args, int) {
  require_same_size(self, args);
  return self.result(self.make(gpu_shift_bits, self.node(args(0)), self.node(args(1))));
}

// The complement of zero has all the bits that count.
octave_value_list bitcmp(call &self, const octave_value_list &args, int) {
  gpu_node *x = self.node(args(0));
  self.decline_unless(x->type != GPU_LOGICAL);
  octave_value_list of_zero = call_named(gpu_dtype_class(x->type), ovl(0.0), 1);
  if (args.length() == 2)
    of_zero.append(self.host_value(args(1)));
  gpu_node *bits = self.node(call_named("bitcmp", of_zero, 1)(0));
  if (args.length() == 2)
    x = self.make(gpu_binary, GPU_OP_BITAND, x, bits);
  return self.result(self.make(gpu_binary, GPU_OP_BITXOR, x, bits));
}

octave_value_list gcd(call &self, const octave_value_list &args, int) {
  gpu_node *result = self.node(args(0));
  for (octave_idx_type i = 1; i < args.length(); i++)
    result = self.make(gpu_common_divisor, result, self.node(args(i)));
  return self.result(result);
}

octave_value_list eps(call &self, const octave_value_list &args, int nargout) {
  self.decline_unless(gpu_is_float(self.node(args(0))->type));
  // Octave's own looks only at the real part.
  return unary<GPU_OP_SPACING>(self, args(0).iscomplex() ? dispatch("real", args, 1) : args,
                               nargout);
}

octave_value_list log2_in_parts(call &self, const octave_value_list &args, int nargout) {
  self.decline_unless(nargout == 2);
  gpu_node *fraction = nullptr, *exponent = nullptr;
  self.check(gpu_split_exponent(self.scope(), self.node(args(0)), &fraction, &exponent));
  return ovl(self.result(fraction), self.result(exponent));
}

// In some versions it is a file, which takes any class and fractional exponents.
octave_value_list pow2(call &self, const octave_value_list &args, int) {
  const bool is_file = !find_global_function("pow2").is_builtin_function();
  gpu_node *exponent = self.node(args(args.length() - 1));
  if (args.length() == 2 && !is_file) {
    require_same_size(self, args);
    return self.result(self.make(gpu_join_exponent, self.node(args(0)), exponent));
  }
  self.decline_unless(is_file || gpu_is_float(exponent->type));
  gpu_node *power = self.make(gpu_binary, GPU_OP_POWER, self.make(gpu_number, 2.0), exponent);
  if (args.length() == 2)
    power = self.make(gpu_binary, GPU_OP_MULTIPLY, self.node(args(0)), power);
  return self.result(power);
}

octave_value_list sinc(call &self, const octave_value_list &args, int) {
  return self.result(self.make(gpu_sinc, self.node(args(0))));
}

octave_value_list typecast(call &self, const octave_value_list &args, int) {
  self.decline_unless(is_word(args(1)));
  for (int each = 0; each < GPU_LOGICAL; each++) {
    const auto type = static_cast<gpu_dtype>(each);
    if (args(1).string_value() ==
        gpu_dtype_class(type) + std::string(gpu_is_complex(type) ? " complex" : ""))
      return self.narrowing_result(self.make(gpu_reinterpret, type, self.node(args(0))));
  }
  throw declined{};
}

octave_value_list uplus(call &self, const octave_value_list &args, int) {
  gpu_node *x = self.node(args(0));
  return self.result(x->type == GPU_LOGICAL ? self.make(gpu_cast, GPU_DOUBLE, x)
                                            : self.narrowing(x));
}

octave_value_list complex(call &self, const octave_value_list &args, int nargout) {
  octave_value_list parts = args;
  if (args.length() == 1)
    parts = ovl(unary<GPU_OP_REAL>(self, args, 1)(0), unary<GPU_OP_IMAG>(self, args, 1)(0));
  octave_value_list result = same_size<GPU_OP_COMPLEX>(self, parts, nargout);
  as_gpu_value(result(0))->node()->narrows = false;
  return result;
}

template <gpu_dtype type>
octave_value_list convert(call &self, const octave_value_list &args, int) {
  return self.result(self.make(gpu_to_class, type, self.node(args(0))));
}

octave_value_list isinteger(call &, const octave_value_list &args, int) {
  return ovl(gpu_is_integer(as_gpu_value(args(0))->type()));
}

std::vector<method> &elementwise_methods() {
  static std::vector<method> methods;
  return methods;
}

const elementwise_table elementwise{
    {"plus", chained<GPU_OP_ADD>, 2, any_number},
    {"minus", binary<GPU_OP_SUBTRACT>, 2, 2},
    {"times", chained<GPU_OP_MULTIPLY>, 2, any_number},
    {"rdivide", binary<GPU_OP_DIVIDE>, 2, 2},
    {"ldivide", binary<GPU_OP_DIVIDE, true>, 2, 2},
    {"power", binary<GPU_OP_POWER>, 2, 2},
    {"mod", binary<GPU_OP_MOD>, 2, 2},
    {"rem", binary<GPU_OP_REM>, 2, 2},
    {"min", binary<GPU_OP_MIN>, 2, 2},
    {"max", binary<GPU_OP_MAX>, 2, 2},
    {"hypot", chained<GPU_OP_HYPOT>, 2, any_number},
    {"atan2", binary<GPU_OP_ATAN2>, 2, 2},
    {"complex", complex, 1, 2},
    {"lt", binary<GPU_OP_LESS>, 2, 2},
    {"le", binary<GPU_OP_LESS_EQUAL>, 2, 2},
    {"gt", binary<GPU_OP_GREATER>, 2, 2},
    {"ge", binary<GPU_OP_GREATER_EQUAL>, 2, 2},
    {"eq", binary<GPU_OP_EQUAL>, 2, 2},
    {"ne", binary<GPU_OP_NOT_EQUAL>, 2, 2},
    {"and", chained<GPU_OP_AND>, 2, any_number},
    {"or", chained<GPU_OP_OR>, 2, any_number},
    {"xor", chained<GPU_OP_XOR>, 2, any_number},
    {"bitand", same_size<GPU_OP_BITAND>, 2, 2},
    {"bitor", same_size<GPU_OP_BITOR>, 2, 2},
    {"bitxor", same_size<GPU_OP_BITXOR>, 2, 2},
    {"bitshift", bitshift, 2, 2},
    {"bitcmp", bitcmp, 1, 2},
    {"gcd", gcd, 2, any_number},
    {"pow2", pow2, 1, 2},

    {"uplus", uplus, 1, 1},
    {"uminus", unary<GPU_OP_NEGATE>, 1, 1},
    {"not", unary<GPU_OP_NOT>, 1, 1},
    {"abs", unary<GPU_OP_ABS>, 1, 1},
    {"sign", unary<GPU_OP_SIGN>, 1, 1},
    {"real", real_part, 1, 1},
    {"imag", unary<GPU_OP_IMAG>, 1, 1},
    {"conj", unary<GPU_OP_CONJ>, 1, 1},
    {"angle", unary<GPU_OP_ANGLE>, 1, 1},
    {"arg", unary<GPU_OP_ANGLE>, 1, 1},
    {"floor", unary<GPU_OP_FLOOR>, 1, 1},
    {"ceil", unary<GPU_OP_CEIL>, 1, 1},
    {"round", unary<GPU_OP_ROUND>, 1, 1},
    {"round", gpu::run_composed, 2, 3},
    {"fix", unary<GPU_OP_FIX>, 1, 1},
    {"isnan", unary<GPU_OP_ISNAN>, 1, 1},
    {"isinf", unary<GPU_OP_ISINF>, 1, 1},
    {"isfinite", unary<GPU_OP_ISFINITE>, 1, 1},
    {"isna", unary<GPU_OP_ISNA>, 1, 1},
    {"eps", eps, 1, 1},
    {"signbit", unary<GPU_OP_SIGNBIT>, 1, 1},
    {"sqrt", unary<GPU_OP_SQRT>, 1, 1},
    {"cbrt", unary<GPU_OP_CBRT>, 1, 1},
    {"exp", unary<GPU_OP_EXP>, 1, 1},
    {"expm1", unary<GPU_OP_EXPM1>, 1, 1},
    {"log", unary<GPU_OP_LOG>, 1, 1},
    {"log2", unary<GPU_OP_LOG2>, 1, 1},
    {"log10", unary<GPU_OP_LOG10>, 1, 1},
    {"log1p", unary<GPU_OP_LOG1P>, 1, 1},
    {"sin", unary<GPU_OP_SIN>, 1, 1},
    {"cos", unary<GPU_OP_COS>, 1, 1},
    {"tan", unary<GPU_OP_TAN>, 1, 1},
    {"asin", unary<GPU_OP_ASIN>, 1, 1},
    {"acos", unary<GPU_OP_ACOS>, 1, 1},
    {"atan", unary<GPU_OP_ATAN>, 1, 1},
    {"sinh", unary<GPU_OP_SINH>, 1, 1},
    {"cosh", unary<GPU_OP_COSH>, 1, 1},
    {"tanh", unary<GPU_OP_TANH>, 1, 1},
    {"asinh", unary<GPU_OP_ASINH>, 1, 1},
    {"acosh", unary<GPU_OP_ACOSH>, 1, 1},
    {"atanh", unary<GPU_OP_ATANH>, 1, 1},
    {"erf", unary<GPU_OP_ERF>, 1, 1},
    {"erfc", unary<GPU_OP_ERFC>, 1, 1},
    {"erfcx", unary<GPU_OP_ERFCX>, 1, 1},
    {"erfinv", unary<GPU_OP_ERFINV>, 1, 1},
    {"erfcinv", unary<GPU_OP_ERFCINV>, 1, 1},
    {"sinc", sinc, 1, 1},
    {"gamma", unary<GPU_OP_GAMMA>, 1, 1},
    {"lgamma", unary<GPU_OP_LGAMMA>, 1, 1},
    {"gammaln", unary<GPU_OP_LGAMMA>, 1, 1},

    {"sec", run_octave_code, 1, 1},
    {"csc", run_octave_code, 1, 1},
    {"cot", run_octave_code, 1, 1},
    {"sech", run_octave_code, 1, 1},
    {"csch", run_octave_code, 1, 1},
    {"coth", run_octave_code, 1, 1},
    {"asec", run_octave_code, 1, 1},
    {"acsc", run_octave_code, 1, 1},
    {"acot", run_octave_code, 1, 1},
    {"asech", run_octave_code, 1, 1},
    {"acsch", run_octave_code, 1, 1},
    {"acoth", run_octave_code, 1, 1},
    {"sind", run_octave_code, 1, 1},
    {"cosd", run_octave_code, 1, 1},
    {"tand", run_octave_code, 1, 1},
    {"secd", run_octave_code, 1, 1},
    {"cscd", run_octave_code, 1, 1},
    {"cotd", run_octave_code, 1, 1},
    {"asind", run_octave_code, 1, 1},
    {"acosd", run_octave_code, 1, 1},
    {"atand", run_octave_code, 1, 1},
    {"asecd", run_octave_code, 1, 1},
    {"acscd", run_octave_code, 1, 1},
    {"acotd", run_octave_code, 1, 1},
    {"atan2d", run_octave_code, 2, 2},
    {"sinpi", run_octave_code, 1, 1},
    {"cospi", run_octave_code, 1, 1},
    {"deg2rad", run_octave_code, 1, 1},
    {"rad2deg", run_octave_code, 1, 1},
    {"realsqrt", run_octave_code, 1, 1},
    {"reallog", run_octave_code, 1, 1},
    {"realpow", run_octave_code, 2, 2},
    {"nthroot", run_octave_code, 2, 2},
    {"nextpow2", run_octave_code, 1, 1},
    {"factorial", run_octave_code, 1, 1},
    {"beta", run_octave_code, 2, 2},
    {"betaln", run_octave_code, 2, 2},
    {"lcm", run_octave_code, 2, any_number},
    {"idivide", run_octave_code, 2, 3},
    {"bitget", run_octave_code, 2, 2},
    {"bitset", run_octave_code, 2, 3},
    {"swapbytes", run_octave_code, 1, 1},

    {"double", convert<GPU_DOUBLE>, 1, 1},
    {"single", convert<GPU_SINGLE>, 1, 1},
    {"int8", convert<GPU_INT8>, 1, 1},
    {"int16", convert<GPU_INT16>, 1, 1},
    {"int32", convert<GPU_INT32>, 1, 1},
    {"int64", convert<GPU_INT64>, 1, 1},
    {"uint8", convert<GPU_UINT8>, 1, 1},
    {"uint16", convert<GPU_UINT16>, 1, 1},
    {"uint32", convert<GPU_UINT32>, 1, 1},
    {"uint64", convert<GPU_UINT64>, 1, 1},
    {"logical", convert<GPU_LOGICAL>, 1, 1},
    {"isinteger", isinteger, 1, 1, 1, false},
};

const method_table others = {{"log2", log2_in_parts, 1, 1, 2}, {"typecast", typecast, 2, 2}};

} // namespace

elementwise_table::elementwise_table(std::initializer_list<method> methods)
    : method_table(methods) {
  elementwise_methods().insert(elementwise_methods().end(), methods);
}

bool is_elementwise(const std::string &name, int inputs) {
  for (const method &entry : elementwise_methods())
    if (name == entry.name && inputs >= entry.least_inputs && inputs <= entry.most_inputs)
      return true;
  return false;
}

const method *find_elementwise(const std::string &name, int inputs) {
  for (const method &entry : elementwise_methods())
    if (name == entry.name && inputs >= entry.least_inputs && inputs <= entry.most_inputs &&
        entry.run != run_octave_code && entry.run != run_composed)
      return &entry;
  return nullptr;
}

std::string on_scalars(const std::string &name) {
  static const std::map<std::string, std::string> same = {
      {"mtimes", "times"}, {"mrdivide", "rdivide"}, {"mldivide", "ldivide"},
      {"mpower", "power"}, {"ctranspose", "conj"},  {"transpose", "deal"}};
  const auto found = same.find(name);
  return found == same.end() ? name : found->second;
}

bool is_named_constant(const std::string &name) {
  static const std::set<std::string> constants = {
      "pi", "e", "eps",  "Inf",   "inf",     "NaN",     "nan",      "i",      "j",
      "I",  "J", "true", "false", "realmin", "realmax", "flintmax", "intmin", "intmax"};
  return constants.count(name) != 0;
}

} // namespace gpu
