/* What the translator has seen in the code that a kernel may run. */
#ifndef UNWARP_REFERENCE_TRAITS_H
#define UNWARP_REFERENCE_TRAITS_H

typedef struct unwarp_kernel_traits {
  int has_volatile;
  int has_padded_words; /* a class that is copied as one word, and may be only partly set */
  int uses_heap;        /* it, or any other kernel of the program */
} unwarp_kernel_traits;

#endif
