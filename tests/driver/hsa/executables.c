/* Code objects and their symbols. A code object's handle is the address of its ELF file. */
#include "stand_in.h"

#include <elf.h>
#include <string.h>

struct symbol {
  const char *name;
  char *address;
  uint32_t bytes;
};

struct executable {
  char *memory;
  size_t count;
  struct symbol *symbols;
};

static struct executable *executable_of(hsa_executable_t executable) {
  return (struct executable *)executable.handle;
}

hsa_status_t hsa_code_object_deserialize(void *serialized_code_object,
                                         size_t serialized_code_object_size, const char *options,
                                         hsa_code_object_t *code_object) {
  code_object->handle = (uintptr_t)serialized_code_object;
  return ((Elf64_Ehdr *)serialized_code_object)->e_machine == EM_AMDGPU
             ? HSA_STATUS_SUCCESS
             : HSA_STATUS_ERROR_INVALID_CODE_OBJECT;
}

hsa_status_t hsa_code_object_destroy(hsa_code_object_t code_object) { return HSA_STATUS_SUCCESS; }

hsa_status_t
hsa_executable_create_alt(hsa_profile_t profile,
                          hsa_default_float_rounding_mode_t default_float_rounding_mode,
                          const char *options, hsa_executable_t *executable) {
  executable->handle = (uintptr_t)calloc(1, sizeof(struct executable));
  return executable->handle ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_OUT_OF_RESOURCES;
}

static hsa_status_t list_symbols(struct executable *loaded, const Elf64_Shdr *sections,
                                 const Elf64_Shdr *table) {
  const Elf64_Sym *symbols = (const Elf64_Sym *)(loaded->memory + table->sh_addr);
  const char *names = loaded->memory + sections[table->sh_link].sh_addr;
  const size_t count = table->sh_size / sizeof *symbols;
  loaded->symbols = calloc(count, sizeof *loaded->symbols);
  require(loaded->symbols, "out of memory");
  for (size_t i = 1; i < count; i++) {
    if (symbols[i].st_shndx == SHN_UNDEF)
      return HSA_STATUS_ERROR_VARIABLE_UNDEFINED;
    loaded->symbols[loaded->count++] = (struct symbol){
        names + symbols[i].st_name, loaded->memory + symbols[i].st_value, symbols[i].st_size};
  }
  return HSA_STATUS_SUCCESS;
}

/* The instructions are left out, as nothing runs them. */
hsa_status_t hsa_executable_load_code_object(hsa_executable_t executable, hsa_agent_t agent,
                                             hsa_code_object_t code_object, const char *options) {
  struct executable *loaded = executable_of(executable);
  const char *file = (const char *)code_object.handle;
  const Elf64_Ehdr *header = (const Elf64_Ehdr *)file;
  const Elf64_Shdr *sections = (const Elf64_Shdr *)(file + header->e_shoff), *table = NULL;
  size_t bytes = 0;
  for (const Elf64_Shdr *at = sections; at < sections + header->e_shnum; at++) {
    bytes = at->sh_flags & SHF_ALLOC ? at->sh_addr + at->sh_size : bytes;
    table = at->sh_type == SHT_DYNSYM ? at : table;
  }
  if (!table)
    return HSA_STATUS_ERROR_INVALID_CODE_OBJECT;
  loaded->memory = stand_in_memory(bytes, HSA_EXT_POINTER_TYPE_HSA, agent.handle);
  for (const Elf64_Shdr *at = sections; at < sections + header->e_shnum; at++)
    if ((at->sh_flags & (SHF_ALLOC | SHF_EXECINSTR)) == SHF_ALLOC && at->sh_type != SHT_NOBITS)
      memcpy(loaded->memory + at->sh_addr, file + at->sh_offset, at->sh_size);
  return list_symbols(loaded, sections, table);
}

hsa_status_t hsa_executable_freeze(hsa_executable_t executable, const char *options) {
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_validate(hsa_executable_t executable, uint32_t *result) {
  *result = 0;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_destroy(hsa_executable_t executable) {
  struct executable *loaded = executable_of(executable);
  hsa_amd_memory_pool_free(loaded->memory);
  free(loaded->symbols);
  free(loaded);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_get_symbol_by_name(hsa_executable_t executable, const char *symbol_name,
                                               const hsa_agent_t *agent,
                                               hsa_executable_symbol_t *symbol) {
  const struct executable *loaded = executable_of(executable);
  for (size_t i = 0; i < loaded->count; i++)
    if (strcmp(loaded->symbols[i].name, symbol_name) == 0) {
      symbol->handle = (uintptr_t)&loaded->symbols[i];
      return HSA_STATUS_SUCCESS;
    }
  return HSA_STATUS_ERROR_INVALID_SYMBOL_NAME;
}

hsa_status_t hsa_executable_symbol_get_info(hsa_executable_symbol_t executable_symbol,
                                            hsa_executable_symbol_info_t attribute, void *value) {
  const struct symbol *symbol = (const struct symbol *)executable_symbol.handle;
  const struct kernel_descriptor *kernel = (const struct kernel_descriptor *)symbol->address;
  uint32_t *word = value;
  switch (attribute) {
  case HSA_EXECUTABLE_SYMBOL_INFO_TYPE:
    *word = strstr(symbol->name, ".kd") ? HSA_SYMBOL_KIND_KERNEL : HSA_SYMBOL_KIND_VARIABLE;
    break;
  case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS:
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT:
    *(uint64_t *)value = (uintptr_t)symbol->address;
    break;
  case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SIZE:
    *word = symbol->bytes;
    break;
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE:
    *word = kernel->team_bytes;
    break;
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE:
    *word = kernel->private_bytes;
    break;
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_SIZE:
    *word = kernel->argument_bytes;
    break;
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_DYNAMIC_CALLSTACK:
    *(bool *)value = false;
    break;
  default:
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
  return HSA_STATUS_SUCCESS;
}

/* libomptarget wants these to exist, and never calls them. The linker gives this their names. */
void absent(void) { require(false, "it lacks a function that was called"); }
