/* The `meta` box lists items, such as images and their tiles, and groups of them. Items and groups share one set of
 * IDs, by which `ipma` gives each its properties, from the list in `ipco`. */
#include "core/media/still/heif.h"

#include "core/image/pair.h"
#include "core/media/header/element.h"

#include <libavutil/avstring.h>
#include <libavutil/common.h>
#include <libavutil/intreadwrite.h>
#include <math.h>
#include <string.h>

enum {
    MAX_BRANDS = 32,
    MAX_ITEMS = 65536, /* that are searched; 80 megapixels for each eye, in Apple's tiles, are 620 */

    VERSION_BYTES = 4, /* the version and flags with which a full box starts */

    /* Offsets into payloads */
    FTYP_COMPATIBLE_BRANDS = 8,
    GROUP_ID = 4,
    GROUP_COUNT = 8,
    GROUP_ENTITIES = 12,
    IPMA_COUNT = 4,
    IPMA_ENTRIES = 8,
    ISPE_WIDTH = 4,
    ISPE_HEIGHT = 8,
    CLAP_WIDTH = 0,
    CLAP_HEIGHT = 8,
};

/* Apple's properties. The first two have since been standardised, as `cmin` and `cmex`. */
#define INTRINSICS_UUID "\x22\xCC\x04\xC7\xD6\xD9\x4E\x07\x9D\x90\x4E\xB6\xEC\xBA\xF3\xA3"
#define EXTRINSICS_UUID "\x43\x63\xE9\x14\x5B\x7D\x4A\xAB\x97\xAE\xBE\xA6\x98\x03\xB4\x34"
#define ADJUSTMENT_UUID "\xDE\x22\x50\x85\x36\xCB\x43\x65\x87\x43\x2F\x87\x05\xE7\xC7\x8A"

struct stereo_pair {
    uint32_t group, images[VG_EYES];
};

/* Of one item or group. Those that it lacks have no type. The payload of one of Apple's starts after its UUID. */
struct properties {
    struct vg_element size, aperture, rotation, intrinsics, extrinsics, adjustment;
};

struct brands {
    char major[5];
    bool is_still; /* image sequences have other major brands, and a track that is read as video */
    bool is_hevc;
};

static struct brands read_brands(const struct vg_file *file)
{
    struct vg_element rest = vg_element_whole_file(file), ftyp;
    struct brands brands = { 0 };
    if (!vg_box_next(&rest, &ftyp) || !vg_box_is(ftyp, "ftyp"))
        return brands;

    vg_element_read(ftyp, 0, brands.major, 4);
    brands.is_still = av_match_name(brands.major, "heic,heix,heim,heis,mif1,mif2,avif");
    brands.is_hevc = av_match_name(brands.major, "heic,heix");

    for (int i = 0; i < MAX_BRANDS; i++) {
        char compatible[5] = "";
        vg_element_read(ftyp, FTYP_COMPATIBLE_BRANDS + 4 * i, compatible, 4);
        brands.is_hevc |= av_match_name(compatible, "heic,heix");
    }
    return brands;
}

bool vg_heif_is_heic(const struct vg_file *file)
{
    struct brands brands = read_brands(file);
    return brands.is_still && brands.is_hevc;
}

enum vg_status vg_heif_refuse_others(const struct vg_file *file, const char *name, struct vg_error *error)
{
    struct brands brands = read_brands(file);
    if (!brands.is_still || brands.is_hevc)
        return VG_OK;

    return vg_fail(error, VG_UNSUPPORTED, "%s is %s, a format that is not read; export its eyes as PNG, TIFF or JPEG",
                   name, strcmp(brands.major, "avif") == 0 ? "an AVIF picture" : "a HEIF picture other than HEIC");
}

static struct vg_element find_meta(const struct vg_file *file)
{
    struct vg_element meta = vg_box_find(vg_element_whole_file(file), "meta");
    meta.start += VERSION_BYTES;
    return meta;
}

/* An eye may be a group of alternatives, such as an image with a gain map and one without. They are in order of
 * preference, so the last asks least of a decoder. */
static uint32_t resolve_alternatives(struct vg_element groups, uint32_t id)
{
    for (struct vg_element group; vg_box_next(&groups, &group);)
        if (vg_box_is(group, "altr") && vg_element_number(group, GROUP_ID, 4) == id) {
            int64_t count = (int64_t)vg_element_number(group, GROUP_COUNT, 4);
            return (uint32_t)vg_element_number(group, GROUP_ENTITIES + 4 * (count - 1), 4);
        }
    return id;
}

/* The first `ster` group names the left image and then the right. Neither need be the primary image. */
static bool find_stereo_pair(struct vg_element meta, struct stereo_pair *pair)
{
    struct vg_element groups = vg_box_find(meta, "grpl"), ster = vg_box_find(groups, "ster");

    pair->group = (uint32_t)vg_element_number(ster, GROUP_ID, 4);
    for (int eye = 0; eye < VG_EYES; eye++)
        pair->images[eye] =
            resolve_alternatives(groups, (uint32_t)vg_element_number(ster, GROUP_ENTITIES + 4 * eye, 4));
    return vg_element_number(ster, GROUP_COUNT, 4) == VG_EYES;
}

static void add_property(struct properties *properties, struct vg_element box)
{
    struct vg_element payload = box;
    if (vg_box_is(box, "uuid"))
        payload.start += VG_UUID_BYTES;

    if (vg_box_is(box, "ispe"))
        properties->size = payload;
    else if (vg_box_is(box, "clap"))
        properties->aperture = payload;
    else if (vg_box_is(box, "irot"))
        properties->rotation = payload;
    else if (vg_box_is(box, "cmin") || vg_box_is_uuid(box, INTRINSICS_UUID))
        properties->intrinsics = payload;
    else if (vg_box_is(box, "cmex") || vg_box_is_uuid(box, EXTRINSICS_UUID))
        properties->extrinsics = payload;
    else if (vg_box_is_uuid(box, ADJUSTMENT_UUID))
        properties->adjustment = payload;
}

/* An entry of `ipma` is an ID, a count, and that many indexes into `ipco`, from 1. The top bit of each is a flag. */
static struct properties read_properties(struct vg_element meta, uint32_t id)
{
    struct vg_element iprp = vg_box_find(meta, "iprp"), ipma = vg_box_find(iprp, "ipma");
    int id_bytes = vg_element_number(ipma, 0, 1) == 0 ? 2 : 4;
    int index_bytes = vg_element_number(ipma, 1, 3) & 1 ? 2 : 1;
    uint64_t index_mask = index_bytes == 2 ? 0x7FFF : 0x7F;
    uint64_t entry_count = FFMIN(vg_element_number(ipma, IPMA_COUNT, 4), MAX_ITEMS);

    bool is_associated[0x8000] = { 0 };
    int64_t at = IPMA_ENTRIES;
    for (uint64_t entry = 0; entry < entry_count; entry++) {
        bool is_wanted = vg_element_number(ipma, at, id_bytes) == id;
        int64_t count = (int64_t)vg_element_number(ipma, at + id_bytes, 1);
        at += id_bytes + 1;

        for (int64_t i = 0; is_wanted && i < count; i++)
            is_associated[vg_element_number(ipma, at + i * index_bytes, index_bytes) & index_mask] = true;
        if (is_wanted)
            break;
        at += count * index_bytes;
    }

    struct properties properties = { 0 };
    struct vg_element ipco = vg_box_find(iprp, "ipco"), box;
    for (uint64_t index = 1; index <= index_mask && vg_box_next(&ipco, &box); index++)
        if (is_associated[index])
            add_property(&properties, box);
    return properties;
}

/* In pixels, after the crop and the rotation. */
static double shown_width(const struct properties *image)
{
    bool is_transposed = vg_element_number(image->rotation, 0, 1) & 1;
    int64_t fraction = is_transposed ? CLAP_HEIGHT : CLAP_WIDTH;

    uint64_t denominator = vg_element_number(image->aperture, fraction + 4, 4);
    if (denominator)
        return (double)vg_element_number(image->aperture, fraction, 4) / (double)denominator;
    return (double)vg_element_number(image->size, is_transposed ? ISPE_HEIGHT : ISPE_WIDTH, 4);
}

/* The intrinsics start with the focal length, in widths of the stored image. Their flags give its fractional bits. */
static void read_fov(const struct properties *image, struct vg_spatial_tags *tags)
{
    int fraction_bits = (int)vg_element_number(image->intrinsics, 2, 1) & 0x1F;
    double focal_widths = ldexp((int32_t)vg_element_number(image->intrinsics, VERSION_BYTES, 4), -fraction_bits);
    double focal_px = focal_widths * (double)vg_element_number(image->size, ISPE_WIDTH, 4);

    if (focal_px > 0)
        vg_spatial_set_fov(tags, 2 * atan(shown_width(image) / 2 / focal_px) * 180 / M_PI);
}

/* The extrinsics start with those of the camera's x, y and z that their flags list, in micrometres. */
static void read_position(struct vg_element extrinsics, double position[3])
{
    uint64_t flags = vg_element_number(extrinsics, 1, 3);

    for (int axis = 0, at = VERSION_BYTES; axis < 3; axis++) {
        position[axis] = 0;
        if (flags >> axis & 1) {
            position[axis] = (int32_t)vg_element_number(extrinsics, at, 4);
            at += 4;
        }
    }
}

static void read_baseline(struct vg_element left, struct vg_element right, struct vg_spatial_tags *tags)
{
    if (!left.type || !right.type)
        return;

    double from[3], to[3];
    read_position(left, from);
    read_position(right, to);
    vg_spatial_set_baseline(tags, hypot(hypot(to[0] - from[0], to[1] - from[1]), to[2] - from[2]));
}

static void read_spatial_tags(struct vg_element meta, const struct stereo_pair *pair, struct vg_spatial_tags *tags)
{
    struct properties left = read_properties(meta, pair->images[VG_LEFT]);
    struct properties right = read_properties(meta, pair->images[VG_RIGHT]);
    read_fov(&left, tags);
    read_baseline(left.extrinsics, right.extrinsics, tags);

    /* It describes the pair, and so may be a property of the group or of its images. */
    const struct vg_element adjustments[] = { read_properties(meta, pair->group).adjustment, left.adjustment,
                                              right.adjustment };
    for (int i = 0; i < 3 && !tags->has_adjustment; i++)
        if (adjustments[i].type)
            vg_spatial_set_adjustment(tags, (int32_t)vg_element_number(adjustments[i], 0, 4));
}

enum vg_status vg_heif_inspect(const struct vg_file *file, const char *name, struct vg_photo *photo,
                               struct vg_error *error)
{
    /* A box that runs past the end of the file is not found. */
    struct vg_element meta = find_meta(file);
    if (!meta.type || !vg_box_find(vg_element_whole_file(file), "mdat").type)
        return vg_fail(error, VG_TRUNCATED,
                       "%s is truncated: it ends at byte %" PRId64 ", before its pictures do; copy it again", name,
                       file->size);

    struct stereo_pair pair;
    if (!find_stereo_pair(meta, &pair))
        return VG_OK;

    photo->view_count = VG_EYES;
    for (int eye = 0; eye < VG_EYES; eye++)
        av_strlcpy(photo->views[eye].name, eye == VG_LEFT ? "left" : "right", sizeof photo->views[eye].name);
    read_spatial_tags(meta, &pair, &photo->spatial);
    return VG_OK;
}

bool vg_heif_select_view(const struct vg_file *file, uint8_t *bytes, size_t size, const struct vg_photo_view *view)
{
    if (!*view->name)
        return true;

    struct vg_element meta = find_meta(file), pitm = vg_box_find(meta, "pitm");
    struct stereo_pair pair;
    if (!find_stereo_pair(meta, &pair))
        return false;

    uint32_t id = pair.images[av_strcasecmp(view->name, "left") == 0 ? VG_LEFT : VG_RIGHT];
    int id_bytes = vg_element_number(pitm, 0, 1) == 0 ? 2 : 4;
    int64_t field = pitm.start + VERSION_BYTES;
    if (field + id_bytes > FFMIN(pitm.end, (int64_t)size) || (id_bytes == 2 && id > UINT16_MAX))
        return false;

    for (int i = id_bytes - 1; i >= 0; i--, id >>= 8)
        bytes[field + i] = (uint8_t)id;
    return true;
}
