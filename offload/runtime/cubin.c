#include "offload/runtime/cubin.h"

#include <elf.h>
#include <string.h>

bool sumac_is_cubin(const char *image) {
  return memcmp(image, ELFMAG, SELFMAG) == 0 && ((const Elf64_Ehdr *)image)->e_machine == EM_CUDA;
}

static bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The state of the runtimes, and the strings and tables that the compiler makes. */
static bool is_generated(const char *name) {
  static const char *const prefixes[] = {"__", "$", "_$_", "anon_$_", "switch_$_"};
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
    if (starts_with(name, prefixes[i]))
      return true;
  return false;
}

bool sumac_has_variables(const char *cubin) {
  const Elf64_Ehdr *header = (const Elf64_Ehdr *)cubin;
  const Elf64_Shdr *sections = (const Elf64_Shdr *)(cubin + header->e_shoff);
  const char *section_names = cubin + sections[header->e_shstrndx].sh_offset;
  for (const Elf64_Shdr *table = sections; table < sections + header->e_shnum; table++) {
    const Elf64_Sym *symbols = (const Elf64_Sym *)(cubin + table->sh_offset);
    for (size_t i = 0; table->sh_type == SHT_SYMTAB && i < table->sh_size / sizeof *symbols; i++) {
      const Elf64_Sym *symbol = &symbols[i];
      if (ELF64_ST_TYPE(symbol->st_info) != STT_OBJECT || symbol->st_shndx >= header->e_shnum)
        continue;
      const char *section = section_names + sections[symbol->st_shndx].sh_name;
      if ((starts_with(section, ".nv.global") || starts_with(section, ".nv.constant3")) &&
          !is_generated(cubin + sections[table->sh_link].sh_offset + symbol->st_name))
        return true;
    }
  }
  return false;
}
