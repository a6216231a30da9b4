// The time model's parameters. docs/mt3000-emulator.md says where each comes from.
#ifndef UNWARP_MT3000_COSTS_HPP
#define UNWARP_MT3000_COSTS_HPP

namespace unwarp::emulation::mt3000 {

// A rate in GB/s is also one in bytes for each nanosecond.
struct Costs {
  double clock_ghz = 1.2;
  double integer_cycles = 0.5;
  double float_cycles = 2;
  double division_cycles = 20;
  double math_cycles = 150;
  double sm_cycles = 2;
  double vector_cycles = 2;
  double am_cycles = 2;
  double vector_move_cycles = 2;
  double vector_math_cycles = 150;
  double ddr_access_ns = 150;
  // What each further thread adds to a direct access, as a fraction.
  double ddr_contention = 0.012;
  double gsm_access_ns = 75;
  double dma_start_ns = 550;
  double dma_issue_share = 0.5;  // Of the start-up, which the core cannot overlap.
  double dma_row_ns = 10;
  double dma_gbps = 10;
  double ddr_gbps = 41;
  double ddr_burst_bytes = 64;
  double gsm_gbps = 77;
  double barrier_ns = 1000;
  double lock_ns = 300;
  double allocation_ns = 100;
  double launch_ns = 490000;
};

// With the changes that the environment asks for. A bad one ends the process.
const Costs& prices();

}  // namespace unwarp::emulation::mt3000

#endif
