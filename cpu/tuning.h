/* Every number by which the CPU executor is tuned. Those that cut work decide the order of a float
 * sum, so they follow the shape alone and never the machine. */
#pragma once

/* What a thread must read to repay the cost of starting a parallel region. */
enum { BYTES_PER_THREAD = 512 << 10 };

/* A task that reads more is taken to come from memory, and its kernels fetch accordingly. */
enum { CACHED_BYTES = 16 << 20 };

/* What a core can ask of memory without waiting. */
enum { BYTES_IN_FLIGHT = 4 << 10 };

enum {
  COLUMNS_ENOUGH = 32,    /* to fill a vector of bytes */
  COLUMNS_SLAB_ROWS = 32, /* in a block of slabs, to spare the accumulators */
  COLUMNS_NEAR_SLAB_ROWS =
      128, /* where a slab's rows follow each other, and so come faster whole */
  COLUMNS_LEAST_SLAB_BYTES = 192, /* that are copied slab by slab, in the order of memory */
  COLUMNS_LEAST_AREA = 512,       /* elements in the rows of fewer, to repay a block's upkeep */
  COLUMNS_LEAST_COPY_BYTES = 256, /* that repay the call of a converting copy */
  COLUMNS_FILLED_ROW_BYTES = 256, /* shorter rows are packed before they get their fillers */
  COLUMNS_PACKED_ROWS = 16, /* in a block that is packed from rows, to spare the accumulators */
  COLUMNS_LIGHT_ROWS = 4    /* where those cost little. Longer rows come faster from memory */
};

enum {
  /* Up to this many elements, a flat reduction is one call of its fold kernel. That reads it in
   * several sweeps, which come from memory a tenth slower if they are a power of two apart. */
  REDUCE_SPAN = 15 << 12,
  REDUCE_SHORT_ROW = 48, /* from about this length on, a call of `fold` for each row pays */
  /* The same for a built-in operator, whose short rows are transposed for `fold_columns`. */
  REDUCE_TRANSPOSED_BYTES = 256,
  /* Short rows that are read in one sweep are fastest if their results leave between the reads,
   * this many at a time. It is a multiple of any kernel's unrolling, so each row meets the same
   * code. */
  REDUCE_ROW_PIECE = 128,
  REDUCE_LANES = 64,         /* columns that keep the vector units busy */
  REDUCE_GROUP_BYTES = 2048, /* of narrow rows that are folded as one */
  REDUCE_ENOUGH_JOBS = 1024,
  REDUCE_PARTIAL_BYTES = 4 << 20 /* the most that a task takes for its partial results */
};

enum {
  SEGMENTS_WINDOW = 1 << 16, /* of the line that counts elements and segments, for one job */
  SEGMENTS_SHORT = 24,       /* up to this mean length, one call of a kernel takes a batch */
  SEGMENTS_BATCH = 256,
  /* Up to this mean size they are turned into columns; twice that if accumulators are structs. */
  SEGMENTS_PADDED_BYTES = 52,
  /* For spreads and log-sum-exp, up to this mean length too. Longer ones get a call each. */
  SEGMENTS_PADDED_CENTRED = 16,
  SEGMENTS_MOST_PADDING = 4, /* times their elements */
  SEGMENTS_LONGEST_IN_BATCH = 4096,
  SEGMENTS_HUGE = 1 << 19 /* beyond this, all the threads share one */
};

enum {
  /* One call of a scan kernel takes this much input at most, which stays in the second-level cache
   * between its two readings. */
  SCAN_BYTES = 128 << 10,
  SCAN_HEADS_WINDOW = 1 << 16,
  SCAN_MOST_COLUMNS = 1024,
  SCAN_FEWEST_BYTES = 512, /* of a block's row, where that gives each thread one */
  /* The rows that a kernel in lanes takes at once, and the fewest and most columns of its block. */
  SCAN_BAND = 16,
  SCAN_MOST_LANES = 128,
  SCAN_SHORT_LINE = 512,       /* from this length on, a line or a segment is scanned alone */
  SCAN_SHORTEST_VECTORS = 24,  /* the mean length at which those of a batch go through vectors */
  SCAN_LONGEST_PADDED = 6,     /* the mean length up to which segments are turned into columns */
  SCAN_SHORTEST_PLATEAU = 128, /* that is looked for in a running extreme */
  SCAN_LONGEST_PLATEAU = 1024,
  SCAN_SHORTEST_SHARED = 1024 /* row: taking turns costs more than a shorter one's scan */
};

enum {
  PASS_LEAST_CHUNK = 1 << 15,
  /* Blocks of one operand, read where it is. Beyond the cache they are short and the next is
   * prefetched, so that memory stays busy during terms that read nothing new. */
  PASS_CACHE_BYTES = 8 << 20,
  PASS_CACHED_BLOCK_BYTES = 8192,
  PASS_UNCACHED_BLOCK_BYTES = 1024,
  PASS_LEAST_DIRECT_ROW = 32 /* shorter rows are packed together */
};

enum {
  TOPK_LONGEST_BLOCK = 1024,
  TOPK_TALLEST_LADDER = 16,
  TOPK_LADDER_STEPS = 2048,     /* elements times k, up to which a ladder beats a shortlist */
  TOPK_ELEMENTS_PER_SLOT = 768, /* up to which a shortlist beats ranking blocks */
  /* Threads do not share a shortlist, so longer lines get one only if there are enough. */
  TOPK_LONGEST_LONE_LINE = 1 << 16,
  TOPK_ENOUGH_LINES = 32,
  TOPK_PANEL_ROW_BYTES = 256, /* of neighbouring lines that are transposed together */
  TOPK_TILE_BYTES = 256 << 10,
  TOPK_PANEL_BYTES = 384 << 10 /* of one worker's shortlists, or its heaps of blocks */
};

enum {
  QUANTILES_LONGEST_NETWORK = 256, /* up to this length, lines are sorted side by side */
  QUANTILES_FEWEST_IN_NETWORK = 8,
  /* Up to this one a line's keys are partitioned, in the second-level cache. */
  QUANTILES_LONGEST_WHOLE = 1 << 16,
  QUANTILES_SIDE_BY_SIDE = 16,        /* columns that are copied together, at most */
  QUANTILES_PANEL_BYTES = 1 << 20,    /* of one thread's copy of them */
  QUANTILES_THREADS_BYTES = 15 << 20, /* for all the threads' keys and copies */
  QUANTILES_COUNTS_BYTES = 4 << 20,   /* for the counts of threads that share lines */
  QUANTILES_BYTES_PER_ELEMENT = 16    /* that a sum would read in the time that one takes here */
};

/* An exact sum's long accumulator takes as long to clear and round as this many terms to add. */
enum { EXACT_SHORT_SUM = 2048 };

enum { SELECT_SHORT_ROW = 512, SELECT_LEAST_CHUNK = 1 << 15, COPY_JOB_ELEMENTS = 1 << 15 };

enum {
  BINS_SHORTEST_RUN = 64, /* blocks of shorter rows go down the columns */
  BINS_PREFETCH = 32,     /* deposits ahead */
  BINS_USES_OF_TABLE = 4, /* for each value, that repay a table of their bins */
  BINS_JOB_CELLS = 4096,
  /* Threads that share a table seldom want the same stripe, and a bucket repays its lock. */
  BINS_STRIPES = 128,
  BINS_BUCKET = 128,
  /* A shared table's lines pass between the caches, so this many times the threads do as well. */
  BINS_COST_OF_SHARING = 3,
  BINS_THREADS_BYTES = 15 << 20 /* for all their rooms, and their own tables or buckets */
};
