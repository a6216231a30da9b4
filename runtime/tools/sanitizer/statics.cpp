#include "statics.hpp"

#include <cxxabi.h>
#include <dlfcn.h>
#include <link.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "errors.hpp"

namespace unwarp::tools {
namespace {

class ElfFile {
 public:
  explicit ElfFile(const char* path) : path_(path), file_(std::fopen(path, "rbe"), std::fclose) {}

  template <class Item>
  std::vector<Item> read(size_t offset, size_t count) const {
    std::vector<Item> items(count);
    if (!file_ || std::fseek(file_.get(), offset, SEEK_SET) != 0 ||
        std::fread(items.data(), sizeof(Item), count, file_.get()) != count)
      runtime::fatal("cannot read '%s'", path_);
    return items;
  }

  template <class Item>
  std::vector<Item> read(const ElfW(Shdr) & section) const {
    return read<Item>(section.sh_offset, section.sh_size / sizeof(Item));
  }

 private:
  const char* path_;
  std::unique_ptr<FILE, int (*)(FILE*)> file_;
};

// "kernel(int*)::tile" is just "tile".
std::string plain_name(const char* symbol) {
  char* demangled = symbol[0] == '_' ? abi::__cxa_demangle(symbol, {}, {}, {}) : nullptr;
  const std::string name = demangled ? demangled : symbol;
  std::free(demangled);
  return name.substr(name.rfind(':') + 1);
}

}  // namespace

Statics::Statics() {
  Dl_info library;
  dladdr(reinterpret_cast<void*>(&plain_name), &library);
  const auto base = reinterpret_cast<uintptr_t>(library.dli_fbase);
  const ElfFile file(library.dli_fname);
  const auto header = file.read<ElfW(Ehdr)>(0, 1)[0];
  const auto sections = file.read<ElfW(Shdr)>(header.e_shoff, header.e_shnum);
  const auto section_names = file.read<char>(sections[header.e_shstrndx]);
  const auto is_guarded = [&](size_t number) {
    return number < sections.size() &&
           std::strncmp(&section_names[sections[number].sh_name], ".unwarp.", 8) == 0;
  };

  uintptr_t storage = 0;
  for (const auto& segment : file.read<ElfW(Phdr)>(header.e_phoff, header.e_phnum))
    if (segment.p_type == PT_TLS) storage = segment.p_vaddr;
  for (const auto& section : sections) {
    if (is_guarded(&section - sections.data())) {
      if (section.sh_flags & SHF_TLS)
        shared_section = {section.sh_addr - storage, section.sh_size, true};
      else
        global_sections.push_back({base + section.sh_addr, section.sh_size, true});
    }
    if (section.sh_type != SHT_SYMTAB) continue;
    const auto names = file.read<char>(sections[section.sh_link]);
    for (const auto& symbol : file.read<ElfW(Sym)>(section)) {
      if (!symbol.st_size || !is_guarded(symbol.st_shndx)) continue;
      const bool is_shared = ELF64_ST_TYPE(symbol.st_info) == STT_TLS;
      (is_shared ? shared : global)
          .push_back({symbol.st_value + (is_shared ? 0 : base), symbol.st_size,
                      plain_name(&names[symbol.st_name])});
    }
  }
}

}  // namespace unwarp::tools
