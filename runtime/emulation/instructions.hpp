// How much arithmetic each basic block of device code holds, read from its machine code.
#ifndef UNWARP_EMULATION_INSTRUCTIONS_HPP
#define UNWARP_EMULATION_INSTRUCTIONS_HPP

#include <vector>

#include "ranges.hpp"

namespace unwarp::emulation {

struct BlockCost {
  uint16_t float_operations = 0, integer_operations = 0;
  uint16_t divisions = 0, math_calls = 0;  // Among the above. A square root is a division.
  // Instructions on 16 bytes, into which the compiler splits an operator on a wider vector.
  uint16_t packed_floats = 0, packed_doubles = 0, packed_integers = 0;
};

class BlockCosts {
 public:
  // Those of the module with that code, which is disassembled once. Null if objdump cannot.
  static const BlockCosts* of(uintptr_t code);

  // `site` is where the block's call of the coverage hook returns to.
  BlockCost at(Site site) const { return code_.contains(site) ? costs_[slot(site)] : BlockCost{}; }

 private:
  // Two calls are at least four bytes apart.
  size_t slot(Site site) const { return (site - code_.start) / 4; }
  bool disassemble(uintptr_t code);

  Range code_;
  std::vector<BlockCost> costs_;
};

}  // namespace unwarp::emulation

#endif
