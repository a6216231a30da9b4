// Atomics. Those on SM need no host atomic, since a cluster's cores share one OS thread.
#include "xpu_core.hpp"

namespace unwarp::xpu::emulator {
namespace {

uint32_t& word_at(uintptr_t address) { return *reinterpret_cast<uint32_t*>(address); }

uint32_t updated(uint32_t old, Update update, uint32_t operand) {
  switch (update) {
    case Update::add:
      return old + operand;
    case Update::swap:
      return operand;
    case Update::bit_and:
      return old & operand;
    case Update::bit_or:
      return old | operand;
    case Update::bit_xor:
      return old ^ operand;
    case Update::min:
      return std::min<int32_t>(old, operand);
    case Update::max:
      return std::max<int32_t>(old, operand);
    case Update::min_unsigned:
      return std::min(old, operand);
    case Update::max_unsigned:
      return std::max(old, operand);
  }
  __builtin_unreachable();
}

}  // namespace

void XpuCore::begin_shared_update(Range word, const char* call) {
  if (link_)
    fail(rules::nested_atomic,
         {text("%s comes between SM2REG_atomic and its store", call), name_at(word.start)});
  const Range inside = admit(word, Space::shared, call, rules::access_overflow);
  expect_alignment(word.start, sizeof(uint32_t), rules::misaligned_access);
  check_not_in_flight(word, true);
  poll(inside);
  cluster_.synchronise(*this);
  update_shared(inside);
}

uint32_t XpuCore::load_linked(uintptr_t address) {
  begin_shared_update({address, sizeof(uint32_t)}, "SM2REG_atomic");
  link_ = Link{address, word_at(address)};
  return link_->value;
}

bool XpuCore::store_conditional(uintptr_t address, uint32_t value) {
  const std::optional<Link> link = std::exchange(link_, std::nullopt);
  if (!link || link->address != address)
    fail(rules::nested_atomic,
         {"no SM2REG_atomic of this word comes before REG2SM_atomic", name_at(address)});
  if (word_at(address) != link->value) return false;
  cluster_.synchronise(*this);
  word_at(address) = value;
  return true;
}

uint32_t XpuCore::update_global(uintptr_t address, Update update, uint32_t operand,
                                const char* call) {
  const Range word = {address, sizeof(uint32_t)};
  admit_global(word, call);
  expect_alignment(address, word.bytes, rules::misaligned_access);
  check_not_in_flight(word, true);
  poll(word);
  cluster_.synchronise(*this);
  if (GlobalRaces* races = cluster_.job().races.get()) races->note_atomic();
  ++counts.copies_out;
  counts.bytes_out += word.bytes;
  uint32_t old = __atomic_load_n(&word_at(address), __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(&word_at(address), &old, updated(old, update, operand), true,
                                      __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) {
  }
  return old;
}

}  // namespace unwarp::xpu::emulator
