#include "catalog.hpp"

#include <deque>
#include <mutex>
#include <unordered_map>

#include "errors.hpp"

namespace unwarp::runtime {
namespace {

template <class Record>
class Shelf {
 public:
  void add(const void* key, const Record& record) {
    std::lock_guard lock(mutex_);
    if (numbers_.emplace(key, records_.size()).second) records_.push_back(record);
  }

  const Record* at(size_t number) {
    std::lock_guard lock(mutex_);
    return number < records_.size() ? &records_[number] : nullptr;
  }

  const Record* find(const void* key) {
    std::lock_guard lock(mutex_);
    const auto found = numbers_.find(key);
    return found == numbers_.end() ? nullptr : &records_[found->second];
  }

 private:
  std::mutex mutex_;
  std::deque<Record> records_;
  std::unordered_map<const void*, size_t> numbers_;
};

auto& kernels() { return global<Shelf<unwarp_named_kernel>>(); }
auto& variables() { return global<Shelf<unwarp_named_variable>>(); }

}  // namespace

const char* kernel_name(const void* key) {
  const unwarp_named_kernel* kernel = kernels().find(key);
  return kernel ? kernel->name : nullptr;
}

}  // namespace unwarp::runtime

using namespace unwarp::runtime;

void unwarp_publish_kernel(const unwarp_named_kernel* kernel) {
  kernels().add(kernel->key, *kernel);
}

void unwarp_publish_variable(const unwarp_named_variable* variable) {
  variables().add(variable->address, *variable);
}

const unwarp_named_kernel* unwarp_kernel_at(size_t number) { return kernels().at(number); }
const unwarp_named_variable* unwarp_variable_at(size_t number) { return variables().at(number); }
