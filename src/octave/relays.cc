// Brings to their methods the calls that Octave would not: zeros (m, n, "gpuArray") and its kin;
// cellfun ("name", ...), which takes no notice of the classes in the cells; and the built-in cat,
// which would pass on its arguments without the dimension.
//
// A relay takes the place of Octave's own function in the table of functions, and answers every
// question about itself as that function would. With `autoload` instead, `which`, `exist` and
// `help` would change, and a user's own zeros.m would be hidden.
#include <octave/interpreter.h>
#include <octave/ov-usr-fcn.h>
#include <octave/utils.h>

#include <algorithm>

#include "gpu_value.h"
#include "methods.h"
#include "words.h"

namespace {

// A function handle can keep a relay after the package is unloaded.
bool package_is_loaded;

bool holds_gpu_value(const octave_value &value) {
  const Cell cell = value.iscell() ? value.cell_value() : Cell();
  return std::any_of(cell.data(), cell.data() + cell.numel(), gpu::is_gpu_value);
}

// Whether the first argument of cellfun must become a handle, to reach the methods.
bool names_a_method(const octave_value_list &args) {
  if (!gpu::any_gpu_value_exists() || args.length() < 2 || !args(0).is_string() ||
      args(0).rows() != 1 || !octave::valid_identifier(args(0).string_value()))
    return false;
  // These have meanings of their own to cellfun, and ask a value only about itself.
  for (const char *name : {"isempty", "islogical", "isnumeric", "isreal", "length", "ndims",
                           "numel", "prodofsize", "size", "isclass"})
    if (gpu::is_word(args(0), name))
      return false;
  for (octave_idx_type i = 1; i < args.length(); i++)
    if (holds_gpu_value(args(i)))
      return true;
  return false;
}

class relay : public octave_function {
public:
  explicit relay(const octave_value &original)
      : octave_function(original.function_value()->name()), m_original(original),
        m_function(original.function_value()), m_is_cellfun(name() == "cellfun"),
        m_is_cat(name() == "cat") {
    stash_dir_name(m_function->dir_name());
    // A built-in is never cleared, but a function from a file is.
    if (!m_function->is_builtin_function())
      lock();
  }

  const octave_value &original() const { return m_original; }

  octave_value_list call(octave::tree_evaluator &evaluator, int nargout,
                         const octave_value_list &args) override {
    if (m_is_cellfun) {
      if (!names_a_method(args))
        return m_function->call(evaluator, nargout, args);
      octave_value_list with_handle = args;
      with_handle(0) = evaluator.make_fcn_handle(args(0).string_value());
      return m_function->call(evaluator, nargout, with_handle);
    }
    return is_for_device(args) ? make_on_device(args, nargout)
                               : m_function->call(evaluator, nargout, args);
  }
  octave_value_list execute(octave::tree_evaluator &evaluator, int nargout,
                            const octave_value_list &args) override {
    return call(evaluator, nargout, args);
  }

  octave_function *function_value(bool) override { return this; }
  octave_user_function *user_function_value(bool silent) override {
    return m_function->user_function_value(silent);
  }
  octave_user_code *user_code_value(bool silent) override {
    return m_function->user_code_value(silent);
  }
  bool is_builtin_function() const override { return m_function->is_builtin_function(); }
  bool is_user_function() const override { return m_function->is_user_function(); }
  bool is_user_code() const override { return m_function->is_user_code(); }
  bool is_system_fcn_file() const override { return m_function->is_system_fcn_file(); }
  std::string type_name() const override { return m_function->type_name(); }
  std::string class_name() const override { return m_function->class_name(); }
  std::string fcn_file_name() const override { return m_function->fcn_file_name(); }
  std::string src_file_name() const override { return m_function->src_file_name(); }
  std::string doc_string(const std::string &method) const override {
    return m_function->doc_string(method);
  }
  octave::sys::time time_parsed() const override { return m_function->time_parsed(); }
  octave::sys::time time_checked() const override { return m_function->time_checked(); }
  void mark_fcn_file_up_to_date(const octave::sys::time &time) override {
    m_function->mark_fcn_file_up_to_date(time);
  }

private:
  bool is_for_device(const octave_value_list &args) const {
    return package_is_loaded &&
           (m_is_cat ? gpu::result_place(args) == GPU_DEVICE : gpu::names_gpu_array(args));
  }
  octave_value_list make_on_device(const octave_value_list &args, int nargout) const {
    if (nargout > 1)
      error_with_id("Octave:invalid-fun-call", "%s: function called with too many outputs",
                    name().c_str());
    return gpu::dispatch(name(), args, nargout);
  }

  octave_value m_original;
  octave_function *m_function;
  bool m_is_cellfun, m_is_cat;
};

// The relay for a function while the package is loaded, and otherwise the function itself.
octave_value fitting(const octave_value &function) {
  const auto *present = dynamic_cast<const relay *>(function.function_value());
  if (package_is_loaded)
    return present ? function : octave_value(new relay(function));
  return present ? present->original() : function;
}

} // namespace

DEFMETHOD_DLD(__gpu_relays__, interpreter, args, ,
              "__gpu_relays__ (on): put the relays in place. Internal.") {
  if (args.length() != 1)
    print_usage();
  package_is_loaded = args(0).is_true();
  octave::symbol_table &functions = interpreter.get_symbol_table();
  for (const char *name : {"zeros", "ones", "eye", "NaN", "nan", "Inf", "inf", "true", "false",
                           "rand", "randn", "cellfun", "cat"})
    functions.install_built_in_function(name, fitting(functions.find_built_in_function(name)));
  const octave_value randi = functions.find_user_function("randi");
  if (randi.is_defined())
    functions.install_user_function("randi", fitting(randi));
  return ovl();
}
