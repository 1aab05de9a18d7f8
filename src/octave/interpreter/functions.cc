#include "octave/interpreter/functions.h"

#include <octave/defaults.h>
#include <octave/load-path.h>
#include <octave/ov-fcn-handle.h>
#include <octave/pt-eval.h>

#include <utility>

#include "octave/interpreter/callers.h"
#include "octave/interpreter/internals.h"

namespace gpu {

namespace {

// In `[~, y] = f (x)`, a function that a compiled f calls would otherwise lose its first output
// too.
class every_output_wanted {
public:
  every_output_wanted() { m_evaluator.set_lvalue_list(nullptr); }
  every_output_wanted(const every_output_wanted &) = delete;
  every_output_wanted &operator=(const every_output_wanted &) = delete;
  ~every_output_wanted() { m_evaluator.set_lvalue_list(m_outputs); }

private:
  octave::tree_evaluator &m_evaluator = the_interpreter().get_evaluator();
  const std::list<octave::octave_lvalue> *const m_outputs = m_evaluator.lvalue_list();
};

std::set<std::string> functions_on_path(const std::function<bool(const std::string &)> &chooses) {
  std::set<std::string> names;
  const octave::load_path &folders = the_interpreter().get_load_path();
  for (const std::string &folder : folders.dir_list())
    if (chooses(folder))
      for (const std::string &name : folders.files(folder, true).std_list())
        names.insert(name);
  return names;
}

class nameless_function : public octave_function {
public:
  explicit nameless_function(function_body body) : m_body(std::move(body)) {}

  octave_function *function_value(bool) override { return this; }
  octave_value_list call(octave::tree_evaluator &evaluator, int nargout,
                         const octave_value_list &args) override {
    return execute(evaluator, nargout, args);
  }
  octave_value_list execute(octave::tree_evaluator &, int nargout,
                            const octave_value_list &args) override {
    return m_body(args, outputs_meant(nargout));
  }

private:
  function_body m_body;
};

} // namespace

octave_value find_function(const std::string &name) {
  return the_interpreter().get_symbol_table().find_function(name);
}

octave_value find_global_function(const std::string &name) {
  return the_interpreter().get_symbol_table().find_function(name,
                                                            the_interpreter().get_top_scope());
}

bool is_octaves_own(const octave_value &found) {
  const octave_function *function = found.is_function() ? found.function_value() : nullptr;
  return function && (!function->is_user_code() ||
                      function->fcn_file_name().rfind(octave::config::fcn_file_dir(), 0) == 0);
}

bool is_users_function(const std::string &name) {
  const octave_value found = find_function(name);
  octave_function *function = found.is_function() ? found.function_value() : nullptr;
  // A class is constructed from its arguments as they are.
  return function && (found.is_classdef_meta() || (!is_octaves_folder(function->dir_name()) &&
                                                   kind_of(*function) == code::aware));
}

std::set<std::string> octaves_functions() {
  std::set<std::string> names = functions_on_path(is_octaves_folder);
  for (const std::string &name : the_interpreter().get_symbol_table().built_in_function_names())
    names.insert(name);
  return names;
}

std::set<std::string> octaves_functions_in(const std::string &folder) {
  const std::string start = octave::config::fcn_file_dir() + "/" + folder;
  return functions_on_path([&](const std::string &each) { return each.rfind(start, 0) == 0; });
}

std::set<std::string> other_packages_functions() {
  std::set<std::string> names = functions_on_path(is_other_packages_folder);
  const octave_map autoloads = the_interpreter().get_evaluator().get_autoload_map();
  for (octave_idx_type i = 0; i < autoloads.numel(); i++) {
    const std::string file = autoloads.contents("file")(i).string_value();
    if (is_other_packages_folder(file.substr(0, file.rfind('/'))))
      names.insert(autoloads.contents("function")(i).string_value());
  }
  return names;
}

std::set<std::string> method_files_of(const std::string &class_name) {
  const std::list<std::string> names = the_interpreter().get_load_path().methods(class_name);
  return {names.begin(), names.end()};
}

octave_value_list call_named(const std::string &name, const octave_value_list &args, int nargout) {
  const every_output_wanted guard;
  return the_interpreter().feval(name, args, nargout);
}

octave_value_list call_function(const octave_value &function, const octave_value_list &args,
                                int nargout) {
  const every_output_wanted guard;
  return the_interpreter().feval(function, args, nargout);
}

octave_value_list call_past_methods(const std::string &name, const octave_value_list &args,
                                    int nargout) {
  const octave_value function = find_function(name);
  if (function.is_undefined())
    error_with_id("Octave:undefined-function", "'%s' undefined", name.c_str());
  return the_interpreter().feval(function.function_value(), args, nargout);
}

octave_value handle_named(const std::string &name) {
  return the_interpreter().get_evaluator().make_fcn_handle(name);
}

octave_value handle_running(function_body body) {
  return octave_value(new octave_fcn_handle(octave_value(new nameless_function(std::move(body)))));
}

std::string name_in_handle(const octave_value &handle) {
  return handle.fcn_handle_value()->fcn_name();
}

octave_value function_in_handle(const octave_value &handle) {
  // A handle to a built-in holds only its name.
  const octave_value held = handle.fcn_handle_value()->fcn_val();
  return held.is_defined() ? held : find_global_function(name_in_handle(handle));
}

} // namespace gpu
