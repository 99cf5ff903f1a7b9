/* Projections, however they are tagged, and what Apple's video says about its cameras. */
#include "core/media/header/matroska.h"
#include "core/media/header/quicktime.h"
#include "core/media/header/spherical.h"
#include "tests/support/boxes.h"

#include <criterion/criterion.h>
#include <libavutil/intreadwrite.h>
#include <string.h>

#define QUARTER 0x40000000 /* of the sphere's width or height */

static struct bytes boxes, file;

/* Of the file's one video track. */
static struct vg_spatial_tags tags_of(const char *path)
{
    struct vg_location location = vg_location_from_path(path, NULL);
    struct vg_file opened;
    struct vg_track_headers headers = { 0 };
    cr_assert_eq(vg_file_open(&location, &opened, &(struct vg_error){ 0 }), VG_OK);
    cr_assert(vg_quicktime_read_tracks(&opened, &headers) && vg_matroska_read_tracks(&opened, &headers));
    cr_assert_eq(headers.tracks.count, 1);

    struct vg_spatial_tags tags = headers.tracks.items[0].spatial;
    free(headers.tracks.items);
    vg_file_close(&opened);
    return tags;
}

/* A new clip, which takes the boxes that have been appended. */
static const char *tagged_clip(const char *parent)
{
    if (!file.size)
        append_file(&file, make_clip("plain.mp4", 1, "-filter_complex hstack " X264));

    const char *path = add_boxes(write_bytes(scratch("tagged.mp4"), &file), parent, &boxes);
    boxes.size = 0;
    return path;
}

/* The bounds are the top, bottom, left and right of an `equi` box. */
static void append_sv3d(const char *kind, uint32_t top, uint32_t bottom, uint32_t left, uint32_t right)
{
    size_t sv3d = begin_box(&boxes, "sv3d");
    append_box(&boxes, "svhd", 0, 0);

    size_t proj = begin_box(&boxes, "proj");
    append_box(&boxes, "prhd", 0, 0, 0, 0);
    append_box(&boxes, kind, 0, top, bottom, left, right);
    end_box(&boxes, proj);
    end_box(&boxes, sv3d);
}

static void append_vexu(const char *kind)
{
    append_box(&boxes, "vexu", 24, AV_RB32("proj"), 16, AV_RB32("prji"), 0, AV_RB32(kind));
}

Test(spatial, googles_boxes_and_matroskas_elements_give_the_projection_with_its_bounds)
{
    static const struct {
        const char *kind;
        uint32_t top, bottom, left, right;
        enum vg_projection_tag projection;
    } cases[] = {
        { "equi", 0, 0, QUARTER, QUARTER, VG_TAGGED_EQUIRECT_180 },
        { "equi", 0, 0, QUARTER - 1, QUARTER - 1, VG_TAGGED_EQUIRECT_180 },
        { "equi", 0, 0, 0, 0, VG_TAGGED_EQUIRECT_360 },
        { "equi", QUARTER, QUARTER, 0, 0, VG_TAGGED_EQUIRECT_360 },
        { "equi", QUARTER / 2, 0, QUARTER, QUARTER, VG_TAGGED_EQUIRECT_PART },
        { "equi", 0, 0, QUARTER, 0, VG_TAGGED_EQUIRECT_PART },
        { "cbmp", 0, 0, 0, 0, VG_TAGGED_CUBEMAP },
        { "mshp", 0, 0, 0, 0, VG_TAGGED_MESH },
        { "what", 0, 0, 0, 0, VG_TAGGED_UNKNOWN },
    };

    for (size_t i = 0; i < VG_COUNT(cases); i++) {
        append_sv3d(cases[i].kind, cases[i].top, cases[i].bottom, cases[i].left, cases[i].right);
        const char *path = tagged_clip("avc1");
        cr_expect_eq(tags_of(path).projection, cases[i].projection, "MP4 %zu", i);

        /* FFmpeg carries the others over. */
        if (cases[i].projection != VG_TAGGED_MESH && cases[i].projection != VG_TAGGED_UNKNOWN) {
            ffmpeg("-i", path, "-c", "copy", scratch("copy.mkv"));
            cr_expect_eq(tags_of(scratch("copy.mkv")).projection, cases[i].projection, "Matroska %zu", i);
        }
    }
}

Test(spatial, each_of_apples_projections_that_is_not_read_is_refused_by_its_name)
{
    static const char *const cases[][2] = {
        { "equi", "360°" }, { "fish", "fisheye" }, { "prim", "parametric" }, { "what", "unknown" }
    };
    for (size_t i = 0; i < VG_COUNT(cases); i++) {
        append_vexu(cases[i][0]);
        expect_refusal((struct vg_input){ .clip = tagged_clip("avc1") }, VG_UNSUPPORTED, cases[i][1]);
    }

    append_vexu("hequ");
    cr_expect_eq(tags_of(tagged_clip("avc1")).projection, VG_TAGGED_EQUIRECT_180);
    append_vexu("rect");
    cr_expect_eq(tags_of(tagged_clip("avc1")).projection, VG_TAGGED_FLAT);
}

Test(spatial, a_flat_tag_does_not_hide_a_spherical_one)
{
    append_sv3d("equi", 0, 0, 0, 0);
    append_vexu("rect");
    cr_expect_eq(tags_of(tagged_clip("avc1")).projection, VG_TAGGED_EQUIRECT_360);
}

#define ELEMENT(name, value) "<GSpherical:" name ">\n  " value "\n</GSpherical:" name ">"
#define EQUIRECT ELEMENT("Spherical", "true") ELEMENT("ProjectionType", "equirectangular")
#define HALF ELEMENT("CroppedAreaImageWidthPixels", "2880") ELEMENT("FullPanoWidthPixels", "5760")

static void append_xml(const char *xml)
{
    size_t uuid = begin_box(&boxes, "uuid");
    append_number(&boxes, 0xFFCC8263F8554A93, 8);
    append_number(&boxes, 0x8814587A02521FDD, 8);
    append_bytes(&boxes, xml, strlen(xml));
    end_box(&boxes, uuid);
}

Test(spatial, googles_xml_counts_unless_a_newer_box_gives_a_sphere)
{
    append_xml(EQUIRECT HALF);
    cr_expect_eq(tags_of(tagged_clip("trak")).projection, VG_TAGGED_EQUIRECT_180);

    append_xml(EQUIRECT);
    const char *path = tagged_clip("trak");
    cr_expect_eq(tags_of(path).projection, VG_TAGGED_EQUIRECT_360);

    append_sv3d("equi", 0, 0, QUARTER, QUARTER);
    cr_expect_eq(tags_of(add_boxes(path, "avc1", &boxes)).projection, VG_TAGGED_EQUIRECT_180);
}

Test(spatial, xmp_may_use_attributes_and_may_end_anywhere)
{
    static const char xmp[] = "<rdf:Description GPano:FullPanoWidthPixels = '4000' GPano:CroppedAreaImageWidthPixels=\""
                              "2000\" GPano:ProjectionType=\"Equirectangular";
    cr_expect_eq(vg_spherical_read_xml(xmp, strlen(xmp)), VG_TAGGED_EQUIRECT_180);

    for (size_t size = 1; size < strlen(xmp); size++) {
        char *start = memcpy(malloc(size), xmp, size);
        enum vg_projection_tag projection = vg_spherical_read_xml(start, size);
        cr_expect(projection == VG_TAGGED_NOTHING || projection == VG_TAGGED_UNKNOWN, "%zu", size);
        free(start);
    }
}

Test(spatial, a_photos_xmp_gives_its_projection)
{
    static const char xmp[] = "http://ns.adobe.com/xap/1.0/\0<rdf:Description GPano:ProjectionType=\"cylindrical\"/>";
    append_file(&file, make_clip("plain.jpg", 1, "-filter_complex hstack"));

    append_bytes(&boxes, "\xFF\xD8\xFF\xE1", 4);
    append_number(&boxes, 2 + sizeof xmp, 2);
    append_bytes(&boxes, xmp, sizeof xmp);
    append_bytes(&boxes, file.data + 2, file.size - 2);
    expect_refusal((struct vg_input){ .clip = write_bytes(scratch("a.jpg"), &boxes) }, VG_UNSUPPORTED, "cylindrical");
}

static struct vg_spatial_tags apples_tags(int adjustment, uint32_t baseline_um, uint32_t fov_mdeg)
{
    size_t vexu = begin_box(&boxes, "vexu"), eyes = begin_box(&boxes, "eyes");
    append_box(&boxes, "cams", 16, AV_RB32("blin"), 0, baseline_um);
    append_box(&boxes, "cmfy", 16, AV_RB32("dadj"), 0, adjustment);
    end_box(&boxes, eyes);
    end_box(&boxes, vexu);

    append_box(&boxes, "hfov", fov_mdeg);
    return tags_of(tagged_clip("avc1"));
}

Test(spatial, apples_boxes_give_the_adjustment_baseline_and_field_of_view_if_they_are_possible)
{
    struct vg_spatial_tags tags = apples_tags(-150, 19240, 63400);
    cr_expect(tags.has_adjustment && tags.adjustment_percent == -1.5);
    cr_expect_float_eq(tags.baseline_mm, 19.24, 1e-9);
    cr_expect_float_eq(tags.fov_deg, 63.4, 1e-9);

    cr_expect(apples_tags(0, 0, 0).has_adjustment);

    tags = apples_tags(10001, UINT32_MAX, 361000);
    cr_expect(!tags.has_adjustment && tags.baseline_mm == 0 && tags.fov_deg == 0);
}
