// Writes the source of a kernel. Every piece of its text comes from this file or from the table of
// primitives.
#include <stdio.h>

#include "backend/primitive_table.h"
#include "cuda/jit/kernel_form.h"
#include "cuda/jit/source_parts.h"

static const char *name_of(int type) {
  return gpu_primitive_type_name((gpu_dtype)type);
}

static void write_offset(FILE *out, const kernel_form *form, int access) {
  fprintf(out, "(index_t)0");
  for (int d = 0; d < form->rank; d++)
    if (kernel_stride(form, access, d) == STRIDE_ONE)
      fprintf(out, " + at[%d]", d);
    else if (kernel_stride(form, access, d) == STRIDE_ANY)
      fprintf(out, " + at[%d] * (index_t)p.accesses[%d].stride[%d]", d, access, d);
}

static void write_load_offset(FILE *out, const kernel_form *form, const gpu_step *load) {
  const bool is_described = form->turn_count > 0 || form->layout != LAYOUT_PLAIN;
  write_offset(out, form, is_described ? load->operands[LOAD_STRIDES] : load->source);
  for (int d = 0, turn = load->operands[LOAD_FIRST_TURN]; d < form->rank; d++)
    if (load->operands[LOAD_TURNS] >> d & 1) {
      const int slot = form->turn_slots[turn++];
      fprintf(out, " + (at[%d] >= p.turns[%d].edge ? p.turns[%d].jump : 0)", d, slot, slot);
    }
}

// Whether `value_t` is a structure of the results o0, o1 and so on.
static bool has_listed_results(const kernel_form *form) {
  return form->output_count > 1 || form->layout != LAYOUT_PLAIN;
}

static const char *output_type(const kernel_form *form, int k) {
  return name_of(form->steps[kernel_output_step(form, k)].type);
}

static int output_access(const kernel_form *form, int k) {
  return k == 0 ? 0 : form->steps[form->step_count - form->output_count + k].source;
}

static bool is_staged(const kernel_form *form, const gpu_step *step) {
  return step->kind == GPU_STEP_LOAD && (uint64_t)form->staged >> step->source & 1;
}

static void write_loads(FILE *out, const kernel_form *form, bool staged) {
  fprintf(out, "GPU_SCALAR void %s(const arguments &p, const index_t *at, loaded &in) {\n",
          staged ? "load_staged" : "load");
  for (int s = 0; s < form->step_count; s++) {
    const gpu_step *step = &form->steps[s];
    if (step->kind != GPU_STEP_LOAD || is_staged(form, step) != staged)
      continue;
    fprintf(out, "  in.v%d = global<%s>(p, %d)[", s, name_of(step->type), step->source);
    write_load_offset(out, form, step);
    fprintf(out, "];\n");
  }
  fprintf(out, "}\n");
}

static void write_step(FILE *out, const kernel_form *form, int s, bool is_quick) {
  const gpu_step *step = &form->steps[s];
  const char *quick = is_quick ? cuda_quick_function(form, step) : NULL;
  const uint16_t *of = step->operands;
  fprintf(out, "  const %s v%d = ", name_of(step->type), s);
  switch ((gpu_step_kind)step->kind) {
  case GPU_STEP_LOAD:
  case GPU_STEP_UNIFORM:
  case GPU_STEP_NORMAL: fprintf(out, "in.v%d", s); break;
  case GPU_STEP_OUTPUT: break; // never written
  case GPU_STEP_CONSTANT:
    if (of[CONSTANT_HALVES])
      fprintf(out, "%d * 0.5F", (int16_t)of[CONSTANT_HALVES]);
    else
      cuda_write_argument(out, step->type, step->source);
    break;
  case GPU_STEP_SELECT: fprintf(out, "v%d ? v%d : v%d", of[0], of[1], of[2]); break;
  case GPU_STEP_TAKE:
    fprintf(out, "global<%s>(p, %d)[v%d]", name_of(step->type), step->source, of[0]);
    break;
  case GPU_STEP_POSITION:
    fprintf(out, "(i64)p.accesses[%d].start + (", step->source);
    write_offset(out, form, step->source);
    fprintf(out, ")");
    break;
  case GPU_STEP_PRIMITIVE:
    if (quick)
      fprintf(out, "%s(v%d", quick, of[0]);
    else
      fprintf(out, "step%d(v%d", s, of[0]);
    if (gpu_primitives[step->source].b != GPU_NO_TYPE)
      fprintf(out, ", v%d", of[1]);
    fprintf(out, "%s)", quick ? ", is_sure" : "");
    break;
  }
  fprintf(out, ";\n");
}

static void write_compute(FILE *out, const kernel_form *form, bool is_quick) {
  if (is_quick)
    fprintf(out, "#define TRIES_QUICKLY\n#include \"kernels/expr/quick_singles.cuh\"\n");
  fprintf(out,
          "GPU_SCALAR value_t compute(const arguments &p, const index_t *at, "
          "const loaded &in, value_t *&place%s) {\n",
          is_quick ? ", bool &is_sure" : "");
  for (int s = 0; s <= form->step_count - form->output_count; s++)
    write_step(out, form, s, is_quick);
  if (has_listed_results(form)) {
    fprintf(out, "  return {");
    for (int k = 0; k < form->output_count; k++)
      fprintf(out, "v%d, ", kernel_output_step(form, k));
    fprintf(out, "};\n}\n");
    return;
  }
  fprintf(out, "  place = global<value_t>(p, 0) + (");
  if (form->position_step >= 0)
    fprintf(out, "v%d", form->position_step);
  else
    write_offset(out, form, 0);
  fprintf(out, ");\n  return v%d;\n}\n", form->value_step);
}

static void write_expression(FILE *out, const kernel_form *form) {
  fprintf(out, "struct loaded {\n");
  for (int s = 0; s < form->step_count; s++)
    if (form->steps[s].kind == GPU_STEP_LOAD || gpu_step_draws(&form->steps[s]))
      fprintf(out, "  %s v%d;\n", name_of(form->steps[s].type), s);
  fprintf(out, "};\n");
  write_loads(out, form, false);
  for (int s = 0; s < form->step_count; s++)
    if (form->steps[s].kind == GPU_STEP_PRIMITIVE) {
      char name[16];
      snprintf(name, sizeof name, "step%d", s);
      cuda_write_primitive(out, name, form->steps[s].source);
    }
  write_compute(out, form, false);
  if (form->tries_quickly)
    write_compute(out, form, true);
}

// A reduction whose running total is one value: how to combine two, and how to store the last.
static void write_plain_total(FILE *out, const kernel_form *form) {
  const gpu_dtype type = form->steps[form->value_step].type;
  if (form->reduction == GPU_LEAST || form->reduction == GPU_GREATEST) {
    fprintf(out, "#define REDUCE_%s\n", form->reduction == GPU_LEAST ? "LEAST" : "GREATEST");
  } else {
    const gpu_op op = form->reduction == GPU_SUM       ? GPU_OP_ADD
                      : form->reduction == GPU_PRODUCT ? GPU_OP_MULTIPLY
                                                       : GPU_OP_OR;
    cuda_write_primitive(out, "combine", gpu_find_primitive(op, type, type, type));
    fprintf(out, "#define IDENTITY %d\n", form->reduction == GPU_PRODUCT);
  }
  if (form->result_type == type)
    fprintf(out, "#define finish(value) value\n");
  else
    cuda_write_primitive(out, "finish",
                         gpu_find_primitive(GPU_OP_CAST, form->result_type, type, GPU_NO_TYPE));
}

// The sums are real, and their results have one type.
static void write_several_totals(FILE *out, const kernel_form *form) {
  fprintf(out, "#define SEVERAL_SUMS\n#define IDENTITY 0\n");
  fprintf(out, "GPU_SCALAR value_t combine(value_t a, value_t b) {\n  return {");
  for (int k = 0; k < form->output_count; k++)
    fprintf(out, "a.o%d + b.o%d, ", k, k);
  fprintf(out, "};\n}\n");
  fprintf(out, "GPU_SCALAR void store_sums(const arguments &p, index_t result, value_t sums) {\n");
  const char *type = name_of(form->result_type);
  for (int k = 0; k < form->output_count; k++)
    fprintf(out, "  global<%s>(p, %d)[result] = (%s)sums.o%d;\n", type, output_access(form, k),
            type, k);
  fprintf(out, "}\n");
}

// Whether a load is the same all along the reduced dimensions, so that it can leave their loop.
static bool has_fixed_loads(const kernel_form *form) {
  for (const gpu_step *step = form->steps; step < form->steps + form->step_count; step++)
    if (step->kind == GPU_STEP_LOAD && form->strides[step->source] >> 2 * form->kept_rank == 0)
      return true;
  return false;
}

static void write_reduction(FILE *out, const kernel_form *form) {
  fprintf(out, "#define HAS_FIXED_LOADS %d\n#define EACH %d\n", has_fixed_loads(form),
          form->results_each);
  if (form->sums_singles)
    fprintf(out, "#define SUMS_SINGLES\n");
  if (form->reduction == GPU_TWO_NORM)
    fprintf(out, "#define REDUCE_TWO_NORM\n");
  else if (form->output_count > 1)
    write_several_totals(out, form);
  else
    write_plain_total(out, form);
  fprintf(out, "typedef %s result_t;\n#define LANES_ADJACENT %d\n", name_of(form->result_type),
          form->lanes_adjacent);
  fprintf(out, "#include \"kernels/expr/reduce.cuh\"\n");
}

static void write_product(FILE *out, const kernel_form *form) {
  const product_tile tile = cuda_product_tiles[form->product_tile];
  fprintf(out, "#define DOWN %d\n#define ACROSS %d\n#define DEPTH %d\n", tile.down, tile.across,
          tile.depth);
  fprintf(out, "#define FEWEST_BLOCKS %d\n#define ADDS %d\n", tile.fewest_blocks,
          form->output_count > 3);
  fprintf(out, "#define LEFT_ALONG_DEPTH %d\n#define RIGHT_ALONG_DEPTH %d\n",
          form->runs_along_depth[0], form->runs_along_depth[1]);
  fprintf(out, "#include \"kernels/expr/matrix_product.cuh\"\n");
}

static void write_tiling(FILE *out, const kernel_form *form) {
  write_loads(out, form, true);
  fprintf(out, "#define TILE %d\n#define ACROSS %d\n#define STAGED(X)", KERNEL_TILE, form->across);
  for (int s = 0; s < form->step_count; s++)
    if (is_staged(form, &form->steps[s]))
      fprintf(out, " X(%s, v%d)", name_of(form->steps[s].type), s);
  fprintf(out, "\n#include \"kernels/expr/store_tiles.cuh\"\n");
}

static void write_joint_store(FILE *out, const kernel_form *form) {
  fprintf(out,
          "GPU_SCALAR index_t result_offset(const arguments &p, const index_t *at) {\n  return ");
  write_offset(out, form, 0);
  fprintf(out,
          ";\n}\nGPU_SCALAR void store(const arguments &p, index_t offset, value_t values) {\n");
  for (int k = 0; k < form->output_count; k++)
    fprintf(out, "  global<%s>(p, %d)[offset] = values.o%d;\n", output_type(form, k),
            output_access(form, k), k);
  fprintf(out, "}\n");
  if (form->layout == LAYOUT_ADJACENT)
    fprintf(out, "#define LAYOUT_ADJACENT\n#define DRAWS(X)");
  for (const gpu_step *step = form->steps; step < form->steps + form->step_count; step++)
    if (gpu_step_draws(step))
      fprintf(out, " X(%s, v%d, %d, %d)", name_of(step->type), (int)(step - form->steps),
              step->kind == GPU_STEP_NORMAL, step->source);
  fprintf(out, "\n#include \"kernels/expr/store_joint.cuh\"\n");
}

static void write_value_type(FILE *out, const kernel_form *form) {
  if (!has_listed_results(form)) {
    fprintf(out, "typedef %s value_t;\n", output_type(form, 0));
    return;
  }
  fprintf(out, "struct value_t {\n");
  for (int k = 0; k < form->output_count; k++)
    fprintf(out, "  %s o%d;\n", output_type(form, k), k);
  fprintf(out, "};\n");
}

void cuda_write_fused_source(FILE *out, const kernel_form *form) {
  const char *index = form->is_wide ? "long long" : "int";
  fprintf(out, "typedef %s index_t;\ntypedef unsigned %s unsigned_t;\n", index, index);
  fprintf(out, "#define RANK %d\n#define KEPT_RANK %d\n#define ACCESSES %d\n",
          (int)gpu_max(form->rank, 1), form->kept_rank, form->access_count);
  fprintf(out, "#define CONSTANTS %d\n#define UNROLL %d\n", (int)gpu_max(form->constant_count, 1),
          form->unroll);
  fprintf(out, "#define THREAD_BITS %d\n#define THREADS %d\n", KERNEL_THREAD_BITS, KERNEL_THREADS);
  if (form->turn_count > 0)
    fprintf(out, "#define TURNS %d\n", form->turn_count);
  if (form->has_margins)
    fprintf(out, "#define MARGINS\n");
  if (form->layout == LAYOUT_BOXES)
    fprintf(out, "#define LAYOUT_BOXES\n");
  unsigned headers = gpu_is_integer(form->result_type) ? CUDA_INTEGER_HEADER : 0;
  for (int s = 0; s < form->step_count; s++)
    if (form->steps[s].kind == GPU_STEP_PRIMITIVE)
      headers |= cuda_headers_of(form->steps[s].source);
  cuda_write_includes(out, headers);
  write_value_type(out, form);
  write_expression(out, form);
  if (form->reduction == GPU_MATRIX_PRODUCT)
    write_product(out, form);
  else if (form->reduction != GPU_NO_REDUCTION)
    write_reduction(out, form);
  else if (form->across)
    write_tiling(out, form);
  else if (form->layout != LAYOUT_PLAIN)
    write_joint_store(out, form);
  else
    fprintf(out, "#include \"kernels/expr/store.cuh\"\n");
}
