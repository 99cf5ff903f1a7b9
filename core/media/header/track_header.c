#include "core/media/header/track_header.h"

#include <math.h>

void vg_track_header_set_aperture(struct vg_track_header *header, double x, double y, double width, double height)
{
    /* An aperture that starts at half a pixel starts at that pixel. */
    x = floor(x);
    y = floor(y);
    width = round(width);
    height = round(height);

    bool inside =
        x >= 0 && y >= 0 && width >= 1 && height >= 1 && x + width <= header->width && y + height <= header->height;
    if (inside && (width < header->width || height < header->height))
        header->aperture = (struct vg_rect){ (int)x, (int)y, (int)width, (int)height };
}

/* A codec may crop its own padding, which the container then declares again. Such a frame is smaller than the stored
 * picture, and loses only what is still outside the aperture. */
struct vg_crop vg_track_header_crop(const struct vg_track_header *header, int frame_width, int frame_height)
{
    struct vg_rect aperture = header->aperture;
    struct vg_crop crop = { 0 };
    if (!aperture.width || frame_width > header->width || frame_height > header->height)
        return crop;

    if (frame_width >= aperture.x + aperture.width) {
        crop.left = aperture.x;
        crop.right = frame_width - aperture.x - aperture.width;
    }
    if (frame_height >= aperture.y + aperture.height) {
        crop.top = aperture.y;
        crop.bottom = frame_height - aperture.y - aperture.height;
    }
    return crop;
}

/* A display size is that of the cropped picture. But tools that add a crop often leave the size as it was, which shows
 * in its being the stored picture's shape, or that of one eye of it. */
double vg_track_header_aspect_for(const struct vg_track_header *header, double display_width, double display_height)
{
    if (display_width <= 0 || display_height <= 0 || header->width <= 0 || header->height <= 0)
        return 0;

    double uncropped = display_width * header->height / (display_height * header->width);
    if (!header->aperture.width || uncropped == 1 || uncropped == 2 || uncropped == 0.5)
        return uncropped;
    return display_width * header->aperture.height / (display_height * header->aperture.width);
}
