// Enters a type, its operators and its methods in Octave's tables.
#pragma once

#include <octave/oct.h>

#include <map>
#include <set>
#include <string>

#include "octave/interpreter/functions.h"

namespace gpu {

// Gives the type's number. `load` starts from a copy of `blank`.
int register_value_type(const char *name, const octave_value &blank);

using unary_operator = octave_value (*)(const octave_base_value &);
using changing_operator = void (*)(octave_base_value &);
using binary_operator = octave_value (*)(const octave_base_value &, const octave_base_value &);

// Types go by their numbers.
void register_operator(octave_value::unary_op op, int type, unary_operator run);
void register_operator(octave_value::unary_op op, int type, changing_operator run);
void register_operator(octave_value::binary_op op, int left, int right, binary_operator run);
void register_operator(octave_value::compound_binary_op op, int left, int right,
                       binary_operator run);
// In `host(i) = value`, the assignment is made to what `convert` gives for the host array.
void register_conversion_for_assignment(int host_type, int value_type,
                                        octave_base_value::type_conv_fcn convert);

// Gives gpuArray a method of each name that has none yet, here or in a folder @gpuArray.
// Common ones are quicker to call, and slower to register.
void register_methods(const std::set<std::string> &names,
                      function_body (*body_of)(const std::string &name), bool are_common);
// Gives the values of another class their methods. Call it once.
void register_class(const char *name, const std::map<std::string, function_body> &methods);
void register_built_in_function(const char *name, const char *help, function_body body);
// Lets a built-in function count as a method of a class.
void register_built_in_method(const char *function, const char *class_name);
// Octave searches the whole path for a function `end` each time that an index has one, which takes
// longer than our part of the indexing. This has it find its own at once.
void shorten_search_for_end();
// The same, but better, for the file of the function that is running. It is cheap to call again.
void shorten_search_for_end_in_running_file();

} // namespace gpu
