#include "src/core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[SUMAC_MESSAGE_BYTES];
static _Thread_local struct item {
  int number, label_length;
} item = {-1, 0};

void sumac_set_error(const char *format, ...) {
  /* Through a copy, because an argument may be the previous message. */
  char text[SUMAC_MESSAGE_BYTES];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  memcpy(message, text, strlen(text) + 1);
  item = (struct item){-1, 0};
}

sumac_status sumac_blame_item(sumac_status status, const char *list, int number) {
  if (status) {
    sumac_set_error("%s[%d]: %s", list, number, message);
    item = (struct item){number, snprintf(NULL, 0, "%s[%d]: ", list, number)};
  }
  return status;
}

int sumac_failed_item(const char **cause) {
  *cause = message + item.label_length;
  return item.number;
}

const char *sumac_last_error(void) { return message; }

const char *sumac_status_name(sumac_status status) {
  static const char *const names[] = {
      [SUMAC_OK] = "SUMAC_OK",
      [SUMAC_ERROR_ARGUMENT] = "SUMAC_ERROR_ARGUMENT",
      [SUMAC_ERROR_UNSUPPORTED] = "SUMAC_ERROR_UNSUPPORTED",
      [SUMAC_ERROR_PLACEMENT] = "SUMAC_ERROR_PLACEMENT",
      [SUMAC_ERROR_UNAVAILABLE] = "SUMAC_ERROR_UNAVAILABLE",
      [SUMAC_ERROR_ENVIRONMENT] = "SUMAC_ERROR_ENVIRONMENT",
      [SUMAC_ERROR_MEMORY] = "SUMAC_ERROR_MEMORY",
      [SUMAC_ERROR_DATA] = "SUMAC_ERROR_DATA",
      [SUMAC_ERROR_VERSION] = "SUMAC_ERROR_VERSION",
      [SUMAC_ERROR_FAULT] = "SUMAC_ERROR_FAULT",
      [SUMAC_ERROR_REMOTE] = "SUMAC_ERROR_REMOTE",
  };
  return (unsigned)status < sizeof names / sizeof *names ? names[status] : "an unknown status";
}
