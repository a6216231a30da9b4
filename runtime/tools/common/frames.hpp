// Code addresses in a form that unwarp can turn into source lines.
#ifndef UNWARP_TOOLS_FRAMES_HPP
#define UNWARP_TOOLS_FRAMES_HPP

#include <dlfcn.h>
#include <link.h>

#include "json.hpp"

namespace unwarp::tools {

// The module is empty for the executable. For a return address, pass the byte before it.
inline Json frame_at(const void* code) {
  Dl_info symbol;
  link_map* module = nullptr;
  if (!dladdr1(code, &symbol, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) || !module)
    return Json().add("module", static_cast<const char*>(nullptr)).add("offset", 0);
  return Json()
      .add("module", module->l_name)
      .add("offset", reinterpret_cast<uintptr_t>(code) - module->l_addr);
}

}  // namespace unwarp::tools

#endif
