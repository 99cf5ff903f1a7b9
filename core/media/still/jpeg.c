#include "core/media/still/jpeg.h"

#include "core/media/still/tiff.h"

#include <libavutil/avstring.h>
#include <libavutil/common.h>
#include <libavutil/intreadwrite.h>
#include <string.h>

enum {
    MARKER_APP2 = 0xE2, /* the Multi-Picture Format */
    MARKER_START_OF_SCAN = 0xDA,

    MP_ENTRY_TAG = 0xB002,
    MP_VIEWPOINT_TAG = 0xB101, /* MPIndividualNum, which rises from the leftmost view */
    MP_ENTRY_BYTES = 16,       /* attributes (4), size (4), offset (4), dependent images (4) */
    MP_TYPE_MASK = 0xFFFFFF,
    MP_TYPE_DISPARITY = 0x020002, /* a stereo view; phones list previews and gain maps under other types */

    MAX_VIEWS = 64, /* that are considered; a lenticular print has a few dozen */
};

struct stereo_view {
    struct vg_photo_view place;
    uint32_t viewpoint; /* 0 if it is not given */
};

/* The Multi-Picture segment of the JPEG at `start`; empty if there is none. A segment is 0xFF, a marker, and a two-byte
 * length that counts itself and the body. */
static struct vg_tiff find_multi_picture(const uint8_t *bytes, size_t size, size_t start)
{
    struct vg_tiff found = { 0 };

    for (size_t at = start + 2, length; at + 4 <= size && bytes[at] == 0xFF && bytes[at + 1] != MARKER_START_OF_SCAN;
         at += 2 + length) {
        length = AV_RB16(bytes + at + 2);
        if (length < 8 || at + 2 + length > size)
            continue;

        const uint8_t *body = bytes + at + 4;
        if (bytes[at + 1] == MARKER_APP2 && memcmp(body, "MPF", 4) == 0)
            found = (struct vg_tiff){ body + 4, length - 6 };
    }
    return found;
}

/* A picture's attributes are in its first directory, except that in the file's first picture they follow the index. */
static uint32_t read_viewpoint(const uint8_t *bytes, size_t size, size_t start)
{
    struct vg_tiff tiff = find_multi_picture(bytes, size, start);
    size_t directory = vg_tiff_first_directory(tiff);
    if (start == 0)
        directory = vg_tiff_next_directory(tiff, directory);

    return vg_tiff_find(tiff, directory, MP_VIEWPOINT_TAG).value;
}

/* Returns how many there are. Offsets in the index count from its own start, except that the first picture's is 0. */
static int list_stereo_views(const uint8_t *bytes, size_t size, struct vg_tiff index, struct stereo_view *views)
{
    struct vg_tiff_field entries = vg_tiff_find(index, vg_tiff_first_directory(index), MP_ENTRY_TAG);
    size_t end = FFMIN((size_t)entries.value + entries.count, index.size);
    int count = 0;

    for (size_t entry = entries.value; entry < end && count < MAX_VIEWS; entry += MP_ENTRY_BYTES) {
        if ((vg_tiff_read(index, entry, 4) & MP_TYPE_MASK) != MP_TYPE_DISPARITY)
            continue;

        int64_t offset = vg_tiff_read(index, entry + 8, 4), start = offset ? index.bytes - bytes + offset : 0;
        views[count++] = (struct stereo_view){
            .place = { .offset = start, .size = vg_tiff_read(index, entry + 4, 4) },
            .viewpoint = read_viewpoint(bytes, size, (size_t)start),
        };
    }
    return count;
}

/* A stable insertion sort. Unless every view has a number, the order of the index stands. */
static void sort_by_viewpoint(struct stereo_view *views, int count)
{
    for (int i = 0; i < count; i++)
        if (!views[i].viewpoint)
            return;

    for (int i = 1; i < count; i++)
        for (int j = i; j > 0 && views[j].viewpoint < views[j - 1].viewpoint; j--)
            FFSWAP(struct stereo_view, views[j], views[j - 1]);
}

void vg_jpeg_inspect(const uint8_t *bytes, size_t size, struct vg_photo *photo)
{
    struct stereo_view views[MAX_VIEWS];
    int count = list_stereo_views(bytes, size, find_multi_picture(bytes, size, 0), views);
    if (count < 2)
        return;

    sort_by_viewpoint(views, count);
    photo->view_count = 2;
    for (int i = 0; i < 2; i++) {
        photo->views[i] = views[i].place;
        av_strlcpy(photo->views[i].name, i ? "right" : "left", sizeof photo->views[i].name);
    }
}
