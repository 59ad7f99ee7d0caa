/* Switching stacks within a thread. swapcontext() makes a system call each time, so it serves only
 * the processors that have no switch here. For emulation.c alone: it defines symbols. */
#pragma once

#include <stddef.h>
#include <string.h>

#if defined(__SANITIZE_ADDRESS__)
#define FIBERS_SANITIZED 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define FIBERS_SANITIZED 1
#endif
#endif

#ifdef FIBERS_SANITIZED
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#endif

#if defined(__x86_64__) || defined(__aarch64__)
typedef void *fiber_registers; /* the stack pointer: the rest is pushed */

__attribute__((visibility("hidden"))) void sumac_swap_registers(fiber_registers *save,
                                                                const fiber_registers *load);
#ifdef __x86_64__
/* Six registers, the address to return to, and a null return address for the entry function. */
enum { FRAME_WORDS = 8, FRAME_ENTRY = 6 };
#define SWAP_INSTRUCTIONS                                                                          \
  "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"                             \
  "mov %rsp, (%rdi); mov (%rsi), %rsp\n"                                                           \
  "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp; ret\n"
#else
enum { FRAME_WORDS = 20, FRAME_ENTRY = 11 };
#define SWAP_INSTRUCTIONS                                                                          \
  "stp x19, x20, [sp, -160]!; stp x21, x22, [sp, 16]; stp x23, x24, [sp, 32]\n"                    \
  "stp x25, x26, [sp, 48]; stp x27, x28, [sp, 64]; stp x29, x30, [sp, 80]\n"                       \
  "stp d8, d9, [sp, 96]; stp d10, d11, [sp, 112]; stp d12, d13, [sp, 128]\n"                       \
  "stp d14, d15, [sp, 144]; mov x2, sp; str x2, [x0]; ldr x2, [x1]; mov sp, x2\n"                  \
  "ldp d14, d15, [sp, 144]; ldp d12, d13, [sp, 128]; ldp d10, d11, [sp, 112]\n"                    \
  "ldp d8, d9, [sp, 96]; ldp x29, x30, [sp, 80]; ldp x27, x28, [sp, 64]\n"                         \
  "ldp x25, x26, [sp, 48]; ldp x23, x24, [sp, 32]; ldp x21, x22, [sp, 16]\n"                       \
  "ldp x19, x20, [sp], 160; ret\n"
#endif

/* An offload build also passes over this file for each device. */
#if !defined(__NVPTX__) && !defined(__AMDGCN__)
__asm__(".pushsection .text\n.p2align 4\n.globl sumac_swap_registers\n"
        ".hidden sumac_swap_registers\n.type sumac_swap_registers, %function\n"
        "sumac_swap_registers:\n" SWAP_INSTRUCTIONS
        ".size sumac_swap_registers, . - sumac_swap_registers\n.popsection");
#endif

static void first_registers(fiber_registers *registers, char *stack, size_t size,
                            void (*entry)(void)) {
  void (**frame)(void) = (void (**)(void))(stack + size) - FRAME_WORDS;
  memset((void *)frame, 0, FRAME_WORDS * sizeof *frame);
  frame[FRAME_ENTRY] = entry;
  *registers = (void *)frame;
}
#else
#include <ucontext.h>
typedef ucontext_t fiber_registers;
#define sumac_swap_registers swapcontext

static void first_registers(fiber_registers *registers, char *stack, size_t size,
                            void (*entry)(void)) {
  getcontext(registers);
  registers->uc_stack = (stack_t){.ss_sp = stack, .ss_size = size};
  makecontext(registers, entry, 0);
}
#endif

struct fiber {
  fiber_registers registers;
#ifdef FIBERS_SANITIZED
  const void *stack;
  size_t stack_size;
  struct fiber *resumed_by;
#endif
};

/* `entry` starts with fiber_arrive(fiber, NULL) and never returns. The stack ends on 16 bytes. */
static void fiber_create(struct fiber *fiber, char *stack, size_t size, void (*entry)(void)) {
  first_registers(&fiber->registers, stack, size, entry);
#ifdef FIBERS_SANITIZED
  fiber->stack = stack;
  fiber->stack_size = size;
#endif
}

static inline void fiber_arrive(struct fiber *fiber, void *fake_stack) {
#ifdef FIBERS_SANITIZED
  /* This is also how the bounds of the host thread's own stack become known. */
  __sanitizer_finish_switch_fiber(fake_stack, &fiber->resumed_by->stack,
                                  &fiber->resumed_by->stack_size);
#else
  (void)fiber, (void)fake_stack;
#endif
}

static inline void fiber_switch(struct fiber *from, struct fiber *to) {
  void *fake_stack = NULL;
#ifdef FIBERS_SANITIZED
  to->resumed_by = from;
  __sanitizer_start_switch_fiber(&fake_stack, to->stack, to->stack_size);
#endif
  sumac_swap_registers(&from->registers, &to->registers);
  fiber_arrive(from, fake_stack);
}
