#include "linalg/pivoting/outliers.h"

#include "linalg/pivoting/orders.h"
#include "runtime/transfer.h"

static int pages_with(gpu_outliers outliers, const int *counts, int64_t least) {
  int found = 0;
  for (int page = 0; page < outliers.pages; page++)
    found += !outliers.is_outlier[page] && counts[page] >= least;
  return found;
}

int gpu_common_pivots(gpu_outliers outliers, const int *counts, int64_t steps) {
  // The others wait for a page that is within this part of the steps of the median.
  enum { PART_OF_STEPS = 16, PAGES_FOR_EACH_OUTLIER = 4 };
  int64_t median = 0;
  for (int64_t stride = gpu_ceil_power_of_two(steps); stride > 0; stride /= 2)
    if (2 * (int64_t)pages_with(outliers, counts, median + stride) >= outliers.pages)
      median += stride;
  const int64_t least = gpu_max(median - steps / PART_OF_STEPS, 1);
  if (outliers.pages - pages_with(outliers, counts, least) >
      outliers.pages / PAGES_FOR_EACH_OUTLIER)
    return 0;
  int64_t common = median;
  for (int page = 0; page < outliers.pages; page++)
    if (!outliers.is_outlier[page] && counts[page] >= least)
      common = gpu_min(common, counts[page]);
  return (int)common;
}

// Copies the listed pages of so many elements into a stack of their own, or back from it.
static gpu_status move_pages(gpu_scope *scope, gpu_dtype type, int64_t elements, int64_t count,
                             const void *from, void *to, const int *list, bool is_back) {
  const gpu_placement placement = {gpu_packed(from, elements, count),
                                   gpu_packed(to, elements, count), list, is_back};
  return gpu_place_columns(scope, type, elements, count, 1, placement);
}

// `list` is on the device.
static gpu_status pivot_listed(gpu_scope *scope, const gpu_qr_job *all, const int *list, int count,
                               int *order) {
  const int64_t m = all->rows, n = all->columns, height = all->r_rows;
  gpu_qr_job few = *all;
  few.pages = few.all_pages = count;
  void *a = NULL;
  int *found = NULL;
  GPU_TRY(gpu_new_for_pages(scope, &few, m * n, &a));
  GPU_TRY(gpu_new_for_pages(scope, &few, m * height, &few.q));
  GPU_TRY(gpu_new_for_pages(scope, &few, height * n, &few.r));
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, n * count, sizeof *found, &found));
  GPU_TRY(move_pages(scope, all->type, m * n, count, all->a, a, list, false));
  few.a = a;
  GPU_TRY(gpu_pivot_for_order(scope, &few, found));
  GPU_TRY(move_pages(scope, all->type, m * height, count, few.q, all->q, list, true));
  GPU_TRY(move_pages(scope, all->type, height * n, count, few.r, all->r, list, true));
  return move_pages(scope, GPU_INT32, n, count, found, order, list, true);
}

gpu_status gpu_pivot_outliers(gpu_scope *scope, gpu_outliers outliers, const gpu_qr_job *all,
                              int *order) {
  int *pages = NULL, *list = NULL, count = 0;
  GPU_TRY(gpu_scratch(scope, GPU_HOST, outliers.pages, sizeof *pages, &pages));
  for (int page = 0; page < outliers.pages; page++)
    if (outliers.is_outlier[page])
      pages[count++] = page;
  if (count == 0)
    return GPU_OK;
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, count, sizeof *list, &list));
  GPU_TRY(gpu_upload(scope, list, pages, count * sizeof *list));
  return pivot_listed(scope, all, list, count, order);
}
