// gpuArray: the Octave value type that holds an array on the device.
#pragma once

#include <octave/oct.h>

#include <functional>

#include "expr/expression.h"
#include "octave/value/waiting_launch.h"

namespace gpu {

inline octave_value reference_to(const octave_base_value &value) {
  return octave_value(const_cast<octave_base_value *>(&value), true);
}

// The rest of the work for a temporary, which its next use may be able to shorten.
struct postponed_result {
  std::function<octave_value()> finish; // gives the usual gpuArray
  // One of these is set. With a mask, the node has the values at every place (masked.h).
  octave_value mask;
  std::function<octave_value()> real_part; // the node then tells only the class
};

class gpu_value : public octave_base_value {
public:
  // Octave's type table, and `load`, start from a value without a node.
  explicit gpu_value(gpu_node *node = nullptr);
  gpu_value(const gpu_value &other) : gpu_value(other.node()) {}
  gpu_value &operator=(const gpu_value &) = delete;
  ~gpu_value() override;

  gpu_node *node() const {
    if (waiting_launch::exists())
      end_waiting_launch();
    if (m_postponed)
      finish();
    return m_node;
  }
  void replace_node(gpu_node *node) const;
  octave_value as_value() const { return reference_to(*this); }

  // Asking for the node or the size finishes what was postponed.
  const postponed_result *postponed() const { return m_postponed; }
  gpu_node *unfinished_node() const { return m_node; }
  // Takes ownership.
  void set_postponed(const postponed_result *rest) const;
  static bool any_is_postponed() { return s_postponed > 0; }

  // Makes every gpuArray. In value_disguise.cc.
  static gpu_value *create(gpu_node *node);
  octave_base_value *clone() const override { return create(node()); }
  octave_base_value *empty_clone() const override { return create(nullptr); }

  static constexpr const char *own_name = "gpuArray";
  // Negative until the type is registered.
  static int static_type_id() { return s_type_id; }
  // `at_first_value` runs just before the first gpuArray is made.
  static void register_type(void (*at_first_value)());
  int type_id() const override { return s_type_id; }
  std::string type_name() const override { return own_name; }
  std::string class_name() const override { return own_name; }

  bool is_defined() const override { return true; }
  bool is_constant() const override { return true; }
  dim_vector dims() const override;
  size_t byte_size() const override;

  bool isnumeric() const override { return !islogical(); }
  bool islogical() const override { return unfinished_type() == GPU_LOGICAL; }
  bool isfloat() const override { return gpu_is_float(unfinished_type()); }
  // isinteger is a method instead: built-ins abort on an integer type that they do not know.
  bool isreal() const override { return !iscomplex(); }
  bool issparse() const override;
  // Brackets and the colon look for methods only on objects.
  bool isobject() const override { return true; }

  // A built-in that gets here was called past its method. The base class would answer wrongly.
  octave_idx_type nzmax() const override { refuse(); }
  octave_value any(int) const override { refuse(); }
  octave_value map(unary_mapper_t) const override { refuse(); }

  // For compiled code that reads its arguments, or a callback's results, as doubles.
  double double_value(bool force) const override { return for_compiled_code().double_value(force); }
  Complex complex_value(bool force) const override {
    return for_compiled_code().complex_value(force);
  }
  NDArray array_value(bool force) const override { return for_compiled_code().array_value(force); }
  ComplexNDArray complex_array_value(bool force) const override {
    return for_compiled_code().complex_array_value(force);
  }

  // In value_evaluation.cc.
  bool iscomplex() const override;
  bool is_true() const override;
  octave_value gathered(const char *function) const;
  // Octave calls this when it puts a value into a variable.
  void maybe_economize() override;

  // In value_display.cc.
  bool print_as_scalar() const override;
  void print(std::ostream &stream, bool as_read_syntax) override;
  void print_raw(std::ostream &stream, bool as_read_syntax) const override;
  bool print_name_tag(std::ostream &stream, const std::string &name) const override;
  void short_disp(std::ostream &stream) const override;

  // In value_indexing.cc.
  using octave_base_value::subsref;
  octave_value subsref(const std::string &kinds,
                       const std::list<octave_value_list> &subscripts) override;
  octave_value_list subsref(const std::string &kinds,
                            const std::list<octave_value_list> &subscripts, int) override;
  octave_value do_index_op(const octave_value_list &subscripts, bool resize_ok) override;
  octave::idx_vector index_vector(bool require_integers) const override;
  type_conv_info numeric_conversion_function() const override;
  // `for` and `switch` ask for these.
  octave_value all(int dim) const override;
  bool is_matrix_type() const override { return true; }
  octave_value reshape(const dim_vector &new_dims) const override;
  // arrayfun and cellfun ask for this when their function returns a gpuArray.
  octave_value resize(const dim_vector &new_dims, bool fill) const override;

  // In value_assignment.cc.
  octave_value subsasgn(const std::string &kinds, const std::list<octave_value_list> &subscripts,
                        const octave_value &value) override;

  gpu_dtype type() const {
    if (m_postponed && m_postponed->real_part)
      finish();
    return unfinished_type();
  }
  bool exists() const { return m_node && gpu_node_exists(m_node); }

  // In value_streams.cc.
  bool save_ascii(std::ostream &stream) override;
  bool load_ascii(std::istream &stream) override;
  bool save_binary(std::ostream &stream, bool as_floats) override;
  bool load_binary(std::istream &stream, bool swap,
                   octave::mach_info::float_format format) override;
  // In value_saving.cc.
  bool save_hdf5(octave_hdf5_id group, const char *name, bool as_floats) override;
  bool load_hdf5(octave_hdf5_id group, const char *name) override;
  // In value_other_formats.cc.
  bool is_string() const override;
  Matrix matrix_value(bool force) const override;
  octave_idx_type nnz() const override;
  SparseMatrix sparse_matrix_value(bool) const override;
  SparseComplexMatrix sparse_complex_matrix_value(bool) const override;

protected:
  [[noreturn]] static void refuse();
  octave_value for_compiled_code() const;

private:
  bool displays_values() const;
  void finish() const;
  static void end_waiting_launch();
  gpu_dtype unfinished_type() const { return m_node ? m_node->type : GPU_DOUBLE; }
  octave_value read_elements(const octave_value_list &subscripts, bool resize_ok) const;

  mutable gpu_node *m_node;
  mutable const postponed_result *m_postponed = nullptr;
  static inline int64_t s_postponed = 0;
  static inline int s_type_id = -1;
};

bool any_gpu_value_exists();
octave_value make_gpu_value(gpu_node *node);
octave_value make_postponed_value(gpu_node *node, postponed_result rest);
inline bool is_gpu_value(const octave_value &value) {
  return value.type_id() == gpu_value::static_type_id();
}
// NULL for anything but a gpuArray.
inline const gpu_value *as_gpu_value(const octave_value &value) {
  return is_gpu_value(value) ? static_cast<const gpu_value *>(&value.get_rep()) : nullptr;
}

} // namespace gpu
