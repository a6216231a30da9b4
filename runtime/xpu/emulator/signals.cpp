#include "signals.hpp"

#include <signal.h>
#include <ucontext.h>

#include "core.hpp"
#include "global_memory.hpp"
#include "rules.hpp"

namespace unwarp::xpu::emulator {
namespace {

using namespace emulation;

struct sigaction earlier_segv, earlier_fpe;

// One past the instruction's first byte, as if it were a call that had returned.
Site interrupted_site([[maybe_unused]] const void* context) {
#if defined(__x86_64__)
  return static_cast<const ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP] + 1;
#elif defined(__aarch64__)
  return static_cast<const ucontext_t*>(context)->uc_mcontext.pc + 1;
#else
  return 0;
#endif
}

void pass_on(const struct sigaction& earlier, int number, siginfo_t* details, void* context) {
  if (earlier.sa_flags & SA_SIGINFO) return earlier.sa_sigaction(number, details, context);
  sigaction(number, &earlier, nullptr);
  raise(number);
}

void on_bad_access(int number, siginfo_t* details, void* context) {
  const uintptr_t address = address_of(details->si_addr);
  if (details->si_code <= 0 || !device().memory.claims(address))
    return pass_on(earlier_segv, number, details, context);
  const Site site = interrupted_site(context);
  if (current_core)
    current_core->fail(rules::global_overflow,
                       {"a library call ran outside the allocations", {}, site});
  report_on_host(rules::device_pointer, {text("host code touched device memory, at %#zx", address)},
                 site);
}

void on_bad_division(int number, siginfo_t* details, void* context) {
  if (!current_core) return pass_on(earlier_fpe, number, details, context);
  current_core->fail(
      rules::integer_division,
      {"an integer division by zero, or one that overflows", {}, interrupted_site(context)});
}

void install(int number, void (*handler)(int, siginfo_t*, void*), struct sigaction& earlier) {
  struct sigaction action = {};
  action.sa_sigaction = handler;
  // An abandoned launch never returns from the handler, which would leave the signal blocked.
  action.sa_flags = SA_SIGINFO | SA_NODEFER;
  sigaction(number, &action, &earlier);
}

}  // namespace

void explain_signals() {
  install(SIGSEGV, on_bad_access, earlier_segv);
  install(SIGFPE, on_bad_division, earlier_fpe);
}

}  // namespace unwarp::xpu::emulator
