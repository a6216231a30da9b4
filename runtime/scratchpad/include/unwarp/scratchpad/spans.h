/* A span is some neighbouring threads of a strip, counted from the strip's first; or the elements
   of a tile that they use. A condition such as `i < n` narrows one. */
#ifndef UNWARP_SCRATCHPAD_SPANS_H
#define UNWARP_SCRATCHPAD_SPANS_H

typedef struct Span {
  int first, end;
} Span;

UNWARP_DEVICE Span span_of(int first, int end) {
  const Span span = {first, end};
  return span;
}

UNWARP_DEVICE int length(Span span) { return span.end - span.first; }
UNWARP_DEVICE bool is_empty(Span span) { return span.first >= span.end; }
UNWARP_DEVICE Span only_if(Span span, bool holds) { return holds ? span : span_of(0, 0); }

UNWARP_DEVICE Span overlap(Span one, Span other) {
  const Span both = {max_int(one.first, other.first), min_int(one.end, other.end)};
  return only_if(both, !is_empty(both));
}

UNWARP_DEVICE Span hull(Span one, Span other) {
  if (is_empty(one) || is_empty(other)) return is_empty(one) ? other : one;
  return span_of(min_int(one.first, other.first), max_int(one.end, other.end));
}

/* The elements from `step * t + lowest` to `step * t + highest`, for each thread t. */
UNWARP_DEVICE Span elements(Span threads, int step, int lowest, int highest) {
  const Span used = {threads.first * step + lowest, (threads.end - 1) * step + highest + 1};
  return only_if(used, !is_empty(threads));
}

UNWARP_DEVICE Span in_bytes(Span span, int size) {
  return span_of(span.first * size, span.end * size);
}

/* The threads t for which low <= start + t <= high, where the sum wraps after `top`. */
UNWARP_DEVICE Span where_between(Span span, unsigned long long start, unsigned long long low,
                                 unsigned long long high, unsigned long long top) {
  if (high - low == top) return span;
  const unsigned long long all = span.end, enters = (low - start) & top,
                           last = (high - start) & top;
  const Span from = overlap(span, span_of(min_ulong(enters, all), span.end));
  const Span until = overlap(span, span_of(0, min_ulong(last, all) + 1));
  if (enters <= last) return overlap(from, until);
  /* A gap needs an index that overflows, and a bound that is next to the end of its type. */
  if (!is_empty(from) && !is_empty(until)) UNWARP_STOP("an index wraps around within a tile");
  return hull(from, until);
}

/* These put values of any integer type in order, from 0 to UNWARP_TOP. */
#define UNWARP_TOP(value) (~0ull >> (64 - 8 * sizeof(value)))
#define UNWARP_IS_SIGNED(value) ((__typeof__(value))-1 < (__typeof__(value))1)
#define UNWARP_RANK(value) \
  (((value) + (UNWARP_IS_SIGNED(value) ? UNWARP_TOP(value) / 2 + 1 : 0)) & UNWARP_TOP(value))
#define UNWARP_BETWEEN(span, start, low, high) \
  where_between(span, UNWARP_RANK(start), low, high, UNWARP_TOP(start))

/* `start` is the value for the strip's first thread, and `bound` has the same type. */
#define where_equal(span, start, bound) \
  UNWARP_BETWEEN(span, start, UNWARP_RANK(bound), UNWARP_RANK(bound))
#define where_at_most(span, start, bound) UNWARP_BETWEEN(span, start, 0, UNWARP_RANK(bound))
#define where_at_least(span, start, bound) \
  UNWARP_BETWEEN(span, start, UNWARP_RANK(bound), UNWARP_TOP(start))
#define where_less(span, start, bound) \
  (UNWARP_RANK(bound) == 0 ? span_of(0, 0) : UNWARP_BETWEEN(span, start, 0, UNWARP_RANK(bound) - 1))
#define where_greater(span, start, bound)  \
  (UNWARP_RANK(bound) == UNWARP_TOP(start) \
       ? span_of(0, 0)                     \
       : UNWARP_BETWEEN(span, start, UNWARP_RANK(bound) + 1, UNWARP_TOP(start)))

/* An unsigned index for the strip's first thread, which may lie a little before zero. */
UNWARP_DEVICE long long signed_index(unsigned index) {
  return (long long)(index + (1u << 20)) - (1 << 20);
}

/* A signed value for the strip's first thread, on its way to a comparison with a wider one. */
UNWARP_DEVICE long long widened(int value) {
  if (value > 0x7fffffff - (1 << 16)) UNWARP_STOP("an index overflows within a tile");
  return value;
}

/* The next run of marked threads at or after `start`. Empty if there is none. */
UNWARP_DEVICE Span marked_run(const bool* marks, int start, int count) {
  while (start < count && !marks[start]) ++start;
  int end = start;
  while (end < count && marks[end]) ++end;
  return span_of(start, end);
}

UNWARP_DEVICE void clear_marks(bool* marks, int count) {
  for (int thread = 0; thread < count; ++thread) marks[thread] = false;
}

#endif
