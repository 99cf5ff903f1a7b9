#include "core/media/header/matroska.h"

#include "core/media/header/element.h"
#include "core/media/header/spherical.h"

/* Element IDs */
enum {
    TRACKS = 0x1654AE6B,
    TRACK_ENTRY = 0xAE,
    TRACK_TYPE = 0x83,
    VIDEO = 0xE0,
    PIXEL_WIDTH = 0xB0,
    PIXEL_HEIGHT = 0xBA,
    PIXEL_CROP_BOTTOM = 0x54AA,
    PIXEL_CROP_TOP = 0x54BB,
    PIXEL_CROP_LEFT = 0x54CC,
    PIXEL_CROP_RIGHT = 0x54DD,
    DISPLAY_WIDTH = 0x54B0,
    DISPLAY_HEIGHT = 0x54BA,
    DISPLAY_UNIT = 0x54B2,
    STEREO_MODE = 0x53B8,
    PROJECTION = 0x7670,
    PROJECTION_TYPE = 0x7671,
    PROJECTION_PRIVATE = 0x7672,
};

/* Their values */
enum {
    TYPE_VIDEO = 1,
    UNIT_PIXELS = 0,
    UNIT_UNKNOWN = 4,

    PROJECTION_RECTANGULAR = 0,
    PROJECTION_EQUIRECTANGULAR = 1,
    PROJECTION_CUBEMAP = 2,
    PROJECTION_MESH = 3,

    LEFT_RIGHT = 1,
    BOTTOM_TOP = 2,
    TOP_BOTTOM = 3,
    ROWS_RIGHT_FIRST = 6,
    ROWS_LEFT_FIRST = 7,
    COLUMNS_RIGHT_FIRST = 8,
    COLUMNS_LEFT_FIRST = 9,
    RIGHT_LEFT = 11,
};

/* An unsigned child, or 0 if it is absent or too large to be a size or a choice. */
static int number(struct vg_element parent, uint32_t id)
{
    struct vg_element element = vg_ebml_find(parent, id);
    uint64_t value = vg_element_number(element, 0, element.end - element.start);
    return value <= INT32_MAX ? (int)value : 0;
}

/* A frame's shape over the shape of each eye that is packed in it. */
static double frame_to_eye_shape(int stereo_mode)
{
    switch (stereo_mode) {
    case LEFT_RIGHT:
    case RIGHT_LEFT:
    case COLUMNS_RIGHT_FIRST:
    case COLUMNS_LEFT_FIRST:
        return 2;
    case BOTTOM_TOP:
    case TOP_BOTTOM:
    case ROWS_RIGHT_FIRST:
    case ROWS_LEFT_FIRST:
        return 0.5;
    default:
        return 1;
    }
}

/* The display size of a stereo track is that of one eye. FFmpeg makes one up if there is none, and before 7.1 it
 * ignores the crop. */
static double sample_aspect(struct vg_element video, const struct vg_track_header *header)
{
    int width = number(video, DISPLAY_WIDTH), height = number(video, DISPLAY_HEIGHT);
    int unit = number(video, DISPLAY_UNIT);
    if ((!width && !height) || unit == UNIT_UNKNOWN)
        return 0;

    if (!width && unit == UNIT_PIXELS)
        width = header->aperture.width ? header->aperture.width : header->width;
    if (!height && unit == UNIT_PIXELS)
        height = header->aperture.height ? header->aperture.height : header->height;
    return vg_track_header_aspect_for(header, width, height) * frame_to_eye_shape(number(video, STEREO_MODE));
}

static enum vg_projection_tag read_projection(struct vg_element projection)
{
    switch (number(projection, PROJECTION_TYPE)) {
    case PROJECTION_RECTANGULAR: /* the default, which a muxer also writes to give a rotation */
        return VG_TAGGED_NOTHING;
    case PROJECTION_EQUIRECTANGULAR:
        return vg_spherical_read_bounds(vg_ebml_find(projection, PROJECTION_PRIVATE));
    case PROJECTION_CUBEMAP:
        return VG_TAGGED_CUBEMAP;
    case PROJECTION_MESH:
        return VG_TAGGED_MESH;
    default:
        return VG_TAGGED_UNKNOWN;
    }
}

static struct vg_track_header read_track(struct vg_element video)
{
    struct vg_track_header header = {
        .width = number(video, PIXEL_WIDTH),
        .height = number(video, PIXEL_HEIGHT),
        .overrides_aspect = true,
        .spatial = { .projection = read_projection(vg_ebml_find(video, PROJECTION)) },
    };

    double left = number(video, PIXEL_CROP_LEFT), top = number(video, PIXEL_CROP_TOP);
    vg_track_header_set_aperture(&header, left, top, header.width - left - number(video, PIXEL_CROP_RIGHT),
                                 header.height - top - number(video, PIXEL_CROP_BOTTOM));

    header.sample_aspect = sample_aspect(video, &header);
    return header;
}

bool vg_matroska_read_tracks(const struct vg_file *file, struct vg_track_headers *headers)
{
    struct vg_element tracks = vg_ebml_find(vg_ebml_find(vg_element_whole_file(file), VG_MATROSKA_SEGMENT), TRACKS);

    for (struct vg_element entry; vg_ebml_next(&tracks, &entry);) {
        bool is_video = entry.type == TRACK_ENTRY && number(entry, TRACK_TYPE) == TYPE_VIDEO;
        if (is_video && !vg_list_add(&headers->tracks, read_track(vg_ebml_find(entry, VIDEO))))
            return false;
    }
    return true;
}
