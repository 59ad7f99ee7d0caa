#define _GNU_SOURCE
#include "offload/runtime/ptx.h"

#include "offload/runtime/cubin.h"
#include "src/core/error.h"
#include <lzma.h>
#include <stdlib.h>
#include <string.h>

/* The library's comes from cmake/ptxas.in, in a variable whose name ends in its length. */
#define COMPRESSED "__sumac_ptx_"

static char *expand(struct sumac_cubin_part packed) {
  const size_t length = strtoull(packed.name + strlen(COMPRESSED), NULL, 10);
  char *text = calloc(length + 1, 1);
  if (text && lzma_stream_buffer_decode(&(uint64_t){UINT64_MAX}, 0, NULL,
                                        (const uint8_t *)packed.data, &(size_t){0}, packed.bytes,
                                        (uint8_t *)text, &(size_t){0}, length) == LZMA_OK)
    return text;
  free(text);
  return NULL;
}

/* A user's link cannot be given another assembler. Its -lineinfo keeps the PTX, a string a line. */
static char *join(struct sumac_cubin_part lines) {
  char *text = calloc(lines.bytes + 1, 1);
  for (size_t i = 0; text && i < lines.bytes; i++)
    text[i] = (char)(lines.data[i] ? lines.data[i] : '\n');
  return text;
}

sumac_status sumac_ptx_of(const char *cubin, char **ptx) {
  const struct sumac_cubin_part packed = sumac_find_variable(cubin, COMPRESSED);
  const struct sumac_cubin_part lines = sumac_find_section(cubin, ".nv_debug_ptx_txt");
  if (!packed.data && !lines.data)
    return sumac_fail(SUMAC_ERROR_UNAVAILABLE,
                      "op: its kernels are for an older GPU, and have no PTX; build them "
                      "for this one");
  *ptx = packed.data ? expand(packed) : join(lines);
  return *ptx ? SUMAC_OK : sumac_fail(SUMAC_ERROR_MEMORY, "loading a kernel: out of host memory");
}

static const char *past_body(const char *at) {
  for (int depth = 0; (at = strpbrk(at, "{}")); at++) {
    depth += *at == '{' ? 1 : -1;
    if (depth == 0)
      return at + 1;
  }
  return "";
}

char *sumac_ptx_of_kernel(const char *ptx, const char *name) {
  static const char directive[] = ".entry ";
  char *kept = malloc(strlen(ptx) + 1);
  if (!kept)
    return NULL;
  char *end = kept;
  const char *rest = ptx;
  for (const char *at = ptx; (at = strstr(at, directive));) {
    const char *line = at;
    while (line > rest && line[-1] != '\n')
      line--;
    at += strlen(directive);
    if (strncmp(at, name, strlen(name)) == 0 && at[strlen(name)] == '(')
      continue;
    end = mempcpy(end, rest, (size_t)(line - rest));
    rest = at = past_body(at);
  }
  memcpy(end, rest, strlen(rest) + 1);
  return kept;
}
