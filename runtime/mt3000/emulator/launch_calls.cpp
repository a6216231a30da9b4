// The host's calls for groups, and the checks on a launch.
#include <utility>

#include "chip.hpp"
#include "hthread_host.h"
#include "rules.hpp"
#include "unwarp/abi.h"

using namespace unwarp::emulation;
using namespace unwarp::emulation::mt3000;

namespace {

// A pointer, since programs launch from their static destructors, after thread-local ones have run.
thread_local Description* next_description = nullptr;

struct Arguments {
  int scalars, pointers;
  const uint64_t* words;
};

// Checks one launch. After an error that is raised, the later checks say nothing.
class Admission {
 public:
  Admission(HostCall& call, const char* kernel) : call_(call), kernel_name_(kernel ?: "") {
    const std::unique_ptr<Description> given(std::exchange(next_description, nullptr));
    if (given) description_ = std::move(*given);
    if (description_.name.empty()) description_.name = kernel_name_;
    if (!description_.module) description_.module = kernel;
  }

  bool admit(Reservation& group, const Arguments& arguments) {
    if (group.pending) report(rules::busy_group, "nothing has waited for the group's last launch");
    call_.chip.finish(group);
    const unwarp_mt3000_kernel* kernel = find_kernel(group);
    if (kernel) check_counts(*kernel, arguments);
    if (!has_failed_) check_pointers(*kernel, arguments, group.cluster);
    group.has_failed = has_failed_;
    if (has_failed_) return false;
    std::vector<uint64_t> words(arguments.words, arguments.words + kernel->parameter_count);
    group.pending = {kernel,           group.cluster,           group.cores,
                     std::move(words), std::move(description_), call_.site};
    return true;
  }

 private:
  void report(const Rule& rule, const std::string& cause) {
    if (has_failed_) return;
    has_failed_ =
        rule.severity >= (description_.is_strict ? Severity::strict_error : Severity::error);
    if (!has_failed_ && !is_first_breach(rule, call_.site)) return;
    const std::string diagnostic =
        render(rule, has_failed_, {cause}, call_.site, "the launch of '" + description_.name + "'");
    if (!has_failed_) return print_warning(diagnostic);
    if (!description_.raises) exit_with(rule, diagnostic);
    unwarp_report_failure(diagnostic.c_str());
  }

  const unwarp_mt3000_kernel* find_kernel(const Reservation& group) {
    const Cluster& cluster = call_.cluster(group.cluster);
    if (!group.cores) report(rules::not_ready, "the group's cluster has been closed");
    if (!cluster.image) report(rules::not_ready, text("cluster %d has no program", group.cluster));
    const auto found =
        call_.chip.programs.find(kernel_name_, description_.module, cluster.image.value_or(""));
    if (found.size() != 1) {
      report(rules::unknown_kernel,
             text("%s __global__ function is named '%s'", found.empty() ? "no" : "more than one",
                  kernel_name_.c_str()));
      return nullptr;
    }
    if (const size_t bytes = found[0]->gsm_end - found[0]->gsm_start; bytes > gsm_bytes)
      report(rules::gsm_exceeded,
             text("the __gsm__ arrays take %zu bytes, and GSM has %zu", bytes, gsm_bytes));
    return found[0];
  }

  void check_counts(const unwarp_mt3000_kernel& kernel, const Arguments& arguments) {
    const int expected = kernel.parameter_count;
    const int words = arguments.words ? arguments.scalars + arguments.pointers : 0;
    const auto counts = [&] {
      return text("%d scalars and %d pointers are passed for %d parameters", arguments.scalars,
                  arguments.pointers, expected);
    };
    if (arguments.scalars < 0 || arguments.pointers < 0 || words < expected)
      report(rules::bad_arguments, counts());
    if (words > expected) report(rules::odd_arguments, counts());
    if (words > usual_argument_words)
      report(rules::odd_arguments,
             text("the device may take no more than %d words, and this passes %d",
                  usual_argument_words, words));
    for (int place = 1; place < expected; ++place)
      if (kernel.is_pointer[place - 1] && !kernel.is_pointer[place])
        report(rules::bad_arguments,
               text("parameter %d is a scalar, but follows a pointer", place + 1));
    // Programs that are known to run on the device draw this line in the wrong place.
    for (int place = 0; place < expected; ++place) {
      const bool is_pointer = kernel.is_pointer[place];
      if (is_pointer != (place >= arguments.scalars))
        report(rules::odd_arguments, text("parameter %d is counted among the %s, and is none",
                                          place + 1, is_pointer ? "scalars" : "pointers"));
    }
  }

  void check_pointers(const unwarp_mt3000_kernel& kernel, const Arguments& arguments, int cluster) {
    for (int place = 0; place < kernel.parameter_count; ++place) {
      if (!kernel.is_pointer[place]) continue;
      const uintptr_t address = arguments.words[place];
      const Region* region = call_.chip.allocations.before(address);
      if (!address) {
        if (!description_.is_strict)
          report(rules::null_argument, text("argument %d is a null pointer", place + 1));
      } else if (!region || address > region->range.end()) {
        report(rules::bad_pointer,
               text("argument %d points to no memory from hthread_malloc", place + 1));
      } else if (region->cluster != cluster) {
        report(rules::bad_pointer,
               text("argument %d belongs to cluster %d, and the group to cluster %d", place + 1,
                    region->cluster, cluster));
      }
    }
  }

  HostCall& call_;
  std::string kernel_name_;
  Description description_;
  bool has_failed_ = false;
};

int reserve(HostCall& call, int number, unsigned cores) {
  Cluster& cluster = call.cluster(number);
  if (!cluster.is_open) call.fail(rules::not_ready, text("cluster %d is not open", number));
  if (!cores || cores >> cores_per_cluster)
    call.fail(rules::bad_id,
              text("the mask %#x must pick among cores 0 to %d", cores, cores_per_cluster - 1));
  if (cores & cluster.taken_cores)
    call.fail(rules::cores_taken, text("another group has some of the cores %#x", cores));
  cluster.taken_cores |= cores;
  call.chip.groups.emplace(call.chip.next_group, Reservation{number, cores});
  return call.chip.next_group++;
}

unsigned first_free_cores(HostCall& call, int number, int threads) {
  if (threads < 1 || threads > cores_per_cluster)
    call.fail(rules::bad_id,
              text("a group has 1 to %d threads, and not %d", cores_per_cluster, threads));
  const uint64_t taken = call.cluster(number).taken_cores;
  unsigned cores = 0;
  for (int core = 0; core < cores_per_cluster && __builtin_popcount(cores) < threads; ++core)
    if (!(taken >> core & 1)) cores |= 1u << core;
  if (const int free = __builtin_popcount(cores); free < threads)
    call.fail(rules::cores_taken,
              text("%d threads are asked for, and %d cores are free", threads, free));
  return cores;
}

void dissolve(HostCall& call, int id) {
  Reservation& group = call.group(id);
  call.chip.finish(group);
  call.cluster(group.cluster).taken_cores &= ~uint64_t{group.cores};
  call.chip.groups.erase(id);
}

int reserve_and_launch(HostCall& call, int cluster, unsigned cores, const char* kernel,
                       const Arguments& arguments) {
  const int id = reserve(call, cluster, cores);
  if (Admission(call, kernel).admit(call.group(id), arguments)) return id;
  dissolve(call, id);
  return -1;
}

// Whether the group's last launch went well.
bool finish(HostCall&& call, int id) {
  Reservation& group = call.group(id);
  call.chip.finish(group);
  return !group.has_failed;
}

}  // namespace

void unwarp_mt3000_describe(const unwarp_mt3000_launch* launch) {
  delete std::exchange(next_description, new Description{launch->name ?: "",
                                                         {},
                                                         launch->is_strict != 0,
                                                         launch->raises != 0,
                                                         launch->tolerates_races != 0,
                                                         launch->module});
  for (size_t place = 0; place < launch->buffer_count; ++place)
    next_description->buffers.emplace_back(launch->buffers[place].name,
                                           address_of(launch->buffers[place].address));
}

int hthread_group_create2(int cluster, int threads) {
  HostCall call(UNWARP_CALLER);
  return reserve(call, cluster, first_free_cores(call, cluster, threads));
}

int hthread_group_masked_create2(int cluster, unsigned cores) {
  HostCall call(UNWARP_CALLER);
  return reserve(call, cluster, cores);
}

int hthread_group_create6(int cluster, int threads, const char* kernel, int scalars, int pointers,
                          uint64_t* words) {
  HostCall call(UNWARP_CALLER);
  return reserve_and_launch(call, cluster, first_free_cores(call, cluster, threads), kernel,
                            {scalars, pointers, words});
}

int hthread_group_masked_create6(int cluster, unsigned cores, const char* kernel, int scalars,
                                 int pointers, uint64_t* words) {
  HostCall call(UNWARP_CALLER);
  return reserve_and_launch(call, cluster, cores, kernel, {scalars, pointers, words});
}

int hthread_group_exec(int group, const char* kernel, int scalars, int pointers, uint64_t* words) {
  HostCall call(UNWARP_CALLER);
  return Admission(call, kernel).admit(call.group(group), {scalars, pointers, words})
             ? HT_SUCCESS
             : HT_FAIL_UNKNOWN;
}

int hthread_group_wait(int group) {
  return finish(HostCall(UNWARP_CALLER), group) ? HT_SUCCESS : HT_LAST_KERNEL_EXCP;
}

int hthread_group_get_status(int group) {
  return finish(HostCall(UNWARP_CALLER), group) ? HT_STAT_IDLE : HT_STAT_FAIL;
}

int hthread_group_destroy(int group) {
  HostCall call(UNWARP_CALLER);
  dissolve(call, group);
  return HT_SUCCESS;
}
