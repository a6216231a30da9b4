/* A cache serves the accesses to one buffer that no tile can. It stays right without hearing from
   other cores, since none of them changes what this one reads, and it writes back only the bytes
   that were stored. */
#ifndef UNWARP_SCRATCHPAD_CACHES_H
#define UNWARP_SCRATCHPAD_CACHES_H

#define UNWARP_HINTS 8

typedef struct Tag {
  unsigned long long address; /* of the line's first byte */
  short dirty_first, dirty_end;
  bool is_filled;
} Tag;

typedef struct Cache {
  Tag* tags;
  char* lines;
  int line_count, line_bytes;        /* the bytes are a power of two */
  UNWARP_GLOBAL char *begin, *end;   /* of the allocation */
  UNWARP_SHARED char* table;         /* a copy of all that, or null */
  unsigned char hints[UNWARP_HINTS]; /* the line that each place in the kernel last used */
  int victim;
  int accesses, fills, bypasses;
} Cache;

UNWARP_DEVICE Cache cache_of(Tag* tags, int line_count, void* lines, int line_bytes,
                             UNWARP_GLOBAL char* pointer, Extent extent) {
  const Tag unused = {1ull << 63, 0, 0, false};
  for (int line = 0; line < line_count; ++line) tags[line] = unused;
  const Cache cache = {tags,
                       (char*)lines,
                       line_count,
                       line_bytes,
                       pointer - extent.before,
                       pointer + extent.after,
                       0,
                       {0},
                       0,
                       0,
                       0,
                       0};
  return cache;
}

UNWARP_DEVICE void clean_line(Cache* cache, int line) {
  Tag* tag = &cache->tags[line];
  if (tag->dirty_first == tag->dirty_end) return;
  copy_out(cache->lines + line * cache->line_bytes + tag->dirty_first,
           (UNWARP_GLOBAL char*)tag->address + tag->dirty_first, tag->dirty_end - tag->dirty_first);
  tag->dirty_first = tag->dirty_end = 0;
}

UNWARP_DEVICE void flush(Cache* cache) {
  for (int line = 0; line < cache->line_count; ++line) clean_line(cache, line);
}

/* Where lines are hardly ever used again, most misses go around the cache. */
UNWARP_DEVICE bool is_worth_a_line(Cache* cache) {
  if (cache->bypasses > 0) return --cache->bypasses, false;
  if (++cache->fills < 2 * cache->line_count + 16) return true;
  if (cache->accesses < 3 * cache->fills) cache->bypasses = 16 * cache->fills;
  cache->accesses = cache->fills = 0;
  return true;
}

UNWARP_DEVICE bool is_hinted(const Cache* cache, int line) {
  for (int hint = 0; hint < UNWARP_HINTS; ++hint)
    if (cache->hints[hint] == line) return true;
  return false;
}

/* Finds or makes the line, or gives -1. Threads tend to use lines in the order of their making. */
UNWARP_DEVICE_CALL int find_line(Cache* cache, int hint, UNWARP_GLOBAL char* address) {
  const unsigned long long wanted = (unsigned long long)address & -(long long)cache->line_bytes;
  for (int tried = 0, line = cache->hints[hint]; tried < cache->line_count; ++tried) {
    if (++line == cache->line_count) line = 0;
    if (cache->tags[line].address == wanted) return cache->hints[hint] = line;
  }
  if (address < cache->begin || address >= cache->end || !is_worth_a_line(cache)) return -1;
  for (int tried = 0; tried < cache->line_count; ++tried) {
    if (++cache->victim == cache->line_count) cache->victim = 0;
    if (!is_hinted(cache, cache->victim)) break;
  }
  clean_line(cache, cache->victim);
  cache->tags[cache->victim].address = wanted, cache->tags[cache->victim].is_filled = false;
  return cache->hints[hint] = cache->victim;
}

UNWARP_DEVICE int line_of(Cache* cache, int hint, UNWARP_GLOBAL char* address) {
  const int line = cache->hints[hint];
  ++cache->accesses;
  const bool holds =
      (unsigned long long)address - cache->tags[line].address < (unsigned)cache->line_bytes;
  return holds ? line : find_line(cache, hint, address);
}

UNWARP_DEVICE_CALL void fill_line(Cache* cache, int line) {
  clean_line(cache, line);
  UNWARP_GLOBAL char* start = (UNWARP_GLOBAL char*)cache->tags[line].address;
  const int first = max_long(cache->begin - start, 0);
  const int end = min_long(cache->end - start, cache->line_bytes);
  copy_in(start + first, cache->lines + line * cache->line_bytes + first, end - first);
  cache->tags[line].is_filled = true;
}

/* Where to read the address's contents, or null if they are only in global memory. */
UNWARP_DEVICE const char* readable(Cache* cache, int hint, UNWARP_GLOBAL char* address) {
  const int line = line_of(cache, hint, address);
  if (line < 0) return 0;
  if (!cache->tags[line].is_filled) fill_line(cache, line);
  return cache->lines + line * cache->line_bytes +
         (int)((unsigned long long)address & (cache->line_bytes - 1));
}

/* Where to store them. A line remembers one stretch of stored bytes. */
UNWARP_DEVICE char* writable(Cache* cache, int hint, UNWARP_GLOBAL char* address, int bytes) {
  const int line = line_of(cache, hint, address);
  if (line < 0 || address + bytes > cache->end) return 0;
  Tag* tag = &cache->tags[line];
  const int first = (unsigned long long)address & (cache->line_bytes - 1), end = first + bytes;
  if (end < tag->dirty_first || first > tag->dirty_end) clean_line(cache, line);
  const bool is_clean = tag->dirty_first == tag->dirty_end;
  tag->dirty_first = is_clean ? first : min_int(tag->dirty_first, first);
  tag->dirty_end = is_clean ? end : max_int(tag->dirty_end, end);
  return cache->lines + line * cache->line_bytes + first;
}

#endif
