/* What the library says about itself and the machine. */
#include "src/core/error.h"
#include "src/run/settings.h"
#include <stdlib.h>
#include <sumac/emulation.h>

const char *sumac_version(void) {
  return SUMAC_STRING(SUMAC_VERSION_MAJOR.SUMAC_VERSION_MINOR.SUMAC_VERSION_PATCH);
}

int sumac_device_count(void) {
  /* A variable with a bad value is for the calls to report. */
  (void)sumac_read_settings();
  return sumac_devices->count();
}

sumac_status sumac_device_check(int device) {
  sumac_status status = sumac_read_settings();
  if (status)
    return status;
  return sumac_devices->check(
      device == SUMAC_DEFAULT_DEVICE ? sumac_devices->default_device() : device, NULL);
}

sumac_status sumac_check_kernel_device(int device, const char *architectures) {
  if (!architectures)
    return sumac_fail(SUMAC_ERROR_UNAVAILABLE,
                      "device: %d is not the host, and the kernel was compiled without device code",
                      device);
  const sumac_status status = sumac_read_settings();
  return status ? status : sumac_devices->check(device, architectures);
}

static void describe_executor(FILE *text) {
  bool usable = sumac_devices->is_usable(sumac_devices->default_device());
  const char *executor = usable ? "auto (data on a device is reduced there, the rest on the CPU)"
                                : "auto (the CPU, since the default device is not usable)";
  if (sumac_settings.executor == SUMAC_EXECUTOR_CPU)
    executor = "cpu (set by SUMAC_EXECUTOR)";
  else if (sumac_settings.executor == SUMAC_EXECUTOR_DEVICE)
    executor = usable ? "device (set by SUMAC_EXECUTOR)"
                      : "device (set by SUMAC_EXECUTOR; calls will fail, since none is usable)";
  (void)fprintf(text, "ISA: %s\nExecutor: %s\nEngine: %s\n", sumac_isa_name(sumac_settings.isa),
                executor, sumac_settings.directive ? "directive" : "tuned");
}

sumac_status sumac_describe(char *text, size_t capacity, size_t *length) {
  if (!text && capacity > 0)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "text: null pointer");
  sumac_status status = sumac_read_settings();
  if (status)
    return status;
  char *whole = NULL;
  size_t size = 0;
  FILE *file = open_memstream(&whole, &size);
  if (file) {
    (void)fprintf(file, "Sumac %s\n", sumac_version());
    sumac_devices->describe(file);
    describe_executor(file);
  }
  if (!file || fclose(file) != 0 || !whole) {
    free(whole);
    return sumac_fail(SUMAC_ERROR_MEMORY, "text: out of host memory");
  }
  (void)snprintf(text, capacity, "%s", whole);
  free(whole);
  if (length)
    *length = size;
  return SUMAC_OK;
}
