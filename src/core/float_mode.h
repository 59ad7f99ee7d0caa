/* The default floating-point environment, in which every call computes: it rounds to nearest, keeps
 * subnormals and traps nothing. Restoring puts back the caller's mode and flags alike.
 *
 * The compiler may move arithmetic across these, so keep it in the functions that are called
 * between them. <fenv.h> takes longer than a short call, and serves only where the registers are
 * not known. Reading a register is cheap and writing one is not, so each is written only if it
 * differs. */
#pragma once

#include <stdint.h>

#if defined(__x86_64__)
enum { SUMAC_SSE_FLAGS = 0x3f, SUMAC_SSE_DEFAULT = 0x1f80 };
enum { SUMAC_X87_FLAGS = 0xff, SUMAC_X87_DEFAULT = 0x37f };

/* A user's operator may compute in long double, which has the x87 unit's mode. */
typedef struct {
  uint32_t sse;
  uint16_t x87_control, x87_status;
} sumac_float_mode;

static inline sumac_float_mode sumac_current_float_mode(void) {
  uint32_t sse;
  uint16_t control;
  uint16_t status;
  __asm__ volatile("stmxcsr %0; fnstcw %1; fnstsw %2"
                   : "=m"(sse), "=m"(control), "=a"(status)
                   :
                   : "memory");
  return (sumac_float_mode){sse, control, status};
}

static inline void sumac_set_sse_mode(uint32_t sse) {
  __asm__ volatile("ldmxcsr %0" : : "m"(sse) : "memory");
}

/* The flags can be written only along with the whole environment. */
static inline void sumac_set_x87_mode(uint16_t control, uint16_t status) {
  uint16_t environment[14];
  __asm__ volatile("fnstenv %0" : "=m"(environment) : : "memory");
  environment[0] = control;
  environment[2] = (uint16_t)((environment[2] & ~SUMAC_X87_FLAGS) | (status & SUMAC_X87_FLAGS));
  __asm__ volatile("fldenv %0" : : "m"(environment) : "memory");
}

static inline sumac_float_mode sumac_enter_default_float_mode(void) {
  const sumac_float_mode saved = sumac_current_float_mode();
  if ((saved.sse & ~(uint32_t)SUMAC_SSE_FLAGS) != SUMAC_SSE_DEFAULT)
    sumac_set_sse_mode(SUMAC_SSE_DEFAULT | (saved.sse & SUMAC_SSE_FLAGS));
  if (saved.x87_control != SUMAC_X87_DEFAULT)
    sumac_set_x87_mode(SUMAC_X87_DEFAULT, 0);
  return saved;
}

static inline void sumac_restore_float_mode(sumac_float_mode saved) {
  const sumac_float_mode now = sumac_current_float_mode();
  if (now.sse != saved.sse)
    sumac_set_sse_mode(saved.sse);
  if (now.x87_control != saved.x87_control || (now.x87_status ^ saved.x87_status) & SUMAC_X87_FLAGS)
    sumac_set_x87_mode(saved.x87_control, saved.x87_status);
}
#elif defined(__aarch64__)
typedef struct {
  uint64_t control, flags;
} sumac_float_mode;

static inline sumac_float_mode sumac_current_float_mode(void) {
  sumac_float_mode mode;
  __asm__ volatile("mrs %0, fpcr; mrs %1, fpsr"
                   : "=r"(mode.control), "=r"(mode.flags)
                   :
                   : "memory");
  return mode;
}

static inline sumac_float_mode sumac_enter_default_float_mode(void) {
  const sumac_float_mode saved = sumac_current_float_mode();
  if (saved.control != 0)
    __asm__ volatile("msr fpcr, xzr" : : : "memory");
  return saved;
}

static inline void sumac_restore_float_mode(sumac_float_mode saved) {
  const sumac_float_mode now = sumac_current_float_mode();
  if (now.control != saved.control)
    __asm__ volatile("msr fpcr, %0" : : "r"(saved.control) : "memory");
  if (now.flags != saved.flags)
    __asm__ volatile("msr fpsr, %0" : : "r"(saved.flags) : "memory");
}
#else
#include <fenv.h>

typedef fenv_t sumac_float_mode;

static inline sumac_float_mode sumac_enter_default_float_mode(void) {
  sumac_float_mode saved;
  fegetenv(&saved);
  fesetenv(FE_DFL_ENV);
  return saved;
}

static inline void sumac_restore_float_mode(sumac_float_mode saved) { fesetenv(&saved); }
#endif
