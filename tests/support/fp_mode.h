/* The calling thread's rounding mode, whether it flushes subnormals to zero, and its traps. */
#ifndef TESTS_FP_MODE_H
#define TESTS_FP_MODE_H

#include <fenv.h>
#include <stdbool.h>

/* Bits 0 and 1 choose the rounding and bit 2 flushes. Bit 3 traps invalid operations, division by
 * zero and overflow, where the processor can. Mode 0 is the default. */
enum { FP_MODE_COUNT = 16 };

#ifdef __x86_64__
#include <xmmintrin.h>
enum { FLUSH_BITS = 0x8040, TRAP_MASKS = 0x680, MODE_BITS = FLUSH_BITS | TRAP_MASKS | 0x6000 };
static inline unsigned long fp_control(void) { return _mm_getcsr(); }
static inline void set_fp_control(unsigned long bits) { _mm_setcsr((unsigned)bits); }
#elif defined(__aarch64__)
enum { FLUSH_BITS = 1 << 24, TRAP_MASKS = 0, MODE_BITS = FLUSH_BITS | 3 << 22 };
static inline unsigned long fp_control(void) {
  unsigned long bits = 0;
  __asm__ volatile("mrs %0, fpcr" : "=r"(bits));
  return bits;
}
static inline void set_fp_control(unsigned long bits) {
  __asm__ volatile("msr fpcr, %0" : : "r"(bits));
}
#else
enum { FLUSH_BITS = 0, TRAP_MASKS = 0, MODE_BITS = 0 };
static inline unsigned long fp_control(void) { return 0; }
static inline void set_fp_control(unsigned long bits) { (void)bits; }
#endif

static inline void set_fp_mode(int mode) {
  static const int ROUNDINGS[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  fesetround(ROUNDINGS[mode & 3]);
  const unsigned long others = fp_control() & ~(unsigned long)(FLUSH_BITS | TRAP_MASKS);
  set_fp_control(others | (mode & 4 ? FLUSH_BITS : 0) | (mode & 8 ? 0 : TRAP_MASKS));
}

/* Returns to the default, and says whether the thread was still in `mode`. */
static inline bool leave_fp_mode(int mode) {
  const unsigned long found = fp_control();
  set_fp_mode(mode);
  const bool is_kept = ((found ^ fp_control()) & MODE_BITS) == 0;
  set_fp_mode(0);
  return is_kept;
}

#endif
