#include "core/image/kernels/kernels.h"

#include <stdlib.h>
#include <strings.h>

extern const struct vg_kernels vg_kernels_c, vg_kernels_avx2, vg_kernels_avx512;

const struct vg_kernels *vg_kernels_at(enum vg_cpu_level level)
{
#ifdef __x86_64__
    if (level == VG_CPU_AVX2 && __builtin_cpu_supports("avx2"))
        return &vg_kernels_avx2;
    if (level == VG_CPU_AVX512 && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512bitalg"))
        return &vg_kernels_avx512;
#endif
    return level == VG_CPU_C ? &vg_kernels_c : NULL;
}

const struct vg_kernels *vg_kernels_best(void)
{
    const char *cap = getenv("VERGENCE_CPU");
    const struct vg_kernels *best = &vg_kernels_c;
    for (int level = VG_CPU_C + 1; level < VG_CPU_LEVELS && !(cap && strcasecmp(cap, best->name) == 0); level++) {
        const struct vg_kernels *kernels = vg_kernels_at(level);
        if (kernels)
            best = kernels;
    }
    return best;
}
