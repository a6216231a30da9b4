/* Atomics whose old values nothing reads go to a copy of the buffer that one core has to itself.
   The copies start out as the operation's identity, and are merged when the kernel ends. */
#ifndef UNWARP_SCRATCHPAD_PARTIALS_H
#define UNWARP_SCRATCHPAD_PARTIALS_H

typedef struct Partials {
  UNWARP_SHARED char* results;
  UNWARP_GLOBAL char* buffer; /* its first whole element */
  int bytes;
  Operation operation;
  Operand operand;
} Partials;

UNWARP_DEVICE int operand_bytes(Operand operand) { return operand < of_long ? 4 : 8; }

/* As bits. Adding -0.0 changes no float, whereas +0.0 would change -0.0. */
UNWARP_DEVICE Word identity_of(Operation operation, Operand operand) {
  const Word ones = ~0ull >> (64 - 8 * operand_bytes(operand)), sign = ones / 2 + 1;
  const bool is_signed = operand == of_int || operand == of_long;
  if (operand == of_float || operand == of_double) return sign;
  if (operation == atomic_min) return is_signed ? sign - 1 : ones;
  if (operation == atomic_max) return is_signed ? sign : 0;
  return operation == atomic_and ? ones : 0;
}

/* A buffer may hold other types beside the operands, and those must keep their bits. */
UNWARP_DEVICE Word merged(Operation operation, Operand operand, Word old, Word result) {
  if (result == identity_of(operation, operand)) return old;
  if (operand == of_float) return bits_of_float(float_of_bits(old) + float_of_bits(result));
  if (operand == of_double) return bits_of_double(double_of_bits(old) + double_of_bits(result));
  const Word sign = identity_of(atomic_max, operand);
  const bool is_less = (result ^ sign) < (old ^ sign);
  switch (operation) {
    case atomic_min:
      return is_less ? result : old;
    case atomic_max:
      return is_less ? old : result;
    case atomic_and:
      return old & result;
    case atomic_or:
      return old | result;
    case atomic_xor:
      return old ^ result;
    default:
      return old + result;
  }
}

/* These take a pointer into any memory that scalar code can reach. */
#define UNWARP_WORD_AT(space, address, operand) \
  (operand_bytes(operand) == 4 ? *(space unsigned*)(address) : *(space Word*)(address))
#define UNWARP_SET_WORD(space, address, operand, value)                        \
  (operand_bytes(operand) == 4 ? (void)(*(space unsigned*)(address) = (value)) \
                               : (void)(*(space Word*)(address) = (value)))

UNWARP_DEVICE Partials partials_at(UNWARP_GLOBAL char* pointer, Extent extent, Operation operation,
                                   Operand operand) {
  const int size = operand_bytes(operand);
  UNWARP_GLOBAL char* begin = pointer - extent.before;
  const int skipped = -(unsigned long long)begin & (size - 1);
  const int bytes = max_long(extent.before + extent.after - skipped, 0) / size * size;
  const Partials partials = {0, begin + skipped, bytes, operation, operand};
  return partials;
}

UNWARP_DEVICE Partials partials_of(Slice* slice, UNWARP_GLOBAL char* pointer, Extent extent,
                                   Operation operation, Operand operand) {
  Partials partials = partials_at(pointer, extent, operation, operand);
  if (extent.copy < 0) return partials;
  partials.results = slice->start + extent.copy + (partials.buffer - (pointer - extent.before));
  slice->used =
      max_unsigned(slice->used, pieces(extent.copy + extent.before + extent.after, 64) * 64);
  for (int at = 0; at < partials.bytes; at += operand_bytes(operand))
    UNWARP_SET_WORD(UNWARP_SHARED, partials.results + at, operand, identity_of(operation, operand));
  return partials;
}

UNWARP_DEVICE UNWARP_SHARED char* partial_for(const Partials* partials,
                                              UNWARP_GLOBAL char* address) {
  const unsigned long long at = address - partials->buffer;
  if (at >= (unsigned)partials->bytes) UNWARP_STOP("an atomic lies outside its buffer");
  return partials->results + at;
}

#endif
