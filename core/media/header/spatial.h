/* What a video or a photo says about the directions that its pixels stand for, and about the cameras that took it. */
#pragma once

#include <stdbool.h>

/* Where a file has tags that disagree, the one that comes later here is kept, as it is the safer to believe. */
enum vg_projection_tag {
    VG_TAGGED_NOTHING,
    VG_TAGGED_FLAT,
    VG_TAGGED_EQUIRECT_180,  /* VR180: each eye is the front half of the sphere, 180° by 180° */
    VG_TAGGED_UNKNOWN,       /* not flat, and none of the others */
    VG_TAGGED_EQUIRECT_360,  /* the whole way round, though the poles may be cropped */
    VG_TAGGED_EQUIRECT_PART, /* any other part of the sphere */
    VG_TAGGED_CYLINDRICAL,
    VG_TAGGED_CUBEMAP,
    VG_TAGGED_FISHEYE,
    VG_TAGGED_MESH,
    VG_TAGGED_PARAMETRIC, /* Apple's wide field of view, with a lens model */
};

/* Zeroed, it declares nothing. */
struct vg_spatial_tags {
    enum vg_projection_tag projection;

    /* Apple's horizontal disparity adjustment, in percent of an eye's width. A viewer adds it to every disparity, so
     * positive is farther. */
    bool has_adjustment;
    double adjustment_percent;

    double baseline_mm; /* 0 if not given */
    double fov_deg;     /* horizontal, of one eye, and up to 360; 0 if not given */
};

/* It completes "is tagged as", as in "a cubemap". */
const char *vg_projection_tag_name(enum vg_projection_tag projection);

/* These take Apple's units, which its videos and photos share. They ignore a value that no camera could have. */
void vg_spatial_set_adjustment(struct vg_spatial_tags *tags, double ten_thousandths);
void vg_spatial_set_baseline(struct vg_spatial_tags *tags, double micrometres);
void vg_spatial_set_fov(struct vg_spatial_tags *tags, double fov_deg);

void vg_spatial_add_projection(struct vg_spatial_tags *tags, enum vg_projection_tag projection);

/* Of an equirectangular picture, from the shares of the whole sphere's width and height that it covers. */
enum vg_projection_tag vg_equirect_covering(double width_share, double height_share);
