/* 32 threads at a time for floats, and 16 for doubles. `t` is the first one's place in the strip.
 */
#ifndef UNWARP_MT3000_LANES_H
#define UNWARP_MT3000_LANES_H

#define UNWARP_VECTOR_BYTES 128

#ifdef UNWARP_LIBM_MATH /* `unwarp check` builds a twin that rounds as the original does. */
#undef vec_mula
#undef vec_mulb
#define vec_mula(a, b, c) (vec_muli(a, b) + (c))
#define vec_mulb(a, b, c) (vec_muli(a, b) - (c))
#endif

UNWARP_DEVICE Words words_at(const void* memory) { return (Words)vec_ld(0, (Doubles*)memory); }
UNWARP_DEVICE void set_words(void* memory, Words words) {
  vec_st((Doubles)words, 0, (Doubles*)memory);
}

/* A vector of zeros, one of ones and one of zeros. A load from the right place gives any mask. */
UNWARP_DEVICE char* open_masks(void) {
  char* masks = vector_malloc(3 * UNWARP_VECTOR_BYTES + 8);
  const Words zeros = (Words)vec_svbcast(0L);
  set_words(masks, zeros);
  set_words(masks + UNWARP_VECTOR_BYTES, (Words)vec_svbcast(-1L));
  set_words(masks + 2 * UNWARP_VECTOR_BYTES, zeros);
  set_words(masks + 2 * UNWARP_VECTOR_BYTES + 8, zeros);
  return masks;
}

UNWARP_DEVICE Words words_from(const char* memory) {
  if (!vector_skew(memory)) return words_at(memory);
  return straddling(words_at(memory - 4), words_at(memory + 4));
}

/* Ones in the bytes from `first` to `end`, which are within a vector. */
UNWARP_DEVICE Words mask_of(const char* masks, int first, int end) {
  return words_from(masks + UNWARP_VECTOR_BYTES - first) &
         words_from(masks + 2 * UNWARP_VECTOR_BYTES - end);
}

/* Those bytes of `chosen`, and the rest of `others`. */
UNWARP_DEVICE Words choose_words(const char* masks, Words chosen, Words others, int first,
                                 int end) {
  first = max_int(first, 0), end = min_int(end, UNWARP_VECTOR_BYTES);
  if (end - first == UNWARP_VECTOR_BYTES) return chosen;
  return first < end ? blend(mask_of(masks, first, end), chosen, others) : others;
}

/* Stores those bytes of a vector that starts at a word. */
UNWARP_DEVICE void store_part(const char* masks, char* memory, Words values, int first, int end) {
  set_words(memory, choose_words(masks, values, words_at(memory), first, end));
}

UNWARP_DEVICE_CALL void store_ragged(const char* masks, char* memory, Words values, int first,
                                     int end) {
  if (end <= 0 || first >= UNWARP_VECTOR_BYTES) return;
  if (!vector_skew(memory)) return store_part(masks, memory, values, first, end);
  /* The even floats go to the upper halves of words, and the odd ones to the next lower halves. */
  const Words halves = (Words)vec_svbcast(0xffffffffL), swapped = straddling(values, values);
  const int from = max_int(first, 0), until = min_int(end, UNWARP_VECTOR_BYTES);
  store_part(masks, memory - 4, blend(halves, words_at(memory - 4), swapped), (from + 4) & -8,
             (until + 4) & -8);
  store_part(masks, memory + 4, blend(halves, swapped, words_at(memory + 4)), from & -8,
             until & -8);
}

UNWARP_DEVICE void store_words(const char* masks, char* memory, Words values, int first, int end) {
  if (first <= 0 && end >= UNWARP_VECTOR_BYTES && !vector_skew(memory))
    set_words(memory, values);
  else
    store_ragged(masks, memory, values, first, end);
}

UNWARP_DEVICE Floats load_floats(const float* memory) {
  return (Floats)words_from((const char*)memory);
}
UNWARP_DEVICE Doubles load_doubles(const double* memory) { return vec_ld(0, (Doubles*)memory); }

/* These change only the elements of the span's threads. */
UNWARP_DEVICE void store_floats(const char* masks, float* memory, Floats values, Span span, int t) {
  store_words(masks, (char*)memory, (Words)values, (span.first - t) * 4, (span.end - t) * 4);
}
UNWARP_DEVICE void store_doubles(const char* masks, double* memory, Doubles values, Span span,
                                 int t) {
  store_words(masks, (char*)memory, (Words)values, (span.first - t) * 8, (span.end - t) * 8);
}

UNWARP_DEVICE Floats choose_floats(const char* masks, Floats chosen, Floats others, Span span,
                                   int t) {
  return (Floats)choose_words(masks, (Words)chosen, (Words)others, (span.first - t) * 4,
                              (span.end - t) * 4);
}
UNWARP_DEVICE Doubles choose_doubles(const char* masks, Doubles chosen, Doubles others, Span span,
                                     int t) {
  return (Doubles)choose_words(masks, (Words)chosen, (Words)others, (span.first - t) * 8,
                               (span.end - t) * 8);
}

/* A block's array need not reach as far as the vectors in which the span has no thread. */
UNWARP_DEVICE Floats load_some_floats(const float* memory, Span span, int t) {
  return span.first < t + 32 && t < span.end ? load_floats(memory) : broadcast_float(0);
}
UNWARP_DEVICE Doubles load_some_doubles(const double* memory, Span span, int t) {
  return span.first < t + 16 && t < span.end ? load_doubles(memory) : vec_svbcast(0.0);
}

/* How scalar code reaches one element of vector memory. */
UNWARP_DEVICE float read_lane_float(const float* memory) {
  const union {
    unsigned bits;
    float value;
  } lane = {first_word(memory)};
  return lane.value;
}
UNWARP_DEVICE double read_lane_double(const double* memory) {
  const union {
    unsigned long bits;
    double value;
  } lane = {first_word(memory)};
  return lane.value;
}
UNWARP_DEVICE void write_lane_float(const char* masks, float* memory, float value) {
  const int skew = vector_skew(memory);
  store_part(masks, (char*)memory - skew, (Words)broadcast_float(value), skew, skew + 4);
}
UNWARP_DEVICE void write_lane_double(const char* masks, double* memory, double value) {
  store_part(masks, (char*)memory, (Words)vec_svbcast(value), 0, 8);
}

/* No DMA joins scalar memory to vector memory, so these go through the SVR, a vector at a time. */
#define UNWARP_EACH_WORD(move)                                                             \
  move(0) move(1) move(2) move(3) move(4) move(5) move(6) move(7) move(8) move(9) move(10) \
      move(11) move(12) move(13) move(14) move(15)

UNWARP_DEVICE_CALL void from_vector_memory(const void* source, void* target, int bytes) {
  for (int done = 0; done < bytes; done += UNWARP_VECTOR_BYTES) {
    long* words = (long*)((char*)target + done);
    mov_to_svr_v16df((Doubles)words_at((const char*)source + done));
#define UNWARP_READ(n) words[n] = mov_from_svr##n();
    UNWARP_EACH_WORD(UNWARP_READ)
#undef UNWARP_READ
  }
}

UNWARP_DEVICE_CALL void to_vector_memory(const void* source, void* target, int bytes) {
  for (int done = 0; done < bytes; done += UNWARP_VECTOR_BYTES) {
    const long* words = (const long*)((const char*)source + done);
#define UNWARP_WRITE(n) mov_to_svr##n(words[n]);
    UNWARP_EACH_WORD(UNWARP_WRITE)
#undef UNWARP_WRITE
    set_words((char*)target + done, (Words)mov_from_svr_v16df());
  }
}

#undef UNWARP_EACH_WORD

#endif
