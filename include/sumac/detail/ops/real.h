/* Template: the traits that floats and integers share. */
SUMAC_INLINE SUMAC_ELEMENT(total) SUMAC_ELEMENT(number)(int x) { return (SUMAC_ELEMENT(total))x; }
SUMAC_INLINE SUMAC_ELEMENT(total)
    SUMAC_ELEMENT(add)(SUMAC_ELEMENT(total) a, SUMAC_ELEMENT(total) b) {
  return a + b;
}
SUMAC_INLINE SUMAC_ELEMENT(total)
    SUMAC_ELEMENT(multiply)(SUMAC_ELEMENT(total) a, SUMAC_ELEMENT(total) b) {
  return a * b;
}
SUMAC_INLINE SUMAC_ELEMENT(wide) SUMAC_ELEMENT(store_total)(SUMAC_ELEMENT(total) x) {
  return (SUMAC_ELEMENT(wide))x;
}
SUMAC_INLINE SUMAC_ELEMENT(total) SUMAC_ELEMENT(load_total)(SUMAC_ELEMENT(wide) x) {
  return (SUMAC_ELEMENT(total))x;
}
SUMAC_INLINE SUMAC_ELEMENT(measure)
    SUMAC_ELEMENT(squared_distance)(SUMAC_ELEMENT_TYPE x, SUMAC_ELEMENT_TYPE y) {
  return SUMAC_ELEMENT(distance)(x, y) * SUMAC_ELEMENT(distance)(x, y);
}
