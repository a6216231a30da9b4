// The orders in which blocks, warps and lanes can run.
#ifndef UNWARP_SRC_PERMUTATION_HPP
#define UNWARP_SRC_PERMUTATION_HPP

#include <cstdint>

namespace unwarp::runtime {

// Of [0, count). Order 0 is the identity, 1 reverses, and others shuffle by the salt.
class Permutation {
 public:
  Permutation(uint64_t count, unsigned order, uint64_t salt)
      : count_(count), order_(order), key_(mix(mix(order) + salt)) {
    while (half_bits_ < 32 && (count - 1) >> 2 * half_bits_) ++half_bits_;
  }

  uint64_t operator[](uint64_t turn) const {
    if (order_ < 2) return order_ ? count_ - 1 - turn : turn;
    do turn = scramble(turn);
    while (turn >= count_);
    return turn;
  }

 private:
  static uint64_t mix(uint64_t bits) {
    for (int round = 0; round < 2; ++round) bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15 + 1;
    return bits ^ bits >> 32;
  }

  // A Feistel network, which permutes the numbers of twice `half_bits_` bits.
  uint64_t scramble(uint64_t number) const {
    const uint64_t half = (uint64_t{1} << half_bits_) - 1;
    for (uint64_t round = 0; round < 4; ++round) {
      const uint64_t low = number & half, high = number >> half_bits_;
      number = low << half_bits_ | ((high ^ mix(key_ + 4 * low + round)) & half);
    }
    return number;
  }

  uint64_t count_;
  unsigned order_;
  uint64_t key_;
  unsigned half_bits_ = 1;
};

}  // namespace unwarp::runtime

#endif
