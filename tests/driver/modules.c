/* Images and their kernels. */
#define _GNU_SOURCE
#include "stand_in.h"

#include <elf.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A module, or a kernel of one. */
struct code {
  struct context *context;
  uint64_t life;
  const char *image, *name;
  size_t parameter_bytes;
  unsigned most_team_bytes;
  struct code *next; /* a module lists its kernels */
};

static struct code *keep(struct code code) {
  struct code *kept = malloc(sizeof *kept);
  require(kept, "it is out of memory");
  *kept = code;
  return kept;
}

static void require_current(const struct code *code) {
  require(code->context == current_context() && code->life == code->context->life,
          "that code is of another context, or of this one before its reset");
}

/* For sm_90, whatever the GPU pretends to be. */
static const char *assemble(const char *ptx) {
  const char *kernel = strstr(ptx, ".entry ");
  require(kernel && !strstr(kernel + 1, ".entry "), "that PTX has other than one kernel");
  require(architecture() >= 100, "a cubin would have done");
  const int cubin = memfd_create("cubin", 0);
  char command[PATH_MAX];
  (void)snprintf(command, sizeof command, "'%s' -arch sm_90 -O0 -o /dev/fd/%d /dev/stdin", PTXAS,
                 cubin);
  FILE *assembler = popen(command, "w"); /* NOLINT(cert-env33-c) */
  require(assembler && fputs(ptx, assembler) >= 0 && pclose(assembler) == 0, "that PTX is faulty");
  const char *image =
      mmap(NULL, (size_t)lseek(cubin, 0, SEEK_END), PROT_READ, MAP_PRIVATE, cubin, 0);
  require(image != MAP_FAILED && close(cubin) == 0, "it is out of memory");
  return image;
}

/* CUDA 13 moved it to the second byte of the flags. */
static int architecture_of(const Elf64_Ehdr *cubin) {
  return (int)(cubin->e_flags >> (cubin->e_ident[EI_ABIVERSION] < 8 ? 0 : 8) & 0xff);
}

int cuModuleLoadData(struct code **module, const char *image) {
  const Elf64_Ehdr *header = (const Elf64_Ehdr *)image;
  enter();
  if (!may_interrupt())
    return leave(CAPTURE_UNSUPPORTED);
  if (memcmp(image, ELFMAG, SELFMAG) != 0)
    image = assemble(image);
  else if (header->e_machine != EM_CUDA || architecture_of(header) / 10 != architecture() / 10)
    return leave(NO_BINARY_FOR_GPU);
  *module = keep((struct code){current_context(), current_context()->life, .image = image});
  stand_in_record.modules++;
  return leave(0);
}

/* A kernel's bank of constants holds the driver's own, and then its parameters. */
int cuModuleGetFunction(struct code **function, struct code *module, const char *name) {
  enum { DRIVER_BYTES = 0x210 };
  static const char prefix[] = ".nv.constant0.";
  enter();
  require_current(module);
  for (*function = module->next; *function; *function = (*function)->next)
    if (strcmp((*function)->name, name) == 0)
      return leave(0);
  const Elf64_Ehdr *header = (const Elf64_Ehdr *)module->image;
  const Elf64_Shdr *sections = (const Elf64_Shdr *)(module->image + header->e_shoff);
  for (int i = 0; i < header->e_shnum; i++) {
    const char *section =
        module->image + sections[header->e_shstrndx].sh_offset + sections[i].sh_name;
    if (strncmp(section, prefix, strlen(prefix)) == 0 &&
        strcmp(section + strlen(prefix), name) == 0) {
      *function =
          keep((struct code){module->context, module->life, module->image, section + strlen(prefix),
                             sections[i].sh_size - DRIVER_BYTES, 48 << 10, module->next});
      module->next = *function;
      return leave(0);
    }
  }
  return leave(NOT_FOUND);
}

int cuFuncGetAttribute(int *value, int attribute, const struct code *function) {
  enum { REGISTERS = 4 };
  enter();
  require_current(function);
  *value = attribute == REGISTERS ? 72 : 0;
  return leave(0);
}

int cuFuncSetAttribute(struct code *function, int attribute, int value) {
  enum { MOST_TEAM_BYTES = 8 };
  enter();
  require_current(function);
  require(attribute == MOST_TEAM_BYTES && value < MULTIPROCESSOR_BYTES, "no team has that much");
  function->most_team_bytes = (unsigned)value;
  return leave(0);
}

int cuLaunchKernel(const struct code *function, unsigned teams, unsigned teams_y, unsigned teams_z,
                   unsigned threads, unsigned threads_y, unsigned threads_z, unsigned team_bytes,
                   void *stream, void **parameters, void **extra) {
  struct stand_in_record *record = &stand_in_record;
  enter();
  require_current(function);
  require(teams > 0 && threads > 0 && threads <= 1024 && team_bytes <= function->most_team_bytes &&
              teams_y * teams_z * threads_y * threads_z == 1,
          "that grid is not one");
  require(!parameters && *(size_t *)extra[3] == function->parameter_bytes,
          "those are not as many parameters as the kernel has");
  const int refusal = record->refusal;
  const int fault = record->fault;
  record->refusal = record->fault = 0;
  if (refusal)
    return leave(refusal);
  record->launches++;
  record->last_context = function->context;
  record->last_gpu = function->context->gpu;
  record->last_stream = stream;
  (void)snprintf(record->last_kernel, sizeof record->last_kernel, "%s", function->name);
  return leave(enqueue_kernel(stream, fault));
}
