/* The calling thread's error message. */
#ifndef SUMAC_CORE_ERROR_H
#define SUMAC_CORE_ERROR_H

#include <inttypes.h>
#include <sumac/types.h>

enum { SUMAC_MESSAGE_BYTES = 512 };

/* Exported for libsumac_mpi alone. */
SUMAC_API __attribute__((cold, format(printf, 1, 2))) void sumac_set_error(const char *format, ...);

/* Sets the message, in the form "argument: cause", and gives `status`. A macro, so that the
 * compiler and the analyser see which status comes back. */
#define sumac_fail(status, ...) (sumac_set_error(__VA_ARGS__), (status))

#endif
