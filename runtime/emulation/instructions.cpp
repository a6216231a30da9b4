#include "instructions.hpp"

#include <algorithm>
#include <charconv>
#include <list>
#include <mutex>
#include <optional>

#include "binutils.hpp"
#include "errors.hpp"
#include "faults.hpp"
#include "modules.hpp"

namespace unwarp::emulation {
namespace {

using Text = std::string_view;

constexpr Rule uncounted = {"counters-incomplete", Severity::warning, "install binutils"};

struct Instruction {
  uintptr_t address;
  Text name, operands;
};

bool has(Text text, Text part) { return text.find(part) != text.npos; }
bool starts_with(Text text, Text start) { return text.substr(0, start.size()) == start; }

// `words` begins and ends with a space.
bool is_among(Text name, Text words) { return has(words, ' ' + std::string(name) + ' '); }

#if defined(__aarch64__)

bool ends_block(const Instruction& instruction) { return is_among(instruction.name, " b br ret "); }

bool is_float(const Instruction& instruction) {
  return !starts_with(instruction.operands, "v") &&
         is_among(instruction.name,
                  " fadd fsub fmul fnmul fdiv fsqrt fmin fmax fminnm fmaxnm fmadd fmsub fnmadd"
                  " fnmsub fabd fcmp fcmpe fccmp fccmpe fcvt fcvtzs fcvtzu scvtf ucvtf ");
}

bool is_integer(const Instruction& instruction) {
  return !has(instruction.operands, "sp") && !starts_with(instruction.operands, "v") &&
         is_among(instruction.name,
                  " add adds sub subs neg mul madd msub smull umull smaddl umaddl smulh umulh sdiv"
                  " udiv and ands orr eor bic mvn lsl lsr asr ror ubfx sbfx ubfiz sbfiz cmp cmn ");
}

bool is_division(const Instruction& instruction) {
  return is_among(instruction.name, " sdiv udiv fdiv fsqrt ");
}

uint16_t* packed_counter(const Instruction& instruction, BlockCost& block) {
  if (!starts_with(instruction.operands, "v")) return nullptr;
  if (is_among(instruction.name, " fadd fsub fmul fdiv "))
    return has(instruction.operands, ".2d") ? &block.packed_doubles : &block.packed_floats;
  return is_among(instruction.name, " add sub mul and orr eor bic shl ushr sshr ushl sshl ")
             ? &block.packed_integers
             : nullptr;
}

#else

bool ends_block(const Instruction& instruction) {
  return is_among(instruction.name, " jmp jmpq ret retq ");
}

bool is_float(const Instruction& instruction) {
  Text name = instruction.name;
  if (starts_with(name, "v")) name.remove_prefix(1);
  if (starts_with(name, "cvt")) return has(name, "ss") || has(name, "sd");
  if (name.size() < 5 || !is_among(name.substr(name.size() - 2), " ss sd ")) return false;
  return !starts_with(name, "mov") && !starts_with(name, "broadcast");
}

bool is_integer(const Instruction& instruction) {
  constexpr Text names =
      " add adc sub sbb inc dec neg not imul mul idiv div and or xor shl shr sar rol ror cmp lea ";
  const Text name = instruction.name, operands = instruction.operands;
  const bool has_width = has("bwlq", name.substr(name.size() - 1));
  if (!is_among(name, names) && !(has_width && is_among(name.substr(0, name.size() - 1), names)))
    return false;
  // These only move the stack, take an object's address or clear a register.
  const size_t comma = operands.rfind(',');
  const Text source = operands.substr(0, comma), target = operands.substr(comma + 1);
  if (target == "%rsp" || (name == "xor" && source == target)) return false;
  const bool is_in_frame = has(source, "(%rsp)") || (target == "%rdi" && has(source, "(%rbp)"));
  return name != "lea" || !(is_in_frame || has(source, "(%rip)"));
}

bool is_division(const Instruction& instruction) {
  return has(instruction.name, "div") || has(instruction.name, "sqrt");
}

uint16_t* packed_counter(const Instruction& instruction, BlockCost& block) {
  const Text name = instruction.name, operands = instruction.operands;
  if (is_among(name, " addps subps mulps divps ")) return &block.packed_floats;
  if (is_among(name, " addpd subpd mulpd divpd ")) return &block.packed_doubles;
  constexpr Text names =
      " paddq paddd psubq psubd pand pandn por pxor psllq pslld psrlq psrld psrad ";
  const size_t comma = operands.rfind(',');
  const bool clears = name == "pxor" && operands.substr(0, comma) == operands.substr(comma + 1);
  return is_among(name, names) && !clears ? &block.packed_integers : nullptr;
}

#endif

// `functions` has the C library's names for `double`.
bool calls_one_of(const Instruction& instruction, Text functions) {
  const size_t start = instruction.operands.find('<'), end = instruction.operands.find("@plt>");
  if (start == Text::npos || end == Text::npos) return false;
  const Text name = instruction.operands.substr(start + 1, end - start - 1);
  return is_among(name, functions) ||
         (name.back() == 'f' && is_among(name.substr(0, name.size() - 1), functions));
}

void add(const Instruction& instruction, BlockCost& block) {
  constexpr Text single_steps = " fma fmin fmax floor ceil trunc round rint nearbyint ";
  constexpr Text long_ones =
      " exp exp2 exp10 expm1 log log2 log10 log1p pow cbrt hypot sin cos tan sincos asin acos atan"
      " atan2 sinh cosh tanh asinh acosh atanh erf erfc lgamma tgamma fmod remainder ";
  const bool on_floats = is_float(instruction), on_integers = is_integer(instruction);
  const bool is_long_call = calls_one_of(instruction, long_ones);
  block.float_operations += on_floats || is_long_call || calls_one_of(instruction, single_steps);
  block.integer_operations += on_integers;
  block.divisions += (on_floats || on_integers) && is_division(instruction);
  block.math_calls += is_long_call;
  if (uint16_t* counter = packed_counter(instruction, block)) ++*counter;
}

// From a line such as "  1139:\taddss  %xmm1,%xmm0".
std::optional<Instruction> parse(Text line) {
  const size_t start = line.find_first_not_of(' '), colon = line.find(":\t");
  if (colon == line.npos) return std::nullopt;
  Instruction instruction = {};
  if (std::from_chars(&line[start], &line[colon], instruction.address, 16).ptr != &line[colon])
    return std::nullopt;
  const Text rest = line.substr(colon + 2);
  instruction.name = rest.substr(0, rest.find_first_of(" \t"));
  instruction.operands =
      rest.substr(std::min(rest.find_first_not_of(" \t", instruction.name.size()), rest.size()));
  if (instruction.name.empty()) return std::nullopt;
  return instruction;
}

struct Disassembled {
  std::mutex mutex;
  std::list<BlockCosts> modules;
  bool has_failed = false;
};

}  // namespace

bool BlockCosts::disassemble(uintptr_t code) {
  const auto module = module_at(code);
  if (!module) return false;
  code_ = module->segment;
  costs_.resize(slot(code_.end()) + 1);
  BlockCost* block = nullptr;
  bool is_counted = true, follows_hook = false, has_blocks = false;
  const auto take = [&](Text line) {
    const auto instruction = parse(line);
    if (!instruction) {
      if (has(line, ">:")) is_counted = !has(line, "uncounted");
      block = nullptr;
      follows_hook = false;
      return;
    }
    const Site site = instruction->address + module->bias;
    if (follows_hook && code_.contains(site)) block = &costs_[slot(site)];
    follows_hook = is_counted && has(instruction->operands, "<__sanitizer_cov_trace_pc");
    has_blocks |= follows_hook;
    if (!block) return;
    add(*instruction, *block);
    if (ends_block(*instruction)) block = nullptr;
  };
  for_each_output_line({"objdump", "-d", "--no-show-raw-insn", module->path}, take);
  return has_blocks;
}

const BlockCosts* BlockCosts::of(uintptr_t code) {
  Disassembled& known = runtime::global<Disassembled>();
  std::lock_guard lock(known.mutex);
  for (const BlockCosts& module : known.modules)
    if (module.code_.contains(code)) return &module;
  if (known.has_failed) return nullptr;
  BlockCosts costs;
  if (costs.disassemble(code)) return &known.modules.emplace_back(std::move(costs));
  known.has_failed = true;
  report_on_host(uncounted, {"objdump could not read the kernels, so scalar operations count as 0"},
                 0);
  return nullptr;
}

}  // namespace unwarp::emulation
