#include "image.hpp"

#include <link.h>

#include <algorithm>

#include "unwarp/fibers.h"

namespace unwarp::tools {
namespace {

struct Module {
  uintptr_t sought;
  std::vector<Segment> segments;
  Segment storage;
};

Module module_at(uintptr_t address) {
  const auto search = [](dl_phdr_info* loaded, size_t, void* context) -> int {
    Module& module = *static_cast<Module*>(context);
    for (int number = 0; number < loaded->dlpi_phnum; ++number) {
      const auto& header = loaded->dlpi_phdr[number];
      if (header.p_type == PT_LOAD)
        module.segments.push_back(
            {loaded->dlpi_addr + header.p_vaddr, header.p_memsz, (header.p_flags & PF_W) != 0});
      if (header.p_type == PT_TLS)
        module.storage = {reinterpret_cast<uintptr_t>(loaded->dlpi_tls_data), header.p_memsz, true};
    }
    const auto holds = [&](const Segment& segment) { return segment.holds(module.sought); };
    if (std::any_of(module.segments.begin(), module.segments.end(), holds)) return 1;
    module.segments.clear();
    return 0;
  };
  Module module = {address, {}, {}};
  dl_iterate_phdr(search, &module);
  return module;
}

Module library() { return module_at(reinterpret_cast<uintptr_t>(&module_at)); }

}  // namespace

std::vector<Segment> segments_around(uintptr_t address) { return module_at(address).segments; }

std::vector<Segment> library_segments() { return library().segments; }

Segment thread_local_storage() {
  (void)*static_cast<volatile int*>(&unwarp_spin_budget);  // It is allocated on first use.
  return library().storage;
}

}  // namespace unwarp::tools
