// Quotients and roots of singles without a branch, so that several can be under way at once. They
// are correctly rounded, unless they clear `is_sure`, as they do near the ends of the range.

GPU_SCALAR f32 quick_quotient(f32 a, f32 b, bool &is_sure) {
  f32 inverse;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(b));
  inverse = fmaf(inverse, fmaf(-b, inverse, 1), inverse);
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
