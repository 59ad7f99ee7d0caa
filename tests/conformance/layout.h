/* Random shapes and strides, and walks over them. The library's view helpers play no part. */
#ifndef TESTS_LAYOUT_H
#define TESTS_LAYOUT_H

#include "support/random.h"

#include <sumac/view.h>

typedef enum layout {
  LAYOUT_DENSE,    /* row-major */
  LAYOUT_DISTINCT, /* permuted, padded, stepped or reversed, but no element twice */
  LAYOUT_ANY       /* zero and overlapping strides too */
} layout;

/* A shape is a view of which only the rank and the extents are set. */
sumac_view vector_shape(int64_t n);

/* A shape of about `count` elements. */
sumac_view draw_shape(rng *r, int rank, int64_t count);

/* Mostly low, but up to SUMAC_MAX_RANK. */
int draw_rank(rng *r);

void draw_strides(rng *r, layout kind, sumac_view *view);

int64_t count_of(const sumac_view *view);

/* The least and the greatest offset of an element; 0 and -1 if there is none. */
void span_of(const sumac_view *view, int64_t *first, int64_t *last);

/* The offset of the element with this logical index. */
int64_t offset_of(const sumac_view *view, int64_t index);

/* `view` with the axes whose bits are set moved, in order, behind the others. */
sumac_view with_axes_last(sumac_view view, unsigned axes);

/* Copies the elements to `dense` in logical order. */
void gather(const sumac_view *view, void *dense);

/* Sets every byte of every element. */
void paint(const sumac_view *view, int byte);

#endif
