/* Rows with an unreadable page between each and the next. The random cases guard only the two ends
 * of an array, and would not notice a kernel or a copy that strays into the padding. */
#include "number.h"
#include "operators.h"
#include "support/device.h"

#include <sys/mman.h>
#include <unistd.h>

enum { HEIGHT = 9 };

/* Each row ends at a guard page, or else begins at one, and holds ones. */
static sumac_view fenced_rows(char *pages, sumac_type type, int64_t width, bool at_end) {
  const int64_t page = sysconf(_SC_PAGESIZE);
  const int64_t size = (int64_t)size_of(type);
  char *first = pages + page + (at_end ? page - width * size : 0);
  for (int64_t row = 0; row < HEIGHT; row++)
    for (int64_t i = 0; i < width; i++)
      store(type, first + 2 * page * row, i, whole(1));
  return sumac_pitched(first, type, width, HEIGHT, 2 * page / size);
}

static void assert_sums(sumac_view x, int axis) {
  const sumac_type type = result_type(&OPS[SUMAC_BUILTIN_SUM], x.type);
  const int64_t count = x.extents[1 - axis];
  sumac_cf64 sums[256];
  assert_ok(sumac_reduce(NULL, SUMAC_SUM, x, sumac_vector(sums, type, count),
                         SUMAC_OPTIONS(SUMAC_AXES(axis))));
  assert_int_equal(load(type, sums, count - 1).re, x.extents[axis]);
}

static void assert_stays_inside(sumac_view x) {
  const int64_t width = x.extents[1];
  int64_t count = 0;
  assert_ok(sumac_reduce(NULL, SUMAC_COUNT, x, SUMAC_SCALAR(&count), NULL));
  assert_int_equal(count, width * HEIGHT);
  assert_sums(x, 0);
  assert_sums(x, 1);

  const sumac_type wide = result_type(&OPS[SUMAC_BUILTIN_SUM], x.type);
  sumac_cf64 result = 0;
  assert_ok(sumac_reduce(NULL, SUMAC_SUM, x, sumac_scalar(&result, wide), NULL));
  assert_int_equal(load(wide, &result, 0).re, count);
  assert_ok(sumac_dot_many(NULL, x, &x, 1, sumac_vector(&result, wide, 1), NULL));
  assert_int_equal(load(wide, &result, 0).re, count);
  /* An empty segment at the very end has no element to read. */
  const int64_t at_the_end[] = {width, width};
  assert_ok(sumac_reduce_segments(NULL, SUMAC_SUM, sumac_slice(x, 0, 0), SUMAC_ARRAY(at_the_end, 2),
                                  sumac_vector(&result, wide, 1), NULL));
  assert_int_equal(load(wide, &result, 0).re, 0);
  if (is_kind(x.type, REAL)) {
    assert_ok(sumac_top_k(NULL, x, 1, (sumac_view){0}, SUMAC_ARRAY(&count, 1), NULL));
    assert_int_equal(count, 0);
  }
  assert_ok(sumac_inclusive_scan(NULL, SUMAC_PROD, x, x, SUMAC_OPTIONS(SUMAC_AXES(0))));
  assert_ok(sumac_inclusive_scan(NULL, SUMAC_SUM, x, x, SUMAC_OPTIONS(SUMAC_AXES(1))));
  assert_int_equal(load(x.type, x.data, (HEIGHT - 1) * x.strides[0] + width - 1).re, width);
}

TEST(guard_pages_between_rows) {
  static const int64_t WIDTHS[] = {1, 3, 17, 63, 101};
  const size_t page = (size_t)sysconf(_SC_PAGESIZE);
  const size_t bytes = (2 * HEIGHT + 1) * page;
  char *pages = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  assert_true(pages != MAP_FAILED);
  for (size_t row = 0; row < HEIGHT; row++)
    assert_false(mprotect(pages + (2 * row + 1) * page, page, PROT_READ | PROT_WRITE));
  for (int i = 0; i < 2 * COUNT_OF(WIDTHS); i++) {
    for (sumac_type type = FIRST_TYPE; type <= LAST_TYPE; type++) {
      assert_stays_inside(fenced_rows(pages, type, WIDTHS[i / 2], i % 2));
      if (backend_is_device() && backend_is_emulated())
        assert_stays_inside(sumac_on_device(fenced_rows(pages, type, WIDTHS[i / 2], i % 2), 0));
    }
  }
  munmap(pages, bytes);
}
