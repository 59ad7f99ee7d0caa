/* What a user's compiled operator and the library must agree on. scripts/abi records its layout. */
#include <sumac/detail/bin_layout.h>
#include <sumac/detail/predicate.h>
#include <sumac/detail/select_layout.h>
#include <sumac/operators.h>
#include <sumac/sumac.h>

struct sumac_agreed {
  struct sumac_op op;
  struct sumac_run run;
  struct sumac_rows rows;
  struct sumac_cpu_kernels cpu_kernels;
  struct sumac_device_kernels device_kernels;
  struct sumac_grid grid;
  struct sumac_launch launch;
  struct sumac_layout layout;
  struct sumac_axis axis;
  struct sumac_tile tile;
  struct sumac_tile_port tile_port;
  struct sumac_tile_axis tile_axis;
  struct sumac_bin_layout bin_layout;
  struct sumac_bin_state bin_state;
  struct sumac_path path;
  struct sumac_predicate predicate;
  struct sumac_select_layout select_layout;
  sumac_bins bins;

  /* The accumulators that are structs. An expression's are finished by the library's code too. */
  sumac_prod_f64_accumulator prod_f64;
  sumac_prod_cf64_accumulator prod_cf64;
  sumac_minmax_f64_accumulator minmax_f64;
  sumac_argmax_f64_accumulator argmax_f64;
  sumac_nrm2_f64_accumulator nrm2_f64;
  sumac_mean_f64_accumulator mean_f64;
  sumac_mean_i64_accumulator mean_i64;
  sumac_variance_f64_accumulator variance_f64;
  sumac_variance_cf64_accumulator variance_cf64;
  sumac_statistics_f64_accumulator statistics_f64;
};
