// A program holds named cases. It runs the one that its argument names.
#ifndef UNWARP_TESTS_CHECK_HPP
#define UNWARP_TESTS_CHECK_HPP

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

inline std::map<std::string, void (*)()> cases;

#define CASE(name) \
  static void name(); \
  static const bool name##_listed = cases.emplace(#name, name).second; \
  static void name()

#define CHECK(...) \
  ((__VA_ARGS__) ? (void)0 \
                 : (std::printf("%s:%d: %s\n", __FILE__, __LINE__, #__VA_ARGS__), \
                    std::fflush(stdout), std::_Exit(2)))

#define OK(call) CHECK((call) == cudaSuccess)

// The call must fail in this way, and make that the last error.
#define FAILS(call, error) CHECK((call) == (error) && cudaGetLastError() == (error))

int main(int count, char** arguments) {
  CHECK(count == 2);
  cases.at(arguments[1])();
}

#endif
