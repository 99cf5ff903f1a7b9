/* The kernel table in plain C, for any CPU. */
#include "core/image/kernels/levels.h"

#define KERNEL static
#define INLINE KERNEL inline __attribute__((always_inline))

#include "core/image/kernels/reference.h"
#include "core/image/kernels/vectorised.h"

#include "core/image/kernels/patch_costs.h"

const struct vg_kernels vg_kernels_c = VG_KERNEL_TABLE("c");
