// recipes.c checks these.
#include "recipes_cpp.h"

#include "recipes.cpp.inc"
