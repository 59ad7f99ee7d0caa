#include "src/info/inputs.h"

#include <math.h>
#include <stdlib.h>

static uint32_t draw(uint64_t *state, uint32_t bound) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)((*state >> 32) * bound >> 32);
}

/* Most runs are short, and a few are longer than a tile. Gives their number. */
static int64_t fill_runs(uint64_t *state, int64_t length, int32_t *keys, int64_t *offsets) {
  int64_t runs = 0;
  for (int64_t at = 0; at < length; runs++) {
    offsets[runs] = at;
    for (uint32_t left = 1 + draw(state, draw(state, 100) ? 40 : 5000); left && at < length; left--)
      keys[at++] = (int32_t)runs;
  }
  offsets[runs] = length;
  return runs;
}

static void fill(struct inputs *inputs) {
  sumac_view *views = inputs->views;
  uint64_t state = 1;
  for (int64_t i = 0; i < inputs->length; i++) {
    const double fraction = draw(&state, 1 << 26) * 0x1p-26 + draw(&state, 1 << 27) * 0x1p-53;
    ((double *)views[EIGHTHS].data)[i] = ((int)draw(&state, 2001) - 1000) / 8.0;
    ((double *)views[SPREAD].data)[i] = ldexp(fraction - 0.5, (int)draw(&state, 200) - 100);
    ((double *)views[WEIGHTS].data)[i] = draw(&state, 1025) * 0x1p-10;
    ((float *)views[FLOATS].data)[i] = (float)draw(&state, 1 << 16) - 0x1p15F;
    ((int32_t *)views[PLACES].data)[i] = (int32_t)draw(&state, (uint32_t)many_bins(inputs->length));
    ((uint8_t *)views[LABELS].data)[i] = (uint8_t)draw(&state, FEW_BINS);
    ((uint8_t *)views[MASK].data)[i] = draw(&state, 3) == 0;
  }
  views[OFFSETS].extents[0] =
      1 + fill_runs(&state, inputs->length, views[KEYS].data, views[OFFSETS].data);
  views[EDGES].extents[0] = FEW_BINS + 1;
  for (int i = 0; i <= FEW_BINS; i++)
    ((double *)views[EDGES].data)[i] = (double)(i * i) / FEW_BINS - 100;
}

bool make_inputs(int64_t length, struct inputs *inputs) {
  static const sumac_type types[INPUTS] = {
      [EIGHTHS] = SUMAC_F64, [SPREAD] = SUMAC_F64, [WEIGHTS] = SUMAC_F64, [FLOATS] = SUMAC_F32,
      [PLACES] = SUMAC_I32,  [LABELS] = SUMAC_U8,  [MASK] = SUMAC_U8,     [KEYS] = SUMAC_I32,
      [OFFSETS] = SUMAC_I64, [EDGES] = SUMAC_F64};
  *inputs = (struct inputs){.length = length};
  for (int i = 0; i < INPUTS; i++) {
    inputs->views[i] = sumac_vector(NULL, types[i], length);
    inputs->views[i].data = malloc((size_t)(length + 1) * sumac_type_size(types[i]));
    if (!inputs->views[i].data)
      return false;
  }
  fill(inputs);
  return true;
}

void free_inputs(struct inputs *inputs) {
  for (int i = 0; i < INPUTS; i++)
    free(inputs->views[i].data);
}
