/* What device code may tell an emulator. For any other compilation these expand to nothing. */
#ifndef UNWARP_EMULATION_H
#define UNWARP_EMULATION_H

#if defined(__SANITIZE_THREAD__)
#define UNWARP_HAS_HOOKS 1
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define UNWARP_HAS_HOOKS 1
#endif
#endif

#if defined(UNWARP_HAS_HOOKS) && !defined(UNWARP_INSTRUMENTED)

#ifdef __cplusplus
extern "C" {
#endif
/* Gives what unwarp_unwatch needs to end the watch. */
int unwarp_watch(void* start, __SIZE_TYPE__ bytes, const char* name, int is_for_group)
    __attribute__((nothrow));
void unwarp_unwatch(const int* token) __attribute__((nothrow));
#ifdef __cplusplus
}
#endif

#define UNWARP_WATCH_TOKEN(number) unwarp_watched_##number
#define UNWARP_WATCH_AS(object, name, is_for_group, number)                               \
  const int UNWARP_WATCH_TOKEN(number) __attribute__((cleanup(unwarp_unwatch), unused)) = \
      unwarp_watch((void*)&(object), sizeof(object), name, is_for_group)

/* After a declaration: gives the emulator the object's name, bounds and line until the scope ends.
 */
#define UNWARP_WATCH(object) UNWARP_WATCH_AS(object, #object, 0, __COUNTER__)
/* The same for an object of which each group of cores has an instance. */
#define UNWARP_WATCH_GROUP(object) UNWARP_WATCH_AS(object, #object, 1, __COUNTER__)

/* For a function that stands for one instruction of the device: its own accesses are not checked,
   and its arithmetic is not counted. It must call nothing that is instrumented. Where the compiler
   cannot leave out the coverage hook, a name that contains `uncounted` has the same effect. */
#if defined(__clang__) && __clang_major__ >= 13
#define UNWARP_UNCOUNTED __attribute__((noinline, no_sanitize("thread", "coverage")))
#elif !defined(__clang__) && __GNUC__ >= 12
#define UNWARP_UNCOUNTED __attribute__((noinline, no_sanitize("thread"), no_sanitize_coverage))
#else
#define UNWARP_UNCOUNTED __attribute__((noinline, no_sanitize("thread")))
#endif

#else

#define UNWARP_WATCH(object) ((void)0)
#define UNWARP_WATCH_GROUP(object) ((void)0)
#define UNWARP_UNCOUNTED

#endif

#endif
