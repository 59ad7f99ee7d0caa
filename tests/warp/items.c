/* Several items a lane: loads, stores, exchanges and sorts. */
#define TRIAL_MAX_THREADS 128
#include "trial.h"

enum { LOAD_AND_STORE, EXCHANGE, SORT, SORT_FLOATS };
enum { MAX_ITEMS = 4, UNTOUCHED = -7, MARGIN = 4 };

/* Six bytes, so that it is neither a word nor aligned as one. */
struct tag {
  int16_t position, negated, doubled;
};

/* Each logical warp's tiles start at a multiple of 16 bytes. The margin allows for a skew. */
enum { SLOTS = RAGGED_TEAM * (MAX_ITEMS + 2 * MARGIN) };
struct memory {
  int32_t words[SLOTS];
  struct tag tags[SLOTS];
};

SUMAC_INLINE int tile_start(int width) {
  return sumac_warp_id(width) * (width * MAX_ITEMS + 2 * MARGIN);
}
SUMAC_INLINE int32_t *word_tile(int width) {
  const int skew = (int)(bits_of(9, sumac_warp_id(width)) & 1);
  return ((struct memory *)sumac_team_memory())->words + tile_start(width) + skew;
}
SUMAC_INLINE struct tag *tag_tile(int width) {
  return ((struct memory *)sumac_team_memory())->tags + tile_start(width);
}

SUMAC_INLINE struct tag tag_of(int position) {
  return (struct tag){(int16_t)position, (int16_t)-position, (int16_t)(2 * position)};
}
SUMAC_INLINE bool is_tag_of(struct tag tag, int position) {
  return tag.position == position && tag.negated == -position && tag.doubled == 2 * position;
}

SUMAC_INLINE void check_load_and_store(int count, int width, struct verdict *verdict) {
  const int lane = sumac_lane_id(width), valid = valid_count(width, width * count);
  const int size = width * count + MARGIN;
  int32_t *tile = word_tile(width), blocked[MAX_ITEMS], striped[MAX_ITEMS];
  for (int p = lane; p < size; p += width)
    tile[p] = 1000 + p;
  sumac_warp_barrier(sumac_warp_lanes(width));
  for (int i = 0; i < count; i++)
    blocked[i] = striped[i] = UNTOUCHED;
  sumac_warp_load_blocked(blocked, count, (const int32_t *)tile, width, valid);
  sumac_warp_load_striped(striped, count, tile, width, valid);
  for (int i = 0; i < count; i++) {
    CHECK(blocked[i] == (lane * count + i < valid ? 1000 + lane * count + i : UNTOUCHED));
    CHECK(striped[i] == (i * width + lane < valid ? 1000 + i * width + lane : UNTOUCHED));
    blocked[i] += 1000;
    striped[i] += 2000;
  }
  for (int round = 1; round <= 2; round++) {
    sumac_warp_barrier(sumac_warp_lanes(width));
    if (round == 1)
      sumac_warp_store_blocked(blocked, count, tile, width, valid);
    else
      sumac_warp_store_striped(striped, count, tile, width, valid);
    sumac_warp_barrier(sumac_warp_lanes(width));
    for (int p = lane; p < size; p += width)
      CHECK(tile[p] == 1000 + p + (p < valid ? 1000 * round : 0));
  }
  sumac_warp_barrier(sumac_warp_lanes(width));
}

/* The ranks reflect the tile about a point that changes with the trial. */
SUMAC_INLINE void check_exchange(int count, int width, struct verdict *verdict) {
  const int lane = sumac_lane_id(width), size = width * count, pivot = valid_count(width, size);
  int32_t words[MAX_ITEMS];
  struct tag tags[MAX_ITEMS];
  int ranks[MAX_ITEMS];
  for (int i = 0; i < count; i++) {
    words[i] = lane * count + i;
    tags[i] = tag_of(words[i]);
  }
  sumac_warp_blocked_to_striped(words, count, word_tile(width), width);
  for (int i = 0; i < count; i++)
    CHECK(words[i] == i * width + lane);
  sumac_warp_striped_to_blocked(words, count, word_tile(width), width);
  for (int i = 0; i < count; i++) {
    CHECK(words[i] == lane * count + i);
    ranks[i] = (pivot + size - words[i]) % size;
  }
  sumac_warp_scatter_to_striped(tags, ranks, count, tag_tile(width), width);
  for (int i = 0; i < count; i++) {
    CHECK(is_tag_of(tags[i], (pivot + size - (i * width + lane)) % size));
    ranks[i] = 2 * pivot - words[i]; /* some fall outside the tile, on either side */
  }
  sumac_warp_scatter_to_blocked(words, ranks, count, word_tile(width), width);
  for (int i = 0; i < count; i++) {
    const int source = 2 * pivot - (lane * count + i);
    CHECK(source < 0 || source >= size || words[i] == source);
  }
}

/* Few distinct keys in some trials, to test stability, and many in others. */
SUMAC_INLINE int32_t key_of(int width, int position) {
  return (int32_t)(bits_of(sumac_warp_id(width), position) % (sumac_team_id() % 3 ? 1000 : 5)) - 2;
}

/* The result is the stable order if each (key, first position) is a real pair, above the last. */
SUMAC_INLINE void check_sort(int count, int width, struct verdict *verdict) {
  const int first = sumac_lane_id(width) * count, valid = valid_count(width, width * count);
  int32_t keys[MAX_ITEMS], alone[MAX_ITEMS];
  struct tag tags[MAX_ITEMS];
  for (int i = 0; i < count; i++) {
    keys[i] = alone[i] = key_of(width, first + i);
    tags[i] = tag_of(first + i);
  }
  sumac_warp_sort_pairs(keys, tags, count, sumac_ascending_i32, word_tile(width), tag_tile(width),
                        width, valid);
  sumac_warp_sort(alone, count, sumac_ascending_i32, word_tile(width), width, valid);

  int previous =
      sumac_warp_broadcast(tags[count - 1].position, first ? first / count - 1 : 0, width);
  for (int i = 0; i < count; i++) {
    const int origin = tags[i].position;
    CHECK(is_tag_of(tags[i], origin) && keys[i] == key_of(width, origin) && alone[i] == keys[i]);
    CHECK(first + i < valid ? origin >= 0 && origin < valid : origin == first + i);
    if (first + i > 0 && first + i < valid)
      CHECK(key_of(width, previous) < keys[i] ||
            (key_of(width, previous) == keys[i] && previous < origin));
    previous = origin;
  }
}

/* Descending, so the NaN that each lane starts with come first. */
SUMAC_INLINE void check_sort_floats(int width, struct verdict *verdict) {
  const int lane = sumac_lane_id(width);
  double keys[2] = {lane == width - 1 ? __builtin_inf() : lane, __builtin_nan("")};
  sumac_warp_sort(keys, 2, sumac_descending_f64,
                  (double *)sumac_team_memory() + tile_start(width) / 2, width, 2 * width);
  for (int i = 0; i < 2; i++) {
    const int p = 2 * lane + i;
    CHECK(p < width ? __builtin_isnan(keys[i])
                    : keys[i] == (p == width ? __builtin_inf() : 2 * width - 1 - p));
  }
}

SUMAC_INLINE void check(int kind, int count, int width, struct verdict *verdict) {
  if (kind == LOAD_AND_STORE)
    check_load_and_store(count, width, verdict);
  if (kind == EXCHANGE)
    check_exchange(count, width, verdict);
  if (kind == SORT)
    check_sort(count, width, verdict);
}

SUMAC_INLINE void run_trial(int kind, int width, struct verdict *verdict) {
  if (!in_a_warp(width))
    return;
  if (kind == SORT_FLOATS)
    check_sort_floats(width, verdict);
  if (sumac_team_id() <= width)
    check(kind, 1, width, verdict);
  if (sumac_team_id() <= 3 * width)
    check(kind, 3, width, verdict);
  check(kind, MAX_ITEMS, width, verdict);
}

static void every_width(void **state) {
  const int kind = (int)(intptr_t)*state;
  at_every_width(kind, kind == SORT_FLOATS ? 0 : MAX_ITEMS, sizeof(struct memory));
}

int main(int argc, char **argv) {
  const struct CMUnitTest tests[] = {
      TRIAL_TEST(every_width, LOAD_AND_STORE),
      TRIAL_TEST(every_width, EXCHANGE),
      TRIAL_TEST(every_width, SORT),
      TRIAL_TEST(every_width, SORT_FLOATS),
  };
  return test_main(argc, argv, tests, COUNT_OF(tests));
}
