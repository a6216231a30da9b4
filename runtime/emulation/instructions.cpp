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
  return name != "lea" || !(has(source, "(%rsp)") || has(source, "(%rip)"));
}

#endif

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
    block->float_operations += is_float(*instruction);
    block->integer_operations += is_integer(*instruction);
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
