// Notices operations whose result a GPU defines and C++ does not. After one, the reference may be
// wrong. The compiler's undefined-behaviour sanitizer calls these handlers.
#include <unwarp/cuda/faults.hpp>

#include "reports.hpp"
#include "worker.hpp"

namespace unwarp::tools {

// How the data of each handler starts.
struct SourceLocation {
  const char* file;
  unsigned line, column;
};

// Each OS thread reports one operation in each run.
static void report_undefined(const char* operation, const SourceLocation& location) {
  thread_local unsigned reported_run = 0;
  if (reported_run == run_number) return;
  reported_run = run_number;
  report(Json()
             .add("code", "undefined")
             .add("operation", operation)
             .add("file", location.file)
             .add("line", location.line));
}

extern "C" {

void __ubsan_handle_float_cast_overflow(const SourceLocation* location, void*) {
  report_undefined("a conversion that is out of range", *location);
}

void __ubsan_handle_shift_out_of_bounds(const SourceLocation* location, void*, void*) {
  report_undefined("a shift by the type's width or more", *location);
}

// The division itself would end the process.
void __ubsan_handle_divrem_overflow(const SourceLocation* location, void*, void*) {
  report_undefined("an integer division by zero", *location);
  current_worker->end_thread();
  unwarp_trap();
}
}

}  // namespace unwarp::tools
