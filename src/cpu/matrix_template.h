static void TYPED(multiply_sparse)(const gpu_array *a, bool adjoint, const void *x_data,
                                   void *y_data) {
  const scalar *values = a->data, *x = x_data;
  scalar *y = y_data;
  const int64_t m = gpu_dim(a, 0), n = gpu_dim(a, 1);
  const int64_t *starts = a->column_starts->data, *rows = a->row_indices->data;
  if (adjoint) {
#pragma omp parallel for schedule(guided) if (a->count > CPU_PARALLEL_WORK)
    for (int64_t j = 0; j < n; j++) {
      scalar sum = 0;
      for (int64_t k = starts[j]; k < starts[j + 1]; k++)
        sum += CONJ(values[k]) * x[rows[k]];
      y[j] = sum;
    }
    return;
  }
  memset(y, 0, m * sizeof(scalar));
  for (int64_t j = 0; j < n; j++)
    for (int64_t k = starts[j]; k < starts[j + 1]; k++)
      y[rows[k]] += values[k] * x[j];
}
