// Octave's iterative solvers.
#include "gpu_value.h"
#include "methods.h"

namespace gpu {

namespace {

// Octave's own code iterates, with its vectors on the device. Flags and histories are for the host.
octave_value_list iterate(call &self, arguments args, int nargout) {
  octave_value_list given = args;
  if (!is_gpu_value(args(1)) && args(1).isfloat() && !args(1).issparse())
    given(1) = self.result(self.node(args(1)));
  octave_value_list values = run_octave_code(self, given, nargout);
  for (octave_idx_type i = 1; i < values.length(); i++)
    if (is_gpu_value(values(i)))
      values(i) = self.host_value(values(i));
  values(0) = self.result(self.any_node(values(0)));
  return values;
}

const method_table methods = {
    {"pcg", iterate, 2, any_number, any_number},      {"bicg", iterate, 2, any_number, any_number},
    {"bicgstab", iterate, 2, any_number, any_number}, {"cgs", iterate, 2, any_number, any_number},
    {"qmr", iterate, 2, any_number, any_number},      {"tfqmr", iterate, 2, any_number, any_number},
    {"pcr", iterate, 2, any_number, any_number},
};

} // namespace

} // namespace gpu
