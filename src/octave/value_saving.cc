// save and load of a gpuArray, in the form that core/stored_form.h describes.
//
// The hooks of Octave's own arrays would not do: they allocate whatever a header asks for, and
// those of 7.3 crash on damaged sparse matrices and on complex single values in HDF5.
#include <octave/interpreter.h>
#include <octave/lo-utils.h>
#include <octave/pt-eval.h>

#include <algorithm>
#include <sstream>

#include "call.h"
#include "core/device.h"
#include "core/evaluate.h"
#include "core/stored_form.h"
#include "core/transfer.h"
#include "gpu_value.h"

namespace gpu {

namespace {

const std::string last_line = "# end";
const char *const part_names[GPU_STORED_PARTS] = {"values", "column_starts", "row_indices"};

void require_intact(bool condition) {
  if (!condition)
    call("load", call::start::later).check(gpu_stored_damage());
}

// Values beyond reach are left out: an error would take the other variables with it.
gpu_stored_form form_of(call &self, const gpu_value &value) {
  const gpu_node *node = value.node();
  gpu_array *copy = nullptr;
  const gpu_status status = [&] {
    GPU_REQUIRE(value.exists(), GPU_INVALID_ARRAY, "the device was reset");
    GPU_TRY(gpu_device_start());
    GPU_TRY(gpu_evaluate(value.node()));
    return gpu_array_copy_to(self.scope(), GPU_HOST, node->array, &copy);
  }();
  if (!node) {
    copy = self.array(Matrix(), "X");
  } else if (status == GPU_INVALID_ARRAY || status == GPU_DEVICE_FAILURE || status == GPU_FORKED) {
    warning_with_id("gpu:not-saved", "save: a %s gpuArray is saved without its values: %s",
                    value.dims().str().c_str(), gpu_message());
    copy = nullptr;
  } else {
    self.check(status);
    if (node->narrows)
      copy = self.array(self.result(copy, GPU_HOST), "X");
  }
  gpu_stored_form form;
  self.check(gpu_stored_form_of(self.scope(), copy, &form));
  return form;
}

// `read` fills in the data of a part, given its number.
template <typename Read>
bool restore(call &self, const gpu_value &value, const std::string &header, Read read) {
  gpu_stored_form form;
  self.check(gpu_stored_parse(self.scope(), header.c_str(), &form));
  for (int i = 0; i < form.part_count; i++)
    read(form.parts[i], i);
  self.start_device();
  value.replace_node(as_gpu_value(make_gpu_value(self.make(gpu_stored_node, &form)))->node());
  return true;
}

template <typename Action>
void with_element(gpu_dtype type, Action action) {
  switch (type) {
  // NOLINTNEXTLINE(bugprone-branch-clone): the types differ
  case GPU_DOUBLE: return action(double());
  case GPU_SINGLE: return action(float());
  case GPU_INT8: return action(int8_t());
  case GPU_INT16: return action(int16_t());
  case GPU_INT32: return action(int32_t());
  case GPU_INT64: return action(int64_t());
  case GPU_UINT16: return action(uint16_t());
  case GPU_UINT32: return action(uint32_t());
  case GPU_UINT64: return action(uint64_t());
  default: return action(uint8_t());
  }
}

void write_text(std::ostream &stream, const gpu_stored_part &part) {
  with_element(part.type, [&](auto element) {
    using T = decltype(element);
    for (int64_t i = 0; i < part.count && stream; i++) {
      element = static_cast<const T *>(part.data)[i];
      if constexpr (std::is_integral_v<T>)
        stream << +element;
      else
        octave::write_value<T>(stream, element);
      stream << '\n';
      octave_quit();
    }
  });
}

void read_text(std::istream &stream, gpu_dtype type, int64_t count, char *data) {
  with_element(type, [&](auto element) {
    using T = decltype(element);
    for (int64_t i = 0; i < count; i++) {
      auto wide = +element;
      if constexpr (std::is_integral_v<T>)
        stream >> wide;
      else
        wide = octave::read_value<T>(stream);
      element = static_cast<T>(wide);
      require_intact(stream && (!std::is_integral_v<T> || element == wide));
      reinterpret_cast<T *>(data)[i] = element;
    }
  });
}

template <typename Write>
bool write_form(std::ostream &stream, const gpu_value &value, Write write) {
  call self("save", call::start::later);
  const gpu_stored_form form = form_of(self, value);
  stream << form.header << '\n';
  std::for_each_n(form.parts, form.part_count, write);
  // Octave would take a full disk for success.
  if (!(stream << last_line << '\n'))
    error("save: a gpuArray could not be written to the file");
  return true;
}

std::string read_line(std::istream &stream) {
  std::string line;
  require_intact(static_cast<bool>(std::getline(stream, line)));
  return line.substr(0, line.find('\r'));
}

// Memory grows with what the file holds, not with what its header claims.
template <typename Read>
bool read_form(std::istream &stream, const gpu_value &value, Read read) {
  constexpr int64_t piece = 1 << 20;
  call self("load", call::start::later);
  std::unique_ptr<char, decltype(&free)> memory[] = {{{}, free}, {{}, free}, {{}, free}};
  restore(self, value, read_line(stream), [&](gpu_stored_part &part, int i) {
    const size_t size = gpu_dtype_size(part.type);
    int64_t done = 0;
    do {
      const int64_t count = std::min(piece, part.count - done);
      char *grown = static_cast<char *>(realloc(memory[i].get(), (done + count + 1) * size));
      if (!grown)
        self.fail(GPU_OUT_OF_MEMORY, "out of host memory");
      std::ignore = memory[i].release();
      memory[i].reset(grown);
      read(part.type, count, grown + done * size);
      done += count;
      octave_quit();
    } while (done < part.count);
    part.data = memory[i].get();
  });
  require_intact(read_line(stream >> std::ws) == last_line);
  return true;
}

bool read_struct(const gpu_value &value, octave_hdf5_id group, const char *name) {
  call self("load", call::start::later);
  octave_value stored = octave_scalar_map();
  require_intact(stored.load_hdf5(group, name));
  const octave_scalar_map fields = stored.scalar_map_value();
  const octave_value header = fields.getfield("header");
  require_intact(header.is_string());
  return restore(self, value, header.string_value(), [&](gpu_stored_part &part, int i) {
    const octave_value field = fields.getfield(part_names[i]);
    require_intact((field.isnumeric() || field.islogical()) && !field.isobject());
    const gpu_array *column = self.array(field, "a part");
    require_intact(!gpu_is_sparse(column) && column->type == part.type &&
                   column->count == part.count);
    part.data = column->data;
  });
}

bool in_save() {
  const octave_function *function = the_interpreter().get_evaluator().current_function();
  return function && function->is_builtin_function() && function->name() == "save";
}

void refuse_mat_file() {
  if (in_save())
    error_with_id(gpu_status_id(GPU_INVALID_INPUT),
                  "save: a MAT file cannot hold a gpuArray, so this one is incomplete; gather the "
                  "array first, or use -binary or -hdf5");
}

} // namespace

bool gpu_value::save_ascii(std::ostream &stream) {
  return write_form(stream, *this, [&](const gpu_stored_part &part) { write_text(stream, part); });
}

bool gpu_value::load_ascii(std::istream &stream) {
  return read_form(stream, *this, [&](gpu_dtype type, int64_t count, char *data) {
    read_text(stream, type, count, data);
  });
}

// Doubles stay doubles, even in the formats that would make them single.
bool gpu_value::save_binary(std::ostream &stream, bool) {
  return write_form(stream, *this, [&](const gpu_stored_part &part) {
    stream.write(static_cast<const char *>(part.data),
                 static_cast<std::streamsize>(part.count * gpu_dtype_size(part.type)));
  });
}

bool gpu_value::load_binary(std::istream &stream, bool swap, octave::mach_info::float_format) {
  return read_form(stream, *this, [&](gpu_dtype type, int64_t count, char *data) {
    const auto size = static_cast<int64_t>(gpu_dtype_size(type));
    require_intact(static_cast<bool>(stream.read(data, count * size)));
    for (int64_t i = 0; swap && i < count; i++)
      std::reverse(data + i * size, data + (i + 1) * size);
  });
}

// As a struct of the header and a column for each part, so that building needs nothing of HDF5.
bool gpu_value::save_hdf5(octave_hdf5_id group, const char *name, bool) {
  call self("save", call::start::later);
  const gpu_stored_form form = form_of(self, *this);
  octave_scalar_map fields;
  fields.assign("header", form.header);
  for (int i = 0; i < form.part_count; i++) {
    const gpu_stored_part &part = form.parts[i];
    const int64_t dims[] = {part.count, 1};
    gpu_array *column = nullptr;
    self.check(gpu_array_borrow(self.scope(), part.type, {2, dims}, part.data, &column));
    fields.assign(part_names[i], self.gather(column));
  }
  return octave_value(fields).save_hdf5(group, name, false);
}

// Octave would hide an error from here, and silently skip the rest of the file.
bool gpu_value::load_hdf5(octave_hdf5_id group, const char *name) {
  try {
    return read_struct(*this, group, name);
  } catch (const octave::execution_exception &failure) {
    the_interpreter().recover_from_exception();
    warning_with_id("gpu:not-loaded", "%s; it is loaded without its values",
                    failure.message().c_str());
  }
  call self("load", call::start::later);
  replace_node(as_gpu_value(make_gpu_value(self.make(gpu_lost_node)))->node());
  return true;
}

// Of the writers, only those of MAT files ask. Further on they would write what does not load.
bool gpu_value::is_string() const {
  refuse_mat_file();
  return false;
}

octave_idx_type gpu_value::nnz() const {
  refuse_mat_file();
  refuse();
}

SparseMatrix gpu_value::sparse_matrix_value(bool) const {
  refuse_mat_file();
  refuse();
}

SparseComplexMatrix gpu_value::sparse_complex_matrix_value(bool) const {
  refuse_mat_file();
  refuse();
}

// For save -ascii, which writes bare numbers.
Matrix gpu_value::matrix_value(bool force) const {
  return (in_save() ? gathered("save") : for_compiled_code()).matrix_value(force);
}

} // namespace gpu
