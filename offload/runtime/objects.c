#define _GNU_SOURCE
#include "offload/runtime/objects.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

static int count_loads(struct dl_phdr_info *object, size_t size, void *loads) {
  (void)size;
  *(uint64_t *)loads = object->dlpi_adds;
  return 1;
}

uint64_t sumac_count_loads(void) {
  uint64_t loads = 0;
  dl_iterate_phdr(count_loads, &loads);
  return loads;
}

static int complete_path(struct dl_phdr_info *object, size_t size, void *data) {
  (void)size;
  const char **path = (const char **)data;
  if (!strstr(object->dlpi_name, *path))
    return 0;
  *path = object->dlpi_name;
  return 1;
}

void *sumac_find_loaded(const char *part_of_path) {
  const char *path = part_of_path;
  return dl_iterate_phdr(complete_path, (void *)&path) ? dlopen(path, RTLD_NOW | RTLD_NOLOAD)
                                                       : NULL;
}

static uintptr_t dynamic_value(const struct dl_phdr_info *object, int tag) {
  for (int i = 0; i < object->dlpi_phnum; i++)
    if (object->dlpi_phdr[i].p_type == PT_DYNAMIC)
      for (const ElfW(Dyn) *entry = (void *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
           entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
          return entry->d_un.d_val;
  return 0;
}

static int has_symbol(struct dl_phdr_info *object, size_t size, void *part) {
  (void)size;
  uintptr_t names = dynamic_value(object, DT_STRTAB);
  if (!names || strstr(object->dlpi_name, "libgomp") || strstr(object->dlpi_name, "libomp"))
    return 0;
  /* The loader leaves an offset where it cannot write. */
  names += names < object->dlpi_addr ? object->dlpi_addr : 0;
  return memmem((void *)names, dynamic_value(object, DT_STRSZ), part, strlen(part)) != NULL;
}

bool sumac_program_names(const char *part_of_symbol) {
  return dl_iterate_phdr(has_symbol, (void *)part_of_symbol);
}
