/* The saved form of a sumac_exact, which docs/reproducibility.md specifies. It states a sign, an
 * exponent and a magnitude, and so does not depend on the layout of the words. */
#include "src/core/error.h"

#include <string.h>
#include <sumac/detail/long_sum.h>

static const unsigned char magic[4] = {'S', 'M', 'X', 'S'};

enum { FORMAT_VERSION = 1 };

/* Where the fields start. Digits and the checksum, which comes last, have 4 bytes each. */
enum { AT_VERSION = 4, AT_KIND = 6, AT_SCALE = 8, AT_COUNT = 10, AT_DIGITS = 12 };

enum kind { NOT_NEGATIVE, NEGATIVE, PLUS_INFINITY, MINUS_INFINITY, NOT_A_NUMBER };

/* The last limb is worth two digits, the upper of which stays below 2^29. */
enum { DIGITS = SUMAC_LONG_SUM_LIMBS + 1, UNIT_DIGIT = SUMAC_LONG_SUM_BIAS / 32 };

static size_t saved_length(int digits) { return AT_DIGITS + 4 * (size_t)digits + 4; }

static void put(unsigned char *bytes, int width, uint32_t value) {
  for (int i = 0; i < width; i++)
    bytes[i] = (unsigned char)(value >> 8 * i);
}

static uint32_t get(const unsigned char *bytes, int width) {
  uint32_t value = 0;
  for (int i = 0; i < width; i++)
    value |= (uint32_t)bytes[i] << 8 * i;
  return value;
}

/* The CRC-32 of zlib and PNG. */
static uint32_t checksum(const unsigned char *bytes, size_t length) {
  uint32_t crc = UINT32_MAX;
  for (size_t i = 0; i < length; i++) {
    crc ^= bytes[i];
    for (int bit = 0; bit < 8; bit++)
      crc = crc >> 1 ^ (0xedb88320 & -(crc & 1));
  }
  return ~crc;
}

/* Fills in the digits of a finite sum's magnitude; they must be zero before. */
static enum kind take_apart(sumac_exact sum, uint32_t digits[DIGITS]) {
  const int top = sumac_long_sum_carry(sum.words);
  const int64_t plus = sum.words[SUMAC_LONG_SUM_PLUS_INFINITY];
  const int64_t minus = sum.words[SUMAC_LONG_SUM_MINUS_INFINITY];
  if (sum.words[SUMAC_LONG_SUM_NAN] || (plus && minus))
    return NOT_A_NUMBER;
  if (plus || minus)
    return plus ? PLUS_INFINITY : MINUS_INFINITY;
  const int negative = top >= 0 && sum.words[top] < 0;
  int64_t carry = 0;
  for (int i = 0; i <= top; i++) {
    carry += negative ? -sum.words[i] : sum.words[i];
    digits[i] = (uint32_t)carry;
    carry >>= 32;
  }
  digits[top + 1] = (uint32_t)carry;
  return negative ? NEGATIVE : NOT_NEGATIVE;
}

static size_t encode(const sumac_exact *sum, unsigned char bytes[SUMAC_EXACT_SAVED_BYTES]) {
  uint32_t digits[DIGITS] = {0};
  const enum kind kind = take_apart(*sum, digits);
  int first = 0;
  int end = DIGITS;
  while (end > 0 && digits[end - 1] == 0)
    end--;
  while (first < end && digits[first] == 0)
    first++;
  memcpy(bytes, magic, sizeof magic);
  put(bytes + AT_VERSION, 2, FORMAT_VERSION);
  put(bytes + AT_KIND, 2, kind);
  put(bytes + AT_SCALE, 2, (uint32_t)(end > 0 ? first - UNIT_DIGIT : 0));
  put(bytes + AT_COUNT, 2, (uint32_t)(end - first));
  unsigned char *next = bytes + AT_DIGITS;
  for (int i = first; i < end; i++, next += 4)
    put(next, 4, digits[i]);
  put(next, 4, checksum(bytes, (size_t)(next - bytes)));
  return saved_length(end - first);
}

/* Returns 0 if the digits do not fit the bytes or the sum. */
static int decode(const unsigned char *bytes, size_t length, sumac_exact *sum) {
  const uint32_t kind = get(bytes + AT_KIND, 2);
  const int first = (int16_t)get(bytes + AT_SCALE, 2) + UNIT_DIGIT;
  const int count = (int)get(bytes + AT_COUNT, 2);
  if (length != saved_length(count) || first < 0 || first + count > DIGITS)
    return 0;
  const unsigned char *next = bytes + AT_DIGITS;
  for (int i = first; i < first + count; i++, next += 4) {
    const int64_t digit = get(next, 4);
    const int64_t value = kind == NEGATIVE ? -digit : digit;
    if (i < SUMAC_LONG_SUM_LIMBS)
      sum->words[i] = value;
    else if (digit < 1 << 29)
      sum->words[i - 1] += value * ((int64_t)1 << 32);
    else
      return 0;
  }
  sum->words[SUMAC_LONG_SUM_NAN] = kind == NOT_A_NUMBER;
  sum->words[SUMAC_LONG_SUM_PLUS_INFINITY] = kind == PLUS_INFINITY;
  sum->words[SUMAC_LONG_SUM_MINUS_INFINITY] = kind == MINUS_INFINITY;
  return 1;
}

sumac_status sumac_exact_save(const sumac_exact *sum, void *bytes, size_t capacity,
                              size_t *length) {
  if (!sum)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "sum: null pointer");
  if (!bytes || !length)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: null pointer", bytes ? "length" : "bytes");
  unsigned char encoded[SUMAC_EXACT_SAVED_BYTES];
  const size_t needed = encode(sum, encoded);
  if (capacity < needed)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "capacity: is %zu bytes, and this sum needs %zu",
                      capacity, needed);
  memcpy(bytes, encoded, needed);
  *length = needed;
  return SUMAC_OK;
}

sumac_status sumac_exact_load(sumac_exact *sum, const void *bytes, size_t length) {
  if (!sum || !bytes)
    return sumac_fail(SUMAC_ERROR_ARGUMENT, "%s: null pointer", sum ? "bytes" : "sum");
  const unsigned char *const saved = bytes;
  if (length < saved_length(0) || memcmp(saved, magic, sizeof magic) != 0)
    return sumac_fail(SUMAC_ERROR_DATA, "bytes: these %zu are not a saved sum", length);
  /* Every version ends in this checksum, which tells a newer format from a damaged number. */
  if (get(saved + length - 4, 4) != checksum(saved, length - 4))
    return sumac_fail(SUMAC_ERROR_DATA, "bytes: damaged or of the wrong length (bad checksum)");
  const uint32_t version = get(saved + AT_VERSION, 2);
  if (version > FORMAT_VERSION)
    return sumac_fail(SUMAC_ERROR_VERSION,
                      "bytes: saved in format %u, and this release reads up to format %d",
                      (unsigned)version, FORMAT_VERSION);
  /* A sum has one saved form, so encoding it again checks every field. */
  sumac_exact loaded = {{0}};
  unsigned char again[SUMAC_EXACT_SAVED_BYTES];
  if (!decode(saved, length, &loaded) || encode(&loaded, again) != length ||
      memcmp(again, saved, length) != 0)
    return sumac_fail(SUMAC_ERROR_DATA, "bytes: the fields do not describe a sum");
  *sum = loaded;
  return SUMAC_OK;
}
