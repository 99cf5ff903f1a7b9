#include "core/media/header/quicktime.h"

#include "core/media/header/element.h"
#include "core/media/header/spherical.h"
#include "core/util/arithmetic.h"

#include <libavutil/intreadwrite.h>
#include <math.h>

enum {
    VERSION_BYTES = 4,     /* the version and flags with which a full box starts */
    MAX_NESTING = 4,       /* below a sample entry; the deepest box is vexu/eyes/cams/blin */
    MAX_XML_BYTES = 16384, /* that are read of Spherical Video V1, which needs about 1,500 */

    /* Offsets into payloads */
    HDLR_TYPE = 8,
    STSD_FIRST_ENTRY = 8,
    ENTRY_WIDTH = 24,
    ENTRY_HEIGHT = 26,
    ENTRY_BOXES = 78,
    TKHD_ID = 12,
    TKHD_WIDTH = 76,
    TKHD_HEIGHT = 80,
    TKHD_LONG_ID = 20, /* version 1 has 64-bit times */
    TKHD_LONG_WIDTH = 88,
    TKHD_LONG_HEIGHT = 92,

    ST3D_TOP_BOTTOM = 1,
    ST3D_LEFT_RIGHT = 2,
    ST3D_RIGHT_LEFT = 4,
    STRI_EYES_REVERSED = 8,
};

static uint32_t fourcc(const char *name)
{
    return AV_RB32(name);
}

/* Broadcast formats have a nominal clean aperture, centred and smaller by one ratio on both axes: 1888x1062 of
 * 1920x1080 (SMPTE 274), and 1248x702 of 1280x720 (SMPTE 296). Editors declare it for pictures that fill the frame, and
 * eyes are packed in the full frame, so to crop to it would shift them against each other. */
static bool is_nominal_aperture(const struct vg_track_header *header, double width, double height)
{
    bool nominal_height = (header->height == 1080 && height == 1062) || (header->height == 720 && height == 702);
    return nominal_height && fabs(width - header->width * height / header->height) < 1;
}

/* The clean aperture: four fractions, for its width and height, and the offset of its centre from the picture's. */
static void read_clap(struct vg_element box, struct vg_track_header *header)
{
    double values[4];
    for (int i = 0; i < 4; i++) {
        uint64_t denominator = vg_element_number(box, 8 * i + 4, 4);
        if (denominator == 0)
            return;
        values[i] = (int32_t)vg_element_number(box, 8 * i, 4) / (double)denominator;
    }

    double width = values[0], height = values[1], x_offset = values[2], y_offset = values[3];
    if (x_offset == 0 && y_offset == 0 && is_nominal_aperture(header, width, height))
        return;
    vg_track_header_set_aperture(header, x_offset + (header->width - width) / 2,
                                 y_offset + (header->height - height) / 2, width, height);
}

/* Google's stereo mode, which FFmpeg 7.1 drops if Apple's boxes are present too. */
static void read_st3d(struct vg_element box, struct vg_track_header *header)
{
    uint64_t mode = vg_element_number(box, VERSION_BYTES, 1);

    if (mode == ST3D_TOP_BOTTOM)
        header->layout = VG_LAYOUT_TB;
    if (mode == ST3D_LEFT_RIGHT || mode == ST3D_RIGHT_LEFT)
        header->layout = VG_LAYOUT_SBS;
    header->right_first |= mode == ST3D_RIGHT_LEFT;
}

/* Google's projections are all spherical. The kind is the type of a box in `proj`. */
static void read_sv3d(struct vg_element box, struct vg_track_header *header)
{
    struct vg_element proj = vg_box_find(box, "proj"), equi = vg_box_find(proj, "equi");
    enum vg_projection_tag projection = VG_TAGGED_UNKNOWN;

    if (equi.type)
        projection = vg_spherical_read_bounds(equi);
    else if (vg_box_find(proj, "cbmp").type)
        projection = VG_TAGGED_CUBEMAP;
    else if (vg_box_find(proj, "mshp").type)
        projection = VG_TAGGED_MESH;
    vg_spatial_add_projection(&header->spatial, projection);
}

static void read_stri(struct vg_element box, struct vg_track_header *header)
{
    if (vg_element_number(box, VERSION_BYTES, 1) & STRI_EYES_REVERSED)
        header->right_first = true;
}

static void read_pkin(struct vg_element box, struct vg_track_header *header)
{
    uint64_t kind = vg_element_number(box, VERSION_BYTES, 4);

    if (kind == fourcc("side"))
        header->layout = VG_LAYOUT_SBS;
    if (kind == fourcc("over"))
        header->layout = VG_LAYOUT_TB;
}

static void read_prji(struct vg_element box, struct vg_track_header *header)
{
    static const struct {
        const char *name;
        enum vg_projection_tag projection;
    } kinds[] = {
        { "rect", VG_TAGGED_FLAT },    { "hequ", VG_TAGGED_EQUIRECT_180 }, { "equi", VG_TAGGED_EQUIRECT_360 },
        { "fish", VG_TAGGED_FISHEYE }, { "prim", VG_TAGGED_PARAMETRIC },
    };

    uint64_t kind = vg_element_number(box, VERSION_BYTES, 4);
    enum vg_projection_tag projection = VG_TAGGED_UNKNOWN;
    for (size_t i = 0; i < VG_COUNT(kinds); i++)
        if (kind == fourcc(kinds[i].name))
            projection = kinds[i].projection;
    vg_spatial_add_projection(&header->spatial, projection);
}

static void read_dadj(struct vg_element box, struct vg_track_header *header)
{
    vg_spatial_set_adjustment(&header->spatial, (int32_t)vg_element_number(box, VERSION_BYTES, 4));
}

static void read_blin(struct vg_element box, struct vg_track_header *header)
{
    vg_spatial_set_baseline(&header->spatial, (double)vg_element_number(box, VERSION_BYTES, 4));
}

/* In thousandths of a degree. Unlike Apple's other boxes, it has no version. */
static void read_hfov(struct vg_element box, struct vg_track_header *header)
{
    vg_spatial_set_fov(&header->spatial, (double)vg_element_number(box, 0, 4) / 1000);
}

/* The boxes below a sample entry. One without a function holds other boxes. */
static const struct {
    const char *name;
    void (*read)(struct vg_element box, struct vg_track_header *header);
} entry_boxes[] = {
    { "clap", read_clap },

    /* Google's Spherical Video V2 */
    { "st3d", read_st3d },
    { "sv3d", read_sv3d },

    /* Apple's Video Extended Usage: the eyes and their cameras, how they are packed, and their projection */
    { "vexu", NULL },
    { "eyes", NULL },
    { "stri", read_stri },
    { "cams", NULL },
    { "blin", read_blin },
    { "cmfy", NULL },
    { "dadj", read_dadj },
    { "pack", NULL },
    { "pkin", read_pkin },
    { "proj", NULL },
    { "prji", read_prji },
    { "hfov", read_hfov },
};

static void read_entry_boxes(struct vg_element parent, int depth, struct vg_track_header *header)
{
    for (struct vg_element box; depth < MAX_NESTING && vg_box_next(&parent, &box);)
        for (size_t i = 0; i < VG_COUNT(entry_boxes); i++) {
            if (!vg_box_is(box, entry_boxes[i].name))
                continue;

            if (entry_boxes[i].read)
                entry_boxes[i].read(box, header);
            else
                read_entry_boxes(box, depth + 1, header);
        }
}

static enum vg_projection_tag read_spherical_v1(struct vg_element trak)
{
    for (struct vg_element box; vg_box_next(&trak, &box);)
        if (vg_box_is_uuid(box, "\xFF\xCC\x82\x63\xF8\x55\x4A\x93\x88\x14\x58\x7A\x02\x52\x1F\xDD")) {
            char xml[MAX_XML_BYTES];
            vg_element_read(box, VG_UUID_BYTES, xml, sizeof xml);
            return vg_spherical_read_xml(xml, sizeof xml);
        }
    return VG_TAGGED_NOTHING;
}

static struct vg_track_header read_track(struct vg_element trak, struct vg_element mdia)
{
    struct vg_element tkhd = vg_box_find(trak, "tkhd");
    bool long_times = vg_element_number(tkhd, 0, 1) == 1;
    struct vg_track_header header = { .id = (uint32_t)vg_element_number(tkhd, long_times ? TKHD_LONG_ID : TKHD_ID, 4) };
    vg_element_read(vg_box_find(vg_box_find(trak, "udta"), "name"), 0, header.title, sizeof header.title - 1);

    struct vg_element entries = vg_box_find(vg_box_find(vg_box_find(mdia, "minf"), "stbl"), "stsd"), entry;
    entries.start += STSD_FIRST_ENTRY;
    if (!vg_box_next(&entries, &entry))
        return header;

    header.width = (int)vg_element_number(entry, ENTRY_WIDTH, 2);
    header.height = (int)vg_element_number(entry, ENTRY_HEIGHT, 2);
    entry.start += ENTRY_BOXES;
    read_entry_boxes(entry, 0, &header);

    /* Version 1 is often written beside a newer tag, for old players, and without the bounds. */
    if (header.spatial.projection <= VG_TAGGED_FLAT)
        vg_spatial_add_projection(&header.spatial, read_spherical_v1(trak));

    /* Without a pasp box, FFmpeg compares the track's display size with the picture before its crop. */
    header.overrides_aspect = header.aperture.width && !vg_box_find(entry, "pasp").type;
    header.sample_aspect = vg_track_header_aspect_for(
        &header, (double)vg_element_number(tkhd, long_times ? TKHD_LONG_WIDTH : TKHD_WIDTH, 4),
        (double)vg_element_number(tkhd, long_times ? TKHD_LONG_HEIGHT : TKHD_HEIGHT, 4));
    return header;
}

bool vg_quicktime_read_tracks(const struct vg_file *file, struct vg_track_headers *headers)
{
    struct vg_element moov = vg_box_find(vg_element_whole_file(file), "moov");

    for (struct vg_element trak; vg_box_next(&moov, &trak);) {
        if (!vg_box_is(trak, "trak"))
            continue;

        struct vg_element mdia = vg_box_find(trak, "mdia");
        bool is_video = vg_element_number(vg_box_find(mdia, "hdlr"), HDLR_TYPE, 4) == fourcc("vide");
        if (is_video && !vg_list_add(&headers->tracks, read_track(trak, mdia)))
            return false;
    }
    return true;
}
