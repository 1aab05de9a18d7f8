#include "octave/value/fallback.h"

#include "base/checkpoint.h"
#include "octave/interpreter/callers.h"
#include "octave/interpreter/functions.h"
#include "octave/interpreter/internal_function.h"
#include "octave/value/call.h"
#include "octave/value/gpu_value.h"
#include "octave/value/host_generators.h"
#include "octave/value/matlab_options.h"

namespace gpu {

namespace {

// Handles, counts, flags and ranges are of no use on the device.
std::set<std::string> functions_with_host_results() {
  std::set<std::string> names = {"colon", "nzmax",   "matrix_type", "fprintf", "printf", "fputs",
                                 "puts",  "fwrite",  "fseek",       "get",     "set",    "toc",
                                 "image", "imagesc", "imshow",      "colormap"};
  for (const char *folder : {"plot", "gui", "io", "testfun", "time"})
    names.merge(octaves_functions_in(folder));
  for (const char *name : {"meshgrid", "ndgrid", "peaks", "smooth3"})
    names.erase(name);
  return names;
}

bool belongs_on_device(const std::string &name, const octave_value &result) {
  static const std::set<std::string> gives_host_results = functions_with_host_results();
  const bool is_answer = name.rfind("is", 0) == 0 && result.is_bool_scalar();
  return (result.isnumeric() || result.islogical()) && !is_gpu_value(result) && !is_answer &&
         gives_host_results.count(name) == 0;
}

bool prints(const std::string &name) {
  static const std::set<std::string> printers = {"printf",  "fprintf", "fwrite",
                                                 "sprintf", "error",   "warning",
                                                 "num2str", "int2str", "mat2str"};
  return printers.count(name) != 0;
}

// Whether each gpuArray is only a scalar that stands for a size.
bool reads_sizes(const std::string &name, const octave_value_list &args) {
  static const std::set<std::string> constructors = {"zeros", "ones",  "eye",  "NaN",   "nan",
                                                     "Inf",   "inf",   "true", "false", "rand",
                                                     "randn", "randi", "cell", "colon"};
  static const std::set<std::string> shapers = {"reshape", "repmat", "resize", "postpad", "prepad"};
  if (!constructors.count(name) && (!shapers.count(name) || args.empty() || is_gpu_value(args(0))))
    return false;
  for (octave_idx_type i = 0; i < args.length(); i++)
    if (is_gpu_value(args(i)) && (args(i).numel() != 1 || (i > 0 && args(i - 1).is_string())))
      return false;
  return true;
}

bool tests_condition(const std::string &name, const octave_value_list &args) {
  return name == "assert" && !args.empty() && args(0).numel() == 1 &&
         (args.length() == 1 || args(1).is_string());
}

// What can only be done on the host is a transfer, and not a fallback.
host_trip note_trip(const std::string &name, const octave_value_list &args) {
  if (!prints(name) && !reads_sizes(name, args) && !tests_condition(name, args))
    return note_fallback(name);
  gpu_take_decline_reason();
  return host_trip(name);
}

octave_value_list call_on_copies(const std::string &name, const octave_value_list &args,
                                 int nargout) {
  octave_value_list on_host = args;
  for (octave_idx_type i = 0; i < args.length(); i++)
    on_host(i) = call(name).host_value(args(i));
  return call_with_options(name, on_host, nargout);
}

} // namespace

bool falls_back(const std::string &name) {
  // validateattributes may be asked for the class "gpuArray".
  return !takes_any_value(name) && name != "validateattributes" && name.rfind("__gpu_", 0) != 0;
}

host_trip note_fallback(const std::string &name) {
  const char *reason = gpu_take_decline_reason();
  const gpu_event event = {GPU_EVENT_DECLINED, name.c_str(),
                           reason ? reason : "no method takes this form of the call", 0, false};
  call(name, call::start::later).check(gpu_checkpoint(the_context(), &event));
  // Octave 10 would set lastwarn even for a warning that is off.
  if (octave::warning_enabled(fallback_warning))
    warning_with_id(fallback_warning, "%s: a gpuArray was gathered, to be used on the host (%s)",
                    name.c_str(), event.reason);
  return host_trip(name, event.reason);
}

octave_value_list call_gathered(const std::string &name, const octave_value_list &args,
                                int nargout) {
  const host_trip trip = note_trip(name, args);
  return call_on_copies(name, args, nargout);
}

octave_value_list compute_on_host(const std::string &name, const octave_value_list &args,
                                  int nargout) {
  const host_trip trip = note_trip(name, args);
  const borrowed_generators generators(name, args);
  octave_value_list results = call_on_copies(name, args, nargout);
  for (octave_idx_type i = 0; i < results.length(); i++)
    if (belongs_on_device(name, results(i)))
      results(i) = call(name).upload(results(i), "the result");
  return results;
}

} // namespace gpu

GPU_INTERNAL_FUNCTION(__gpu_on_host__, args, nargout,
                      "[...] = __gpu_on_host__ (name, ...). Internal.") {
  if (args.length() < 1)
    print_usage();
  return gpu::compute_on_host(args(0).string_value(), args.slice(1, args.length() - 1), nargout);
}
