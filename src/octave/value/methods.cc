// Brings every call that has a gpuArray among its arguments to a method, or to the host.
#include "octave/value/methods.h"

#include <algorithm>
#include <unordered_map>

#include "octave/interpreter/callers.h"
#include "octave/interpreter/registration.h"
#include "octave/value/gpu_value.h"

namespace gpu {

struct method_list {
  std::vector<method> in_order;
  size_t for_sparse = 0; // how many of the first
};

namespace {

std::unordered_map<std::string, method_list> &all_methods() {
  static std::unordered_map<std::string, method_list> methods;
  return methods;
}

bool methods_are_installed;

// MATLAB has no method of these names, or only lately, so its programs often define them.
bool is_free_in_matlab(const std::string &name) {
  static const std::set<std::string> names = {
      "accumdim", "arg",     "bincoeff", "cbrt",   "center",  "chol2inv",    "cholinv",
      "e",        "fftconv", "I",        "ifelse", "inverse", "common_size", "isdefinite",
      "isna",     "J",       "lgamma",   "lookup", "meansq",  "merge",       "NA",
      "pcr",      "postpad", "prepad",   "rande",  "randp",   "polyreduce",  "nth_element",
      "ranks",    "resize",  "rotdim",   "roundb", "shift",   "signbit",     "spearman",
      "sumsq",    "vec"};
  return names.count(name) != 0;
}

function_body method_named(const std::string &name) {
  return [name, to_device = dispatcher(name),
          yields = is_free_in_matlab(name)](const octave_value_list &args, int nargout) {
    if (yields && is_users_function(name))
      return call_past_methods(name, args, nargout);
    if (running_code() == code::for_host && !is_users_function(name)) {
      gpu_set_decline_reason("its caller runs on the host");
      return call_gathered(name, args, nargout);
    }
    return to_device(args, nargout);
  };
}

void add_methods(const std::set<std::string> &names) {
  std::set<std::string> on_device, on_host;
  for (const std::string &name : names)
    if (all_methods().count(name))
      on_device.insert(on_device.end(), name);
    else if (falls_back(name))
      on_host.insert(on_host.end(), name);
  register_methods(on_device, method_named, true);
  register_methods(on_host, method_named, false);
}

bool has_sparse(const octave_value_list &args) {
  for (octave_idx_type i = 0; i < args.length(); i++)
    if (args(i).issparse())
      return true;
  return false;
}

bool is_host_array(const octave_value &value) {
  return (value.isnumeric() || value.islogical()) && !is_gpu_value(value);
}

bool is_answer(const std::string &name, const octave_value &result) {
  return name.rfind("is", 0) == 0 && result.is_bool_scalar();
}

// The host array in `host(i) = g`. It moves to the device only in a file that is run there.
class host_target : public octave_base_value {
public:
  explicit host_target(const octave_base_value &host) : m_array(reference_to(host)) {}
  static octave_base_value *of(const octave_base_value &host) { return new host_target(host); }

  octave_value subsasgn(const std::string &kinds, const std::list<octave_value_list> &subscripts,
                        const octave_value &value) override {
    if (device_run::is_running() && is_host_array(m_array) && !m_array.issparse())
      return call("subsasgn").upload(m_array, "the array").subsasgn(kinds, subscripts, value);
    return m_array.subsasgn(kinds, subscripts, as_gpu_value(value)->gathered("subsasgn"));
  }

private:
  octave_value m_array;
};

} // namespace

method_table::method_table(std::initializer_list<method> methods) {
  for (const method &entry : methods) {
    method_list &list = all_methods()[entry.name];
    const auto place =
        std::find_if(list.in_order.begin() + ptrdiff_t(list.for_sparse), list.in_order.end(),
                     [](const method &each) { return each.run == run_octave_code; });
    list.in_order.insert(place, entry);
  }
}

sparse_method_table::sparse_method_table(std::initializer_list<method> methods) {
  for (const method &entry : methods) {
    method_list &list = all_methods()[entry.name];
    list.in_order.insert(list.in_order.begin() + ptrdiff_t(list.for_sparse++), entry);
  }
}

std::set<std::string> device_function_names() {
  std::set<std::string> names = {"cell2mat"};
  for (const auto &[name, methods] : all_methods())
    names.insert(name);
  return names;
}

dispatcher::dispatcher(std::string name) : m_name(std::move(name)) {
  const auto found = all_methods().find(m_name);
  m_methods = found == all_methods().end() ? nullptr : &found->second;
}

octave_value_list dispatcher::operator()(const octave_value_list &args, int nargout) const {
  if (!m_methods && is_users_function(m_name))
    return call_past_methods(m_name, args, nargout);
  if (!m_methods) {
    gpu_set_decline_reason("it has no device version");
    return compute_on_host(m_name, args, nargout);
  }
  const size_t first = m_methods->for_sparse > 0 && has_sparse(args) ? 0 : m_methods->for_sparse;
  for (size_t i = first; i < m_methods->in_order.size(); i++) {
    const method &entry = m_methods->in_order[i];
    if (args.length() < entry.least_inputs || args.length() > entry.most_inputs ||
        nargout > entry.most_outputs)
      continue;
    try {
      call self(m_name, entry.needs_device ? call::start::now : call::start::later);
      return entry.run(self, args, nargout);
    } catch (const declined &) {
      continue;
    }
  }
  return compute_on_host(m_name, args, nargout);
}

octave_value_list dispatch(const std::string &name, const octave_value_list &args, int nargout) {
  return dispatcher(name)(args, nargout);
}

octave_value_list run_octave_code(call &self, const octave_value_list &args, int nargout) {
  const std::string &name = self.function();
  const bool is_for_user = running_code() == code::aware;
  const device_run run(name);
  octave_value_list results = call_past_methods(name, args, nargout);
  // A file may answer a trivial case with a host array. Between files, that is as good.
  for (octave_idx_type i = 0; is_for_user && i < results.length(); i++)
    if (is_host_array(results(i)) && !is_answer(name, results(i)) && !is_users_function(name))
      results(i) = self.upload(results(i), "the result");
  return results;
}

void install_methods() {
  std::set<std::string> names = octaves_functions();
  for (const auto &[name, methods] : all_methods()) {
    names.insert(name);
    for (const method &entry : methods.in_order)
      if (entry.run == run_octave_code)
        run_on_device(name);
  }
  methods_are_installed = true;
  add_methods(names);
  extend_methods();
  shorten_search_for_end();
  for (int host_type = 0; host_type < gpu_value::static_type_id(); host_type++)
    register_conversion_for_assignment(host_type, gpu_value::static_type_id(), host_target::of);

  // In [g; 1, 2], Octave insists on a method to join the host values of the second row.
  for (const char *host_class : {"double", "single", "logical", "char", "int8", "int16", "int32",
                                 "int64", "uint8", "uint16", "uint32", "uint64"})
    register_built_in_method("horzcat", host_class);
}

void extend_methods() {
  if (methods_are_installed)
    add_methods(other_packages_functions());
}

} // namespace gpu
