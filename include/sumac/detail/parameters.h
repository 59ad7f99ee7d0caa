/* Template: the type of a fused expression's arguments, and where they hold pointers. */
typedef SUMAC_EXPRESSION_ARGUMENTS SUMAC_INSTANCE(parameters);

SUMAC_ASSERT(sizeof(SUMAC_INSTANCE(parameters)) <= SUMAC_MAX_ARGUMENT_BYTES &&
                 __alignof__(SUMAC_INSTANCE(parameters)) <= 16,
             "SUMAC_EXPRESSION_ARGUMENTS may have 1024 bytes at most, aligned to 16 at most");

#ifdef SUMAC_EXPRESSION_POINTERS
static const size_t SUMAC_INSTANCE(pointer_offsets)[] = {
    SUMAC_POINTER_OFFSETS(SUMAC_INSTANCE(parameters), SUMAC_EXPRESSION_POINTERS)};
#endif
