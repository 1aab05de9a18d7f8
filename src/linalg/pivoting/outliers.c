#include "linalg/pivoting/outliers.h"

#include <string.h>

#include "linalg/pivoting/orders.h"
#include "runtime/transfer.h"

gpu_status gpu_start_standings(gpu_scope *scope, int pages, gpu_standings *standings) {
  standings->pages = pages;
  GPU_TRY(gpu_scratch(scope, GPU_HOST, pages, sizeof(bool), &standings->is_outlier));
  GPU_TRY(gpu_scratch(scope, GPU_HOST, pages, sizeof(int), &standings->ahead));
  memset(standings->is_outlier, 0, pages * sizeof(bool));
  memset(standings->ahead, 0, pages * sizeof(int));
  return GPU_OK;
}

int gpu_most_pivots(const gpu_standings *standings, const int *counts) {
  int most = 0;
  bool has_gained = false;
  for (int page = 0; page < standings->pages; page++)
    if (!standings->is_outlier[page]) {
      most = (int)gpu_max(most, counts[page]);
      has_gained |= counts[page] > standings->ahead[page];
    }
  return has_gained ? most : 0;
}

int gpu_note_round(gpu_standings *standings, const int *counts, int64_t steps) {
  enum { PAGES_FOR_EACH_STRAGGLER = 8 };
  const int pages = standings->pages;
  bool *const is_outlier = standings->is_outlier;
  int common = gpu_most_pivots(standings, counts), unfinished = 0;
  if (common == 0)
    return 0;
  for (int page = 0; page < pages; page++) {
    is_outlier[page] |= counts[page] < steps && counts[page] <= standings->ahead[page];
    unfinished += !is_outlier[page] && counts[page] < steps;
  }
  const bool are_few = common == steps && unfinished <= pages / PAGES_FOR_EACH_STRAGGLER;
  for (int page = 0; page < pages; page++) {
    is_outlier[page] |= are_few && counts[page] < steps;
    if (!is_outlier[page])
      common = (int)gpu_min(common, counts[page]);
  }
  // An outlier counts as finished, so that it takes no more steps.
  for (int page = 0; page < pages; page++)
    standings->ahead[page] = (is_outlier[page] ? (int)steps : counts[page]) - common;
  return common;
}

// Copies the listed pages of so many elements into a stack of their own, or back from it.
static gpu_status move_pages(gpu_scope *scope, gpu_dtype type, int64_t elements, int64_t count,
                             const void *from, void *to, const int *list, bool is_back) {
  const gpu_placement placement = {gpu_contiguous(from, elements, count),
                                   gpu_contiguous(to, elements, count), list, is_back};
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

gpu_status gpu_pivot_outliers(gpu_scope *scope, const gpu_standings *standings,
                              const gpu_qr_job *all, int *order) {
  int *pages = NULL, *list = NULL, count = 0;
  GPU_TRY(gpu_scratch(scope, GPU_HOST, standings->pages, sizeof *pages, &pages));
  for (int page = 0; page < standings->pages; page++)
    if (standings->is_outlier[page])
      pages[count++] = page;
  if (count == 0)
    return GPU_OK;
  GPU_TRY(gpu_scratch(scope, GPU_DEVICE, count, sizeof *list, &list));
  GPU_TRY(gpu_upload(scope, list, pages, count * sizeof *list));
  return pivot_listed(scope, all, list, count, order);
}
