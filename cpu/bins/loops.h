/* Template: the functions of kernels.c, and the deposits, compiled for one ISA. That has its
 * shift_ISA(). It undefines its parameters, BINS_ISA and BINS_TARGET. */
#define BINS_(name) SUMAC_PASTE(name, BINS_ISA)

BINS_TARGET static void BINS_(prepare)(struct sumac_bin_block *block) { prepare(block); }

BINS_TARGET static void BINS_(survey)(struct sumac_bin_block *block, uint64_t *ends) {
  survey(block, ends);
}

BINS_TARGET static void BINS_(find_cells)(struct sumac_bin_block *block,
                                          const struct sumac_binning *binning) {
  find_cells(block, binning);
}

BINS_TARGET static void BINS_(make_words)(struct sumac_bin_block *block,
                                          const struct sumac_binning *binning) {
  make_words(block, binning);
}

BINS_TARGET static void BINS_(make_addends)(struct sumac_bin_block *block,
                                            const struct sumac_binning *binning,
                                            struct sumac_window window, int number) {
  make_addends(block, binning, window, number);
}

/* An exact sum's cell is one vector, so a piece takes one addition wherever its digits fall. */
BINS_TARGET SUMAC_INLINE void BINS_(deposit_one)(uint64_t *table,
                                                 const struct sumac_deposits *deposits, int64_t i,
                                                 enum sumac_bin_method method, uint64_t top_bits) {
  uint64_t *cell = table + (int64_t)deposits->cells[i] * sumac_words_in_cell(method);
  if (method != SUMAC_BIN_EXACT) {
    *cell = sumac_merge_words(method, *cell, deposits->words[i]);
    return;
  }
  const limbs places = (limbs){0} + deposits->places[i];
  const limbs left = (places & UINT16_MAX) - SUMAC_PLACE_BIAS - (limbs){0, 32, 64, 96};
  const limbs sign = (limbs)((signed_limbs)places < 0);
  limbs digits = (limbs){0} + deposits->words[i];
  BINS_(shift)(&digits, &left);
  *(limbs *)cell +=
      ((digits & (limbs){UINT32_MAX, UINT32_MAX, UINT32_MAX, top_bits}) ^ sign) - sign;
}

BINS_TARGET SUMAC_INLINE void BINS_(deposit_as)(uint64_t *table, struct sumac_deposits deposits,
                                                enum sumac_bin_method method, uint64_t top_bits) {
  const int64_t size = sumac_words_in_cell(method);
  const int64_t ahead = sumac_lesser(BINS_PREFETCH, deposits.count);
  for (int64_t i = 0; i < ahead; i++)
    __builtin_prefetch(table + deposits.cells[i] * size, 1);
  int64_t i = 0;
  SUMAC_ROLLED
  for (; i < deposits.count - ahead; i++) {
    __builtin_prefetch(table + deposits.cells[i + ahead] * size, 1);
    BINS_(deposit_one)(table, &deposits, i, method, top_bits);
  }
  SUMAC_ROLLED
  for (; i < deposits.count; i++)
    BINS_(deposit_one)(table, &deposits, i, method, top_bits);
}

BINS_TARGET static void BINS_(deposit)(uint64_t *table, struct sumac_deposits deposits,
                                       enum sumac_bin_method method, struct sumac_window window) {
  if (method == SUMAC_BIN_EXACT)
    BINS_(deposit_as)(table, deposits, SUMAC_BIN_EXACT,
                      window.round < window.last_round ? 0 : UINT32_MAX);
  else if (method == SUMAC_BIN_ADD)
    BINS_(deposit_as)(table, deposits, SUMAC_BIN_ADD, 0);
  else if (method == SUMAC_BIN_MAX)
    BINS_(deposit_as)(table, deposits, SUMAC_BIN_MAX, 0);
  else if (method == SUMAC_BIN_OR)
    BINS_(deposit_as)(table, deposits, SUMAC_BIN_OR, 0);
  else
    BINS_(deposit_as)(table, deposits, SUMAC_BIN_XOR, 0);
}

static const struct sumac_bin_loops BINS_(loops) = {BINS_(prepare),      BINS_(survey),
                                                    BINS_(find_cells),   BINS_(make_words),
                                                    BINS_(make_addends), BINS_(deposit)};

#undef BINS_
#undef BINS_ISA
#undef BINS_TARGET
