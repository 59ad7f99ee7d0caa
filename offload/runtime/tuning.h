/* Every number by which kernels are sized, for each architecture. tuning.c has the values. */
#pragma once

struct sumac_tuning {
  const char *architecture; /* a prefix of its name */
  int warp_size;
  /* Teams for each multiprocessor. Heavy kernels need many registers: flat ones with a large
   * accumulator or narrow elements, and folds of exact operators or of bands. */
  int flat_teams, heavy_flat_teams, directive_teams, fold_teams, heavy_fold_teams;
  struct {
    int most_spacing_log;            /* neighbouring outputs in a team */
    int chunks_each;                 /* for a worker, before an output gets more of them */
    int most_teams;                  /* for a multiprocessor; beyond that teams take several jobs */
    int fewest_columns, fewest_rows; /* for which this kernel beats the tiled one */
  } fold;
  /* For a thread. Teams that are short keep in step, and so find the planes that they share in the
   * cache. */
  int box_points;
  struct {
    int longest_in_one_round; /* a shorter line has only the teams that one round can collect */
    int teams;                /* for a multiprocessor */
  } line;
  struct sumac_tile_tuning {
    /* Several teams must fit a multiprocessor, to load while others compute. They get more bytes
     * where the driver allows it. */
    int team_bytes, resident_teams;
    int fewest_elements; /* of a tile, however small the task */
    /* Adjacent bytes that a tile takes of an array, and the fewest that a scan may take instead. */
    int run_bytes, least_run_bytes;
    int fold_waves, scan_waves; /* of resident teams, where outputs or lines are cut into parts */
    int most_teams;             /* for a multiprocessor */
    int least_radix;            /* of the groups in which a reduction's parts meet */
    int most_at_once;           /* tiles of a launch that look back */
    int least_bulk_bytes;       /* of a run that one thread has the hardware copy */
  } tiles;
  int most_for_pinned; /* points of a launch whose teams read a new constant from the host */
  int shortest_tiled_segments; /* of an expression, on average: a thread each suits shorter ones */
  int shortest_stretch_log;    /* of the segments' line, for a warp */
  int scan_lines;              /* for a multiprocessor, before each gets a thread of its own */
  struct sumac_topk_tuning {
    /* One team reads a line of this length in about the time of the two launches that it saves. */
    int longest_unshared;
    /* Above this k, a team's threshold is too loose, and it reads its line several times. */
    int largest_easy_k;
    /* A team reads a contiguous line in vectors, but takes long to choose from its threads' bests.
     * So a sieve is faster up to so many bytes, or so many elements for each of the k. */
    int most_bytes_for_sieve, sieve_length_per_slot;
    int elements_per_reader;     /* before a contiguous line gets more of a sieve's threads */
    int longest_for_winner;      /* of the lines for the lean kernel that finds one element */
    int longest_for_thread;      /* whose neighbours' lines stay in the first-level cache */
    int longest_for_few_threads; /* where lines are too few to hide the waits */
    int elements_per_thread;     /* what a thread should have to read, where there is enough */
    /* More groups leave less to sift, but take one team longer to choose from. */
    int groups_per_slot, fewest_groups;
    int launches_cost, shared_line_cost; /* in the time that a team takes for one element */
  } top_k;
  struct sumac_quantile_tuning {
    int longest_sorted_for_one; /* fraction. A search is faster for longer lines */
    /* One team searches so many elements in about the time that the launches of rounds take. It
     * takes on more where teams are many: this many for each of them. */
    int most_unshared, elements_per_team;
    /* More threads for a line spend longer on its bins. Fewer take more lines at once, which then
     * leave the cache between rounds. */
    int elements_per_thread;
    int resident_teams; /* for a multiprocessor */
  } quantiles;
  struct {
    int team_bytes; /* the most that a table takes */
    /* Elements for each slot of a tagged table, before it is emptied. With more, nearly sorted
     * indices would find their slots taken. */
    int uses_of_slot;
  } bins;
};

struct sumac_tuning sumac_tuning_of(const char *architecture);
