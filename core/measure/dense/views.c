#include "core/measure/dense/views.h"

#include "core/image/kernels/planes.h"
#include "core/image/resize.h"
#include "core/util/arithmetic.h"

#include <string.h>

enum { VIEW_PLANES = 2 * VG_EYES, LEVELS = 256 };

/* A picture that spans fewer levels than this is stretched to span them. */
static const int ample_levels = 160;
static const double most_stretch = 8;

static struct vg_plane *plane_of(struct vg_views *views, int index)
{
    return index < VG_EYES ? &views->luma[index] : &views->seen[index - VG_EYES];
}

void vg_stage_take(struct vg_stage *stage, struct vg_arena *pool, int width, int height)
{
    stage->kernels = vg_kernels_best();
    stage->right = vg_arena_plane(pool, width, height);
    for (int eye = 0; eye < VG_EYES; eye++)
        stage->smooth[eye] = vg_arena_plane(pool, width, height);
    for (int i = 0; i < VIEW_PLANES; i++) {
        *plane_of(&stage->whole, i) = vg_arena_plane(pool, width, height);
        *plane_of(&stage->shrunk, i) = vg_arena_plane(pool, width, height);
    }
}

/* The small pixels whose centres lie in an area of the eye, and at least one. */
static struct vg_rect shrink_area(struct vg_rect area, const struct vg_eye_format *format, const struct vg_plane *small)
{
    double across = (double)small->width / format->width, down = (double)small->height / format->height;
    int x = vg_min((int)ceil(area.x * across - 0.5), small->width - 1);
    int y = vg_min((int)ceil(area.y * down - 0.5), small->height - 1);
    return (struct vg_rect){ x, y, vg_max((int)ceil((area.x + area.width) * across - 0.5) - x, 1),
                             vg_max((int)ceil((area.y + area.height) * down - 0.5) - y, 1) };
}

/* Spans the levels of all but the darkest and brightest 0.5 %, with room to spare at both ends. */
static struct vg_stretch stretch_for(const struct vg_plane *plane, struct vg_rect area)
{
    int counts[LEVELS] = { 0 }, total = 0;
    for (int y = area.y; y < area.y + area.height; y += 3)
        for (int x = area.x; x < area.x + area.width; x += 3, total++)
            counts[vg_row(plane, y)[x]]++;
    int low = 0, high = LEVELS - 1;
    for (int passed = counts[low]; passed <= total / 200; passed += counts[low])
        low++;
    for (int passed = counts[high]; passed <= total / 200; passed += counts[high])
        high--;
    double gain = fmin((double)ample_levels / (high - low + 1), most_stretch);
    if (gain < 1.25)
        return VG_NO_STRETCH;
    return (struct vg_stretch){ (uint8_t)vg_max((int)((low + high - LEVELS / gain) / 2), 0), gain };
}

/* Bars are painted over with the picture's edge: they would otherwise match each other, at the screen's own depth. */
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

static enum vg_status load_luma(struct vg_stage *stage, const struct vg_frame *frame, int eye, struct vg_error *error)
{
    const struct vg_eye *source = &frame->eyes[eye];
    const struct vg_plane *luma = eye == VG_LEFT ? &stage->whole.luma[VG_LEFT] : &stage->right;
    stage->active[eye] = shrink_area(source->active, &frame->format, luma);
    if (vg_plane_resize(source->detail.data == source->picture.y.data ? &frame->small[eye].y : &source->detail, luma,
                        error))
        return error->status;
    struct vg_stretch stretch = stretch_for(luma, stage->active[eye]);
    if (stretch.gain > 1 && vg_plane_resize_stretched(&source->detail, luma, stretch, error))
        return error->status;
    hide_bars(luma, stage->active[eye]);
    vg_plane_blur(stage->kernels, luma, &stage->smooth[eye]);
    return VG_OK;
}

enum vg_status vg_stage_load(struct vg_stage *stage, const struct vg_frame *frame, struct vg_error *error)
{
    if (load_luma(stage, frame, VG_LEFT, error) || load_luma(stage, frame, VG_RIGHT, error))
        return error->status;
    struct vg_rect left = stage->active[VG_LEFT], right = stage->active[VG_RIGHT];
    int first = vg_min(left.x, right.x), end = vg_max(left.x + left.width, right.x + right.width);
    stage->window = (struct vg_rect){ first, left.y, end - first, left.height };
    const struct vg_plane *seen = &stage->whole.seen[VG_LEFT];
    for (int y = 0; y < seen->height; y++) {
        memset(vg_row(seen, y), 0, seen->width);
        memset(vg_row(seen, y) + left.x, 255, left.width);
    }
    return VG_OK;
}

void vg_stage_align(struct vg_stage *stage, const struct vg_alignment *alignment)
{
    const struct vg_plane *aligned = &stage->whole.luma[VG_RIGHT];
    vg_align(stage->kernels, alignment, &stage->right, stage->active[VG_RIGHT], aligned, &stage->whole.seen[VG_RIGHT]);
    vg_plane_blur(stage->kernels, aligned, &stage->smooth[VG_RIGHT]);
}

enum vg_status vg_stage_views(struct vg_stage *stage, int width, int height, struct vg_views *views,
                              struct vg_error *error)
{
    for (int i = 0; i < VIEW_PLANES; i++) {
        struct vg_plane window = vg_plane_crop(plane_of(&stage->whole, i), stage->window), *view = plane_of(views, i);
        if (width == window.width && height == window.height) {
            *view = window;
            continue;
        }
        *view = vg_plane_part(plane_of(&stage->shrunk, i), width, height);
        if (vg_plane_resize(&window, view, error))
            return error->status;
        vg_plane_extend(view);
    }
    return VG_OK;
}
