#include "core/measure/evidence/balance.h"

#include "core/image/ycbcr.h"
#include "core/util/arithmetic.h"
#include "core/util/statistics.h"

enum { MIN_BLOCKS = 6 };

/* Added to a channel's level before a ratio is taken, so that a level or two in the shadows is not a large share. */
#define SHADOW_LEVELS 4.0F

/* Channels beyond these levels may be clipped. */
#define MIN_LEVEL 16.0F
#define MAX_LEVEL 245.0F

/* The differences that sampling alone can make between two equal eyes. */
#define BLUR_NOISE_PX 0.2F
#define DEPTH_NOISE_PX 0.4F

static float mean_of(const struct vg_evidence_views *views, struct vg_plane patch)
{
    return (float)vg_patch_sad_to_level(views->kernels, &patch, 0) / (patch.width * patch.height);
}

static float chroma_at(const struct vg_evidence_views *views, const struct vg_plane *chroma, struct vg_patch_match at)
{
    int width = vg_max(VG_BLOCK * chroma->width / views->width, 1);
    int height = vg_max(VG_BLOCK * chroma->height / views->height, 1);

    /* At an odd position a block starts halfway through a chroma sample, so both neighbours are averaged. */
    float sum = 0;
    for (int step = 0; step < 2; step++) {
        int x = vg_min((at.x + step) * chroma->width / views->width, chroma->width - width);
        int y = vg_min((at.y + step) * chroma->height / views->height, chroma->height - height);
        sum += mean_of(views, vg_patch_at(chroma, x, y, width, height));
    }
    return sum / 2;
}

static void colour_at(const struct vg_evidence_views *views, int eye, struct vg_patch_match at,
                      float colour[VG_CHANNELS])
{
    const struct vg_picture *picture = &views->frame->small[eye];
    vg_ycbcr_to_rgb(mean_of(views, vg_block_at(&picture->y, at.x, at.y)), chroma_at(views, &picture->cb, at),
                    chroma_at(views, &picture->cr, at), colour);
}

void vg_gather_colour(const struct vg_evidence_views *views, const struct vg_block_matches *blocks,
                      struct vg_evidence *evidence)
{
    float ratios[VG_CHANNELS][VG_MAX_BLOCKS];
    int counts[VG_CHANNELS] = { 0 };
    for (int i = 0; i < blocks->count; i++) {
        float left[VG_CHANNELS], right[VG_CHANNELS];
        colour_at(views, VG_LEFT, blocks->items[i].at[VG_LEFT], left);
        colour_at(views, VG_RIGHT, blocks->items[i].at[VG_RIGHT], right);
        for (int channel = 0; channel < VG_CHANNELS; channel++)
            if (fmaxf(left[channel], right[channel]) > MIN_LEVEL && fminf(left[channel], right[channel]) < MAX_LEVEL)
                ratios[channel][counts[channel]++] =
                    (right[channel] - left[channel]) / (fmaxf(left[channel], 0) + SHADOW_LEVELS);
    }

    for (int channel = 0; channel < VG_CHANNELS; channel++)
        if (counts[channel] >= MIN_BLOCKS) {
            int hundredths = vg_round(10000 * vg_median(ratios[channel], counts[channel]));
            evidence->colour[channel] = vg_clamp(hundredths, -INT16_MAX, INT16_MAX);
            evidence->known |= VG_KNOWN_COLOUR;
        }
}

/* For an edge blurred by a Gaussian of variance v, the squared gradients add up to 2 v times the squared second
 * derivatives. Variances add and contrast cancels, so the difference between the eyes is the extra blur of one. */
static float blur_variance(const struct vg_plane *plane, struct vg_patch_match at)
{
    int gradients = 0, curvatures = 1;
    ptrdiff_t stride = plane->stride;
    for (int y = 0; y < VG_BLOCK; y++) {
        const uint8_t *row = vg_row(plane, at.y + y) + at.x;
        for (int x = 0; x < VG_BLOCK; x++) {
            int16_t ahead = row[x + 1] - row[x], behind = row[x] - row[x - 1];
            int16_t below = row[x + stride] - row[x], above = row[x] - row[x - stride];
            int16_t xx = ahead - behind, yy = below - above;
            gradients += ahead * ahead + behind * behind + below * below + above * above;
            curvatures += xx * xx + yy * yy;
        }
    }
    return gradients / (4.0F * curvatures);
}

void vg_gather_focus(const struct vg_evidence_views *views, const struct vg_block_matches *blocks,
                     struct vg_evidence *evidence)
{
    if (blocks->count < MIN_BLOCKS)
        return;

    float extra[VG_MAX_BLOCKS];
    for (int i = 0; i < blocks->count; i++)
        extra[i] = blur_variance(&views->frame->small[VG_RIGHT].y, blocks->items[i].at[VG_RIGHT]) -
                   blur_variance(views->left, blocks->items[i].at[VG_LEFT]);

    float variance = vg_median(extra, blocks->count);
    float blur = sqrtf(fabsf(variance));
    evidence->blur = vg_views_steps(views, blur < BLUR_NOISE_PX ? 0 : copysignf(blur, variance));
    evidence->known |= VG_KNOWN_FOCUS;
}

void vg_gather_depth_range(const struct vg_evidence_views *views, const struct vg_block_matches *blocks,
                           struct vg_evidence *evidence)
{
    /* Most blocks must have been matched, since the others may be the very ones that stand out in depth. They must also
     * cover a quarter of the picture, which a caption does not. */
    if (blocks->count < MIN_BLOCKS || 3 * blocks->count < 2 * blocks->textured || 4 * blocks->count < blocks->cells)
        return;

    float disparities[VG_MAX_BLOCKS];
    for (int i = 0; i < blocks->count; i++)
        disparities[i] = blocks->items[i].dx;

    vg_sort_floats(disparities, blocks->count);

    /* From the 5th percentile to the 95th. */
    int trimmed = blocks->count / 20;
    float span = disparities[blocks->count - 1 - trimmed] - disparities[trimmed];
    evidence->depth_range = vg_views_steps(views, fmaxf(span - DEPTH_NOISE_PX, 0));
    evidence->known |= VG_KNOWN_DEPTH_RANGE;
}
