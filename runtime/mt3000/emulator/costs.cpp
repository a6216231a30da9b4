#include "costs.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <locale>
#include <sstream>

#include "rules.hpp"

namespace unwarp::emulation::mt3000 {
namespace {

struct Parameter {
  const char* name;
  double Costs::* member;
  bool divides = false;
};

constexpr Parameter parameters[] = {
    {"clock_ghz", &Costs::clock_ghz, true},
    {"integer_cycles", &Costs::integer_cycles},
    {"float_cycles", &Costs::float_cycles},
    {"division_cycles", &Costs::division_cycles},
    {"math_cycles", &Costs::math_cycles},
    {"sm_cycles", &Costs::sm_cycles},
    {"vector_cycles", &Costs::vector_cycles},
    {"am_cycles", &Costs::am_cycles},
    {"vector_move_cycles", &Costs::vector_move_cycles},
    {"vector_math_cycles", &Costs::vector_math_cycles},
    {"ddr_access_ns", &Costs::ddr_access_ns},
    {"ddr_contention", &Costs::ddr_contention},
    {"gsm_access_ns", &Costs::gsm_access_ns},
    {"dma_start_ns", &Costs::dma_start_ns},
    {"dma_issue_share", &Costs::dma_issue_share},
    {"dma_row_ns", &Costs::dma_row_ns},
    {"dma_gbps", &Costs::dma_gbps, true},
    {"ddr_gbps", &Costs::ddr_gbps, true},
    {"ddr_burst_bytes", &Costs::ddr_burst_bytes, true},
    {"gsm_gbps", &Costs::gsm_gbps, true},
    {"barrier_ns", &Costs::barrier_ns},
    {"lock_ns", &Costs::lock_ns},
    {"allocation_ns", &Costs::allocation_ns},
    {"launch_ns", &Costs::launch_ns},
};

void reject(const std::string& cause) { report_on_host(rules::bad_costs, {cause}, 0); }

std::string known_names() {
  std::string names;
  for (const Parameter& parameter : parameters)
    names += (names.empty() ? "" : ", ") + std::string(parameter.name);
  return names;
}

void apply(const std::string& setting, Costs& costs) {
  const size_t equals = setting.find('=');
  const std::string name = setting.substr(0, equals);
  const auto parameter = std::find_if(std::begin(parameters), std::end(parameters),
                                      [&](const Parameter& known) { return name == known.name; });
  if (parameter == std::end(parameters))
    return reject(
        text("the time model has no cost '%s'; it has %s", name.c_str(), known_names().c_str()));

  std::istringstream number(equals == setting.npos ? "" : setting.substr(equals + 1));
  number.imbue(std::locale::classic());
  double& value = costs.*parameter->member;
  if (!(number >> value) || !number.eof() || value < 0 || (parameter->divides && value == 0))
    reject(text("in '%s', the cost must be a number %s", setting.c_str(),
                parameter->divides ? "above 0" : "from 0 up"));
}

Costs read_costs() {
  Costs costs;
  std::istringstream settings(std::getenv("UNWARP_MT3000_COSTS") ?: "");
  for (std::string setting; std::getline(settings, setting, ',');) apply(setting, costs);
  if (costs.dma_issue_share > 1) reject("the cost 'dma_issue_share' must be at most 1");
  return costs;
}

}  // namespace

const Costs& prices() {
  static const Costs costs = read_costs();
  return costs;
}

}  // namespace unwarp::emulation::mt3000
