/* Memory that touches a page which cannot be read or written. */
#ifndef TESTS_GUARDED_H
#define TESTS_GUARDED_H

#include <stdbool.h>
#include <stddef.h>

/* `bytes` that end at a guard page, or else begin at one. The contents are left over. */
void *guarded_take(size_t bytes, bool at_end);

/* Makes all that was taken available again. The pages are kept, since mapping them costs more than
 * a small test case does. */
void guarded_release_all(void);

#endif
