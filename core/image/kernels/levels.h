/* Each CPU level is one source file. It defines KERNEL as its functions' attributes, includes the kernels' bodies, and
 * lists them with VG_KERNEL_TABLE. */
#pragma once

#include "core/image/kernels/kernels.h"

extern const struct vg_kernels vg_kernels_c, vg_kernels_avx2, vg_kernels_avx512;

#define VG_KERNEL_TABLE(level)                                                                                         \
    {                                                                                                                  \
        .name = (level), .blend = blend, .transpose = transpose, .match_costs = match_costs, .aggregate = aggregate,   \
        .choose = choose, .blur = blur, .slant = slant, .traits = traits, .fetch = fetch, .price_edges = price_edges,  \
        .trim = trim, .anchor_costs = anchor_costs, .blobs = blobs, .distances = distances,                            \
        .sample_patch = sample_patch, .patch_dot = patch_dot, .band_pass = band_pass, .vote = vote,                    \
        .pool_votes = pool_votes, .count_votes = count_votes,                                                          \
    }
