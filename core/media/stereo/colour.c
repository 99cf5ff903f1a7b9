#include "core/media/stereo/colour.h"

#include "core/image/ycbcr.h"
#include "core/media/io/limits.h"
#include "core/util/arithmetic.h"

#include <math.h>
#include <string.h>

enum {
    BLOCK = 16, /* compilers vectorise a loop of this fixed length at -O2, and a plane's stride is a multiple of it */
    FRACTION_BITS = 14, /* of the factors, which lie between -2 and 2 */
    EXTRA_BITS = 6,     /* that a sum keeps until it is rounded */
};

/* The shares of red and blue in luma. */
struct luma_weights {
    double red, blue;
};

static const struct luma_weights bt709 = { 0.2126, 0.0722 }, bt601 = { 0.299, 0.114 }, bt2020 = { 0.2627, 0.0593 },
                                 smpte240 = { 0.212, 0.087 };

/* From R, G and B to BT.709's, with white kept: BT.2407 for BT.2020, and by the same derivation for P3 D65. */
typedef double gamut_matrix[3][3];
static const gamut_matrix same_gamut = { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } };
static const gamut_matrix from_bt2020 = { { 1.6605, -0.5876, -0.0729 },
                                          { -0.1246, 1.1329, -0.0083 },
                                          { -0.0182, -0.1006, 1.1188 } };
static const gamut_matrix from_p3 = { { 1.2249, -0.2249, 0 }, { -0.0421, 1.0421, 0 }, { -0.0196, -0.0786, 1.0982 } };

static const struct luma_weights *weights_of(enum AVColorSpace matrix)
{
    switch (matrix) {
    case AVCOL_SPC_BT470BG:
    case AVCOL_SPC_SMPTE170M:
    case AVCOL_SPC_FCC:
        return &bt601;
    case AVCOL_SPC_BT2020_NCL:
    case AVCOL_SPC_BT2020_CL:
        return &bt2020;
    case AVCOL_SPC_SMPTE240M:
        return &smpte240;
    default:
        return &bt709;
    }
}

/* Standard definition's primaries are so near BT.709's that broadcasters do not convert them either. */
static const gamut_matrix *gamut_of(enum AVColorPrimaries primaries)
{
    if (primaries == AVCOL_PRI_BT2020)
        return &from_bt2020;
    return primaries == AVCOL_PRI_SMPTE431 || primaries == AVCOL_PRI_SMPTE432 ? &from_p3 : &same_gamut;
}

void vg_primaries_to_bt709(enum AVColorPrimaries primaries, double matrix[3][3])
{
    memcpy(matrix, gamut_of(primaries), sizeof(gamut_matrix));
}

bool vg_colour_space_is_bt709(struct vg_colour_space space)
{
    return weights_of(space.matrix) == &bt709 && gamut_of(space.primaries) == &same_gamut;
}

/* What one level of a chroma component adds to each of BT.709's components, in fixed point. Greys stay as they are, so
 * luma adds only to itself. */
struct factors {
    int16_t y, cb, cr;
};

static int16_t to_fixed(double factor)
{
    return (int16_t)lround(factor * (1 << FRACTION_BITS));
}

/* Takes the colour that has no luma and this chroma to R'G'B', to BT.709's primaries, and back to Y'CbCr. */
static struct factors factors_for(struct vg_colour_space from, double cb, double cr)
{
    const struct luma_weights *weights = weights_of(from.matrix);
    double red = 2 * (1 - weights->red) * cr, blue = 2 * (1 - weights->blue) * cb;
    double green = -(weights->red * red + weights->blue * blue) / (1 - weights->red - weights->blue);

    double rgb[3];
    for (int i = 0; i < 3; i++) {
        const double *row = (*gamut_of(from.primaries))[i];
        rgb[i] = row[0] * red + row[1] * green + row[2] * blue;
    }

    double luma = bt709.red * rgb[0] + (1 - bt709.red - bt709.blue) * rgb[1] + bt709.blue * rgb[2];
    return (struct factors){
        .y = to_fixed(luma * VG_YCBCR_LUMA_SPAN / VG_YCBCR_CHROMA_SPAN),
        .cb = to_fixed((rgb[2] - luma) / (2 * (1 - bt709.blue))),
        .cr = to_fixed((rgb[0] - luma) / (2 * (1 - bt709.red))),
    };
}

/* Each product is the high half of two 16-bit numbers, which is one vector instruction. */
static int16_t mix(uint8_t cb, int16_t cb_factor, uint8_t cr, int16_t cr_factor)
{
    enum { SCALE = 1 << (16 - FRACTION_BITS + EXTRA_BITS) };
    int16_t from_cb = (int16_t)((int16_t)((cb - VG_YCBCR_NEUTRAL) * SCALE) * cb_factor >> 16);
    int16_t from_cr = (int16_t)((int16_t)((cr - VG_YCBCR_NEUTRAL) * SCALE) * cr_factor >> 16);

    return (int16_t)((int16_t)(from_cb + from_cr + (1 << (EXTRA_BITS - 1))) >> EXTRA_BITS);
}

static uint8_t clip(int16_t level)
{
    level = level > 0 ? level : 0;
    return (uint8_t)(level < UINT8_MAX ? level : UINT8_MAX);
}

/* Converts a row of chroma, and gives what each of its samples adds to the luma. */
static void convert_chroma_row(uint8_t *restrict cb, uint8_t *restrict cr, int count, struct factors of_cb,
                               struct factors of_cr, int16_t *restrict luma_changes)
{
    for (int x = 0; x < count; x += BLOCK)
        for (int i = 0; i < BLOCK; i++) {
            uint8_t blue = cb[x + i], red = cr[x + i];
            luma_changes[x + i] = mix(blue, of_cb.y, red, of_cr.y);
            cb[x + i] = clip((int16_t)(VG_YCBCR_NEUTRAL + mix(blue, of_cb.cb, red, of_cr.cb)));
            cr[x + i] = clip((int16_t)(VG_YCBCR_NEUTRAL + mix(blue, of_cb.cr, red, of_cr.cr)));
        }
}

static void add_to_row(uint8_t *restrict luma, const int16_t *restrict changes, int count)
{
    for (int x = 0; x < count; x += BLOCK)
        for (int i = 0; i < BLOCK; i++)
            luma[x + i] = clip((int16_t)(luma[x + i] + changes[x + i]));
}

void vg_picture_to_bt709(const struct vg_picture *picture, struct vg_colour_space from)
{
    const struct vg_plane *luma = &picture->y, *cb = &picture->cb, *cr = &picture->cr;
    struct factors of_cb = factors_for(from, 1, 0), of_cr = factors_for(from, 0, 1);

    uint16_t chroma_x[VG_MAX_FRAME_SIDE];
    for (int x = 0; x < luma->width; x++)
        chroma_x[x] = (uint16_t)(x * cb->width / luma->width);

    int16_t changes[VG_MAX_FRAME_SIDE] = { 0 }, upsampled[VG_MAX_FRAME_SIDE] = { 0 };
    for (int chroma_y = 0, y = 0; chroma_y < cb->height; chroma_y++) {
        convert_chroma_row(vg_row(cb, chroma_y), vg_row(cr, chroma_y), cb->width, of_cb, of_cr, changes);
        for (int x = 0; x < luma->width; x++)
            upsampled[x] = changes[chroma_x[x]];

        for (; y < luma->height && y * cb->height / luma->height == chroma_y; y++)
            add_to_row(vg_row(luma, y), upsampled, luma->width);
    }
}
