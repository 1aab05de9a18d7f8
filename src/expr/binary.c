// Functions of two arrays.
#include "base/host_rules.h"
#include "expr/checks.h"
#include "expr/each.h"
#include "expr/elementwise.h"
#include "expr/formula.h"

typedef struct {
  gpu_scope *scope;
  gpu_op op;
  gpu_node *a, *b;
} pair;

static gpu_status cast_both(pair *p, gpu_dtype a_type, gpu_dtype b_type) {
  const bool same = p->a == p->b && a_type == b_type;
  GPU_TRY(gpu_cast(p->scope, a_type, p->a, &p->a));
  return gpu_cast(p->scope, b_type, same ? p->a : p->b, &p->b);
}

// Works in one type and gives another.
static gpu_status apply_in(pair p, gpu_dtype working, gpu_dtype type, gpu_node **result) {
  GPU_TRY(cast_both(&p, working, working));
  GPU_TRY(gpu_apply(p.scope, p.op, p.a, p.b, result));
  return gpu_cast(p.scope, type, *result, result);
}

// To the precision of `type`, each staying real or complex.
static gpu_status match_precision(pair *p, gpu_dtype type) {
  const bool single = gpu_is_single(type);
  return cast_both(p, gpu_float_type(single, gpu_is_complex(p->a->type)),
                   gpu_float_type(single, gpu_is_complex(p->b->type)));
}

static gpu_status split(gpu_scope *scope, gpu_node **x) {
  if (!gpu_is_int64((*x)->type))
    GPU_TRY(gpu_cast(scope, GPU_DOUBLE, *x, x));
  return gpu_apply(scope, GPU_OP_SPLIT, *x, NULL, x);
}

static gpu_status float_arithmetic(pair p, gpu_dtype type, gpu_node **result) {
  GPU_TRY(match_precision(&p, type));
  const gpu_status status = gpu_apply(p.scope, p.op, p.a, p.b, result);
  // Some pairs of types have no primitive of their own.
  return status == GPU_DECLINED ? apply_in(p, GPU_COMPLEX_DOUBLE, type, result) : status;
}

static gpu_status integer_arithmetic(pair p, gpu_dtype type, gpu_node **result) {
  if (!gpu_is_int64(type))
    return apply_in(p, GPU_DOUBLE, type, result);
  if (p.a->type == p.b->type)
    return apply_in(p, type, type, result);
  if (p.b->type == type && (p.op == GPU_OP_ADD || p.op == GPU_OP_MULTIPLY))
    p = (pair){p.scope, p.op, p.b, p.a};
  GPU_TRY(
      cast_both(&p, p.a->type == type ? type : GPU_DOUBLE, p.b->type == type ? type : GPU_DOUBLE));
  return gpu_apply(p.scope, p.op, p.a, p.b, result);
}

static gpu_status integer_power(pair p, gpu_dtype type, gpu_node **result) {
  const gpu_dtype wide = gpu_is_int64(type) ? type : GPU_INT64;
  if (p.a->type == p.b->type)
    return apply_in(p, wide, type, result);
  if (p.a->type != type || !gpu_is_int64(type))
    return apply_in(p, GPU_DOUBLE, type, result);
  GPU_TRY(cast_both(&p, type, GPU_DOUBLE));
  return gpu_apply(p.scope, p.op, p.a, p.b, result);
}

static double constant_or_nan(const gpu_node *x) {
  return x->kind == GPU_NODE_CONSTANT && !gpu_is_complex(x->type) ? gpu_constant_value(x).re : NAN;
}

static bool is_whole_exponent(const gpu_node *x) {
  const double value = constant_or_nan(x);
  return value == floor(value) && fabs(value) < 0x1p31;
}

static gpu_status has_complex_powers(pair p, bool *has) {
  gpu_node *negative = NULL, *fractional = NULL;
  *has = false;
  if (p.a->nonnegative || is_whole_exponent(p.b))
    return GPU_OK;
  GPU_TRY(gpu_binary_number(p.scope, GPU_OP_LESS, p.a, 0, &negative));
  GPU_TRY(gpu_binary_number(p.scope, GPU_OP_REM, p.b, 0x1p31, &fractional));
  GPU_TRY(gpu_apply(p.scope, GPU_OP_FLOOR, fractional, NULL, &fractional));
  GPU_TRY(gpu_binary(p.scope, GPU_OP_NOT_EQUAL, fractional, p.b, &fractional));
  GPU_TRY(gpu_apply(p.scope, GPU_OP_AND, negative, fractional, &negative));
  return gpu_check_anywhere(negative, has);
}

static gpu_status float_power(pair p, gpu_dtype type, gpu_node **result) {
  GPU_TRY(match_precision(&p, type));
  if (!gpu_is_complex(type)) {
    if (p.b->count == 1 && constant_or_nan(p.b) == 2)
      return gpu_apply(p.scope, GPU_OP_MULTIPLY, p.a, p.a, result);
    bool goes_complex = false;
    GPU_TRY(has_complex_powers(p, &goes_complex));
    if (!goes_complex)
      return gpu_apply(p.scope, p.op, p.a, p.b, result);
  }
  GPU_TRY(cast_both(&p, gpu_float_type(false, gpu_is_complex(type)),
                    gpu_float_type(false, gpu_is_complex(p.b->type))));
  GPU_TRY(gpu_apply_as(p.scope, p.op, GPU_COMPLEX_DOUBLE, p.a, p.b, result));
  return gpu_cast(p.scope, gpu_float_type(gpu_is_single(type), true), *result, result);
}

static gpu_status extreme_by_arg(pair p, gpu_dtype type, gpu_node **result) {
  GPU_TRY(cast_both(&p, type, type));
  const gpu_op beats = p.op == GPU_OP_MIN ? GPU_OP_LESS : GPU_OP_GREATER;
  gpu_formula f = {p.scope, GPU_OK};
  gpu_node *a_size = gpu_f_apply(&f, GPU_OP_ABS, p.a, NULL);
  gpu_node *b_size = gpu_f_apply(&f, GPU_OP_ABS, p.b, NULL);
  gpu_node *by_angle = gpu_f_apply(&f, beats, gpu_f_apply(&f, GPU_OP_ANGLE, p.b, NULL),
                                   gpu_f_apply(&f, GPU_OP_ANGLE, p.a, NULL));
  gpu_node *b_wins = gpu_f_select(&f, gpu_f_apply(&f, GPU_OP_EQUAL, a_size, b_size), by_angle,
                                  gpu_f_apply(&f, beats, b_size, a_size));
  b_wins = gpu_f_binary(&f, GPU_OP_OR, b_wins, gpu_f_unary(&f, GPU_OP_ISNAN, p.a));
  gpu_node *chosen = gpu_f_select(&f, b_wins, p.b, p.a);
  return gpu_f_finish(&f, gpu_f_select(&f, gpu_f_unary(&f, GPU_OP_ISNAN, p.b), p.a, chosen),
                      result);
}

static gpu_status compare(pair p, gpu_node **result) {
  const bool has_integer = gpu_is_integer(p.a->type) || gpu_is_integer(p.b->type);
  const gpu_dtype common = gpu_common_float(p.a->type, p.b->type);
  GPU_DECLINE_UNLESS(!(has_integer && gpu_is_complex(common)));
  if (gpu_is_int64(p.a->type) && p.a->type == p.b->type)
    return gpu_apply(p.scope, p.op, p.a, p.b, result);
  gpu_node *order = NULL;
  if (gpu_is_int64(p.a->type) || gpu_is_int64(p.b->type)) {
    GPU_TRY(split(p.scope, &p.a));
    GPU_TRY(split(p.scope, &p.b));
    GPU_TRY(gpu_apply(p.scope, GPU_OP_SPLIT_ORDER, p.a, p.b, &order));
    return gpu_binary_number(p.scope, p.op, order, 0, result);
  }
  const gpu_dtype type = has_integer ? GPU_DOUBLE : common;
  if (!gpu_is_complex(type) || !gpu_op_has(p.op, GPU_ORDERS))
    return apply_in(p, type, GPU_LOGICAL, result);
  // To Octave, a real number has the angle 0 even if it is negative.
  if (!gpu_is_complex(p.a->type))
    GPU_TRY(gpu_unary(p.scope, GPU_OP_ABS, p.a, &p.a));
  if (!gpu_is_complex(p.b->type))
    GPU_TRY(gpu_unary(p.scope, GPU_OP_ABS, p.b, &p.b));
  GPU_TRY(cast_both(&p, type, type));
  GPU_TRY(gpu_apply(p.scope, GPU_OP_ORDER, p.a, p.b, &order));
  return gpu_binary_number(p.scope, p.op, order, 0, result);
}

// Both operands are first rounded to the result's class.
static gpu_status in_result_class(pair p, gpu_dtype type, gpu_node **result) {
  GPU_TRY(cast_both(&p, type, type));
  return apply_in(p, gpu_is_integer(type) && !gpu_is_int64(type) ? GPU_INT64 : type, type, result);
}

// Floating-point operands are rounded to uint64.
static gpu_status bits_of_others(pair p, gpu_dtype type, gpu_node **result) {
  GPU_DECLINE_UNLESS(!gpu_is_complex(type));
  if (type != GPU_LOGICAL)
    return apply_in(p, GPU_UINT64, type, result);
  p.op = p.op == GPU_OP_BITAND ? GPU_OP_AND : p.op == GPU_OP_BITOR ? GPU_OP_OR : GPU_OP_XOR;
  return gpu_apply(p.scope, p.op, p.a, p.b, result);
}

// A real Inf or NaN stays real, but spreads to the imaginary part in complex arithmetic. So what
// may be real is tested before a division, and before it meets one that has been seen.
static bool may_stay_complex(const pair *p) {
  if (gpu_is_integer(p->a->type) || gpu_is_integer(p->b->type))
    return false;
  const double b = constant_or_nan(p->b);
  switch (p->op) {
  case GPU_OP_MULTIPLY: return !p->a->suspect && !p->b->suspect;
  case GPU_OP_DIVIDE: return isfinite(b) && b != 0;
  case GPU_OP_POWER: return (b == 2 || b == 3) && !p->a->suspect;
  case GPU_OP_ADD:
  case GPU_OP_SUBTRACT:
  case GPU_OP_HYPOT:
  case GPU_OP_EQUAL:
  case GPU_OP_NOT_EQUAL: return true;
  default: return gpu_op_has(p->op, GPU_JOINS_TRUTHS);
  }
}

// Whether an Inf or NaN that nobody has seen could spread into an array that is really real.
static bool may_spread(const pair *p) {
  const bool a_varies = p->a->kind != GPU_NODE_CONSTANT, b_varies = p->b->kind != GPU_NODE_CONSTANT;
  return p->op == GPU_OP_POWER ? p->a->narrows
                               : p->op == GPU_OP_MULTIPLY &&
                                     ((p->a->narrows && b_varies) || (p->b->narrows && a_varies));
}

static bool is_conjugate(const gpu_node *x, const gpu_node *of) {
  return gpu_is_operation(x, GPU_OP_CONJ) && x->operands[0] == of;
}

gpu_status gpu_binary(gpu_scope *scope, gpu_op op, gpu_node *a, gpu_node *b, gpu_node **result) {
  pair p = {scope, op, a, b};
  if (!may_stay_complex(&p)) {
    GPU_TRY(gpu_real_if_possible(scope, a, &p.a));
    GPU_TRY(gpu_real_if_possible(scope, b, &p.b));
  }
  if (gpu_op_has(op, GPU_COMPARES))
    return compare(p, result);
  gpu_dtype type = GPU_DOUBLE;
  const bool both_logical = a->type == GPU_LOGICAL && b->type == GPU_LOGICAL;
  if (gpu_op_has(op, GPU_JOINS_TRUTHS)) {
    GPU_DECLINE_UNLESS(op == GPU_OP_XOR || gpu_promote(p.a->type, p.b->type, &type) == GPU_OK);
    GPU_TRY(gpu_truth(scope, p.a, &p.a));
    GPU_TRY(gpu_truth(scope, p.b, &p.b));
    return gpu_apply(scope, op, p.a, p.b, result);
  }

  GPU_DECLINE_UNLESS(gpu_promote(p.a->type, p.b->type, &type) == GPU_OK);
  const bool integer = gpu_is_integer(type);
  if (op == GPU_OP_HYPOT || op == GPU_OP_ATAN2)
    GPU_DECLINE_UNLESS(a->type != GPU_LOGICAL && b->type != GPU_LOGICAL);
  switch (op) {
  case GPU_OP_POWER:
    return may_spread(&p) ? gpu_binary_each(scope, op, p.a, p.b, result)
                          : (integer ? integer_power : float_power)(p, type, result);
  case GPU_OP_MIN:
  case GPU_OP_MAX:
    if (GPU_HOST_EXTREMES_BY_ARG && gpu_is_complex(type))
      return extreme_by_arg(p, type, result);
    GPU_TRY(in_result_class(p, type, result));
    return gpu_cast(scope, both_logical ? GPU_LOGICAL : type, *result, result);
  case GPU_OP_MOD:
  case GPU_OP_REM: return in_result_class(p, type, result);
  case GPU_OP_BITAND:
  case GPU_OP_BITOR:
  case GPU_OP_BITXOR:
    return integer ? in_result_class(p, type, result)
                   : bits_of_others(p, both_logical ? GPU_LOGICAL : type, result);
  case GPU_OP_HYPOT:
    if (gpu_is_complex(p.a->type))
      GPU_TRY(gpu_apply(scope, GPU_OP_ABS, p.a, NULL, &p.a));
    if (gpu_is_complex(p.b->type))
      GPU_TRY(gpu_apply(scope, GPU_OP_ABS, p.b, NULL, &p.b));
    // fall through
  case GPU_OP_ATAN2:
  case GPU_OP_COMPLEX:
    type = gpu_common_float(p.a->type, p.b->type);
    GPU_DECLINE_UNLESS(!gpu_is_complex(type));
    GPU_TRY(cast_both(&p, type, type));
    return gpu_apply(scope, op, p.a, p.b, result);
  default:
    GPU_TRY(may_spread(&p) ? gpu_binary_each(scope, op, p.a, p.b, result)
                           : (integer ? integer_arithmetic : float_arithmetic)(p, type, result));
    // z .* conj (z) is how most programs come by a complex result that is real.
    return is_conjugate(a, b) || is_conjugate(b, a) ? gpu_real_if_possible(scope, *result, result)
                                                    : GPU_OK;
  }
}

gpu_status gpu_binary_number(gpu_scope *scope, gpu_op op, gpu_node *a, double b,
                             gpu_node **result) {
  gpu_node *number = NULL;
  GPU_TRY(gpu_number(scope, b, &number));
  return gpu_binary(scope, op, a, number, result);
}
