/* The calling thread's error message. */
#pragma once

#include <inttypes.h>
#include <sumac/types.h>

enum { SUMAC_MESSAGE_BYTES = 512 };

/* These two are exported for libsumac_mpi alone. */
SUMAC_API __attribute__((cold, format(printf, 1, 2))) void sumac_set_error(const char *format, ...);

/* The number that sumac_blame_item() put into the message, and what follows it; -1 if it has none.
 */
SUMAC_API int sumac_failed_item(const char **cause);

/* If `status` is a failure, says that it concerns an item of a list of arguments. Gives `status`.
 */
sumac_status sumac_blame_item(sumac_status status, const char *list, int number);

/* Sets the message, in the form "argument: cause", and gives `status`. A macro, so that the
 * compiler and the analyser see which status comes back. */
#define sumac_fail(status, ...) (sumac_set_error(__VA_ARGS__), (status))
