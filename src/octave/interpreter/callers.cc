#include "octave/interpreter/callers.h"

#include <octave/defaults.h>
#include <octave/pt-eval.h>
#include <octave/stack-frame.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "octave/interpreter/internals.h"

namespace gpu {

namespace {

using name_set = std::unordered_set<std::string>;
using frame_pointer = std::shared_ptr<octave::stack_frame>;
using std::filesystem::path;

name_set words(const std::string &text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

const name_set holders = words(
    "size numel ndims rows columns length isempty size_equal sizeof end class isa isobject isjava "
    "isnumeric islogical isbool isfloat isreal iscomplex issparse ischar isstr isstring iscell "
    "iscellstr isstruct isfield is_function_handle is_dq_string is_sq_string isnull isscalar "
    "isvector isrow iscolumn ismatrix issquare numfields strcmp strcmpi strncmp strncmpi "
    "struct cell2struct setfield getfield substruct optimset odeset deal parseparams nthargout "
    "feval builtin cellfun structfun assignin subsref subsasgn disp display fdisp celldisp "
    "methods __methods__ ismethod metaclass properties fieldnames");

// These evaluate the user's text in their own workspace.
const name_set evaluators = words("speed publish jupyter_notebook inline");

// Methods that are `run_octave_code` join these.
name_set device_files =
    words("cell2mat validateattributes inputParser isequal isequaln pcr bicg cgs qmr tfqmr");

// Built-ins that read arrays from containers or from a function's results, where no method is
// asked.
const name_set readers =
    words("bsxfun jsonencode quad quadcc lsode daspk dasrt dassl __eigs__ set");
const name_set describers = words("class isa isobject");

bool starts_with(const std::string &text, const std::string &start) {
  return text.compare(0, start.size(), start) == 0;
}

// Empty if there is no such file.
std::string text_of(const path &file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

bool is_or_needs_this_package(const std::string &description) {
  std::istringstream lines(description);
  for (std::string line; std::getline(lines, line);) {
    std::replace_if(
        line.begin(), line.end(), [](char c) { return c == ':' || c == ',' || c == '('; }, ' ');
    if ((starts_with(line, "Name") || starts_with(line, "Depends")) && words(line).count("gpu"))
      return true;
  }
  return false;
}

// The parallel package only carries arrays to the user's function in a worker, and back.
bool carries_arrays(const path &package) {
  return starts_with(package.filename(), "parallel-");
}

bool lies_in_other_package(path folder) {
  const std::string compiled_files =
      octave::config::canonical_host_type() + "-" + OCTAVE_API_VERSION;
  for (; folder.has_relative_path(); folder = folder.parent_path()) {
    const std::string description = text_of(folder / "packinfo" / "DESCRIPTION");
    if (!description.empty())
      return !is_or_needs_this_package(description) && !carries_arrays(folder);
    if (folder.filename() == compiled_files)
      return !carries_arrays(folder.parent_path());
  }
  return false;
}

bool contains(const std::string &text, const std::string &part) {
  return text.find(part) != std::string::npos;
}

// Comments do not count.
bool source_names_gpu_array(const std::string &source) {
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    const std::string statements = line.substr(0, line.find_first_of("#%"));
    if (contains(statements, "gpuArray") || contains(statements, "isgpuarray"))
      return true;
  }
  return false;
}

bool binary_names_gpu_array(const std::string &bytes) {
  return contains(bytes, std::string("gpuArray") + '\0') || contains(bytes, "mxGPU");
}

bool is_written_for_gpu(const octave_function &function) {
  static std::unordered_map<std::string, std::pair<double, bool>> known;
  const std::string file = function.fcn_file_name();
  const double loaded = function.time_parsed().double_value();
  auto found = known.find(file);
  if (found == known.end() || found->second.first < loaded) {
    const std::string text = text_of(file);
    const bool mentions =
        function.is_user_code() ? source_names_gpu_array(text) : binary_names_gpu_array(text);
    found = known.insert_or_assign(file, std::pair(loaded, mentions)).first;
  }
  return found->second.second;
}

// The function's own name, or for a subfunction that of its file, or for a method that of its
// class.
std::string name_of_file(const std::string &file) {
  const path whole(file);
  const std::string folder = whole.parent_path().filename();
  return starts_with(folder, "@") ? folder.substr(1) : whole.stem().string();
}

const device_run *latest_run;

code kind_of_installed(const std::string &name) {
  return device_files.count(name) || device_run::has_file(name) ? code::for_device : code::for_host;
}

bool is_helper(const octave_function &function) {
  return function.is_anonymous_function() || function.is_private_function();
}

frame_pointer past_built_ins(frame_pointer frame) {
  while (frame && frame->function() && frame->function()->is_builtin_function())
    frame = frame->parent_link();
  return frame;
}

frame_pointer running_frame() {
  return past_built_ins(the_interpreter().get_evaluator().get_current_stack_frame());
}

// Every operation asks, so the user's last function is remembered for as long as its scope lasts.
const octave_function *last_aware;
std::weak_ptr<void> its_scope;

// The top level has no function.
bool is_known_aware(const octave_function *function) {
  return !function || (function == last_aware && !its_scope.expired());
}

code kind_at(const frame_pointer &frame) {
  octave_function *function = frame ? frame->function() : nullptr;
  if (is_known_aware(function))
    return code::aware;
  const code kind = kind_of(*function);
  if (kind == code::aware && function->is_user_code()) {
    last_aware = function;
    its_scope = function->scope().get_rep();
  }
  if (kind == code::for_host && is_helper(*function) &&
      kind_at(past_built_ins(frame->parent_link())) == code::for_device)
    return code::for_device;
  return kind;
}

} // namespace

bool is_octaves_folder(const std::string &folder) {
  return starts_with(folder, octave::config::fcn_file_dir()) ||
         folder == octave::config::oct_file_dir();
}

bool is_other_packages_folder(const std::string &folder) {
  static std::unordered_map<std::string, bool> known;
  auto found = known.find(folder);
  if (found == known.end())
    found = known.emplace(folder, lies_in_other_package(folder)).first;
  return found->second;
}

bool takes_any_value(const std::string &name) {
  return holders.count(name) != 0;
}

void run_on_device(const std::string &name) {
  device_files.insert(name);
}

device_run::device_run(std::string name)
    : m_name(std::move(name)),
      m_calling_frame(the_interpreter().get_evaluator().get_current_stack_frame().get()),
      m_outer(std::exchange(latest_run, this)) {}

device_run::~device_run() {
  latest_run = m_outer;
}

bool device_run::has_file(const std::string &name) {
  const device_run *run = latest_run;
  while (run && run->m_name != name)
    run = run->m_outer;
  return run;
}

// Any other file on the way was called with host arrays alone, and must give host arrays.
bool device_run::is_running() {
  if (!latest_run || running_code() != code::for_device)
    return false;
  for (frame_pointer frame = running_frame(); frame && frame->function();
       frame = frame->parent_link()) {
    if (frame->parent_link().get() == latest_run->m_calling_frame)
      return true;
    const octave_function &function = *frame->function();
    if (!function.is_builtin_function() && !function.is_subfunction() && !is_helper(function))
      return false;
  }
  return false;
}

code kind_of(octave_function &function) {
  if (function.is_builtin_function())
    return code::for_host;
  if (!function.is_user_code()) {
    const bool is_aware =
        starts_with(function.name(), "__gpu_") || is_written_for_gpu(function) ||
        carries_arrays(path(function.fcn_file_name()).parent_path().parent_path());
    return is_aware ? code::aware : code::for_host;
  }
  // An anonymous function knows only the folder of the function that made it.
  const std::string file = function.fcn_file_name();
  const std::string folder = file.empty() ? function.dir_name() : file.substr(0, file.rfind('/'));
  if (is_octaves_folder(folder)) {
    const std::string name = name_of_file(file);
    if (takes_any_value(name) || evaluators.count(name))
      return code::aware;
    return kind_of_installed(name);
  }
  return is_other_packages_folder(folder) && !is_written_for_gpu(function)
             ? kind_of_installed(name_of_file(file))
             : code::aware;
}

code running_code() {
  const octave::tree_evaluator &evaluator = the_interpreter().get_evaluator();
  const octave_function *innermost = evaluator.current_function();
  if (is_known_aware(innermost) ||
      (innermost->is_builtin_function() && is_known_aware(evaluator.caller_function())))
    return code::aware;
  return kind_at(running_frame());
}

int call_depth() {
  return 1 + int(the_interpreter().get_evaluator().current_call_stack_frame_number());
}

const void *running_mex_call(std::string *name) {
  const frame_pointer frame = the_interpreter().get_evaluator().get_current_stack_frame();
  if (!frame->function() || !frame->function()->is_mex_function())
    return nullptr;
  if (name)
    *name = frame->function()->name();
  return frame.get();
}

bool is_saving() {
  const octave_function *function = the_interpreter().get_evaluator().current_function();
  return function && function->is_builtin_function() && function->name() == "save";
}

bool is_finding_end() {
  static const octave_function *const end =
      the_interpreter().get_symbol_table().find_built_in_function("end").function_value(true);
  return end && the_interpreter().get_evaluator().current_function() == end;
}

bool is_shown_host_arrays() {
  const octave_function *innermost = the_interpreter().get_evaluator().current_function();
  if (!innermost || innermost->is_user_code())
    return false;
  const frame_pointer frame = running_frame();
  if (frame && frame->function() && !frame->function()->is_user_code())
    return kind_at(frame) == code::for_host;
  const std::string name = innermost->name();
  // A method has the name of the built-in that it stands for.
  return (readers.count(name) && innermost->dispatch_class().empty()) ||
         (describers.count(name) && kind_at(frame) != code::aware);
}

} // namespace gpu
