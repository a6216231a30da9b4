// How one thread reaches global memory where no tile serves it, and the typed forms of streams.
#ifndef UNWARP_XPU_ACCESSES_HPP
#define UNWARP_XPU_ACCESSES_HPP

namespace unwarp::scratchpad {

template <class T>
struct Exactly {
  using Type = T;
};

UNWARP_DEVICE _global_ptr_ char* bytes_at(_global_ptr_ void* pointer) {
  return (_global_ptr_ char*)pointer;
}

template <class T>
UNWARP_DEVICE T load(_global_ptr_ T* address) {
  T value;
  GM2LM(address, &value, sizeof value);
  return value;
}

template <class T>
UNWARP_DEVICE void store(_global_ptr_ T* address, typename Exactly<T>::Type value) {
  copy_out(&value, bytes_at(address), sizeof value);
}

template <class T>
UNWARP_DEVICE _global_ptr_ T* on_device(Addresses* addresses, _global_ptr_ T* pointer) {
  return (_global_ptr_ T*)device_address(addresses, bytes_at(pointer));
}

// Pointers that may lead into any memory.

template <class T>
UNWARP_DEVICE _global_ptr_ T* from_local(T* pointer) {
  return (_global_ptr_ T*)(pointer ? local_tag + (size_t)pointer : 0);
}

template <class T>
UNWARP_DEVICE _global_ptr_ T* from_shared(_shared_ptr_ T* pointer) {
  return (_global_ptr_ T*)(pointer ? shared_tag + (size_t)pointer : 0);
}

UNWARP_DEVICE bool is_local(_global_ptr_ void* pointer) { return (Word)pointer >> 62 == 1; }
UNWARP_DEVICE bool is_shared(_global_ptr_ void* pointer) { return (Word)pointer >> 62 == 2; }

template <class T>
UNWARP_DEVICE T* as_local(_global_ptr_ T* pointer) {
  return (T*)(size_t)((Word)pointer & ~local_tag);
}

template <class T>
UNWARP_DEVICE _shared_ptr_ T* as_shared(_global_ptr_ T* pointer) {
  return (_shared_ptr_ T*)(size_t)((Word)pointer & ~shared_tag);
}

template <class T>
UNWARP_DEVICE T load_any(_global_ptr_ T* address) {
  if (is_local(address)) return *as_local(address);
  if (is_shared(address)) return *as_shared(address);
  return load(address);
}

template <class T>
UNWARP_DEVICE void store_any(_global_ptr_ T* address, typename Exactly<T>::Type value) {
  if (is_local(address))
    *as_local(address) = value;
  else if (is_shared(address))
    *as_shared(address) = value;
  else
    store(address, value);
}

UNWARP_DEVICE Slice open_slice(_shared_ptr_ char* memory, const Grid* grid) {
  return slice_at(memory + grid->slice_start + core_id() * grid->slice_bytes, grid);
}

// Caches.

template <class Lines, int Count>
UNWARP_DEVICE Cache open_cache(Tag (&tags)[Count], Lines (&lines)[Count],
                               _global_ptr_ void* pointer, Extent extent) {
  return cache_of(tags, Count, lines, sizeof(Lines), bytes_at(pointer), extent);
}

// Every core of the cluster calls this for each table, and then `share_tables`.
UNWARP_DEVICE void load_table(Cache* cache, _shared_ptr_ char* memory, Extent extent) {
  if (extent.copy < 0) return;
  cache->table = memory + extent.copy;
  if (core_id() == 0) GM2SM(cache->begin, cache->table, extent.before + extent.after);
}

UNWARP_DEVICE void share_tables() { mfence(), sync_all(); }

template <class T>
UNWARP_DEVICE T read_cached(Cache* cache, int hint, _global_ptr_ T* address) {
  _global_ptr_ char* first = bytes_at(address);
  if (cache->table && first >= cache->begin && first < cache->end)
    return *(_shared_ptr_ T*)(cache->table + (first - cache->begin));
  const char* copy = readable(cache, hint, first);
  return copy ? *(const T*)copy : load(address);
}

template <class T>
UNWARP_DEVICE void write_cached(Cache* cache, int hint, _global_ptr_ T* address,
                                typename Exactly<T>::Type value) {
  if (char* copy = writable(cache, hint, bytes_at(address), sizeof value))
    *(T*)copy = value;
  else
    store(address, value);
}

// Streams. Here spans count elements.

template <class T, int Count, int Length>
UNWARP_DEVICE Stream open_stream(Engine* engine, Line (&lines)[Count], T (&tiles)[Count][Length],
                                 int front, _global_ptr_ void* pointer, Extent extent) {
  return stream_of(engine, lines, Count, tiles, sizeof tiles[0], front * sizeof(T), false,
                   bytes_at(pointer), extent);
}

template <class T>
UNWARP_DEVICE T* fetch(Stream* stream, _global_ptr_ T* origin, Span span) {
  return (T*)fetch_bytes(stream, bytes_at(origin), in_bytes(span, sizeof(T)));
}

template <class T>
UNWARP_DEVICE T* claim(Stream* stream, _global_ptr_ T* origin) {
  return (T*)claim_bytes(stream, bytes_at(origin));
}

template <class T>
UNWARP_DEVICE void send(Stream* stream, const T* tile, Span span) {
  send_bytes(stream, tile, in_bytes(span, sizeof(T)));
}

template <class T>
UNWARP_DEVICE void store_marked(const T* tile, const bool* marks, _global_ptr_ T* origin,
                                int count) {
  mfence_lm();
  for (Span run = marked_run(marks, 0, count); !is_empty(run);
       run = marked_run(marks, run.end, count))
    LM2GM(tile + run.first, origin + run.first, length(run) * sizeof(T));
}

}  // namespace unwarp::scratchpad

#endif
