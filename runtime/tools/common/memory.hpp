// What both agents tell unwarp about the memory of their own process.
#ifndef UNWARP_TOOLS_MEMORY_HPP
#define UNWARP_TOOLS_MEMORY_HPP

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <string>

namespace unwarp::tools {

inline uintptr_t base_of(void* library) {
  link_map* module;
  dlinfo(library, RTLD_DI_LINKMAP, &module);
  return module->l_addr;
}

inline std::string hex(const void* bytes, size_t count) {
  std::string text;
  for (auto* next = static_cast<const unsigned char*>(bytes); count--; ++next)
    text += {"0123456789abcdef"[*next >> 4], "0123456789abcdef"[*next & 15]};
  return text;
}

inline bool is_mapped(uintptr_t address) {
  const uintptr_t page = sysconf(_SC_PAGESIZE);
  return msync(reinterpret_cast<void*>(address / page * page), page, MS_ASYNC) == 0;
}

}  // namespace unwarp::tools

#endif
