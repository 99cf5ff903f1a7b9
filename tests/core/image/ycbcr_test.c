/* The conversion to R'G'B', against BT.709's definition of Y'CbCr. */
#include "core/image/ycbcr.h"

#include <criterion/criterion.h>
#include <math.h>

static void expect_round_trip(int red, int green, int blue)
{
    double luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
    double y = 16 + 219 * luma / 255;
    double cb = 128 + 224 * (blue - luma) / 1.8556 / 255;
    double cr = 128 + 224 * (red - luma) / 1.5748 / 255;

    float exact[3];
    uint8_t rounded[3];
    vg_ycbcr_to_rgb((float)y, (float)cb, (float)cr, exact);
    vg_ycbcr_to_rgb8((int)lround(y), (int)lround(cb), (int)lround(cr), rounded);

    /* The coefficients have three decimals. Rounding the input costs up to (1.164 + 2.112) / 2 levels. */
    const int expected[] = { red, green, blue };
    for (int i = 0; i < 3; i++) {
        cr_expect_float_eq(exact[i], expected[i], 0.2, "%d %d %d", red, green, blue);
        cr_expect_leq(abs(rounded[i] - expected[i]), 2, "%d %d %d", red, green, blue);
    }
}

Test(ycbcr, colours_across_the_cube_survive_a_round_trip)
{
    for (int red = 0; red <= 255; red += 85)
        for (int green = 0; green <= 255; green += 85)
            for (int blue = 0; blue <= 255; blue += 85)
                expect_round_trip(red, green, blue);
}
