/* Stands between libsumac and everything that it allocates with: host memory, device memory, pinned
 * memory and threads. Other callers pass straight through. */
#ifndef TESTS_ALLOCATOR_H
#define TESTS_ALLOCATOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct usage {
  int64_t requests; /* so far, failed ones too */
  int64_t blocks;   /* held now */
  size_t bytes;     /* held now */
} usage;

usage library_usage(void);

/* Lets `successes` more requests through and fails the next one. */
void fail_request_after(int64_t successes);

/* Cancels that, and says whether the failure had happened. */
bool stop_failing(void);

#endif
