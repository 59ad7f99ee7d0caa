/* An exact sum as it travels: a word that counts infinities, and then signed digits with room for
 * the carries of all ranks. Two such sums merge by adding their words. */
#pragma once

#include <stdbool.h>
#include <sumac/exact.h>

struct packing {
  int first_limb, limbs; /* those of a sumac_exact that the sum can reach */
  int digit_bits, digits;
};

/* For sums of products of `factors` numbers of the type, from so many ranks. */
struct packing sumac_mpi_packing(sumac_type type, int factors, int ranks);

/* For an exact mean, which may reach every limb. */
struct packing sumac_mpi_mean_packing(int ranks);

static inline int sumac_mpi_packed_words(const struct packing *packing) {
  return 1 + packing->digits;
}

/* The number of the digit that has the bit of weight 2^exponent. */
int sumac_mpi_digit_at(const struct packing *packing, int exponent);

/* `packed` comes in as zeros. It may carry the sum, and returns false if that is out of reach. */
bool sumac_mpi_pack_sum(const struct packing *packing, sumac_exact *sum, uint64_t *packed);

void sumac_mpi_unpack_sum(const struct packing *packing, const uint64_t *packed, sumac_exact *sum);

/* Writes the sum, rounded once to `type`, which is SUMAC_F32 or SUMAC_F64. */
void sumac_mpi_round_sum(const struct packing *packing, const uint64_t *packed, sumac_type type,
                         void *result);
