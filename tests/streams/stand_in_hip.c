/* A stand-in for HIP. A stream is a function that runs when the stream is waited for. */
int hipStreamSynchronize(void (**stream)(void)) {
  if (*stream)
    (*stream)();
  *stream = 0;
  return 0;
}

int hipStreamQuery(void (**stream)(void)) {
  enum { NOT_READY = 600 };
  return *stream ? NOT_READY : 0;
}
