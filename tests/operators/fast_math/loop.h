/* Template: the functions of the built-in operator LOOP_OP, in a serial loop of the caller's. */
#define LOOP_(suffix) SUMAC_PASTE(LOOP_OP, suffix)

static sumac_status LOOP_(in_loop)(const struct operands *operands, void *result) {
  const LOOP_(input) * inputs[] = {operands->x, operands->y};
  const int64_t ddof = 0;
  LOOP_(accumulator) all = LOOP_(identity)();
  for (int64_t i = 0; i < operands->n; i++) {
    LOOP_(point) point;
    for (int input = 0; input < LOOP_(inputs); input++)
      point.operand[input] = inputs[input][i];
    all = LOOP_(combine)(all, LOOP_(lift_point)(point, i, &ddof));
  }
  *(LOOP_(result) *)result = LOOP_(conclude)(all, &ddof);
  return SUMAC_OK;
}

#undef LOOP_
#undef LOOP_OP
