// The state of the Octave session: its variables, errors and warnings.
#pragma once

#include <octave/oct.h>

#include <list>
#include <string>
#include <vector>

namespace gpu {

// Comes before any other call into this folder. It also keeps the calling oct-file loaded.
void attach_to(octave::interpreter &interpreter);
bool is_interactive();

// Call this after catching an error of Octave's that will not be thrown again.
void recover_from_error();
void disable_warning(const char *id);
// The properties of a classdef object, without the warning that `struct` would give.
octave_map properties_of(const octave_value &object);

// In the workspace of the running code.
std::list<std::string> variables_matching(const std::string &pattern);
octave_value variable_value(const std::string &name);
void assign_variable(const std::string &name, const octave_value &value);
// The values of the whole variables that the innermost assignment is about to replace, in order.
// The running call may be only a part of what gives their new values.
std::vector<octave_value> values_about_to_go();

// The arguments of `save`, as Octave will read them.
struct save_request {
  explicit save_request(const string_vector &words);

  string_vector operands; // the file, and then what to save
  bool append = false;
  bool needs_host_values; // the format has no hooks for new types
  bool is_version_4;
};

} // namespace gpu
