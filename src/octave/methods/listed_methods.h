// Octave's own .m files, run on the device.
#pragma once

#include "octave/value/methods.h"

namespace gpu {

// As run_octave_code, for a function to which inst/private/options_of_*.m add MATLAB's options.
octave_value_list run_with_options(call &self, arguments args, int nargout);
// For the forms that inst/private/compose_*.m build from other functions of gpuArrays.
octave_value_list run_composed(call &self, arguments args, int nargout);
// The same for a name of which many programs bring their own file.
octave_value_list composed_unless_users(call &self, arguments args, int nargout);
// For a function whose first argument is the array and the rest are sizes, when that array is text,
// a cell or a struct. The sizes are read, which is no fallback.
octave_value_list with_host_sizes(call &self, arguments args, int nargout);

} // namespace gpu
