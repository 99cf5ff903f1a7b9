/* The kernel table for AVX2. */
#include "core/image/kernels/levels.h"

#ifdef __x86_64__
#include <immintrin.h>

#define KERNEL static __attribute__((target("avx2")))
#define INLINE KERNEL inline __attribute__((always_inline))
#define OP(name) _mm256_##name

typedef __m256i vec;
enum { VEC_BYTES = 32 };

INLINE vec load(const uint8_t *from)
{
    return _mm256_loadu_si256((const void *)from);
}

INLINE void store(uint8_t *to, vec value)
{
    _mm256_storeu_si256((void *)to, value);
}

/* Fills each 16-byte part of the vector from its own row. */
INLINE vec load_parts(const uint8_t *from, ptrdiff_t stride)
{
    return _mm256_loadu2_m128i((const void *)(from + stride), (const void *)from);
}

INLINE vec if_below(vec a, vec b, vec then, vec otherwise)
{
    return _mm256_blendv_epi8(then, otherwise, _mm256_cmpeq_epi8(_mm256_min_epu8(a, b), b));
}

INLINE uint64_t equal_lanes(vec a, vec b)
{
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(a, b));
}

INLINE vec look_up_nibbles(vec bytes, vec table)
{
    vec nibble = _mm256_set1_epi8(15);
    return _mm256_add_epi8(_mm256_shuffle_epi8(table, bytes & nibble),
                           _mm256_shuffle_epi8(table, _mm256_srli_epi16(bytes, 4) & nibble));
}

/* Counts the set bits in each lane of three vectors. A full adder first reduces the three to two: the ones and the
 * twos. */
INLINE vec popcount(vec a, vec b, vec c)
{
    vec counts = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    return _mm256_add_epi8(look_up_nibbles(a ^ b ^ c, counts),
                           look_up_nibbles((a & b) | (c & (a ^ b)), _mm256_add_epi8(counts, counts)));
}

#include "core/image/kernels/simd.h"
#include "core/image/kernels/vectorised.h"

#include "core/image/kernels/patch_costs.h"

const struct vg_kernels vg_kernels_avx2 = VG_KERNEL_TABLE("avx2");
#endif
