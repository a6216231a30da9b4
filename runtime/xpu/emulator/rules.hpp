// Every rule that the XPU emulator enforces. docs/emulator.md lists them too.
#ifndef UNWARP_XPU_RULES_HPP
#define UNWARP_XPU_RULES_HPP

#include "faults.hpp"

namespace unwarp::xpu::emulator::rules {

using emulation::Rule;
using emulation::Severity;

// What the hardware traps.
constexpr Rule empty_copy = {"empty-copy", Severity::error,
                             "skip the copy when its length is zero"};
constexpr Rule copy_overflow = {"copy-overflow", Severity::error,
                                "copy in pieces that fit the buffer; the length is in bytes"};
constexpr Rule misaligned_access = {"misaligned-access", Severity::error,
                                    "align the buffer and the offset to the type's size"};
constexpr Rule access_overflow = {"access-overflow", Severity::error, "check the index"};
constexpr Rule misaligned_vector = {"misaligned-vector", Severity::error,
                                    "declare the array __simd__, and step through it by 64 bytes"};
constexpr Rule vector_overflow = {"vector-overflow", Severity::error,
                                  "check the index, and round the array up to 64 bytes"};
constexpr Rule shared_race = {"shared-race", Severity::error,
                              "put mfence() and sync_all() between the two accesses"};
constexpr Rule nested_atomic = {
    "nested-atomic", Severity::error,
    "follow each SM2REG_atomic with one REG2SM_atomic of the same word"};
constexpr Rule lock_misuse = {"lock-misuse", Severity::error,
                              "follow each ticket_lock_mix() with one ticket_unlock_mix()"};
constexpr Rule integer_division = {"integer-division", Severity::error,
                                   "test the divisor first; the device's result is unknown"};

// What does not fit.
constexpr Rule local_exceeded = {"local-memory-exceeded", Severity::capacity,
                                 "shrink the array, or process it in pieces"};
constexpr Rule local_borrowed = {
    "local-memory-borrowed", Severity::warning,
    "stay within 8192 bytes, unless the vendor's compiler accepts this kernel"};
constexpr Rule shared_exceeded = {"shared-memory-exceeded", Severity::capacity,
                                  "shrink the array, or process it in pieces"};
constexpr Rule launch_shape = {"launch-shape", Severity::capacity,
                               "launch 1 to 255 clusters of 1 to 64 cores, and loop over the work"};
constexpr Rule arguments_exceeded = {"arguments-exceeded", Severity::capacity,
                                     "pass large arguments in device memory"};

// Pointers.
constexpr Rule wrong_space = {"wrong-space", Severity::error,
                              "use the call for that memory; a copy takes its source first"};
constexpr Rule global_overflow = {"global-out-of-range", Severity::error,
                                  "check the offset and the length against what xpu_malloc gave"};
constexpr Rule host_pointer = {
    "host-pointer", Severity::error,
    "check the index, or pass memory from xpu_malloc and fill it with xpu_memcpy"};
constexpr Rule device_pointer = {"device-pointer", Severity::error,
                                 "copy the data with xpu_memcpy"};
constexpr Rule foreign_local = {"foreign-local-memory", Severity::error,
                                "exchange data through a __shared__ array"};
constexpr Rule direct_global = {"direct-global-access", Severity::error,
                                "copy through local memory with GM2LM and LM2GM"};
constexpr Rule off_device = {"device-call-on-host", Severity::error,
                             "launch the kernel, instead of calling it"};
constexpr Rule bad_host_call = {"bad-host-call", Severity::warning,
                                "check the arguments; the call did nothing, and returned an error"};

// Waiting.
constexpr Rule copy_in_flight = {"copy-in-flight", Severity::error,
                                 "wait for the copy with mfence() first"};
constexpr Rule deadlock = {
    "deadlock", Severity::error,
    "make all cores of the mask reach the same barriers, in one order and holding no lock"};
constexpr Rule barrier_mask = {"barrier-mask", Severity::error,
                               "set the bit core_id() % 16, and none above bit 15"};
constexpr Rule absent_call = {"absent-call", Severity::error,
                              "target xpu3, or use a call that XPU2 has"};

// What shipped kernels get away with.
constexpr Rule unfenced_copy = {"unfenced-copy", Severity::strict_error,
                                "call mfence() between the store and the copy"};
constexpr Rule unfenced_barrier = {"unfenced-barrier", Severity::strict_error,
                                   "call mfence() before the barrier"};
constexpr Rule unfinished_copy = {"unfinished-copy", Severity::strict_error,
                                  "wait for the copy with mfence()"};
constexpr Rule overlapping_copies = {"overlapping-copies", Severity::strict_error,
                                     "call mfence() between the two copies"};
constexpr Rule barrier_skipped = {"barrier-skipped", Severity::strict_error,
                                  "let every core reach the barrier before it returns"};
constexpr Rule array_overrun = {
    "array-overrun", Severity::strict_error,
    "enlarge the array, or shorten the access; the emulator drops the excess"};
constexpr Rule unaligned_array = {"unaligned-array", Severity::strict_error,
                                  "declare the array __simd__"};
constexpr Rule uninitialised_lanes = {"uninitialised-lanes", Severity::strict_error,
                                      "mask the load, or fill the array first"};
constexpr Rule duplicate_copy = {"duplicate-copy", Severity::strict_error,
                                 "let one core make the copy"};
constexpr Rule global_race = {
    "global-race", Severity::warning,
    "put a barrier between them, or use one cluster; the device's result depends on timing"};

}  // namespace unwarp::xpu::emulator::rules

#endif
