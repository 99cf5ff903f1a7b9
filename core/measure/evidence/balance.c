/* How the eyes differ where they show the same thing: in colour, in focus, and whether they differ in depth at all.
 * Each is a median or a trimmed span over the patches, so a highlight or an object in one eye does not move it. */
#include "core/measure/evidence/kinds.h"
#include "core/util/arithmetic.h"
#include "core/util/statistics.h"

enum { MIN_PATCHES = 6 };

/* Added to a channel's level before a ratio is taken, so that a level or two in the shadows is no large share. */
#define SHADOW_LEVELS 4.0F
#define DARKEST 16.0F
#define BRIGHTEST 245.0F
/* What the pixel grid alone can make of two equal eyes. */
#define BLUR_NOISE_PX 0.2F
#define RELIEF_NOISE_PX 0.4F

static float mean_of(const struct vg_plane *plane, int x, int y, int width, int height)
{
    int sum = 0;
    for (int row = y; row < y + height; row++)
        for (int column = x; column < x + width; column++)
            sum += vg_row(plane, row)[column];
    return (float)sum / (width * height);
}

static float chroma_at(const struct vg_plane *chroma, const struct vg_plane *luma, struct vg_spot spot)
{
    /* An odd spot starts halfway through a chroma pixel, so both neighbouring places are averaged. */
    int width = vg_max(VG_BLOCK * chroma->width / luma->width, 1);
    int height = vg_max(VG_BLOCK * chroma->height / luma->height, 1);
    float sum = 0;
    for (int step = 0; step < 2; step++)
        sum += mean_of(chroma, vg_min((spot.x + step) * chroma->width / luma->width, chroma->width - width),
                       vg_min((spot.y + step) * chroma->height / luma->height, chroma->height - height), width, height);
    return sum / 2 - 128;
}

static void colour_at(const struct vg_picture *picture, struct vg_spot spot, float colour[VG_CHANNELS])
{
    struct vg_block block;
    vg_block_copy(&block, &picture->y, spot.x, spot.y);
    float luma = 1.164F * ((float)vg_block_sum(&block) / VG_BLOCK_PIXELS - 16);
    float cb = chroma_at(&picture->cb, &picture->y, spot), cr = chroma_at(&picture->cr, &picture->y, spot);
    colour[VG_RED] = luma + 1.793F * cr;
    colour[VG_GREEN] = luma - 0.213F * cb - 0.533F * cr;
    colour[VG_BLUE] = luma + 2.112F * cb;
}

void vg_gather_colour(const struct vg_views *views, const struct vg_patches *patches, struct vg_evidence *evidence)
{
    float ratios[VG_CHANNELS][VG_MAX_PATCHES];
    int counts[VG_CHANNELS] = { 0 };
    for (int i = 0; i < patches->count; i++) {
        float left[VG_CHANNELS], right[VG_CHANNELS];
        colour_at(&views->frame->small[VG_LEFT], patches->found[i].spots[VG_LEFT], left);
        colour_at(&views->frame->small[VG_RIGHT], patches->found[i].spots[VG_RIGHT], right);
        for (int channel = 0; channel < VG_CHANNELS; channel++)
            if (fmaxf(left[channel], right[channel]) > DARKEST && fminf(left[channel], right[channel]) < BRIGHTEST)
                ratios[channel][counts[channel]++] =
                    (right[channel] - left[channel]) / (fmaxf(left[channel], 0) + SHADOW_LEVELS);
    }
    for (int channel = 0; channel < VG_CHANNELS; channel++)
        if (counts[channel] >= MIN_PATCHES) {
            int hundredths = vg_round(10000 * vg_median(ratios[channel], counts[channel]));
            evidence->colour[channel] = vg_clamp(hundredths, -INT16_MAX, INT16_MAX);
            evidence->known |= VG_KNOWN_COLOUR;
        }
}

/* An edge blurred by a Gaussian of variance v has slopes whose squares add up to 2 v times those of its curvatures.
 * Variances add, and contrast cancels, so the difference between the eyes is the blur that one has over the other. */
static float blur_variance(const struct vg_plane *plane, struct vg_spot spot)
{
    int slopes = 0, curvatures = 1;
    ptrdiff_t stride = plane->stride;
    for (int y = 0; y < VG_BLOCK; y++) {
        const uint8_t *row = vg_row(plane, spot.y + y) + spot.x;
        for (int x = 0; x < VG_BLOCK; x++) {
            int16_t ahead = row[x + 1] - row[x], behind = row[x] - row[x - 1];
            int16_t below = row[x + stride] - row[x], above = row[x] - row[x - stride];
            int16_t across = ahead - behind, down = below - above;
            slopes += ahead * ahead + behind * behind + below * below + above * above;
            curvatures += across * across + down * down;
        }
    }
    return slopes / (4.0F * curvatures);
}

void vg_gather_focus(const struct vg_views *views, const struct vg_patches *patches, struct vg_evidence *evidence)
{
    if (patches->count < MIN_PATCHES)
        return;
    float extra[VG_MAX_PATCHES];
    for (int i = 0; i < patches->count; i++)
        extra[i] = blur_variance(&views->frame->small[VG_RIGHT].y, patches->found[i].spots[VG_RIGHT]) -
                   blur_variance(views->left, patches->found[i].spots[VG_LEFT]);
    float variance = vg_median(extra, patches->count);
    float blur = sqrtf(fabsf(variance));
    evidence->blur = vg_views_steps(views, blur < BLUR_NOISE_PX ? 0 : copysignf(blur, variance));
    evidence->known |= VG_KNOWN_FOCUS;
}

void vg_gather_depth_range(const struct vg_views *views, const struct vg_patches *patches, struct vg_evidence *evidence)
{
    /* Patches that were not found may be the very ones that stand out, and a caption has too few to speak for a
     * picture.
     */
    if (patches->count < MIN_PATCHES || 3 * patches->count < 2 * patches->textured ||
        4 * patches->count < patches->cells)
        return;
    float disparities[VG_MAX_PATCHES];
    for (int i = 0; i < patches->count; i++)
        disparities[i] = patches->found[i].offset.x;
    vg_median(disparities, patches->count);
    int trimmed = patches->count / 20;
    float span = disparities[patches->count - 1 - trimmed] - disparities[trimmed];
    evidence->depth_range = vg_views_steps(views, fmaxf(span - RELIEF_NOISE_PX, 0));
    evidence->known |= VG_KNOWN_DEPTH_RANGE;
}
