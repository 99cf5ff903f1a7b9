/* The kernel table for AVX-512. It needs BITALG for its per-byte population count. The older CPUs that lack BITALG
 * lower their clock rate for wide vectors anyway. */
#include "core/image/kernels/levels.h"

#ifdef __x86_64__
#include <immintrin.h>

#define KERNEL static __attribute__((target("avx512f,avx512bw,avx512vl,avx512bitalg")))
#define INLINE KERNEL inline __attribute__((always_inline))
#define OP(name) _mm512_##name

typedef __m512i vec;
enum { VEC_BYTES = 64 };

INLINE vec load(const uint8_t *from)
{
    return _mm512_loadu_si512(from);
}

INLINE void store(uint8_t *to, vec value)
{
    _mm512_storeu_si512(to, value);
}

/* Fills each 16-byte part of the vector from its own row. */
INLINE vec load_parts(const uint8_t *from, ptrdiff_t stride)
{
    vec parts = _mm512_broadcast_i32x4(_mm_loadu_si128((const void *)from));
    parts = _mm512_mask_broadcast_i32x4(parts, 0x00f0, _mm_loadu_si128((const void *)(from + stride)));
    parts = _mm512_mask_broadcast_i32x4(parts, 0x0f00, _mm_loadu_si128((const void *)(from + 2 * stride)));
    return _mm512_mask_broadcast_i32x4(parts, 0xf000, _mm_loadu_si128((const void *)(from + 3 * stride)));
}

INLINE vec if_below(vec a, vec b, vec then, vec otherwise)
{
    return _mm512_mask_blend_epi8(_mm512_cmplt_epu8_mask(a, b), otherwise, then);
}

INLINE uint64_t equal_lanes(vec a, vec b)
{
    return _mm512_cmpeq_epi8_mask(a, b);
}

INLINE vec popcount(vec a, vec b, vec c)
{
    return _mm512_add_epi8(_mm512_add_epi8(_mm512_popcnt_epi8(a), _mm512_popcnt_epi8(b)), _mm512_popcnt_epi8(c));
}

#include "core/image/kernels/simd.h"
#include "core/image/kernels/vectorised.h"

#include "core/image/kernels/patch_costs.h"

const struct vg_kernels vg_kernels_avx512 = VG_KERNEL_TABLE("avx512");
#endif
