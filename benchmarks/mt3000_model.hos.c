// Launches one kernel of mt3000_model.dev.c. Arguments: its name, the threads, n, rows and steps.
#include <stdlib.h>

#include "hthread_host.h"

int main(int argc, char** argv) {
  if (argc != 6) return 2;
  hthread_dev_open(0);
  hthread_dat_load(0, "mt3000_model.dev.dat");
  uint64_t words[6] = {atoi(argv[3]), atoi(argv[4]), atoi(argv[5])};
  const uint64_t rows = words[1] > words[2] ? words[1] : words[2];
  for (int place = 3; place < 6; ++place)
    words[place] = (uint64_t)hthread_malloc(0, rows * words[0] * sizeof(double), HT_MEM_RW);
  return hthread_group_wait(hthread_group_create(0, atoi(argv[2]), argv[1], 3, 3, words));
}
