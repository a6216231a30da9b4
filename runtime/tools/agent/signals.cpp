// The handler allocates nothing, since a damaged heap is a common reason to be in it.
#include "signals.hpp"

#include <execinfo.h>
#include <signal.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "channel.hpp"
#include "host_threads.hpp"

namespace unwarp::tools {
namespace {

constexpr int max_frames = 48;

class Line {
 public:
  template <class... Values>
  void print(const char* format, Values... values) {
    const int length = std::snprintf(text_ + length_, sizeof text_ - length_, format, values...);
    length_ = std::min(length_ + length, sizeof text_ - 1);
  }

  void send() const { send_urgently(text_, length_); }

 private:
  char text_[2048];
  size_t length_ = 0;
};

int question_signal() { return SIGRTMAX - 2; }

int kernel_number() {
  for (int number = 0; const unwarp_named_kernel* kernel = unwarp_kernel_at(number); ++number)
    if (kernel->name == running_kernel) return number;
  return -1;
}

size_t stack_pointer([[maybe_unused]] const ucontext_t& context) {
#if defined(__x86_64__)
  return context.uc_mcontext.gregs[REG_RSP];
#elif defined(__aarch64__)
  return context.uc_mcontext.sp;
#else
  return 0;
#endif
}

void report(int number, siginfo_t* details, void* context) {
  if (has_channel()) {
    Line line;
    line.print(R"({"event":"signal","signal":%d,"in_port":%d,"stack_pointer":%zu)", number,
               unwarp_in_kernel(), stack_pointer(*static_cast<ucontext_t*>(context)));
    if (details->si_code > 0 && details->si_code != SI_KERNEL)
      line.print(R"(,"address":%zu)", reinterpret_cast<size_t>(details->si_addr));
    unwarp_dim3 block, thread;
    const bool in_reference = running_reference && running_reference->position(&block, &thread);
    // Other host threads go on during a launch, and what they do is not the kernel's doing.
    if (running_kernel && (is_launching || in_reference || unwarp_in_kernel()))
      line.print(R"(,"kernel":%d)", kernel_number());
    if (in_reference)
      line.print(R"(,"block":[%u,%u,%u],"thread":[%u,%u,%u])", block.x, block.y, block.z, thread.x,
                 thread.y, thread.z);
    // The first two are this handler and the kernel's trampoline.
    void* frames[max_frames];
    const int count = backtrace(frames, max_frames);
    line.print("%s", R"(,"stack":[)");
    for (int frame = 2; frame < count; ++frame)
      line.print("%s%zu", frame > 2 ? "," : "", reinterpret_cast<size_t>(frames[frame]));
    line.print("%s", "]}\n");
    line.send();
  }
  // What the program has printed often explains its end.
  if (ftrylockfile(stdout) == 0) std::fflush(stdout), funlockfile(stdout);
  while (number == question_signal()) pause();
  signal(number, SIG_DFL);
  raise(number);
}

}  // namespace

int report_signals() {
  void* frame;
  backtrace(&frame, 1);  // Its first call loads a library.
  add_spare_stack();
  struct sigaction action = {};
  action.sa_sigaction = report;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, question_signal()})
    sigaction(number, &action, nullptr);
  return question_signal();
}

}  // namespace unwarp::tools
