/* Fuzzes what files say about projections and cameras: a HEIC's boxes, QuickTime's, and XMP. */
#include "core/media/header/quicktime.h"
#include "core/media/header/spherical.h"
#include "core/media/still/heif.h"
#include "tests/fuzz/fuzz.h"

#include <libavutil/intreadwrite.h>
#include <math.h>

#define ZERO "\0\0\0\0"

/* The seed that is being built, and where each box that is still open starts. */
static struct {
    uint8_t bytes[1024];
    size_t size, starts[16], depth;
} built;

/* `head` is the box's type, and the start of its payload. */
static void open_box_of(const char *head, size_t size)
{
    built.starts[built.depth++] = built.size;
    memcpy(built.bytes + built.size + 4, head, size);
    built.size += 4 + size;
}

static void close_boxes(size_t count)
{
    while (count--) {
        size_t start = built.starts[--built.depth];
        AV_WB32(built.bytes + start, (uint32_t)(built.size - start));
    }
}

#define open_box(literal) open_box_of(literal, sizeof(literal) - 1)
#define add_box(literal) (open_box(literal), close_boxes(1))

static void finish_seed(void)
{
    close_boxes(built.depth);
    seed_bytes(built.bytes, built.size);
    built.size = 0;
}

static void seed_heic(void)
{
    add_box("ftypheic" ZERO "mif1");
    add_box("mdat");
    open_box("meta" ZERO);
    add_box("pitm" ZERO "\0\1");

    open_box("grpl");
    add_box("altr" ZERO "\0\0\0\3\0\0\0\1\0\0\0\1");
    add_box("ster" ZERO "\0\0\0\4\0\0\0\2\0\0\0\3\0\0\0\2");
    close_boxes(1);

    open_box("iprp");
    add_box("ipma" ZERO "\0\0\0\2"
            "\0\1\6\1\2\3\4\5\6"
            "\0\2\1\5");
    open_box("ipco");
    add_box("ispe" ZERO "\0\0\1\0\0\0\1\0");
    add_box("clap\0\0\0\x80\0\0\0\1\0\0\0\x80\0\0\0\1");
    add_box("irot\1");
    add_box("cmin\0\0\10\0\0\0\0\x80");
    add_box("cmex\0\0\0\1\0\0\x75\x30");
    add_box("uuid\xDE\x22\x50\x85\x36\xCB\x43\x65\x87\x43\x2F\x87\x05\xE7\xC7\x8A\0\0\0\xC8");
    finish_seed();
}

static void seed_quicktime(void)
{
    open_box("moov");
    open_box("trak");
    open_box("mdia");
    add_box("hdlr" ZERO ZERO "vide");
    open_box("minf");
    open_box("stbl");
    open_box("stsd" ZERO "\0\0\0\1");
    open_box_of((char[4 + 78]){ "hvc1" }, 4 + 78);
    add_box("hfov\0\0\xEA\x60");

    open_box("sv3d");
    open_box("proj");
    add_box("equi" ZERO ZERO ZERO "\x40\0\0\0\x40\0\0\0");
    close_boxes(2);

    open_box("vexu");
    open_box("proj");
    add_box("prji" ZERO "hequ");
    close_boxes(1);

    open_box("eyes");
    open_box("cams");
    add_box("blin" ZERO "\0\0\x75\x30");
    close_boxes(1);
    open_box("cmfy");
    add_box("dadj" ZERO "\0\0\0\xC8");
    finish_seed();
}

static void start_spatial(void)
{
    seed_heic();
    seed_quicktime();
    seed("<GSpherical:Spherical>true<GSpherical:ProjectionType>equirectangular< "
         "GPano:CroppedAreaImageWidthPixels=\"2\" GPano:FullPanoWidthPixels=\"4\" GPano:FullPanoHeightPixels='2");
}

static void require_plausible(const struct vg_spatial_tags *tags)
{
    require(isfinite(tags->adjustment_percent) && isfinite(tags->baseline_mm) && tags->baseline_mm >= 0);
    require(tags->fov_deg >= 0 && tags->fov_deg <= 360);
    require(vg_projection_tag_name(tags->projection));
}

static void read_heic(const struct vg_file *file, const struct input *input)
{
    struct vg_error error = { 0 };
    struct vg_photo photo = { 0 };
    if (!vg_heif_is_heic(file) || !accepted(vg_heif_inspect(file, "file", &photo, &error), &error))
        return;
    require_plausible(&photo.spatial);

    uint8_t *copy = malloc(input->size);
    require(copy);
    for (int i = 0; i < photo.view_count; i++)
        vg_heif_select_view(file, memcpy(copy, input->data, input->size), input->size, &photo.views[i]);
    free(copy);
}

/* Input: a file. */
static void run_spatial(struct input *input)
{
    struct vg_file file;
    struct vg_track_headers headers = { 0 };
    write_file("file", input->data, input->size);
    require(!vg_file_open(&(struct vg_location){ "file", "file", NULL }, &file, &(struct vg_error){ 0 }));

    read_heic(&file, input);
    require(vg_quicktime_read_tracks(&file, &headers));
    for (int i = 0; i < headers.tracks.count; i++)
        require_plausible(&headers.tracks.items[i].spatial);
    require(vg_projection_tag_name(vg_spherical_read_xml((const char *)input->data, input->size)));

    free(headers.tracks.items);
    vg_file_close(&file);
}

const struct target spatial_target = { "spatial", start_spatial, run_spatial };
