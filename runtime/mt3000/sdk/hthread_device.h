/* The device side of hthreads, as the emulator gives it. */
#ifndef UNWARP_HTHREAD_DEVICE_H
#define UNWARP_HTHREAD_DEVICE_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "hthread_emulator.h"
#include "unwarp/emulation.h"

#ifndef __cplusplus
#ifndef __global__ /* The search for a program's kernels makes it a marker. */
#define __global__
#endif
#define __gsm__ __attribute__((section("unwarp_gsm")))
#define __share__
#ifdef UNWARP_HAS_HOOKS /* Most compilers leave these three unchecked. */
#define memcpy __tsan_memcpy
#define memmove __tsan_memmove
#define memset __tsan_memset
void* memcpy(void* target, const void* source, size_t bytes);
void* memmove(void* target, const void* source, size_t bytes);
void* memset(void* target, int value, size_t bytes);
#endif
#else
extern "C" {
#endif

/* The host's code is in the same program, and may have these names for functions of its own. */
#define UNWARP_DEVICE(result, name, ...) result name(__VA_ARGS__) __asm__("unwarp_hthreads_" #name)

struct timeval;

UNWARP_DEVICE(int, get_thread_id, void);
UNWARP_DEVICE(int, get_group_size, void);
UNWARP_DEVICE(int, get_core_id, void);
UNWARP_DEVICE(unsigned, get_group_cores, void);

UNWARP_DEVICE(void, group_barrier, unsigned barrier);
UNWARP_DEVICE(void, core_barrier, unsigned barrier, unsigned cores);
UNWARP_DEVICE(int, core_barrier_wait, unsigned barrier, unsigned cores, unsigned long wait_time);

UNWARP_DEVICE(void, rwlock_rdlock, unsigned lock);
UNWARP_DEVICE(void, rwlock_wrlock, unsigned lock);
UNWARP_DEVICE(void, rwlock_unlock, unsigned lock);
UNWARP_DEVICE(int, rwlock_try_rdlock, unsigned lock);
UNWARP_DEVICE(int, rwlock_try_wrlock, unsigned lock);

UNWARP_DEVICE(void*, vector_malloc, unsigned bytes);
UNWARP_DEVICE(int, vector_free, void* block);
UNWARP_DEVICE(int, get_am_free_space, void);
UNWARP_DEVICE(void*, scalar_malloc, unsigned bytes);
UNWARP_DEVICE(int, scalar_free, void* block);
UNWARP_DEVICE(int, get_sm_free_space, void);
UNWARP_DEVICE(void*, hbm_malloc, unsigned long bytes);
UNWARP_DEVICE(void, hbm_free, void* block);

/* The source comes first. Those that do not block give a channel. */
UNWARP_DEVICE(int, vector_load, const void* memory, void* buffer, unsigned bytes);
UNWARP_DEVICE(int, vector_store, const void* buffer, void* memory, unsigned bytes);
UNWARP_DEVICE(int, scalar_load, const void* memory, void* buffer, unsigned bytes);
UNWARP_DEVICE(int, scalar_store, const void* buffer, void* memory, unsigned bytes);
UNWARP_DEVICE(int, vector_load_async, const void* memory, void* buffer, unsigned bytes);
UNWARP_DEVICE(int, vector_store_async, const void* buffer, void* memory, unsigned bytes);
UNWARP_DEVICE(int, scalar_load_async, const void* memory, void* buffer, unsigned bytes);
UNWARP_DEVICE(int, scalar_store_async, const void* buffer, void* memory, unsigned bytes);

/* A step is the gap after a row, and not the pitch. */
#define UNWARP_SHAPE(side) unsigned long side##_rows, unsigned side##_row_bytes, int side##_step
#define UNWARP_FROM_TO const void *source, UNWARP_SHAPE(source), void *target, UNWARP_SHAPE(target)

UNWARP_DEVICE(unsigned, dma_p2p, UNWARP_FROM_TO, bool synchronises_rows, unsigned cores);
UNWARP_DEVICE(unsigned, dma_p2p_opt, UNWARP_FROM_TO, bool synchronises_rows, unsigned cores,
              int channel);
UNWARP_DEVICE(unsigned, dma_broadcast, UNWARP_FROM_TO, unsigned core, unsigned barrier);
UNWARP_DEVICE(unsigned, dma_segment, UNWARP_FROM_TO, unsigned first_core, unsigned cores,
              unsigned core_step, unsigned barrier);
/* Gathers 8-byte elements from 32-bit byte offsets. The shapes count the data's bytes. */
UNWARP_DEVICE(unsigned, dma_sg, const void* base, const void* offsets, UNWARP_SHAPE(source),
              void* target, UNWARP_SHAPE(target));
UNWARP_DEVICE(unsigned, dma_sg_opt, const void* base, const void* offsets, UNWARP_SHAPE(source),
              void* target, UNWARP_SHAPE(target), int channel);
UNWARP_DEVICE(void, dma_wait, unsigned channel);
UNWARP_DEVICE(void, dma_wait_p2p, unsigned channel);
UNWARP_DEVICE(void, dma_wait_sg, unsigned channel);
UNWARP_DEVICE(int, dma_query, unsigned channel);
UNWARP_DEVICE(void, dma_clear, void);
UNWARP_DEVICE(void, set_prir, unsigned long channels);

UNWARP_DEVICE(int, hthread_printf, const char* format, ...);
UNWARP_DEVICE(int, hthread_sprintf, char* text, const char* format, ...);
UNWARP_DEVICE(int, hthread_snprintf, char* text, size_t bytes, const char* format, ...);
UNWARP_DEVICE(int, hthread_vsnprintf, char* text, size_t bytes, const char* format,
              va_list arguments);

UNWARP_DEVICE(void, dsp_abort, int code);
UNWARP_DEVICE(void, dsp_halt, void);
UNWARP_DEVICE(void, dsp_sleep, unsigned long microseconds);

/* These read the modelled clock. */
UNWARP_DEVICE(unsigned long, get_clk, void);
UNWARP_DEVICE(int, hthread_gettimeofday, struct timeval* time, void* zone);
UNWARP_DEVICE(void, prof_start, int event);
UNWARP_DEVICE(unsigned long, prof_read, int event);
UNWARP_DEVICE(unsigned long, prof_end, int event);

#undef UNWARP_DEVICE
#undef UNWARP_FROM_TO
#undef UNWARP_SHAPE

#ifdef __cplusplus
}
#endif

#endif
