#include "faults.hpp"

#include <unistd.h>

#include <climits>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <mutex>
#include <set>

#include "errors.hpp"
#include "source_lines.hpp"

namespace unwarp::emulation {
namespace {

constexpr size_t excerpt_width = 160;

struct Warned {
  std::mutex mutex;
  std::set<std::pair<const Rule*, Site>> sites;
  std::set<std::string> headings;
};

std::string display_path(const std::string& path) {
  char folder[PATH_MAX];
  if (!getcwd(folder, sizeof folder)) return path;
  const std::string prefix = std::string(folder) + '/';
  return path.rfind(prefix, 0) == 0 ? path.substr(prefix.size()) : path;
}

std::string text_of(const SourceLine& line) {
  std::ifstream file(line.path);
  std::string content;
  for (unsigned number = 0; number < line.number; ++number)
    if (!std::getline(file, content)) return {};
  content.erase(content.find_last_not_of(" \t\r") + 1);
  if (content.size() > excerpt_width) content.replace(excerpt_width, content.npos, "...");
  // A terminal would obey these.
  for (char& letter : content)
    if (letter != '\t' && (static_cast<unsigned char>(letter) < ' ' || letter == '\x7f'))
      letter = '?';
  return content;
}

void print(const std::string& diagnostic) {
  std::fflush(stdout);
  std::fprintf(stderr, "%s\n", diagnostic.c_str());
}

}  // namespace

std::string text(const char* format, ...) {
  va_list arguments, again;
  va_start(arguments, format);
  va_copy(again, arguments);
  std::string result(std::vsnprintf(nullptr, 0, format, arguments), '\0');
  std::vsnprintf(result.data(), result.size() + 1, format, again);
  va_end(again);
  va_end(arguments);
  return result;
}

std::string render(const Rule& rule, bool is_error, const Finding& finding, Site site,
                   const std::string& party) {
  std::string place = "unwarp", excerpt;
  if (const auto line = users_line(finding.site ? finding.site : site)) {
    // Line tables give no column that addr2line shows, so the caret is at the statement's start.
    const std::string content = text_of(*line);
    const std::string indent = content.substr(0, content.find_first_not_of(" \t"));
    place = text("%s:%u:%zu", display_path(line->path).c_str(), line->number, indent.size() + 1);
    if (!content.empty())
      excerpt = text("\n%5u | %s\n      | %s^", line->number, content.c_str(), indent.c_str());
  }
  std::string result =
      text("%s: %s[%s]: ", place.c_str(), is_error ? "error" : "warning", rule.code);
  result += finding.cause + excerpt;
  if (!party.empty()) result += "\n  in " + party;
  if (!party.empty() && !finding.buffer.empty()) result += ", buffer '" + finding.buffer + "'";
  return result + "\n  remedy: " + rule.remedy;
}

bool is_first_breach(const Rule& rule, Site site) {
  Warned& warned = runtime::global<Warned>();
  std::lock_guard lock(warned.mutex);
  return warned.sites.insert({&rule, site}).second;
}

void print_warning(const std::string& diagnostic) {
  Warned& warned = runtime::global<Warned>();
  std::lock_guard lock(warned.mutex);
  // One line may have many sites, through templates and inlining.
  const std::string heading = diagnostic.substr(0, diagnostic.find("]: "));
  if (warned.headings.insert(heading).second) print(diagnostic);
}

void exit_with(const Rule& rule, const std::string& diagnostic) {
  flockfile(stderr);  // Other threads may be failing too, and one whole message is enough.
  print(diagnostic);
  std::fflush(stderr);
  std::_Exit(rule.severity == Severity::capacity ? 3 : 1);
}

void report_on_host(const Rule& rule, const Finding& finding, Site site) {
  if (rule.severity >= Severity::error) exit_with(rule, render(rule, true, finding, site, {}));
  if (is_first_breach(rule, site)) print_warning(render(rule, false, finding, site, {}));
}

}  // namespace unwarp::emulation
