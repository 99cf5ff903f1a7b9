#include "core/media/encode/choice.h"

#include <libavutil/avstring.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

/* What each change to the samples costs. Only their order matters: any loss outweighs all mere conversions. */
enum {
    COST_COLOUR_LOST = 100000,
    COST_BIT_LOST = 1000, /* each */
    COST_ALPHA_LOST = 900,
    COST_CHROMA_HALVED = 300, /* each time */
    COST_DEPTH_RAISED = 100,  /* and 1 for each bit */
    COST_FIELDS_AS_FRAMES = 50,
    COST_OTHER_COLOUR_MODEL = 20,
    COST_OTHER_LEVELS = 15, /* range or matrix */
    COST_CHROMA_DOUBLED = 5,
    COST_ALPHA_ADDED = 3,

    COST_NONE_FITS = INT_MAX,
};

enum { NAME_SIZE = 32 };

/* Takes the first name off a list that is separated by commas. Returns false at its end. */
static bool take_name(const char **list, char name[NAME_SIZE])
{
    int length = (int)strcspn(*list, ",");
    snprintf(name, NAME_SIZE, "%.*s", length, *list);

    *list += length + strspn(*list + length, ",");
    return length > 0;
}

/* The source's format, with the changes that those pixels and the codec force on it. */
static struct vg_frame_format adapt(struct vg_frame_format source, const struct vg_codec *codec,
                                    enum AVPixelFormat pixels)
{
    struct vg_pixel_traits from = vg_pixel_traits_of(source.pixels), to = vg_pixel_traits_of(pixels);
    struct vg_frame_format format = source;
    format.pixels = pixels;

    if (from.is_float != to.is_float)
        format.transfer = to.is_float ? AVCOL_TRC_LINEAR : AVCOL_TRC_BT709;
    if (to.chroma_shift != from.chroma_shift)
        format.chroma_location = AVCHROMA_LOC_UNSPECIFIED;

    if (!to.is_ycbcr) {
        format.range = AVCOL_RANGE_JPEG;
        format.matrix = to.is_rgb ? AVCOL_SPC_RGB : AVCOL_SPC_UNSPECIFIED;
        return format;
    }

    if (!from.is_ycbcr) {
        format.range = AVCOL_RANGE_MPEG;
        format.matrix = source.primaries == AVCOL_PRI_BT2020 ? AVCOL_SPC_BT2020_NCL : AVCOL_SPC_BT709;
    }
    if (codec->range)
        format.range = codec->range;
    if (codec->matrix && vg_matrix_of(&format) != codec->matrix)
        format.matrix = codec->matrix;
    return format;
}

static int cost_of(const struct vg_frame_format *source, const struct vg_encoding *encoding)
{
    const struct vg_frame_format *format = &encoding->frame;
    struct vg_pixel_traits from = vg_pixel_traits_of(source->pixels), to = vg_pixel_traits_of(format->pixels);
    int bits = to.depth - from.depth, halvings = from.is_grey ? 0 : to.chroma_shift - from.chroma_shift;

    int cost = bits > 0 ? COST_DEPTH_RAISED + bits : -bits * COST_BIT_LOST;
    cost += halvings > 0 ? halvings * COST_CHROMA_HALVED : -halvings * COST_CHROMA_DOUBLED;

    if (to.has_alpha != from.has_alpha)
        cost += from.has_alpha ? COST_ALPHA_LOST : COST_ALPHA_ADDED;
    if (to.is_grey && !from.is_grey)
        cost += COST_COLOUR_LOST;
    if (vg_is_interlaced(source) && !encoding->codec->codes_fields)
        cost += COST_FIELDS_AS_FRAMES;

    if (to.is_rgb != from.is_rgb || to.is_grey != from.is_grey)
        cost += COST_OTHER_COLOUR_MODEL;
    else if (vg_is_full_range(format) != vg_is_full_range(source) || vg_matrix_of(format) != vg_matrix_of(source))
        cost += COST_OTHER_LEVELS;
    return cost;
}

/* Subsampled chroma needs whole samples, in each field. */
static bool fits_size(const struct vg_codec *codec, const struct vg_frame_format *format)
{
    const AVPixFmtDescriptor *descriptor = av_pix_fmt_desc_get(format->pixels);
    int width_step = codec->needs_even_width ? 2 : 1 << descriptor->log2_chroma_w;
    int height_step = (vg_is_interlaced(format) && codec->codes_fields ? 2 : 1) << descriptor->log2_chroma_h;

    return format->width >= codec->min_width && format->height >= codec->min_height &&
           format->width % width_step == 0 && format->height % height_step == 0;
}

/* Returns the cost of the codec's best profile, which it leaves in `best`. */
static int choose_profile(const struct vg_frame_format *source, const struct vg_codec *codec, struct vg_encoding *best)
{
    int least = COST_NONE_FITS;

    for (const struct vg_codec_profile *profile = codec->profiles; profile->pixels; profile++) {
        char name[NAME_SIZE];
        for (const char *rest = profile->pixels; take_name(&rest, name);) {
            struct vg_encoding encoding = { codec, profile, adapt(*source, codec, av_get_pix_fmt(name)) };
            int cost = fits_size(codec, &encoding.frame) ? cost_of(source, &encoding) : COST_NONE_FITS;
            if (cost < least) {
                least = cost;
                *best = encoding;
            }
        }
    }
    return least;
}

static enum vg_status refuse_codec(const struct vg_file_type *type, const char *title, struct vg_error *error)
{
    char choices[sizeof error->detail] = "", name[NAME_SIZE];
    for (const char *rest = type->codecs; take_name(&rest, name);)
        av_strlcatf(choices, sizeof choices, "%s%s", *choices ? " or " : "", name);

    return vg_fail(error, VG_BAD_OPTION, "%s files cannot hold %s; choose the codec %s, or another container",
                   type->title, title, choices);
}

static enum vg_status use_codec(const struct vg_encoding_request *request, const char *name,
                                struct vg_encoding *encoding, struct vg_error *error)
{
    const struct vg_codec *codec = vg_codec_named(name);
    if (!codec || !av_match_name(codec->name, request->type->codecs))
        return refuse_codec(request->type, codec ? codec->title : name, error);

    if (!avcodec_find_encoder_by_name(codec->encoder))
        return vg_fail(error, VG_UNSUPPORTED, "this FFmpeg has no encoder for %s (%s); choose another codec",
                       codec->title, codec->encoder);

    if (choose_profile(&request->source, codec, encoding) == COST_NONE_FITS)
        return vg_fail(error, VG_UNSUPPORTED, "%s cannot hold a picture of %dx%d; choose another codec", codec->title,
                       request->source.width, request->source.height);
    return VG_OK;
}

/* The name of the codec to use. If none fits it is the first, whose failure then gives the reason. */
static const char *choose_codec(const struct vg_encoding_request *request)
{
    const char *best = NULL;
    int least = COST_NONE_FITS;

    char name[NAME_SIZE];
    for (const char *rest = request->type->codecs; take_name(&rest, name);) {
        const struct vg_codec *codec = vg_codec_named(name);
        struct vg_encoding encoding;
        int cost = COST_NONE_FITS;
        if (avcodec_find_encoder_by_name(codec->encoder))
            cost = choose_profile(&request->source, codec, &encoding);

        if (cost != COST_NONE_FITS && codec->id == request->source_codec)
            return codec->name;
        if (!best || cost < least) {
            least = cost;
            best = codec->name;
        }
    }
    return best;
}

enum vg_status vg_encoding_choose(const struct vg_encoding_request *request, struct vg_encoding *encoding,
                                  struct vg_error *error)
{
    enum vg_status status =
        use_codec(request, request->codec ? request->codec : choose_codec(request), encoding, error);
    if (status)
        return status;

    enum AVColorTransferCharacteristic transfer = request->source.transfer;
    bool is_hdr = transfer == AVCOL_TRC_SMPTE2084 || transfer == AVCOL_TRC_ARIB_STD_B67;
    if (is_hdr && encoding->frame.transfer != transfer)
        return vg_fail(error, VG_UNSUPPORTED,
                       "PQ and HLG are not converted to the linear light of %s; write .dpx or .tif",
                       encoding->codec->title);
    return VG_OK;
}
