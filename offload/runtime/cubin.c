#include "offload/runtime/cubin.h"

#include <elf.h>
#include <string.h>

int sumac_cubin_architecture(const char *image) {
  enum { ABI_OF_CUDA_13 = 8 };
  const Elf64_Ehdr *header = (const Elf64_Ehdr *)image;
  if (memcmp(image, ELFMAG, SELFMAG) != 0 || header->e_machine != EM_CUDA)
    return 0;
  return (int)(header->e_flags >> (header->e_ident[EI_ABIVERSION] < ABI_OF_CUDA_13 ? 0 : 8) & 0xff);
}

static bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

static struct sumac_cubin_part section_at(const char *cubin, int index) {
  const Elf64_Ehdr *header = (const Elf64_Ehdr *)cubin;
  const Elf64_Shdr *sections = (const Elf64_Shdr *)(cubin + header->e_shoff);
  return (struct sumac_cubin_part){cubin + sections[header->e_shstrndx].sh_offset +
                                       sections[index].sh_name,
                                   cubin + sections[index].sh_offset, sections[index].sh_size};
}

struct sumac_cubin_part sumac_find_section(const char *cubin, const char *prefix) {
  for (int i = 0; i < ((const Elf64_Ehdr *)cubin)->e_shnum; i++)
    if (starts_with(section_at(cubin, i).name, prefix))
      return section_at(cubin, i);
  return (struct sumac_cubin_part){0};
}

/* It has no name unless the symbol is one of global data. */
static struct sumac_cubin_part variable_of(const char *cubin, const Elf64_Sym *symbol) {
  if (ELF64_ST_TYPE(symbol->st_info) != STT_OBJECT ||
      symbol->st_shndx >= ((const Elf64_Ehdr *)cubin)->e_shnum)
    return (struct sumac_cubin_part){0};
  const struct sumac_cubin_part section = section_at(cubin, symbol->st_shndx);
  if (!starts_with(section.name, ".nv.global") && !starts_with(section.name, ".nv.constant3"))
    return (struct sumac_cubin_part){0};
  return (struct sumac_cubin_part){sumac_find_section(cubin, ".strtab").data + symbol->st_name,
                                   section.data + symbol->st_value, symbol->st_size};
}

struct sumac_cubin_part sumac_find_variable(const char *cubin, const char *prefix) {
  const struct sumac_cubin_part symbols = sumac_find_section(cubin, ".symtab");
  for (size_t i = symbols.bytes / sizeof(Elf64_Sym); i-- > 0;) {
    const struct sumac_cubin_part variable =
        variable_of(cubin, (const Elf64_Sym *)symbols.data + i);
    if (variable.name && starts_with(variable.name, prefix))
      return variable;
  }
  return (struct sumac_cubin_part){0};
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
  const struct sumac_cubin_part symbols = sumac_find_section(cubin, ".symtab");
  for (size_t i = symbols.bytes / sizeof(Elf64_Sym); i-- > 0;) {
    const char *name = variable_of(cubin, (const Elf64_Sym *)symbols.data + i).name;
    if (name && !is_generated(name))
      return true;
  }
  return false;
}
