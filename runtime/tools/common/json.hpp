// Writes the JSON objects that tools send to unwarp.
#ifndef UNWARP_TOOLS_JSON_HPP
#define UNWARP_TOOLS_JSON_HPP

#include <cstdint>
#include <cstdio>
#include <string>
#include <type_traits>
#include <vector>

namespace unwarp::tools {

class Json {
 public:
  template <class Value>
  Json& add(const char* key, const Value& value) {
    if (!members_.empty()) members_ += ',';
    write(key);
    members_ += ':';
    write(value);
    return *this;
  }

  std::string text() const { return '{' + members_ + '}'; }

 private:
  template <class Integer, std::enable_if_t<std::is_integral_v<Integer>, int> = 0>
  void write(Integer value) {
    members_ += std::to_string(value);
  }

  // A dim3 or its like.
  template <class Triple, class = decltype(Triple::z)>
  void write(const Triple& value) {
    write(std::vector<unsigned>{value.x, value.y, value.z});
  }

  template <class Item>
  void write(const std::vector<Item>& items) {
    members_ += '[';
    for (size_t position = 0; position < items.size(); ++position) {
      if (position) members_ += ',';
      write(items[position]);
    }
    members_ += ']';
  }

  void write(const void* address) { write(reinterpret_cast<uintptr_t>(address)); }
  void write(const Json& object) { members_ += object.text(); }
  void write(const std::string& text) { write(text.c_str()); }

  // Bytes that are not ASCII pass as they are.
  void write(const char* text) {
    if (!text) return void(members_ += "null");
    members_ += '"';
    for (; *text; ++text) {
      if (static_cast<unsigned char>(*text) >= ' ' && *text != '"' && *text != '\\') {
        members_ += *text;
      } else {
        char escape[8];
        std::snprintf(escape, sizeof escape, "\\u%04x", static_cast<unsigned char>(*text));
        members_ += escape;
      }
    }
    members_ += '"';
  }

  std::string members_;
};

}  // namespace unwarp::tools

#endif
