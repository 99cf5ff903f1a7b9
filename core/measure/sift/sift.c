/* The comfort paper's method: SIFT matches give a sparse disparity, and the left eye's regions spread it. */
#include "core/measure/method.h"

#include "core/image/resize.h"
#include "core/measure/sift/keypoints.h"
#include "core/measure/sift/labels.h"
#include "core/util/arithmetic.h"

#include <stdlib.h>

/* The paper's pictures, for which its settings were chosen. Larger ones are brought down to this area. */
enum { FULL_HD_AREA = 1920 * 1080, FULL_HD_MIN_REGION = 2000 };

enum { MIN_SIDE = 16, MIN_KEYPOINTS = 30, MIN_MATCHES = 12 };

/* Two cameras of one rig see a feature at about the same size and angle. */
static const float MAX_SCALE_RATIO = 1.6F, MAX_TURN = 0.6F;

struct workspace {
    struct vg_detector *detector;
    struct vg_picture picture; /* at the working size */
    struct vg_keypoints keypoints[VG_EYES];
};

static void close_workspace(void *opened)
{
    struct workspace *workspace = opened;
    if (!workspace)
        return;
    vg_detector_close(workspace->detector);
    vg_picture_free(&workspace->picture);
    for (int eye = 0; eye < VG_EYES; eye++)
        vg_keypoints_free(&workspace->keypoints[eye]);
    free(workspace);
}

/* The working size has square pixels, as SIFT and the rig's rotation need. A squeezed eye is stretched to get them. */
static enum vg_status open_workspace(void **opened, const struct vg_eye_format *format, struct vg_error *error)
{
    double width = format->width * fmax(format->pixel_aspect, 1),
           height = format->height / fmin(format->pixel_aspect, 1);
    double scale = fmin(sqrt(FULL_HD_AREA / (width * height)), 1);
    int columns = vg_max((int)lrint(width * scale), MIN_SIDE), rows = vg_max((int)lrint(height * scale), MIN_SIDE);

    struct workspace *workspace = calloc(1, sizeof *workspace);
    if (!workspace)
        return vg_fail_memory(error);
    if (vg_picture_alloc(&workspace->picture, columns, rows, error) ||
        vg_detector_open(&workspace->detector, columns, rows, error)) {
        close_workspace(workspace);
        return VG_NO_MEMORY;
    }
    *opened = workspace;
    return VG_OK;
}

/* The working pixels that lie wholly in an eye's active area: at least one. */
static struct vg_rect working_area(const struct workspace *workspace, const struct vg_frame *frame, int eye)
{
    struct vg_rect active = frame->eyes[eye].active;
    double width = workspace->picture.y.width, height = workspace->picture.y.height;
    int left = (int)fmin(ceil(active.x * width / frame->format.width), width - 1);
    int top = (int)fmin(ceil(active.y * height / frame->format.height), height - 1);
    int right = (int)((active.x + active.width) * width / frame->format.width);
    int bottom = (int)((active.y + active.height) * height / frame->format.height);
    return (struct vg_rect){ left, top, vg_max(right - left, 1), vg_max(bottom - top, 1) };
}

static enum vg_status detect(struct workspace *workspace, const struct vg_frame *frame, int eye, struct vg_error *error)
{
    enum vg_status status = vg_plane_resize(&frame->eyes[eye].detail, &workspace->picture.y, error);
    if (status)
        return status;
    workspace->keypoints[eye].count = 0;
    return vg_detector_run(workspace->detector, &workspace->picture.y, working_area(workspace, frame, eye),
                           &workspace->keypoints[eye], error);
}

static bool same_pose(const struct vg_keypoint *a, const struct vg_keypoint *b)
{
    return a->sigma < MAX_SCALE_RATIO * b->sigma && b->sigma < MAX_SCALE_RATIO * a->sigma &&
           fabs(remainder(a->angle - b->angle, 2 * M_PI)) < MAX_TURN;
}

static void collect_matches(const struct workspace *workspace, const struct vg_frame *frame, const int *partners,
                            struct vg_matches *matches)
{
    const struct vg_keypoints *lefts = &workspace->keypoints[VG_LEFT], *rights = &workspace->keypoints[VG_RIGHT];
    *matches = (struct vg_matches){ .width = workspace->picture.y.width,
                                    .height = workspace->picture.y.height,
                                    .keypoint_count = vg_max(lefts->count, rights->count) };
    for (int i = 0; i < lefts->count; i++) {
        if (partners[i] < 0)
            continue;
        const struct vg_keypoint *left = &lefts->items[i], *right = &rights->items[partners[i]];
        if (!same_pose(left, right))
            continue;
        struct vg_match *match = &matches->items[matches->count++];
        *match = (struct vg_match){ .x = { left->x, right->x }, .y = { left->y, right->y }, .sigma = left->sigma };
        vg_match_look(match, matches, frame);
    }
    vg_matches_sort(matches);
}

static enum vg_status prepare(void *opened, const struct vg_frame *frame, void **prepared, struct vg_error *error)
{
    struct workspace *workspace = opened;
    enum vg_status status = detect(workspace, frame, VG_LEFT, error);
    if (!status)
        status = detect(workspace, frame, VG_RIGHT, error);
    vg_detector_rest(workspace->detector);
    if (status)
        return status;

    int most = workspace->keypoints[VG_LEFT].count;
    int *partners = calloc(most + 1, sizeof *partners);
    struct vg_matches *matches = malloc(sizeof *matches + most * sizeof *matches->items);
    if (partners && matches)
        status = vg_keypoints_pair(&workspace->keypoints[VG_LEFT], &workspace->keypoints[VG_RIGHT], partners, error);
    else
        status = vg_fail_memory(error);
    if (status) {
        free(matches);
    } else {
        collect_matches(workspace, frame, partners, matches);
        *prepared = matches;
    }
    free(partners);
    return status;
}

/* Segments `area` of the left eye, with the luma that was matched on, so that flat log footage has contrast. */
static enum vg_status segment(struct workspace *workspace, const struct vg_frame *frame, struct vg_rect area,
                              struct vg_regions *regions, struct vg_error *error)
{
    const struct vg_eye *left = &frame->eyes[VG_LEFT];
    struct vg_picture *picture = &workspace->picture;
    enum vg_status status =
        vg_picture_resize(&(struct vg_picture){ left->detail, left->picture.cb, left->picture.cr }, picture, error);
    if (status)
        return status;

    struct vg_rect half = { area.x / 2, area.y / 2, (area.width + 1) / 2, (area.height + 1) / 2 };
    struct vg_picture inside = { vg_plane_crop(&picture->y, area), vg_plane_crop(&picture->cb, half),
                                 vg_plane_crop(&picture->cr, half) };
    int min_area = (int)lrint((double)FULL_HD_MIN_REGION * picture->y.width * picture->y.height / FULL_HD_AREA);
    struct vg_rgb rgb = { 0 };
    status = vg_rgb_from_picture(&rgb, &inside, error);
    if (!status)
        status = vg_segment(&rgb, min_area, regions, error);
    vg_rgb_free(&rgb);
    return status;
}

static enum vg_status spread(struct workspace *workspace, const struct vg_frame *frame,
                             const struct vg_matches *matches, struct vg_depth *depth, struct vg_error *error)
{
    struct vg_rect area = working_area(workspace, frame, VG_LEFT);
    struct vg_regions regions = { 0 };
    enum vg_status status = segment(workspace, frame, area, &regions, error);
    if (!status)
        status = vg_label_regions(&regions, area, matches, frame, depth, error);
    vg_regions_free(&regions);
    return status;
}

static enum vg_status measure(void *workspace, const struct vg_frame *frame, const struct vg_prepared *prepared,
                              struct vg_depth *depth, struct vg_error *error)
{
    struct vg_matches *matches = vg_matches_with_still(prepared->previous, prepared->current, prepared->next, frame);
    if (!matches)
        return vg_fail_memory(error);
    enum vg_status status = vg_matches_reject_false(matches, &depth->rig, error);
    if (!status && matches->count >= MIN_MATCHES) {
        depth->reason = VG_MEASURED;
        status = spread(workspace, frame, matches, depth, error);
    } else {
        depth->reason = matches->keypoint_count < MIN_KEYPOINTS ? VG_REASON_NO_DETAIL : VG_REASON_NO_MATCH;
        depth->confidence = 0;
    }
    free(matches);
    return status;
}

const struct vg_method vg_method_sift = {
    .name = "sift",
    .most_threads = 16,
    .open = open_workspace,
    .close = close_workspace,
    .prepare = prepare,
    .measure = measure,
};
