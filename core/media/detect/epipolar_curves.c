#include "core/media/detect/epipolar_curves.h"

#include "core/image/kernels/planes.h"
#include "core/image/resize.h"
#include "core/image/ycbcr.h"
#include "core/measure/match/keypoints.h"
#include "core/measure/match/lucas_kanade.h"
#include "core/measure/rig/alignment.h"
#include "core/media/stereo/remap.h"
#include "core/util/statistics.h"

/* Distances are in the pixels of the eyes as they are examined. */
enum { SIDE = VG_EPIPOLAR_SIDE, PX_PER_DEG = SIDE / VG_EQUIRECT_DEG };

static const struct {
    int margin_px;       /* leaves the middle 120°, where a window has nearly one shape in both eyes */
    int cells[VG_EYES];  /* the right eye's are smaller, so that a left keypoint's partner is likely to be detected */
    int max_vertical_px; /* 5° */

    double mean_level, max_gain; /* a darker picture is brightened towards this mean, or it would have no keypoints */

    /* How far the disparity of a match that votes lies from the median. At one depth a flat pair's keystone looks the
     * same as the curves, and a match far from the rest is usually a repeating pattern. */
    double min_depth_px, max_depth_px;

    double tolerance_px; /* a fit explains a match within this... */
    double min_lead_px;  /* ...and gets its vote if the other misses by this much more */
    int min_votes;       /* for a fit to win */
    int min_vote_ratio;  /* of those to the other's; chance gives 1 */
} tuning = {
    .margin_px = 30 * PX_PER_DEG,
    .cells = { 8, 6 },
    .max_vertical_px = 5 * PX_PER_DEG,
    .mean_level = 100,
    .max_gain = 16,
    .min_depth_px = 0.5 * PX_PER_DEG,
    .max_depth_px = 15 * PX_PER_DEG,
    .tolerance_px = 0.15,
    .min_lead_px = 0.1,
    .min_votes = 10,
    .min_vote_ratio = 3,
};

/* The arena owns the buffers. */
struct workspace {
    struct vg_arena arena;
    struct vg_plane resized, smooth[VG_EYES];
    struct vg_grid_keypoints keypoints[VG_EYES];
    struct vg_correspondence *matches, *remapped;
    float *disparities;
};

static enum vg_status allocate(struct workspace *self, struct vg_error *error)
{
    self->resized = vg_arena_plane(&self->arena, SIDE, SIDE);
    for (int eye = 0; eye < VG_EYES; eye++) {
        self->smooth[eye] = vg_arena_plane(&self->arena, SIDE, SIDE);
        vg_grid_keypoints_init(&self->keypoints[eye], &self->arena, SIDE, SIDE);
    }

    int capacity = self->keypoints[VG_LEFT].capacity;
    self->matches = vg_arena_alloc(&self->arena, capacity, sizeof *self->matches);
    self->remapped = vg_arena_alloc(&self->arena, capacity, sizeof *self->remapped);
    self->disparities = vg_arena_alloc(&self->arena, capacity, sizeof *self->disparities);
    return self->arena.failed ? vg_fail_memory(error) : VG_OK;
}

static struct vg_stretch brightening_of(const struct vg_plane *luma)
{
    enum { GRID = 32 };
    int sum = 0;
    for (int row = 0; row < GRID; row++)
        for (int column = 0; column < GRID; column++)
            sum += vg_row(luma, row * luma->height / GRID)[column * luma->width / GRID];

    double mean = (double)sum / (GRID * GRID) - VG_YCBCR_BLACK;
    if (mean >= tuning.mean_level)
        return VG_NO_STRETCH;
    return (struct vg_stretch){ VG_YCBCR_BLACK, tuning.mean_level / fmax(mean, tuning.mean_level / tuning.max_gain) };
}

static enum vg_status find_keypoints(struct workspace *self, const struct vg_eye eyes[VG_EYES], struct vg_error *error)
{
    struct vg_stretch stretch = brightening_of(&eyes[VG_LEFT].picture.y);
    int margin = tuning.margin_px;
    struct vg_rect middle = { margin, margin, SIDE - 2 * margin, SIDE - 2 * margin };

    for (int eye = 0; eye < VG_EYES; eye++) {
        if (vg_plane_resize_stretched(&eyes[eye].picture.y, &self->resized, stretch, error))
            return error->status;

        vg_plane_extend(&self->resized);
        vg_plane_blur(vg_kernels_best(), &self->resized, &self->smooth[eye]);
        vg_grid_keypoints_detect(vg_kernels_best(), &self->keypoints[eye], &self->smooth[eye], middle,
                                 tuning.cells[eye]);
    }
    return VG_OK;
}

/* Moves a point to its place in the remapped eye that `sphere` is for, and returns cos a. */
static double remap_point(const struct vg_alignment *sphere, float *x, float *y)
{
    const double px_per_radian = SIDE / M_PI;
    double longitude = vg_pixel_angle(*x, SIDE, VG_EQUIRECT_DEG), latitude = vg_pixel_angle(*y, SIDE, VG_EQUIRECT_DEG);
    double a = asin(cos(latitude) * sin(longitude)), b = atan2(sin(latitude), cos(latitude) * cos(longitude));

    *x = (float)((sphere->width - 1) / 2.0 + a * px_per_radian);
    *y = (float)((sphere->height - 1) / 2.0 + b * px_per_radian);
    return cos(a);
}

/* Returns cos a, by which a step in b is a smaller angle. */
static double remap_match(const struct vg_alignment *sphere, struct vg_correspondence *match)
{
    remap_point(sphere, &match->left_x, &match->left_y);
    return remap_point(sphere, &match->right_x, &match->right_y);
}

static double miss_px(const struct vg_alignment *alignment, const struct vg_correspondence *match)
{
    return fabs(match->right_y - match->left_y -
                vg_alignment_vertical_disparity(alignment, match->right_x, match->left_y));
}

static bool wins(double own_miss_px, double other_miss_px)
{
    return own_miss_px < tuning.tolerance_px && other_miss_px > own_miss_px + tuning.min_lead_px;
}

static double median_disparity(struct workspace *self, int count)
{
    for (int i = 0; i < count; i++)
        self->disparities[i] = self->matches[i].right_x - self->matches[i].left_x;
    return vg_median(self->disparities, count);
}

static bool has_clear_lead(int votes, int other_votes)
{
    return votes >= tuning.min_votes && votes >= tuning.min_vote_ratio * other_votes;
}

static enum vg_appearance compare_fits(struct workspace *self, int count)
{
    if (count < tuning.min_votes)
        return VG_LOOKS_UNCLEAR;

    struct vg_alignment flat = { .width = SIDE, .height = SIDE };
    struct vg_alignment sphere = { .width = VG_REMAPPED_WIDTH_DEG * PX_PER_DEG,
                                   .height = VG_REMAPPED_HEIGHT_DEG * PX_PER_DEG,
                                   .span_deg = VG_REMAPPED_WIDTH_DEG };

    for (int i = 0; i < count; i++) {
        self->remapped[i] = self->matches[i];
        remap_match(&sphere, &self->remapped[i]);
    }
    vg_alignment_fit(&flat, self->matches, count, tuning.tolerance_px);
    vg_alignment_fit(&sphere, self->remapped, count, tuning.tolerance_px);

    /* Each fit has put its matches in another order, so they are remapped again. */
    double median = median_disparity(self, count);
    int for_flat = 0, for_sphere = 0;
    for (int i = 0; i < count; i++) {
        struct vg_correspondence match = self->matches[i];
        double depth = fabs(match.right_x - match.left_x - median);
        if (depth < tuning.min_depth_px || depth > tuning.max_depth_px)
            continue;

        double flat_miss = miss_px(&flat, &match);
        double cos_a = remap_match(&sphere, &match), sphere_miss = cos_a * miss_px(&sphere, &match);

        for_flat += wins(flat_miss, sphere_miss);
        for_sphere += wins(sphere_miss, flat_miss);
    }

    if (has_clear_lead(for_sphere, for_flat))
        return VG_LOOKS_VR180;
    return has_clear_lead(for_flat, for_sphere) ? VG_LOOKS_FLAT : VG_LOOKS_UNCLEAR;
}

static int match_keypoints(struct workspace *self)
{
    int count = vg_grid_keypoints_match(vg_kernels_best(), &self->keypoints[VG_LEFT], &self->keypoints[VG_RIGHT],
                                        tuning.max_vertical_px, self->matches);
    return vg_lucas_kanade_track(vg_kernels_best(), &self->smooth[VG_LEFT], &self->smooth[VG_RIGHT], self->matches,
                                 count);
}

enum vg_status vg_epipolar_curves_appearance(const struct vg_eye eyes[VG_EYES], enum vg_appearance *appearance,
                                             struct vg_error *error)
{
    struct workspace self = { 0 };
    bool failed = allocate(&self, error) || find_keypoints(&self, eyes, error);
    *appearance = failed ? VG_LOOKS_UNCLEAR : compare_fits(&self, match_keypoints(&self));

    vg_arena_free(&self.arena);
    return failed ? error->status : VG_OK;
}
