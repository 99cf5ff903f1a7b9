#include "core/measure/dense/preprocessor.h"

#include "core/image/kernels/planes.h"
#include "core/image/resize.h"
#include "core/measure/dense/params.h"
#include "core/measure/rig/rectify.h"
#include "core/util/arithmetic.h"
#include "core/util/statistics.h"

#include <string.h>

enum { VIEW_PLANES = 2 * VG_EYES, LEVELS = 256 };

static struct vg_plane *plane_of(struct vg_rectified_pair *views, int index)
{
    return index < VG_EYES ? &views->luma[index] : &views->valid[index - VG_EYES];
}

void vg_preprocessor_init(struct vg_preprocessor *preprocessor, struct vg_arena *arena, int width, int height)
{
    preprocessor->right = vg_arena_plane(arena, width, height);
    for (int eye = 0; eye < VG_EYES; eye++)
        preprocessor->smooth[eye] = vg_arena_plane(arena, width, height);

    for (int i = 0; i < VIEW_PLANES; i++) {
        *plane_of(&preprocessor->full, i) = vg_arena_plane(arena, width, height);
        *plane_of(&preprocessor->shrunk, i) = vg_arena_plane(arena, width, height);
    }
}

/* The small pixels whose centres lie in an area of the full-size eye. There is always at least one. */
static struct vg_rect shrink_area(struct vg_rect area, const struct vg_eye_format *format, const struct vg_plane *small)
{
    double scale_x = (double)small->width / format->width, scale_y = (double)small->height / format->height;
    int x = vg_min((int)ceil(area.x * scale_x - 0.5), small->width - 1);
    int y = vg_min((int)ceil(area.y * scale_y - 0.5), small->height - 1);
    return (struct vg_rect){ x, y, vg_max((int)ceil((area.x + area.width) * scale_x - 0.5) - x, 1),
                             vg_max((int)ceil((area.y + area.height) * scale_y - 0.5) - y, 1) };
}

/* A contrast stretch for the levels between the 0.5th and 99.5th percentiles, with headroom at both ends. */
static struct vg_stretch stretch_for(const struct vg_plane *plane, struct vg_rect area)
{
    int counts[LEVELS] = { 0 }, total = 0;
    for (int y = area.y; y < area.y + area.height; y += 3)
        for (int x = area.x; x < area.x + area.width; x += 3, total++)
            counts[vg_row(plane, y)[x]]++;

    int rank = total / 200 + 1;
    int low = vg_histogram_rank(counts, LEVELS, rank), high = vg_histogram_rank_from_top(counts, LEVELS, rank);
    double gain =
        fmin((double)vg_dense_params.stretch.target_levels / (high - low + 1), vg_dense_params.stretch.max_gain);
    if (gain < vg_dense_params.stretch.min_gain)
        return VG_NO_STRETCH;
    return (struct vg_stretch){ (uint8_t)vg_max((int)((low + high - LEVELS / gain) / 2), 0), gain };
}

/* Replicates the picture's edge over the black bars, which would otherwise match each other at zero disparity. */
static void hide_bars(const struct vg_plane *plane, struct vg_rect area)
{
    int right = area.x + area.width, bottom = area.y + area.height;
    for (int y = area.y; y < bottom; y++) {
        uint8_t *row = vg_row(plane, y);
        memset(row, row[area.x], area.x);
        memset(row + right, row[right - 1], plane->width - right);
    }

    for (int y = 0; y < plane->height; y++)
        if (y < area.y || y >= bottom)
            memcpy(vg_row(plane, y), vg_row(plane, vg_clamp(y, area.y, bottom - 1)), plane->width);
    vg_plane_extend(plane);
}

static enum vg_status load_luma(struct vg_preprocessor *preprocessor, const struct vg_frame *frame, int eye,
                                struct vg_error *error)
{
    const struct vg_eye *source = &frame->eyes[eye];
    const struct vg_plane *luma = eye == VG_LEFT ? &preprocessor->full.luma[VG_LEFT] : &preprocessor->right;
    preprocessor->active[eye] = shrink_area(source->active, &frame->format, luma);

    /* The small picture can be reused unless the source has a separate luma for matching. */
    bool has_own_detail = source->detail.data != source->picture.y.data;
    if (vg_plane_resize(has_own_detail ? &source->detail : &frame->small[eye].y, luma, error))
        return error->status;

    struct vg_stretch stretch = stretch_for(luma, preprocessor->active[eye]);
    if (stretch.gain > 1 && vg_plane_resize_stretched(&source->detail, luma, stretch, error))
        return error->status;

    hide_bars(luma, preprocessor->active[eye]);
    vg_plane_blur(vg_kernels_best(), luma, &preprocessor->smooth[eye]);
    return VG_OK;
}

enum vg_status vg_preprocessor_load(struct vg_preprocessor *preprocessor, const struct vg_frame *frame,
                                    struct vg_error *error)
{
    if (load_luma(preprocessor, frame, VG_LEFT, error) || load_luma(preprocessor, frame, VG_RIGHT, error))
        return error->status;

    struct vg_rect left = preprocessor->active[VG_LEFT], right = preprocessor->active[VG_RIGHT];
    int first = vg_min(left.x, right.x), end = vg_max(left.x + left.width, right.x + right.width);
    preprocessor->window = (struct vg_rect){ first, left.y, end - first, left.height };

    const struct vg_plane *valid = &preprocessor->full.valid[VG_LEFT];
    for (int y = 0; y < valid->height; y++) {
        memset(vg_row(valid, y), 0, valid->width);
        memset(vg_row(valid, y) + left.x, 255, left.width);
    }
    return VG_OK;
}

void vg_preprocessor_rectify(struct vg_preprocessor *preprocessor, const struct vg_alignment *alignment)
{
    const struct vg_plane *aligned = &preprocessor->full.luma[VG_RIGHT];
    vg_rectify(vg_kernels_best(), alignment, &preprocessor->right, preprocessor->active[VG_RIGHT], aligned,
               &preprocessor->full.valid[VG_RIGHT]);
    vg_plane_blur(vg_kernels_best(), aligned, &preprocessor->smooth[VG_RIGHT]);
}

enum vg_status vg_preprocessor_views(struct vg_preprocessor *preprocessor, int width, int height,
                                     struct vg_rectified_pair *views, struct vg_error *error)
{
    for (int i = 0; i < VIEW_PLANES; i++) {
        struct vg_plane window = vg_plane_crop(plane_of(&preprocessor->full, i), preprocessor->window),
                        *view = plane_of(views, i);
        if (width == window.width && height == window.height) {
            *view = window;
            continue;
        }
        *view = vg_plane_part(plane_of(&preprocessor->shrunk, i), width, height);
        if (vg_plane_resize(&window, view, error))
            return error->status;
        vg_plane_extend(view);
    }
    return VG_OK;
}
