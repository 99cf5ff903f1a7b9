/* The comfort paper's method: SIFT matches give a sparse disparity map, and a segmentation of the left eye makes it
 * dense. */
#include "core/measure/method.h"

#include "core/image/resize.h"
#include "core/measure/extremes/grid.h"
#include "core/measure/sift/descriptor_matching.h"
#include "core/measure/sift/labels.h"
#include "core/measure/sift/outliers.h"
#include "core/measure/sift/temporal.h"
#include "core/util/arithmetic.h"

#include <stdlib.h>

enum {
    FULL_HD_AREA = 1920 * 1080, /* the paper's pictures, for which it chose its settings; larger ones are scaled down */
    FULL_HD_MIN_REGION = 2000,  /* the smallest region at that size, in pixels */
    MIN_SIDE = 16,              /* of the working size, in pixels */
    MIN_MATCHES = 12,           /* with fewer, a frame is not measured */
    MIN_KEYPOINTS = 30,         /* with fewer, the reason is a lack of detail and not a failure to match */
};

/* The two cameras of a rig see a feature at about the same scale and orientation. */
static const float MAX_SCALE_RATIO = 1.6F, MAX_ROTATION_RAD = 0.6F;

struct sift_workspace {
    struct vg_sift_detector *detector;
    struct vg_picture picture; /* at the working size */
    vg_sift_keypoints keypoints[VG_EYES];
};

static void close_workspace(void *opened)
{
    struct sift_workspace *workspace = opened;
    if (!workspace)
        return;

    vg_sift_detector_close(workspace->detector);
    vg_picture_free(&workspace->picture);
    free(workspace->keypoints[VG_LEFT].items);
    free(workspace->keypoints[VG_RIGHT].items);
    free(workspace);
}

/* The working size has square pixels, as SIFT and the rig's rotation need. A squeezed eye is stretched to get them. */
static enum vg_status open_workspace(void **opened, const struct vg_eye_format *format, struct vg_error *error)
{
    double width = format->width * fmax(format->pixel_aspect, 1),
           height = format->height / fmin(format->pixel_aspect, 1);
    double scale = fmin(sqrt(FULL_HD_AREA / (width * height)), 1);
    int columns = vg_max((int)lrint(width * scale), MIN_SIDE), rows = vg_max((int)lrint(height * scale), MIN_SIDE);

    struct sift_workspace *workspace = calloc(1, sizeof *workspace);
    if (!workspace)
        return vg_fail_memory(error);
    if (vg_picture_alloc(&workspace->picture, columns, rows, error) ||
        vg_sift_detector_open(&workspace->detector, columns, rows, error)) {
        close_workspace(workspace);
        return VG_NO_MEMORY;
    }

    *opened = workspace;
    return VG_OK;
}

/* The working pixels that lie entirely in an eye's active area. There is always at least one. */
static struct vg_rect working_area(const struct sift_workspace *workspace, const struct vg_frame *frame, int eye)
{
    struct vg_rect active = frame->eyes[eye].active;
    double width = workspace->picture.y.width, height = workspace->picture.y.height;

    int left = (int)fmin(ceil(active.x * width / frame->format.width), width - 1);
    int top = (int)fmin(ceil(active.y * height / frame->format.height), height - 1);
    int right = (int)((active.x + active.width) * width / frame->format.width);
    int bottom = (int)((active.y + active.height) * height / frame->format.height);
    return (struct vg_rect){ left, top, vg_max(right - left, 1), vg_max(bottom - top, 1) };
}

static enum vg_status detect(struct sift_workspace *workspace, const struct vg_frame *frame, int eye,
                             struct vg_error *error)
{
    if (vg_plane_resize(&frame->eyes[eye].detail, &workspace->picture.y, error))
        return error->status;

    workspace->keypoints[eye].count = 0;
    return vg_sift_detect(workspace->detector, &workspace->picture.y, working_area(workspace, frame, eye),
                          &workspace->keypoints[eye], error);
}

static bool similar_scale_and_angle(const struct vg_sift_keypoint *a, const struct vg_sift_keypoint *b)
{
    return a->sigma < MAX_SCALE_RATIO * b->sigma && b->sigma < MAX_SCALE_RATIO * a->sigma &&
           fabs(remainder(a->angle - b->angle, 2 * M_PI)) < MAX_ROTATION_RAD;
}

static void collect_matches(const struct sift_workspace *workspace, const struct vg_frame *frame, const int *partners,
                            struct vg_sift_matches *matches)
{
    const vg_sift_keypoints *lefts = &workspace->keypoints[VG_LEFT], *rights = &workspace->keypoints[VG_RIGHT];
    *matches = (struct vg_sift_matches){ .width = workspace->picture.y.width,
                                         .height = workspace->picture.y.height,
                                         .span_deg = frame->format.span_deg,
                                         .keypoint_count = vg_max(lefts->count, rights->count) };

    for (int i = 0; i < lefts->count; i++) {
        if (partners[i] < 0)
            continue;
        const struct vg_sift_keypoint *left = &lefts->items[i], *right = &rights->items[partners[i]];
        if (!similar_scale_and_angle(left, right))
            continue;

        struct vg_sift_match *match = &matches->items[matches->count++];
        *match = (struct vg_sift_match){ .x = { left->x, right->x }, .y = { left->y, right->y }, .sigma = left->sigma };
        vg_sift_sample_patches(match, matches, frame);
    }

    vg_sift_matches_sort(matches);
}

static enum vg_status prepare(void *opened, const struct vg_frame *frame, void **prepared, struct vg_error *error)
{
    struct sift_workspace *workspace = opened;
    bool failed = detect(workspace, frame, VG_LEFT, error) || detect(workspace, frame, VG_RIGHT, error);
    vg_sift_detector_trim(workspace->detector);
    if (failed)
        return error->status;

    const vg_sift_keypoints *left = &workspace->keypoints[VG_LEFT];
    int *partners = vg_sift_match_descriptors(left, &workspace->keypoints[VG_RIGHT]);
    struct vg_sift_matches *matches = partners ? malloc(sizeof *matches + left->count * sizeof *matches->items) : NULL;
    if (matches)
        collect_matches(workspace, frame, partners, matches);
    free(partners);

    *prepared = matches;
    return matches ? VG_OK : vg_fail_memory(error);
}

/* Segments `area` of the left eye. It uses the luma that was matched, so that flat log footage has enough contrast. */
static enum vg_status segment_left_eye(struct sift_workspace *workspace, const struct vg_frame *frame,
                                       struct vg_rect area, struct vg_segmentation *regions, struct vg_error *error)
{
    const struct vg_eye *left = &frame->eyes[VG_LEFT];
    struct vg_picture *picture = &workspace->picture;
    if (vg_picture_resize(&(struct vg_picture){ left->detail, left->picture.cb, left->picture.cr }, picture, error))
        return error->status;

    struct vg_rect chroma_area = { area.x / 2, area.y / 2, (area.width + 1) / 2, (area.height + 1) / 2 };
    struct vg_picture inside = { vg_plane_crop(&picture->y, area), vg_plane_crop(&picture->cb, chroma_area),
                                 vg_plane_crop(&picture->cr, chroma_area) };
    int min_area = (int)lrint((double)FULL_HD_MIN_REGION * picture->y.width * picture->y.height / FULL_HD_AREA);

    struct vg_rgb rgb = { 0 };
    enum vg_status status = vg_rgb_from_picture(&rgb, &inside, error);
    if (!status)
        status = vg_segment_picture(&rgb, min_area, regions, error);
    vg_rgb_free(&rgb);
    return status;
}

static enum vg_status densify(struct sift_workspace *workspace, const struct vg_frame *frame,
                              const struct vg_sift_matches *matches, struct vg_depth *depth, struct vg_error *error)
{
    struct vg_rect area = working_area(workspace, frame, VG_LEFT);
    struct vg_segmentation regions = { 0 };
    enum vg_status status = segment_left_eye(workspace, frame, area, &regions, error);
    if (!status)
        status = vg_label_regions(&regions, area, matches, frame, depth, error);
    if (!status)
        vg_grid_from_map(depth);

    free(regions.labels);
    return status;
}

static enum vg_status measure(void *workspace, const struct vg_frame *frame, const struct vg_prepared *prepared,
                              struct vg_depth *depth, struct vg_error *error)
{
    struct vg_sift_matches *matches =
        vg_sift_add_static_matches(prepared->previous, prepared->current, prepared->next, frame);
    if (!matches)
        return vg_fail_memory(error);

    struct vg_alignment alignment;
    enum vg_status status = vg_sift_reject_outliers(matches, &alignment, error);
    if (!status && matches->count >= MIN_MATCHES) {
        depth->reason = VG_MEASURED;
        vg_depth_set_alignment(depth, &alignment, &frame->format);
        status = densify(workspace, frame, matches, depth, error);
    } else {
        depth->reason = matches->keypoint_count < MIN_KEYPOINTS ? VG_REASON_NO_DETAIL : VG_REASON_NO_MATCH;
        depth->confidence = 0;
    }

    free(matches);
    return status;
}

const struct vg_method vg_method_sift = {
    .name = "sift",
    .full_size = true,
    .max_threads = 16,
    .open = open_workspace,
    .close = close_workspace,
    .prepare = prepare,
    .measure = measure,
};
