#include "modules.hpp"

#include <link.h>
#include <pthread.h>
#include <unistd.h>

namespace unwarp::emulation {
namespace {

using Segment = ElfW(Phdr);

// Calls `visit(module, segment)` until it returns true.
template <class Visit>
void find_segment(Visit visit) {
  const auto visit_module = [](dl_phdr_info* module, size_t, void* context) -> int {
    for (int number = 0; number < module->dlpi_phnum; ++number)
      if ((*static_cast<Visit*>(context))(*module, module->dlpi_phdr[number])) return true;
    return false;
  };
  dl_iterate_phdr(visit_module, &visit);
}

Range range_of(const dl_phdr_info& module, const Segment& segment) {
  return {module.dlpi_addr + segment.p_vaddr, segment.p_memsz};
}

bool loads(const dl_phdr_info& module, const Segment& segment, uintptr_t address) {
  return segment.p_type == PT_LOAD && range_of(module, segment).contains(address);
}

// glibc takes thread-local variables out of each new thread's stack, and shared arrays are such.
__attribute__((constructor)) void enlarge_default_stacks() {
  size_t thread_local_bytes = 0;
  find_segment([&](const dl_phdr_info&, const Segment& segment) {
    if (segment.p_type == PT_TLS) thread_local_bytes += segment.p_memsz;
    return false;
  });
  pthread_attr_t attributes;
  if (pthread_getattr_default_np(&attributes) != 0) return;
  size_t stack_bytes;
  pthread_attr_getstacksize(&attributes, &stack_bytes);
  pthread_attr_setstacksize(&attributes, stack_bytes + (thread_local_bytes | 0xffff) + 1);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

}  // namespace

std::optional<Module> module_at(uintptr_t address) {
  std::optional<Module> found;
  find_segment([&](const dl_phdr_info& module, const Segment& segment) {
    if (!loads(module, segment, address)) return false;
    // The executable has no name here, and `self` would mean another process to a child.
    const std::string path =
        *module.dlpi_name ? module.dlpi_name : "/proc/" + std::to_string(getpid()) + "/exe";
    found = Module{path, module.dlpi_addr, range_of(module, segment)};
    return true;
  });
  return found;
}

Range constants_at(uintptr_t address) {
  Range found;
  find_segment([&](const dl_phdr_info& module, const Segment& segment) {
    const bool is_constant =
        segment.p_type == PT_GNU_RELRO || (segment.p_type == PT_LOAD && !(segment.p_flags & PF_W));
    if (is_constant && range_of(module, segment).contains(address))
      found = range_of(module, segment);
    return found.bytes != 0;
  });
  return found;
}

Range thread_locals_of(uintptr_t code) {
  Range found;
  find_segment([&](const dl_phdr_info& module, const Segment& segment) {
    if (!loads(module, segment, code)) return false;
    for (int number = 0; number < module.dlpi_phnum; ++number)
      if (module.dlpi_phdr[number].p_type == PT_TLS && module.dlpi_tls_data)
        found = {address_of(module.dlpi_tls_data), module.dlpi_phdr[number].p_memsz};
    return true;
  });
  return found;
}

}  // namespace unwarp::emulation
