/* Template: makes a built-in operator's functions a class, for the kernels of a lambda. Included by
 * <sumac/define_op.h>. */
template <int number, sumac_type type> struct sumac_builtin_algebra;

template <> struct sumac_builtin_algebra<SUMAC_OP_BUILTIN, SUMAC_OP_TYPE> {
  using op_input = SUMAC_INPUT;
  using op_point = SUMAC_POINT;
  using op_accumulator = SUMAC_ACCUMULATOR;
  using op_result = SUMAC_RESULT;
  enum {
    op_builtin = SUMAC_OPERATOR(builtin),
    op_type = SUMAC_OPERATOR(type),
    op_inputs = SUMAC_OPERATOR(inputs),
    op_commutes = SUMAC_OPERATOR(commutes),
    op_uses_index = SUMAC_OPERATOR(uses_index),
    op_resumes = SUMAC_OPERATOR(resumes),
    op_estimates = SUMAC_OPERATOR(estimates),
    op_arguments_size = SUMAC_OPERATOR(arguments_size)
  };
  static constexpr auto op_identity = SUMAC_OPERATOR(identity);
  static constexpr auto op_combine = SUMAC_OPERATOR(combine);
  static constexpr auto op_append = SUMAC_OPERATOR(append);
#ifdef SUMAC_OP_EXACT
  static constexpr bool is_exact = true;
  static constexpr auto op_flush = SUMAC_OPERATOR(flush);
#else
  static constexpr bool is_exact = false;
  static constexpr auto op_lift_point = SUMAC_OPERATOR(lift_point);
  static constexpr auto op_conclude = SUMAC_OPERATOR(conclude);
  static constexpr auto op_resume_at = SUMAC_OPERATOR(resume_at);
#endif
};
