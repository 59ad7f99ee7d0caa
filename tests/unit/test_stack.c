/* An address that is taken for the stack's is never shown to a GPU's driver. */
#include "src/core/stack.h"
#include "support/harness.h"

#include <pthread.h>
#include <stdlib.h>

static bool knows_only_its_own(const void *foreign) {
  static int global;
  void *heap = calloc(1, 1 << 20);
  /* A sanitizer may keep variables elsewhere, but not frames. */
  const bool right = sumac_is_on_stack(__builtin_frame_address(0)) && !sumac_is_on_stack(&global) &&
                     !sumac_is_on_stack(heap) && !sumac_is_on_stack(foreign);
  free(heap);
  return right;
}

static void *check_in_thread(void *foreign) { return knows_only_its_own(foreign) ? foreign : NULL; }

TEST(each_thread_knows_only_its_own_stack) {
  assert_true(knows_only_its_own(NULL));
  pthread_t thread;
  void *passed = NULL;
  assert_int_equal(pthread_create(&thread, NULL, check_in_thread, __builtin_frame_address(0)), 0);
  pthread_join(thread, &passed);
  assert_non_null(passed);
}
