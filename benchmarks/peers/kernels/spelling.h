// Included before every twin. The harness defines the macros that choose a spelling.
typedef INDEX index_t;

#define THREAD(axis) ((index_t)get_local_id(axis))
#define BLOCK(axis) ((index_t)get_group_id(axis))
#define BLOCK_SIZE(axis) ((index_t)get_local_size(axis))
#define GRID_THREADS(axis) ((index_t)get_global_size(axis))
#if USE_GLOBAL_ID
#define GLOBAL(axis) ((index_t)get_global_id(axis))
#else
#define GLOBAL(axis) (BLOCK(axis) * BLOCK_SIZE(axis) + THREAD(axis))
#endif
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)

#if !KEEP_RESTRICT
#define restrict
#endif

#if WIDTH
#define WIDTH_HINT __attribute__((intel_reqd_sub_group_size(WIDTH)))
#else
#define WIDTH_HINT
#endif

// The peer may be told the block's shape when it compiles, which the CUDA sources do not say.
#if STATE_SHAPE
#define KERNEL kernel WIDTH_HINT __attribute__((reqd_work_group_size(BLOCK_X, BLOCK_Y, 1)))
#else
#define KERNEL kernel WIDTH_HINT
#endif
