/* The level that any CPU can run. */
#include "core/dsp/levels.h"

#define KERNEL static

#include "core/dsp/rows.h"
#include "core/dsp/volume_plain.h"

const struct vg_kernels vg_kernels_c = VG_KERNEL_TABLE("c");
