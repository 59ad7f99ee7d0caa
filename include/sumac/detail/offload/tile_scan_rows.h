/* Template: what one thread of the tiled scan does with its elements. */

/* What precedes a member's share. See look_back.h for why a sum of floats keeps these apart, from
 * the inside out: its group of members, the other groups, and then up to four for the tiles. */
enum {
  SUMAC_INSTANCE(layers) = SUMAC_OPERATOR(adds_floats) != 0 ? 2 + SUMAC_SCAN_LEVELS : 1,
  /* Without looking back, those are a line's earlier tiles in this part, its earlier parts in this
     group, and earlier groups. */
  SUMAC_INSTANCE(aheads) = SUMAC_OPERATOR(adds_floats) != 0 ? 3 : 1
};

typedef struct {
  SUMAC_ACCUMULATOR layers[SUMAC_INSTANCE(layers)];
  bool is_closed; /* a head cuts it off from the outer layers */
} SUMAC_INSTANCE(prefix);

SUMAC_INLINE SUMAC_INSTANCE(prefix)
    SUMAC_INSTANCE(wrap)(SUMAC_INSTANCE(prefix) prefix, int layer, SUMAC_INSTANCE(stretch) outer) {
  if (SUMAC_OPERATOR(adds_floats) == 0 && !prefix.is_closed)
    prefix.layers[0] = SUMAC_OPERATOR(combine)(outer.value, prefix.layers[0]);
  SUMAC_UNROLL
  for (int i = 0; SUMAC_OPERATOR(adds_floats) != 0 && i < SUMAC_INSTANCE(layers); i++)
    if (i == layer && !prefix.is_closed)
      prefix.layers[i] = outer.value;
  prefix.is_closed |= outer.head;
  return prefix;
}

/* For any other operator, a share goes on from its prefix. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(shown)(const SUMAC_INSTANCE(prefix) * prefix,
                                                     SUMAC_INSTANCE(stretch) own) {
  SUMAC_ACCUMULATOR all = own.value;
  SUMAC_UNROLL
  for (int i = 0; SUMAC_OPERATOR(adds_floats) != 0 && i < SUMAC_INSTANCE(layers); i++)
    all = SUMAC_OPERATOR(combine)(prefix->layers[i], all);
  if (own.head)
    all = own.value;
  return all;
}

/* Elements of a line that lie evenly apart in the tile, from its element `first` on. */
typedef struct {
  struct sumac_spot_in_tile spot;
  int first, count;
  bool is_whole; /* it is all of a line, and nothing goes on from it */
} SUMAC_INSTANCE(share_row);

/* What a segment starts from, if its head is this element of the tile. */
SUMAC_INLINE SUMAC_ACCUMULATOR SUMAC_INSTANCE(start_at_head)(const struct sumac_launch *launch,
                                                             int element) {
  if (!launch->initial)
    return SUMAC_OPERATOR(identity)();
  return SUMAC_INSTANCE(initial_at)(launch, sumac_initial_of_head(launch, element));
}

/* Appends a row. Only what follows its last head makes a difference. */
SUMAC_INLINE SUMAC_INSTANCE(stretch)
    SUMAC_INSTANCE(sum_row)(const struct sumac_launch *launch, SUMAC_INSTANCE(share_row) row,
                            SUMAC_INSTANCE(stretch) own) {
  const int axis = sumac_tiling()->kept;
  const int head_bytes = sumac_format_of(sumac_tiling()->formats, SUMAC_FORMAT_HEAD_BYTES);
  const int head = head_bytes ? sumac_find_last_flag(row.spot.near[SUMAC_HEADS],
                                                     sumac_tiling()->axes[axis].near[SUMAC_HEADS],
                                                     head_bytes, row.count)
                              : -1;
  if (head >= 0)
    own = (SUMAC_INSTANCE(stretch)){SUMAC_INSTANCE(start_at_head)(launch, row.first + head), true};
  const int skip = head < 0 ? 0 : head;
  own.value = SUMAC_INSTANCE(fold_walk)(
      SUMAC_VALUE(own.value), launch,
      SUMAC_INSTANCE(walk_on)(SUMAC_INSTANCE(begin_walk)(SUMAC_VALUE(row.spot), axis, 1), skip),
      row.count - skip, true);
  return own;
}

/* Appends a batch, and gives what each of its points shows. */
SUMAC_INLINE SUMAC_INSTANCE(stretch)
    SUMAC_INSTANCE(scan_batch)(const struct sumac_launch *launch, SUMAC_INSTANCE(stretch) own,
                               const SUMAC_POINT *points, struct sumac_batch batch, uint32_t heads,
                               SUMAC_ACCUMULATOR initial, SUMAC_INSTANCE(stretch) * shown,
                               bool exclusive) {
  SUMAC_IN_REGISTERS(points, shown)
  SUMAC_UNROLL
  for (int k = 0; k < batch.count; k++) {
    if (heads >> k & 1)
      own = (SUMAC_INSTANCE(stretch)){initial, true};
    shown[k] = own;
    if (sumac_batch_keeps(batch, k))
      own.value = SUMAC_OPERATOR(combine)(
          own.value, SUMAC_OPERATOR(lift_point)(SUMAC_VALUE(points[k]), sumac_batch_index(batch, k),
                                                launch->arguments));
    if (!exclusive)
      shown[k].value = own.value;
  }
  return own;
}

/* Appends a row, and writes its results. */
SUMAC_INLINE SUMAC_INSTANCE(stretch)
    SUMAC_INSTANCE(scan_row)(const struct sumac_launch *launch, SUMAC_INSTANCE(share_row) row,
                             SUMAC_INSTANCE(stretch) own, const SUMAC_INSTANCE(prefix) * prefix) {
  enum {
    WIDEST =
        sizeof(SUMAC_POINT) / 2 > sizeof own.value ? sizeof(SUMAC_POINT) / 2 : sizeof own.value,
    BATCH = WIDEST <= 4 && sizeof(SUMAC_RESULT) <= 8 ? SUMAC_MOST_STORED
            : WIDEST <= 8                            ? 4
            : WIDEST <= 16                           ? 2
                                                     : 1
  };
  const int axis = sumac_tiling()->kept;
  /* A batch has room for one initial value. */
  const int most = launch->offsets && launch->initial ? 1 : BATCH;
  const int out_step = sumac_tiling()->axes[axis].near[SUMAC_OUT];
  const int head_step = sumac_tiling()->axes[axis].near[SUMAC_HEADS];
  SUMAC_INSTANCE(walker) walker = SUMAC_INSTANCE(begin_walk)(SUMAC_VALUE(row.spot), axis, 1);
  SUMAC_ROLLED
  for (int done = 0; done < row.count; done += most) {
    const int valid = row.count - done < most ? row.count - done : most;
    /* Else each of its fields would take a register. */
    walker.formats = (uint32_t)sumac_opaque_word((int)walker.formats);
    SUMAC_POINT points[BATCH];
    SUMAC_INSTANCE(fetch)(points, SUMAC_VALUE(walker), SUMAC_ANY_WIDTHS, BATCH, valid);
    const int head_bytes = sumac_format_of(walker.formats, SUMAC_FORMAT_HEAD_BYTES);
    const bool exclusive =
        sumac_has_format(walker.formats, SUMAC_FORMAT_FLAGS, SUMAC_FORMAT_EXCLUSIVE);
    struct sumac_batch batch = {BATCH, sumac_first_bits(BATCH), 1, walker.index, walker.index_step};
    SUMAC_ACCUMULATOR initial = SUMAC_OPERATOR(identity)();
    SUMAC_INSTANCE(stretch) shown[BATCH];
    /* With constants, the usual batch takes a third of the instructions. */
    if (WIDEST <= 8 && (valid == BATCH || row.is_whole) && !head_bytes &&
        sumac_keeps_all(walker.formats)) {
      own = SUMAC_INSTANCE(scan_batch)(launch, SUMAC_VALUE(own), points, batch, 0,
                                       SUMAC_VALUE(initial), shown, exclusive);
    } else {
      const uint32_t heads = head_bytes
                                 ? sumac_read_flags(row.spot.near[SUMAC_HEADS] + done * head_step,
                                                    head_step, head_bytes, BATCH, valid)
                                 : 0;
      batch.kept = SUMAC_INSTANCE(find_kept)(SUMAC_VALUE(walker), BATCH, valid, points);
      if (heads)
        initial = SUMAC_INSTANCE(start_at_head)(launch, row.first + done);
      own = SUMAC_INSTANCE(scan_batch)(launch, SUMAC_VALUE(own), points, batch, heads,
                                       SUMAC_VALUE(initial), shown, exclusive);
    }
    SUMAC_RESULT results[BATCH];
    SUMAC_UNROLL
    for (int k = 0; k < BATCH; k++)
      results[k] = SUMAC_OPERATOR(conclude)(SUMAC_INSTANCE(shown)(prefix, SUMAC_VALUE(shown[k])),
                                            launch->arguments);
    SUMAC_INSTANCE(store)(
        (SUMAC_INSTANCE(outlet)){sumac_near(row.spot.near[SUMAC_OUT] + done * out_step), out_step,
                                 BATCH, valid, walker.formats},
        results);
    walker = SUMAC_INSTANCE(walk_on)(SUMAC_VALUE(walker), most);
  }
  return own;
}
