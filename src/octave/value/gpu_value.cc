#include "octave/value/gpu_value.h"

#include <utility>

#include "expr/carrying.h"
#include "expr/pending.h"
#include "octave/interpreter/callers.h"
#include "octave/interpreter/registration.h"
#include "octave/value/host_array.h"

namespace gpu {

namespace {
int64_t values = 0;
void (*before_first_value)();

void let_go(gpu_node *node) {
  if (node && gpu_may_have_successor(node))
    gpu_note_succession(node, call_depth());
  gpu_node_let_go(node);
  waiting_launch::note_let_go(node);
}
} // namespace

gpu_value::gpu_value(gpu_node *node) : m_node(gpu_node_hold(node)) {
  values++;
}

gpu_value::~gpu_value() {
  values--;
  let_go(m_node);
  if (m_postponed)
    set_postponed(nullptr);
}

void gpu_value::set_postponed(const postponed_result *rest) const {
  s_postponed += (rest != nullptr) - (m_postponed != nullptr);
  delete std::exchange(m_postponed, rest);
}

// After a reset there is nothing to finish, and the value can still be listed and cleared.
void gpu_value::finish() const {
  if (!exists())
    return set_postponed(nullptr);
  const octave_value finished = m_postponed->finish();
  replace_node(as_gpu_value(finished)->node());
}

void gpu_value::replace_node(gpu_node *node) const {
  let_go(std::exchange(m_node, gpu_node_hold(node)));
  if (m_postponed)
    set_postponed(nullptr);
}

dim_vector gpu_value::dims() const {
  return node() ? to_dims(m_node->shape) : dim_vector();
}

size_t gpu_value::byte_size() const {
  if (!issparse())
    return node() ? m_node->count * gpu_dtype_size(type()) : 0;
  const gpu_array *array = m_node->array;
  return gpu_array_bytes(array) + gpu_array_bytes(array->column_starts) +
         gpu_array_bytes(array->row_indices);
}

bool gpu_value::issparse() const {
  return m_node && m_node->kind == GPU_NODE_STORED && gpu_is_sparse(m_node->array);
}

void gpu_value::refuse() {
  error_with_id(gpu_status_id(GPU_INVALID_INPUT),
                "this function cannot read a gpuArray; use gather");
}

// Octave's table of types keeps one.
bool any_gpu_value_exists() {
  return values > 1;
}

void gpu_value::register_type(void (*at_first_value)()) {
  s_type_id = register_value_type(own_name, octave_value(new gpu_value()));
  before_first_value = at_first_value;
}

octave_value make_gpu_value(gpu_node *node) {
  if (before_first_value) {
    before_first_value();
    before_first_value = nullptr;
  }
  return octave_value(gpu_value::create(node));
}

octave_value make_postponed_value(gpu_node *node, postponed_result rest) {
  octave_value result = make_gpu_value(node);
  as_gpu_value(result)->set_postponed(new postponed_result(std::move(rest)));
  return result;
}

} // namespace gpu
