#include "host_threads.hpp"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>

#include <atomic>

namespace unwarp::tools {
namespace {

constexpr size_t spare_stack_bytes = 256 << 10;

std::atomic<int> own_threads{0};

struct Start {
  void* (*function)(void*);
  void* argument;
  bool is_own;

  ~Start() { own_threads -= is_own; }
};

void* enter(void* address) {
  // Ends with the thread, even if that calls pthread_exit.
  struct Owner {
    Start* start;
    ~Owner() { delete start; }
  } owner = {static_cast<Start*>(address)};
  add_spare_stack();
  return owner.start->function(owner.start->argument);
}

void remove_spare_stack(void* memory) {
  const stack_t none = {nullptr, SS_DISABLE, 0};
  sigaltstack(&none, nullptr);
  munmap(memory, spare_stack_bytes);
}

}  // namespace

bool has_other_threads() { return own_threads > 0; }

void add_spare_stack() {
  static const pthread_key_t removed_at_thread_exit = [] {
    pthread_key_t key;
    pthread_key_create(&key, remove_spare_stack);
    return key;
  }();
  void* memory =
      mmap(nullptr, spare_stack_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return;
  const stack_t stack = {memory, 0, spare_stack_bytes};
  sigaltstack(&stack, nullptr);
  pthread_setspecific(removed_at_thread_exit, memory);
}

}  // namespace unwarp::tools

extern "C" int pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                              void* (*function)(void*), void* argument) noexcept {
  using namespace unwarp::tools;
  static const auto create =
      reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"));
  auto* start = new Start{function, argument, !is_launching};
  own_threads += start->is_own;
  const int error = create(thread, attributes, enter, start);
  if (error) delete start;
  return error;
}
