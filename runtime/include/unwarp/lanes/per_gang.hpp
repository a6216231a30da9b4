// Storage for values that outlive a phase. It can be far larger than a thread's stack.
#ifndef UNWARP_LANES_PER_GANG_HPP
#define UNWARP_LANES_PER_GANG_HPP

#include <new>

#include "config.hpp"

namespace unwarp::lanes {
namespace detail {

// A stack of bytes for each OS thread. It grows by adding chunks, so nothing in it moves, and it
// keeps them for the next block.
class Arena {
  struct Chunk {
    Chunk* next;
    std::uintptr_t end;
  };

 public:
  struct Position {
    Chunk* chunk;
    std::uintptr_t free, end;
  };

  // Everything taken since is released by assigning an earlier position.
  static inline thread_local Position top{};

  UNWARP_LANE_OP static void* take(std::size_t bytes, std::size_t alignment) {
    // The slack of a whole alignment also keeps arrays of 4 KB from sharing their cache sets.
    const std::size_t padded = bytes + alignment;
    if (!UNWARP_LIKELY(top.end - top.free >= padded)) move_to_chunk_of(padded);
    const std::uintptr_t start = (top.free + alignment) & ~(alignment - 1);
    top.free = start + bytes;
    return reinterpret_cast<void*>(start);
  }

 private:
  struct Chunks {
    Chunk* first = nullptr;

    ~Chunks() {
      while (first) ::operator delete(std::exchange(first, first->next));
    }
  };

  static std::uintptr_t start_of(Chunk* chunk) {
    return reinterpret_cast<std::uintptr_t>(chunk + 1);
  }

  UNWARP_OUT_OF_LINE void move_to_chunk_of(std::size_t bytes) {
    constexpr std::size_t smallest_chunk = 256 * 1024;
    static thread_local Chunks chunks;
    Chunk** link = top.chunk ? &top.chunk->next : &chunks.first;
    while (*link && (*link)->end - start_of(*link) < bytes) link = &(*link)->next;
    if (!*link) {
      const std::size_t size = 2 * bytes + smallest_chunk;
      *link = new (::operator new(sizeof(Chunk) + size)) Chunk{};
      (*link)->end = start_of(*link) + size;
    }
    top = {*link, start_of(*link), (*link)->end};
  }
};

}  // namespace detail

// One uninitialised T for each gang of a block. Use it only as a local variable.
template <class T>
class PerGang {
  static_assert(std::is_trivially_destructible_v<T>);

 public:
  template <class Gangs>
  UNWARP_LANE_OP explicit PerGang(const Gangs& gangs)
      : before_(detail::Arena::top),
        items_(static_cast<T*>(detail::Arena::take(gangs.size() * sizeof(T), alignment))) {}

  PerGang(const PerGang&) = delete;
  PerGang& operator=(const PerGang&) = delete;
  UNWARP_LANE_OP ~PerGang() { detail::Arena::top = before_; }

  template <class Gang>
  UNWARP_LANE_OP T& operator[](const Gang& gang) const {
    return items_[gang.number];
  }

 private:
  static constexpr std::size_t cache_line = 64;
  static constexpr std::size_t alignment = alignof(T) > cache_line ? alignof(T) : cache_line;

  detail::Arena::Position before_;
  T* items_;
};

}  // namespace unwarp::lanes

#endif
