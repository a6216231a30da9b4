// The entry points of a reference library.
#include <cstring>
#include <unordered_map>
#include <unwarp/reference.hpp>

#include "errors.hpp"
#include "fibers.hpp"
#include "reports.hpp"
#include "unwarp/reference.h"

namespace unwarp::tools {
namespace {

struct Body {
  const void* function;
  unwarp_caller caller;
};

using Instances = std::unordered_map<const void*, Body>;

void (*send_report)(const char*) = nullptr;

Body find_body(const char* name) {
  for (size_t number = 0; const unwarp_named_kernel* kernel = unwarp_kernel_at(number); ++number) {
    if (std::strcmp(kernel->name, name) != 0) continue;
    if (kernel->caller) return {kernel->key, kernel->caller};
    return runtime::global<Instances>().at(kernel->key);
  }
  runtime::fatal("the reference has no kernel '%s'", name);
}

int run(const unwarp_reference_run* run) {
  ++run_number;
  const Body body = find_body(run->kernel);
  auto thread = [&] { body.caller(body.function, run->arguments); };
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

void unwarp::reference::bind_instance(const InstanceKey& key, const void* kernel,
                                      unwarp_caller caller) {
  runtime::global<Instances>().emplace(&key, Body{kernel, caller});
}

extern "C" const unwarp_reference unwarp_reference_library = {
    [](void (*report)(const char*)) { send_report = report; }, unwarp_variable_at, run, position,
    nullptr};
