#include "octave/interpreter/registration.h"

#include <octave/cdef-class.h>
#include <octave/cdef-manager.h>
#include <octave/cdef-method.h>
#include <octave/ov-builtin.h>
#include <octave/ov-typeinfo.h>

#include <utility>

#include "octave/interpreter/internals.h"

namespace gpu {

namespace {

class method_function : public octave_builtin {
public:
  method_function(const std::string &name, function_body body)
      : octave_builtin(static_cast<octave_builtin::fcn>(nullptr), name), m_body(std::move(body)) {}

  octave_value_list execute(octave::tree_evaluator &, int nargout,
                            const octave_value_list &args) override {
    return m_body(args, outputs_meant(nargout));
  }

private:
  function_body m_body;
};

// A handle to a function of the same name gives way only to what calls itself a method.
class remembered_method : public method_function {
public:
  using method_function::method_function;
  bool is_classdef_method(const std::string &) const override { return true; }
};

// Octave remembers a built-in that it has once found as a method, even when that is no longer
// installed. A call then skips the checks of a classdef method, which take as long as a launch.
void have_method_remembered(const char *class_name, const std::string &name, function_body body) {
  octave::symbol_table &functions = the_interpreter().get_symbol_table();
  const octave_value original = functions.find_built_in_function(name);
  auto *method = new remembered_method(name, std::move(body));
  method->push_dispatch_class(class_name);
  method->lock();
  functions.install_built_in_function(name, octave_value(method));
  functions.find_method(name, class_name);
  functions.install_built_in_function(name, original);
}

} // namespace

int register_value_type(const char *name, const octave_value &blank) {
  return the_interpreter().get_type_info().register_type(name, name, blank);
}

void register_operator(octave_value::unary_op op, int type, unary_operator run) {
  the_interpreter().get_type_info().register_unary_op(op, type, run);
}

void register_operator(octave_value::unary_op op, int type, changing_operator run) {
  the_interpreter().get_type_info().register_non_const_unary_op(op, type, run);
}

void register_operator(octave_value::binary_op op, int left, int right, binary_operator run) {
  the_interpreter().get_type_info().register_binary_op(op, left, right, run);
}

void register_operator(octave_value::compound_binary_op op, int left, int right,
                       binary_operator run) {
  the_interpreter().get_type_info().register_binary_op(op, left, right, run);
}

void register_conversion_for_assignment(int host_type, int value_type,
                                        octave_base_value::type_conv_fcn convert) {
  octave::type_info &types = the_interpreter().get_type_info();
  types.register_pref_assign_conv(host_type, value_type, value_type);
  types.register_widening_op(host_type, value_type, convert);
}

// Octave looks for the methods of a class first in its table of classdef classes, whatever kind of
// value has that class name. An entry there does the work of a folder of 1500 files.
void register_methods(const std::set<std::string> &names,
                      function_body (*body_of)(const std::string &name), bool are_common) {
  octave::cdef_manager &classes = the_interpreter().get_cdef_manager();
  // Never freed: Octave crashes at exit if it destroys a class whose methods are built in.
  static auto &entry = *new octave::cdef_class(classes.make_class("gpuArray"));
  static std::set<std::string> taken;
  for (const std::string &name : the_interpreter().get_load_path().methods("gpuArray"))
    taken.insert(name);
  for (const std::string &name : names)
    if (taken.insert(name).second) {
      if (are_common)
        have_method_remembered("gpuArray", name, body_of(name));
      entry.install_method(
          classes.make_method(entry, name, octave_value(new method_function(name, body_of(name)))));
    }
}

void register_class(const char *name, const std::map<std::string, function_body> &methods) {
  for (const auto &[method, body] : methods)
    have_method_remembered(name, method, body);
  octave::cdef_manager &classes = the_interpreter().get_cdef_manager();
  auto &entry = *new octave::cdef_class(classes.make_class(name));
  for (const auto &[method, body] : methods)
    entry.install_method(
        classes.make_method(entry, method, octave_value(new method_function(method, body))));
}

void register_built_in_method(const char *function, const char *class_name) {
  the_interpreter().get_symbol_table().install_built_in_dispatch(function, class_name);
}

// The functions that were typed at the prompt come early in the search.
void shorten_search_for_end() {
  octave::symbol_table &functions = the_interpreter().get_symbol_table();
  const octave_value built_in = functions.find_built_in_function("end");
  built_in.function_value()->lock();
  functions.install_cmdline_function("end", built_in);
}

// A file's local functions come first. An object's own `end` is still found, by the built-in.
void shorten_search_for_end_in_running_file() {
  static const octave_function *last;
  octave_function *running = the_interpreter().get_evaluator().current_function();
  if (!running || running == last || !running->is_user_function() ||
      running->is_anonymous_function())
    return;
  last = running;
  octave::symbol_table &functions = the_interpreter().get_symbol_table();
  if (running->dispatch_class().empty())
    functions.install_local_function("end", functions.find_built_in_function("end"),
                                     running->scope().fcn_file_name());
}

void register_built_in_function(const char *name, const char *help, function_body body) {
  auto *function = new method_function(name, std::move(body));
  function->document(help);
  the_interpreter().get_symbol_table().install_built_in_function(name, octave_value(function));
}

} // namespace gpu
