#include "catalog.hpp"

#include <deque>
#include <map>

#include "../common/lasting.hpp"
#include "unwarp/catalog.h"

namespace unwarp::tools {
namespace {

struct Catalog {
  std::map<const void*, NamedKernel> by_stub;
  std::deque<unwarp_named_kernel> in_order;
  std::vector<NamedVariable> variables;
};

}  // namespace

void publish(const NamedKernel& kernel) {
  Catalog& catalog = lasting<Catalog>();
  if (catalog.by_stub.emplace(kernel.stub, kernel).second)
    catalog.in_order.push_back({kernel.key, kernel.stub, nullptr});
}

void publish(const NamedVariable& variable) { lasting<Catalog>().variables.push_back(variable); }

const NamedKernel* kernel_with_stub(const void* stub) {
  const auto& by_stub = lasting<Catalog>().by_stub;
  const auto found = by_stub.find(stub);
  return found == by_stub.end() ? nullptr : &found->second;
}

const std::vector<NamedVariable>& named_variables() { return lasting<Catalog>().variables; }

}  // namespace unwarp::tools

// As in unwarp's runtime, because the signal handler tells a kernel by its number.
const unwarp_named_kernel* unwarp_kernel_at(size_t number) {
  const auto& kernels = unwarp::tools::lasting<unwarp::tools::Catalog>().in_order;
  return number < kernels.size() ? &kernels[number] : nullptr;
}
