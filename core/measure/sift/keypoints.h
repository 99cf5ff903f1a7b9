/* SIFT keypoints (Lowe 2004) with the comfort paper's settings, and their pairing between two pictures. */
#pragma once

#include "core/image/image.h"

enum { VG_DESCRIPTOR_SIZE = 128 };

/* A place with several strong gradient directions gives one keypoint for each. */
struct vg_keypoint {
    float x, y;  /* the first pixel's centre is 0, 0 */
    float sigma; /* its scale, in pixels */
    float angle; /* radians */
    int16_t descriptor[VG_DESCRIPTOR_SIZE];
};

struct vg_keypoints {
    struct vg_keypoint *items;
    int count, capacity;
};

void vg_keypoints_free(struct vg_keypoints *keypoints);

/* Serves one thread, and takes 76 bytes a pixel. VLFeat does not survive running out of memory, so keep the size in
 * bounds. Opening one rewrites a table that running ones read: open them all before any is used. */
struct vg_detector;

enum vg_status vg_detector_open(struct vg_detector **detector, int width, int height, struct vg_error *error);
void vg_detector_close(struct vg_detector *detector);

/* Appends the keypoints of `luma`, which has the detector's size. Pixels outside `area` are never looked at. */
enum vg_status vg_detector_run(struct vg_detector *detector, const struct vg_plane *luma, struct vg_rect area,
                               struct vg_keypoints *keypoints, struct vg_error *error);

/* Gives most of its memory back to the system until the next run. */
void vg_detector_rest(struct vg_detector *detector);

/* Sets `partners[i]` to the index in `to` of the keypoint that `from->items[i]` shows, or to -1 if none clearly does.
 * Partners are each other's best likeness, and pass Lowe's ratio test. */
enum vg_status vg_keypoints_pair(const struct vg_keypoints *from, const struct vg_keypoints *to, int *partners,
                                 struct vg_error *error);
