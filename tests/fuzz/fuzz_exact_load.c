/* sumac_exact_load() refuses the bytes and leaves the sum alone, or else loads a sum that saves to
 * the same bytes and can be used. */
#include <stdlib.h>
#include <string.h>
#include <sumac/sumac.h>

static void insist(int holds) {
  if (!holds)
    abort();
}

static void check_load(const uint8_t *bytes, size_t length) {
  sumac_exact sum = {0};
  insist(sumac_exact_add(&sum, 3) == SUMAC_OK);
  const sumac_exact before = sum;
  const sumac_status status = sumac_exact_load(&sum, bytes, length);
  if (status != SUMAC_OK) {
    insist(status == SUMAC_ERROR_DATA || status == SUMAC_ERROR_VERSION);
    insist(memcmp(&sum, &before, sizeof sum) == 0);
    return;
  }
  uint8_t again[SUMAC_EXACT_SAVED_BYTES];
  size_t saved = 0;
  insist(sumac_exact_save(&sum, again, sizeof again, &saved) == SUMAC_OK);
  insist(saved == length && memcmp(again, bytes, length) == 0);
  double wide = 0;
  float narrow = 0;
  insist(sumac_exact_round_f64(&sum, &wide) == SUMAC_OK);
  insist(sumac_exact_round_f32(&sum, &narrow) == SUMAC_OK);
  (void)sumac_exact_merge(&sum, &sum);
}

/* A fuzzer cannot guess a CRC-32, so each input is also tried as the fields of a sealed sum. */
static void check_sealed(const uint8_t *fields, size_t size) {
  static const uint8_t START[] = {'S', 'M', 'X', 'S', 1, 0};
  const size_t length = sizeof START + size;
  uint8_t *bytes = malloc(length + 4);
  memcpy(bytes, START, sizeof START);
  memcpy(bytes + sizeof START, fields, size);
  uint32_t crc = UINT32_MAX;
  for (size_t bit = 0; bit < 8 * length; bit++)
    crc = (crc >> 1) ^ ((crc ^ (bytes[bit / 8] >> bit % 8)) & 1) * 0xedb88320U;
  for (size_t i = 0; i < 4; i++)
    bytes[length + i] = (uint8_t)(~crc >> 8 * i);
  check_load(bytes, length + 4);
  free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) { // NOLINT(misc-use-internal-linkage)
  check_load(data, size);
  check_sealed(data, size);
  return 0;
}
