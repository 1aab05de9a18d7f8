// Which of Octave's functions get host copies of their gpuArray arguments.
#pragma once

#include <set>

#include "call.h"

namespace gpu {

std::set<std::string> functions_that_fall_back();
// True if the name now stands for a function of the user's, which takes gpuArrays as they are.
bool is_users_function(const std::string &name);
// Calls the function that the name stands for when no argument is a gpuArray.
octave_value_list call_past_methods(const std::string &name, const octave_value_list &args,
                                    int nargout);

} // namespace gpu
