// The entry points of a reference library.
#include <cstring>
#include <unwarp/reference.hpp>

#include "errors.hpp"
#include "fibers.hpp"
#include "reports.hpp"
#include "unwarp/reference.h"

namespace unwarp::tools {
namespace {

void (*send_report)(const char*) = nullptr;

const unwarp_named_kernel& find_kernel(const char* name) {
  for (size_t number = 0; const unwarp_named_kernel* kernel = unwarp_kernel_at(number); ++number)
    if (std::strcmp(kernel->name, name) == 0) return *kernel;
  runtime::fatal("the reference has no kernel '%s'", name);
}

int run(const unwarp_reference_run* run) {
  ++run_number;
  const unwarp_named_kernel& kernel = find_kernel(run->kernel);
  auto thread = [&] { kernel.caller(kernel.key, run->arguments); };
  void (*run_thread)(void*) = [](void* context) { (*static_cast<decltype(thread)*>(context))(); };
  runtime::run_on_fibers({run->grid, run->block, run_thread, &thread, run->order});
  return unwarp_exchange_fault(cudaSuccess);
}

int position(unwarp_dim3* block, unwarp_dim3* thread) {
  *block = {blockIdx.x, blockIdx.y, blockIdx.z};
  *thread = {threadIdx.x, threadIdx.y, threadIdx.z};
  return unwarp_on_fiber();
}

}  // namespace

void report(const Json& finding) { send_report(finding.text().c_str()); }

}  // namespace unwarp::tools

using namespace unwarp::tools;

extern "C" const unwarp_reference unwarp_reference_library = {
    [](void (*report)(const char*)) { send_report = report; }, unwarp_variable_at, run, position,
    nullptr};
