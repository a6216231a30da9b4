#include "programs.hpp"

#include <algorithm>

#include "modules.hpp"

namespace unwarp::emulation::mt3000 {
namespace {

using Kernel = unwarp_mt3000_kernel;

// "gemm" for both "src/gemm.dev.c" and "./gemm.dev.dat".
std::string stem_of(const std::string& path) {
  const std::string name = path.substr(path.rfind('/') + 1);
  return name.substr(0, name.find('.'));
}

std::string module_of(const void* address) {
  const auto module = module_at(address_of(address));
  return module ? module->path : "";
}

template <class Suits>
void prefer(std::vector<const Kernel*>& kernels, Suits suits) {
  if (kernels.size() < 2) return;
  const auto end = std::stable_partition(kernels.begin(), kernels.end(), suits);
  if (end != kernels.begin()) kernels.erase(end, kernels.end());
}

}  // namespace

void Programs::remove(const Kernel* kernel) {
  kernels_.erase(std::remove(kernels_.begin(), kernels_.end(), kernel), kernels_.end());
  gsm_.erase(kernel->gsm_start);
}

std::vector<const Kernel*> Programs::find(const std::string& name, const void* module,
                                          const std::string& image) const {
  std::vector<const Kernel*> found;
  for (const Kernel* kernel : kernels_)
    if (name == kernel->name) found.push_back(kernel);
  prefer(found, [&](const Kernel* kernel) { return module_of(kernel) == module_of(module); });
  prefer(found, [&](const Kernel* kernel) { return stem_of(kernel->file) == stem_of(image); });
  return found;
}

bool Programs::has_image(const std::string& path) const {
  const size_t dot = path.rfind('.');
  if (dot == path.npos || path.substr(dot) != ".dat") return false;
  return std::any_of(kernels_.begin(), kernels_.end(),
                     [&](const Kernel* kernel) { return stem_of(kernel->file) == stem_of(path); });
}

void Programs::lend_gsm(const Kernel& kernel, int cluster) {
  Gsm& gsm = gsm_[kernel.gsm_start];
  if (gsm.cluster == cluster) return;
  if (gsm.cluster >= 0) gsm.contents[gsm.cluster].assign(kernel.gsm_start, kernel.gsm_end);
  gsm.cluster = cluster;
  // At first there is nothing to restore, and initialisers have no effect on the device.
  std::fill(kernel.gsm_start, kernel.gsm_end, poison_byte);
  std::copy(gsm.contents[cluster].begin(), gsm.contents[cluster].end(), kernel.gsm_start);
}

}  // namespace unwarp::emulation::mt3000
