// Moves a local to where the sanitizer knows its bounds, and which of its bytes are set.
//
//   int a[4];   is written   int UNWARP_LOCAL(a)[4]; UNWARP_GUARD(a, false)
#ifndef UNWARP_REFERENCE_LOCALS_HPP
#define UNWARP_REFERENCE_LOCALS_HPP

#include <cstddef>
#include <type_traits>

namespace unwarp::reference {

// Gives the new place, or `original` if the local stays where it is.
void* guard_local(const volatile void* original, size_t bytes, const char* name,
                  bool is_set) noexcept;
void release_local(const volatile void* place) noexcept;

template <class Declared>
struct Guard {
  using Object = std::remove_reference_t<Declared>;
  static constexpr bool can_move = std::is_trivially_copyable_v<Declared>;

  Guard(Object& original, const char* name, bool is_set) : object(__builtin_addressof(original)) {
    if constexpr (can_move)
      object = static_cast<Object*>(guard_local(object, sizeof(Object), name, is_set));
  }
  Guard(const Guard&) = delete;
  ~Guard() {
    if constexpr (can_move) release_local(object);
  }

  Object* object;
};

// GCC lets a call return a class straight into memory, where no hook sees it. This makes it a copy.
template <class Result>
constexpr Result&& returned(Result&& result) {
  return static_cast<Result&&>(result);
}

}  // namespace unwarp::reference

#ifdef UNWARP_SANITIZE
#define UNWARP_LOCAL(name) unwarp_original_##name
#define UNWARP_GUARD(name, is_set) \
  ::unwarp::reference::Guard<decltype(unwarp_original_##name)> unwarp_guard_##name( \
      unwarp_original_##name, #name, is_set); \
  auto& name = *unwarp_guard_##name.object;
#define UNWARP_RETURNED(...) ::unwarp::reference::returned(__VA_ARGS__)
#else
#define UNWARP_LOCAL(name) name
#define UNWARP_GUARD(name, is_set)
#define UNWARP_RETURNED(...) __VA_ARGS__
#endif

#endif
