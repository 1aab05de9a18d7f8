// Quotients and roots of singles without a branch, so that several can be under way at once. They
// are correctly rounded, unless they clear `is_sure`, as they do near the ends of the range.

GPU_SCALAR f32 refined_inverse(f32 b) {
  f32 rough;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(rough) : "f"(b));
  return fmaf(rough, fmaf(-b, rough, 1), rough);
}

// It stands for a quotient whose numerator is 1.
GPU_SCALAR f32 quick_inverse(f32, f32 b, bool &is_sure) {
  const f32 inverse = refined_inverse(b);
  is_sure &= fabsf(inverse) >= 0x1p-100F;
  return inverse;
}

GPU_SCALAR f32 quick_quotient(f32 a, f32 b, bool &is_sure) {
  const f32 inverse = refined_inverse(b);
  const f32 rough = a * inverse, quotient = fmaf(inverse, fmaf(-b, rough, a), rough);
  is_sure &= (fabsf(a) >= 0x1p-100F) & (fabsf(quotient) >= 0x1p-100F);
  return quotient;
}

GPU_SCALAR f32 quick_root(f32 a, bool &is_sure) {
  f32 inverse;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(a));
  const f32 rough = a * inverse, root = fmaf(fmaf(-rough, rough, a), inverse * 0.5F, rough);
  is_sure &= root >= 0x1p-50F;
  return root;
}
