/* For kernels that find pointers in memory. Those are the program's, so they may be the host's. */
#ifndef UNWARP_SCRATCHPAD_ADDRESSES_H
#define UNWARP_SCRATCHPAD_ADDRESSES_H

typedef struct Addresses {
  UNWARP_GLOBAL Mirror* mirrors; /* in the order of the host's addresses */
  int count;
  Mirror latest; /* or the gap between two, which stands for itself */
} Addresses;

UNWARP_DEVICE Addresses addresses_of(UNWARP_GLOBAL Mirror* table) {
  Addresses addresses = {table + 1, 0, {0, 0, 0}};
  Mirror head;
  copy_in((UNWARP_GLOBAL char*)table, &head, sizeof head);
  addresses.count = head.bytes;
  return addresses;
}

UNWARP_DEVICE_CALL void find_mirror(Addresses* addresses, unsigned long long address) {
  unsigned long long gap_start = 0, gap_end = ~0ull;
  for (int first = 0, end = addresses->count; first < end;) {
    const int middle = (first + end) / 2;
    Mirror* mirror = &addresses->latest;
    copy_in((UNWARP_GLOBAL char*)(addresses->mirrors + middle), mirror, sizeof *mirror);
    if (address - mirror->host < mirror->bytes) return;
    if (address < mirror->host)
      end = middle, gap_end = mirror->host;
    else
      first = middle + 1, gap_start = mirror->host + mirror->bytes;
  }
  const Mirror gap = {gap_start, gap_end - gap_start, gap_start};
  addresses->latest = gap;
}

UNWARP_DEVICE UNWARP_GLOBAL char* device_address(Addresses* addresses,
                                                 UNWARP_GLOBAL char* pointer) {
  const unsigned long long address = (unsigned long long)pointer;
  if (address - addresses->latest.host >= addresses->latest.bytes) find_mirror(addresses, address);
  return (UNWARP_GLOBAL char*)(addresses->latest.device + (address - addresses->latest.host));
}

#endif
