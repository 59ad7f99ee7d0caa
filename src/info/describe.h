/* What sumac-info prints. */
#pragma once

#include <stdbool.h>

/* Prints the library's description. False, having said why, if that fails. */
bool describe(void);

/* Says why on standard error, and gives false. */
bool complain(const char *why);
