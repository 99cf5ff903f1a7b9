/* The fit of the edge and orientation scales, on samples drawn from the paper's own distributions. */
#include "core/verify/scales.h"

#include <criterion/criterion.h>

Test(edge_scales, the_fit_recovers_the_scales_of_ideal_samples)
{
    struct vg_edge_samples samples = { 0 };
    unsigned short seed[3] = { 3 };
    for (int i = 0; i < 5000; i++) {
        float normal = sqrt(-2 * log(1 - erand48(seed))) * cos(M_PI / 2 * erand48(seed));
        cr_assert(vg_list_add(&samples.ranks, pow(erand48(seed), 1 / 5.6)) &&
                  vg_list_add(&samples.angles_z, 1.8F * normal));
    }

    struct vg_scales scales = vg_scales_fit(&samples);
    cr_expect_float_eq(scales.edge_scale, 5.6, 0.25);
    cr_expect_float_eq(scales.orientation_scale, 1.8, 0.08);
    cr_expect(scales.edge_d < 0.02 && scales.orientation_d < 0.02);
    vg_edge_samples_free(&samples);
}
