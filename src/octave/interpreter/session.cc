#include "octave/interpreter/session.h"

#include <octave/load-save.h>
#include <octave/syminfo.h>
#include <octave/unwind-prot.h>

#include "octave/interpreter/internals.h"

namespace gpu {

void attach_to(octave::interpreter &interpreter) {
  running_interpreter = &interpreter;
  interpreter.mlock();
}

bool is_interactive() {
  return the_interpreter().interactive();
}

void recover_from_error() {
  the_interpreter().recover_from_exception();
}

void disable_warning(const char *id) {
  the_interpreter().get_error_system().disable_warning(id);
}

octave_map properties_of(const octave_value &object) {
  octave::error_system &errors = the_interpreter().get_error_system();
  const octave_map warnings = errors.warning_options();
  octave::unwind_action restore([&] { errors.set_warning_options(warnings); });
  errors.disable_warning("Octave:classdef-to-struct");
  return object.map_value();
}

std::list<std::string> variables_matching(const std::string &pattern) {
  return the_interpreter().get_evaluator().glob_symbol_info(pattern).names();
}

octave_value variable_value(const std::string &name) {
  return the_interpreter().varval(name);
}

// Octave 11 exports nothing that tells which variable a target is. An explicit instantiation may
// name a private member.
using symbol_of_target = octave::symbol_record octave::octave_lvalue::*;
symbol_of_target target_symbol();
template <symbol_of_target member>
struct target_opener {
  friend symbol_of_target target_symbol() { return member; }
};
template struct target_opener<&octave::octave_lvalue::m_sym>;

std::vector<octave_value> values_about_to_go() {
  std::vector<octave_value> values;
  if (const auto *targets = the_interpreter().get_evaluator().lvalue_list())
    for (const octave::octave_lvalue &target : *targets)
      if (!target.is_black_hole() && target.index_type().empty())
        values.push_back(variable_value((target.*target_symbol()).name()));
  return values;
}

void assign_variable(const std::string &name, const octave_value &value) {
  the_interpreter().assign(name, value);
}

save_request::save_request(const string_vector &words) {
  using formats = octave::load_save_system;
  octave::load_save_format format(formats::TEXT);
  bool as_floats = false, zipped = false;
  formats::parse_save_options(the_interpreter().get_load_save_system().save_default_options(),
                              format, append, as_floats, zipped);
  // Octave may warn of these two, and will read them again.
  std::list<std::string> quiet = words.std_list();
  quiet.remove("-double");
  quiet.remove("-tabs");
  operands = formats::parse_save_options(string_vector(quiet), format, append, as_floats, zipped);
  needs_host_values = format.type() != formats::TEXT && format.type() != formats::BINARY &&
                      format.type() != formats::HDF5;
  is_version_4 = format.type() == formats::MAT_BINARY;
}

} // namespace gpu
