#include "uninitialized.hpp"

namespace unwarp::tools {

void UninitializedChecker::judge(const Buffer& buffer, const Access& access) {
  const size_t offset = access.address - buffer.start;
  const bool is_partly_set = !buffer.set.none(offset, access.bytes);
  if (is_partly_set && (access.is_aggregate || has_padded_words_)) return;

  // No hook sees what a library function stores, or a class that a call returns into memory.
  auto* bytes = reinterpret_cast<unsigned char*>(access.address);
  const unsigned char blank = buffer.space < Space::global ? poison : 0;
  for (size_t position = 0; position < access.bytes; ++position)
    if (bytes[position] != blank && buffer.set.none(offset + position, 1))
      return buffer.set.set(offset, access.bytes);

  if (buffer.space == Space::local) {
    doubt_ = {access, buffer.start, buffer.bytes, buffer.name};
    return;
  }
  // If the write is only late, the mistake is the race.
  if (learn(Fact::unset, access.site))
    hold(access_finding("uninitialized", is_partly_set ? "partly" : "wholly", access, buffer),
         access.site, Fact::comes_too_early, false);
  // One mistake gets one report, and poison that is used as an index would bring more.
  if (blank && !is_partly_set) std::memset(bytes, 0, access.bytes);
  buffer.set.set(offset, access.bytes);
}

void UninitializedChecker::settle() {
  const Doubt doubt = *std::exchange(doubt_, std::nullopt);
  if (learn(Fact::unset, doubt.access.site))
    report(access_finding("uninitialized", "wholly", doubt.access)
               .add("buffer", describe_buffer(doubt.start, doubt.bytes, Space::local, doubt.name)));
}

}  // namespace unwarp::tools
