#include "core/measure/sift/segment/segment.h"

#include "core/measure/sift/segment/edge_weights.h"
#include "core/measure/sift/segment/mean_shift.h"

#include <stdlib.h>

enum vg_status vg_segment_picture(const struct vg_rgb *picture, int min_area, struct vg_segmentation *regions,
                                  struct vg_error *error)
{
    size_t area = (size_t)picture->width * picture->height;
    *regions = (struct vg_segmentation){ picture->width, picture->height, .labels = malloc(area * sizeof(int)) };
    float *edges = malloc(area * sizeof *edges);
    struct vg_luv *modes = malloc(area * sizeof *modes);

    enum vg_status status = regions->labels && edges && modes ? VG_OK : vg_fail_memory(error);
    if (!status && (vg_edge_weights(picture, edges, error) || vg_mean_shift_filter(picture, edges, modes, error) ||
                    vg_fuse_modes(modes, edges, min_area, regions, error)))
        status = error->status;

    free(modes);
    free(edges);
    return status;
}
