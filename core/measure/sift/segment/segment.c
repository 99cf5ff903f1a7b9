#include "core/measure/sift/segment/steps.h"

#include <stdlib.h>

enum vg_status vg_segment(const struct vg_rgb *picture, int min_area, struct vg_regions *regions,
                          struct vg_error *error)
{
    size_t area = (size_t)picture->width * picture->height;
    *regions = (struct vg_regions){ picture->width, picture->height, .labels = malloc(area * sizeof(int)) };
    float *edges = malloc(area * sizeof *edges);
    struct vg_luv *modes = malloc(area * sizeof *modes);

    enum vg_status status = regions->labels && edges && modes ? VG_OK : vg_fail_memory(error);
    if (!status)
        status = vg_edge_weights(picture, edges, error);
    if (!status)
        status = vg_climb_to_modes(picture, edges, modes, error);
    if (!status)
        status = vg_fuse_modes(modes, edges, min_area, regions, error);
    free(modes);
    free(edges);
    if (status)
        vg_regions_free(regions);
    return status;
}

void vg_regions_free(struct vg_regions *regions)
{
    free(regions->labels);
    *regions = (struct vg_regions){ 0 };
}
