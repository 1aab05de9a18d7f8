#include <octave/interpreter.h>
#include <octave/oct.h>

#include "failing_backend.h"

DEFMETHOD_DLD(__gpu_fail__, interpreter, args, ,
              "__gpu_fail__ (first, lasting) starts failing, on a device that has been started.\n"
              "what = __gpu_fail__ () stops, and names the call that failed; \"\" if none did.\n"
              "done = __gpu_fail__ (\"context\") destroys the CUDA context.") {
  // The package must not be left with pointers into a file that was cleared.
  interpreter.mlock();
  if (args.length() == 2) {
    fail_from(args(0).int64_value(), args(1).bool_value());
    return ovl();
  }
  if (args.length() == 1)
    return ovl(lose_context());
  const char *failed = stop_failing();
  return ovl(failed ? failed : "");
}
