// The device's rules. docs/mt3000-emulator.md lists them.
#ifndef UNWARP_MT3000_RULES_HPP
#define UNWARP_MT3000_RULES_HPP

#include "faults.hpp"

namespace unwarp::emulation::mt3000::rules {

#define UNWARP_RULE(name, code, severity, remedy) \
  inline constexpr Rule name = {code, Severity::severity, remedy}

// Capacity
UNWARP_RULE(sm_exceeded, "sm-exceeded", capacity, "shrink the local arrays, or work in pieces");
UNWARP_RULE(gsm_exceeded, "gsm-exceeded", capacity, "shrink the __gsm__ arrays");
UNWARP_RULE(allocation_refused, "allocation-failed", capacity, "use smaller or fewer blocks");
UNWARP_RULE(allocation_failed, "allocation-failed", warning, "use smaller or fewer blocks");
UNWARP_RULE(bad_free, "bad-free", error, "free each block once, with its allocator's own call");

// Launches
UNWARP_RULE(bad_id, "bad-id", error, "use a number in that range");
UNWARP_RULE(not_ready, "cluster-not-ready", error,
            "call hthread_dev_open, and then hthread_dat_load");
UNWARP_RULE(cores_taken, "cores-taken", error,
            "destroy an earlier group, or ask for fewer threads");
UNWARP_RULE(unknown_kernel, "unknown-kernel", error,
            "mark it __global__, and give its device file to the build");
UNWARP_RULE(bad_arguments, "bad-arguments", error,
            "pass a word for each parameter: the scalars, and then the pointers");
UNWARP_RULE(bad_pointer, "bad-pointer-argument", error,
            "pass memory from hthread_malloc for this cluster");
UNWARP_RULE(odd_arguments, "odd-arguments", strict_error,
            "make the launch's two counts match the kernel's parameters");
UNWARP_RULE(busy_group, "busy-group", strict_error, "call hthread_group_wait first");
UNWARP_RULE(aborted, "kernel-aborted", error, "see why the kernel gave up");
UNWARP_RULE(bad_costs, "bad-costs", error, "write UNWARP_MT3000_COSTS=name=value,name=value");

// Memory
UNWARP_RULE(invalid_address, "invalid-address", error, "check the pointer and the index");
UNWARP_RULE(out_of_bounds, "out-of-bounds", error, "check the index and the length");
UNWARP_RULE(foreign_memory, "foreign-memory", error,
            "pass the data through this cluster's GSM or DDR");
UNWARP_RULE(scalar_in_am, "scalar-access-to-am", error,
            "use vec_ld and the SVR, or keep the data in SM");
UNWARP_RULE(vector_outside_am, "vector-access-outside-am", error,
            "copy the data to a block from vector_malloc");
UNWARP_RULE(maybe_vector_outside_am, "vector-access-outside-am", warning,
            "if it is a vector, copy the data to a block from vector_malloc");
UNWARP_RULE(misaligned_vector, "misaligned-vector", error,
            "align it, or use vec_ld and vec_st with an offset in words");
UNWARP_RULE(mode_misuse, "mode-misuse", strict_error, "allocate it with HT_MEM_RW");
UNWARP_RULE(leaked_block, "leaked-block", strict_error, "free it before the kernel returns");

// Transfers
UNWARP_RULE(sm_with_am, "sm-am-transfer", error, "go through GSM, or through the SVR");
UNWARP_RULE(unequal_sides, "unequal-transfer", error,
            "make rows times row bytes agree; a step is the gap after a row");
UNWARP_RULE(in_flight, "transfer-in-flight", error, "wait for its channel first");
UNWARP_RULE(no_channel, "no-free-channel", error, "wait for an earlier transfer first");
UNWARP_RULE(wrong_buffer, "wrong-buffer", strict_error,
            "use the scalar_ copies for SM, and the vector_ ones for AM");
UNWARP_RULE(misaligned_transfer, "misaligned-transfer", strict_error,
            "move whole 8-byte words, and the rest as scalars");
UNWARP_RULE(busy_channel, "busy-channel", strict_error, "wait for the channel, or pick another");
UNWARP_RULE(unwaited, "unwaited-transfer", strict_error, "wait for it before the kernel returns");

// Synchronisation
UNWARP_RULE(deadlock, "deadlock", error,
            "have every thread reach each barrier, and release each lock");
UNWARP_RULE(bad_unlock, "bad-unlock", error, "release each lock once, on the core that took it");
UNWARP_RULE(data_race, "data-race", strict_error,
            "put a barrier between the two, or hold a lock for both");
UNWARP_RULE(guessed, "guessed-meaning", strict_error, "compare the results with the device's");

// These may be harmless, and a translator cannot avoid them, so strict launches leave them out.
UNWARP_RULE(null_argument, "null-argument", warning, "pass a small allocation instead");
UNWARP_RULE(fetched_pointer, "pointer-from-memory", warning,
            "pass it as a pointer argument, since the runtime may translate those");
UNWARP_RULE(uninitialised, "uninitialised-read", warning, "write or load the block first");
UNWARP_RULE(subnormal, "subnormal", warning, "scale the data, if values that small matter");

#undef UNWARP_RULE

}  // namespace unwarp::emulation::mt3000::rules

#endif
