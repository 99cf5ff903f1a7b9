#include "core/image/image.h"

#include "core/image/ycbcr.h"

#include <assert.h>
#include <stdlib.h>

enum { ROW_ALIGNMENT = 64 }; /* bytes: the widest vector */

enum vg_status vg_plane_alloc(struct vg_plane *plane, int width, int height, struct vg_error *error)
{
    assert(width > 0 && height > 0);

    ptrdiff_t stride = (width + ROW_ALIGNMENT - 1) / ROW_ALIGNMENT * ROW_ALIGNMENT;
    *plane = (struct vg_plane){ width, height, stride, malloc(stride * height + VG_PLANE_PADDING) };
    return plane->data ? VG_OK : vg_fail_memory(error);
}

void vg_plane_free(struct vg_plane *plane)
{
    free(plane->data);
    *plane = (struct vg_plane){ 0 };
}

struct vg_plane vg_plane_crop(const struct vg_plane *plane, struct vg_rect area)
{
    assert(area.x >= 0 && area.x + area.width <= plane->width && area.y >= 0 && area.y + area.height <= plane->height);
    return (struct vg_plane){ area.width, area.height, plane->stride, vg_row(plane, area.y) + area.x };
}

enum vg_status vg_picture_alloc(struct vg_picture *picture, int width, int height, struct vg_error *error)
{
    *picture = (struct vg_picture){ 0 };
    if (vg_plane_alloc(&picture->y, width, height, error) ||
        vg_plane_alloc(&picture->cb, (width + 1) / 2, (height + 1) / 2, error) ||
        vg_plane_alloc(&picture->cr, (width + 1) / 2, (height + 1) / 2, error)) {
        vg_picture_free(picture);
        return VG_NO_MEMORY;
    }
    return VG_OK;
}

void vg_picture_free(struct vg_picture *picture)
{
    vg_plane_free(&picture->y);
    vg_plane_free(&picture->cb);
    vg_plane_free(&picture->cr);
}

enum vg_status vg_rgb_alloc(struct vg_rgb *rgb, int width, int height, struct vg_error *error)
{
    assert(width > 0 && height > 0);
    *rgb = (struct vg_rgb){ width, height, malloc((size_t)width * height * 3) };
    return rgb->data ? VG_OK : vg_fail_memory(error);
}

void vg_rgb_free(struct vg_rgb *rgb)
{
    free(rgb->data);
    *rgb = (struct vg_rgb){ 0 };
}

enum vg_status vg_rgb_from_picture(struct vg_rgb *rgb, const struct vg_picture *picture, struct vg_error *error)
{
    int width = picture->y.width, height = picture->y.height;
    if (vg_rgb_alloc(rgb, width, height, error))
        return VG_NO_MEMORY;

    uint8_t *out = rgb->data;
    for (int y = 0; y < height; y++) {
        int chroma_y = y * picture->cb.height / height;
        const uint8_t *luma = vg_row(&picture->y, y);
        const uint8_t *cb = vg_row(&picture->cb, chroma_y), *cr = vg_row(&picture->cr, chroma_y);

        for (int x = 0; x < width; x++, out += 3) {
            int chroma_x = x * picture->cb.width / width;
            vg_ycbcr_to_rgb8(luma[x], cb[chroma_x], cr[chroma_x], out);
        }
    }
    return VG_OK;
}
