// Runs the case or the kernel that the first argument names. Marks are as in wrong.dev.c.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cases.h"
#include "hthread_emulator.h"
#include "hthread_host.h"
#include "unwarp/observer.h"

#define CASE(case) if (strcmp(name, #case) == 0 && ++matches)
#define EXPECT(condition) ((condition) ? (void)0 : exit(printf("line %d failed\n", __LINE__)))

// The device has these too.
int side = 1;
int which_side(void) { return side; }
int get_thread_id(void) { return -1; }

static int group, matches;
static double *in, *out;
static uint64_t words[8];

static int open_cluster(int cluster) {
  hthread_dev_open(cluster);
  hthread_dat_load(cluster, "right.dev.dat");
  return hthread_group_create(cluster, THREADS);
}

static void break_rules(const char* name) {
  static double ordinary[4];
  CASE(no_such_cluster) {
    hthread_dev_open(4);  // error[bad-id]
  }
  CASE(too_many_threads) {
    hthread_group_create(0, 25);  // error[bad-id]
  }
  CASE(no_such_group) {
    hthread_group_wait(group + 1);  // error[bad-id]
  }
  CASE(cores_are_taken) {
    hthread_group_create(0, 21);  // error[cores-taken]
  }
  CASE(masks_overlap) {
    hthread_group_masked_create(0, 0x18);  // error[cores-taken]
  }
  CASE(closed_cluster) {
    hthread_group_create(1, 1);  // error[cluster-not-ready]
  }
  CASE(frees_the_middle) {
    hthread_free(in + 1);  // error[bad-free]
  }
  CASE(plain_function) {
    hthread_group_exec(group, "which_side", 0, 0, words);  // error[unknown-kernel]
  }
  CASE(too_few_words) {
    hthread_group_exec(group, "does_nothing", 1, 1, words);  // error[bad-arguments]
  }
  CASE(pointer_as_scalar) {
    hthread_group_exec(group, "does_nothing", 2, 1, words);  // warning[odd-arguments]
  }
  CASE(pointer_first) {
    hthread_group_exec(group, "has_a_pointer_first", 1, 1, words);  // error[bad-arguments]
  }
  CASE(surplus_words) {
    hthread_group_exec(group, "does_nothing", 1, 3, words);  // warning[odd-arguments]
  }
  CASE(big_frame) {
    hthread_group_exec(group, "overflows_the_stack", 1, 2, words);  // error[sm-exceeded]
  }
  CASE(held_lock) {
    hthread_group_exec(group, "keeps_a_lock", 1, 2, words);  // error[bad-unlock]
  }
  CASE(tiny_result) {
    hthread_group_exec(group, "underflows", 1, 2, words);  // warning[subnormal]
  }
  CASE(no_program) {
    hthread_dat_unload(0);
    hthread_group_exec(group, "does_nothing", 1, 2, words);  // error[cluster-not-ready]
  }
  CASE(host_pointer) {
    words[2] = (uint64_t)ordinary;
    hthread_group_exec(group, "does_nothing", 1, 2, words);  // error[bad-pointer-argument]
  }
  CASE(other_clusters_pointer) {
    words[2] = (uint64_t)hthread_malloc(1, 8, HT_MEM_RW);
    hthread_group_exec(group, "does_nothing", 1, 2, words);  // error[bad-pointer-argument]
  }
  CASE(null_pointer) {
    words[2] = 0;
    hthread_group_exec(group, "does_nothing", 1, 2, words);  // warning[null-argument]
  }
  CASE(launches_twice) {
    hthread_group_exec(group, "does_nothing", 1, 2, words);
    hthread_group_exec(group, "does_nothing", 1, 2, words);  // warning[busy-group]
  }
}

static int launch(int on, const char* kernel, uint64_t* arguments) {
  hthread_group_exec(on, kernel, 1, 2, arguments);
  return hthread_group_wait(on);
}

static void keep_rules(const char* name) {
  CASE(arguments) {
    uint64_t bits[] = {0x3fc00000, 0xc002000000000000, -3, 1ul << 40, words[1], words[1] + 16};
    EXPECT(hthread_group_wait(hthread_group_create(0, 20, "takes_every_type", 4, 2, bits)) == 0);
    EXPECT(which_side() == 1 && hthread_get_avail_threads(0) == 0);
  }
  CASE(image) EXPECT(access("./right.dev.dat", F_OK) == 0 && access("other.dev.dat", F_OK) != 0);
  CASE(results_need_the_wait) {
    hthread_group_exec(group, "vector_saxpy", 1, 2, words);
    words[2] = 0;
    EXPECT(out[5] == 0);
    EXPECT(hthread_group_get_status(group) == HT_STAT_IDLE && out[5] == 15);
  }
  CASE(each_cluster_has_its_gsm) {
    const uint64_t memory = (uint64_t)hthread_malloc(3, 8, HT_MEM_RW);
    uint64_t others[] = {7, memory, memory};
    const int other = open_cluster(3);
    launch(group, "keeps_in_gsm", words);
    launch(other, "keeps_in_gsm", others);
    launch(group, "finds_in_gsm", words);
    launch(other, "finds_in_gsm", others);
  }
  CASE(two_libraries) {
    void* libraries[] = {dlopen(getenv("FIRST"), RTLD_NOW), dlopen(getenv("SECOND"), RTLD_NOW)};
    for (int i = 0; i < 2; ++i) ((void (*)(int))dlsym(libraries[i], "launch_own"))(group);
  }
  CASE(survives_a_raised_fault) {
    unwarp_mt3000_describe(&(unwarp_mt3000_launch){.raises = 1});
    EXPECT(launch(group, "reads_before_the_wait", words) == HT_LAST_KERNEL_EXCP);
    EXPECT(strstr(unwarp_fault_text(), "error[transfer-in-flight]"));
    unwarp_exchange_fault(0);
    unwarp_mt3000_describe(&(unwarp_mt3000_launch){.raises = 1});
    EXPECT(launch(group, "missing", words) == HT_LAST_KERNEL_EXCP);
    EXPECT(strstr(unwarp_fault_text(), "error[unknown-kernel]"));
    EXPECT(launch(group, "vector_saxpy", words) == HT_SUCCESS && out[COUNT - 2] == 3 * (COUNT - 2));
  }
}

int main(int argc, char** argv) {
  if (argc < 2) {
    puts(realpath("/proc/self/exe", NULL));
    return 0;
  }
  group = open_cluster(0);
  in = hthread_malloc(0, COUNT * sizeof *in, HT_MEM_RO);
  out = hthread_malloc(0, COUNT * sizeof *out, HT_MEM_RW);
  for (int i = 0; i < COUNT; ++i) in[i] = i;
  if (strcmp(argv[1], "fetches_a_pointer") == 0)
    *(void**)&out[COUNT - 1] = hthread_malloc(0, 8, HT_MEM_RW);
  words[0] = COUNT, words[1] = (uint64_t)in, words[2] = (uint64_t)out;

  if (argc > 2) {
    const unwarp_mt3000_buffer buffers[] = {{"input", in}, {"output", out + 1}};
    const int tolerates_races = strcmp(argv[2], "tolerant") == 0;
    unwarp_mt3000_describe(
        &(unwarp_mt3000_launch){"described<int>", buffers, 2, 1, 0, tolerates_races});
  }
  break_rules(argv[1]);
  keep_rules(argv[1]);
  if (!matches) hthread_group_exec(group, argv[1], 1, 2, words);
  return hthread_group_wait(group);
}
