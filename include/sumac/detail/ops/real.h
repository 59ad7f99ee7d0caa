/* Template: the traits that floats and integers share. */
SUMAC_INLINE SUMAC_T_(total) SUMAC_T_(number)(int x) { return (SUMAC_T_(total))x; }
SUMAC_INLINE SUMAC_T_(total) SUMAC_T_(add)(SUMAC_T_(total) a, SUMAC_T_(total) b) { return a + b; }
SUMAC_INLINE SUMAC_T_(total) SUMAC_T_(multiply)(SUMAC_T_(total) a, SUMAC_T_(total) b) {
  return a * b;
}
SUMAC_INLINE SUMAC_T_(wide) SUMAC_T_(store_total)(SUMAC_T_(total) x) { return (SUMAC_T_(wide))x; }
SUMAC_INLINE SUMAC_T_(total) SUMAC_T_(load_total)(SUMAC_T_(wide) x) { return (SUMAC_T_(total))x; }
SUMAC_INLINE SUMAC_T_(measure) SUMAC_T_(squared_distance)(SUMAC_T_(type) x, SUMAC_T_(type) y) {
  return SUMAC_T_(distance)(x, y) * SUMAC_T_(distance)(x, y);
}
