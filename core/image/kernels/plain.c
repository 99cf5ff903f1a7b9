/* The level that any CPU can run. */
#include "core/image/kernels/levels.h"

#define KERNEL static

#include "core/image/kernels/rows.h"
#include "core/image/kernels/volume_plain.h"

const struct vg_kernels vg_kernels_c = VG_KERNEL_TABLE("c");
