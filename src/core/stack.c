#define _GNU_SOURCE
#include "src/core/stack.h"

#include <pthread.h>
#include <stdint.h>

struct bounds {
  bool asked;
  uintptr_t low, high;
};

static struct bounds ask_for_bounds(void) {
  pthread_attr_t attributes;
  void *low = NULL;
  size_t size = 0;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &low, &size);
    pthread_attr_destroy(&attributes);
  }
  return (struct bounds){true, (uintptr_t)low, (uintptr_t)low + size};
}

bool sumac_is_on_stack(const void *address) {
  static _Thread_local struct bounds stack;
  if (!stack.asked)
    stack = ask_for_bounds();
  /* The part that is not in use may not be reserved, and a fiber has its frames elsewhere. */
  const uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
  return stack.low <= frame && frame <= (uintptr_t)address && (uintptr_t)address < stack.high;
}
