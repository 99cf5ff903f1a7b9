#include "core/media/decode/heic.h"

#include "core/media/decode/decoder.h"
#include "core/media/io/limits.h"
#include "core/util/arithmetic.h"

#include <libavutil/imgutils.h>
#include <libavutil/intreadwrite.h>
#include <libheif/heif.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

enum {
    /* HEVC escapes any third zero in a row, and what frames it has only a few more. */
    DAMAGE_ZERO_BYTES = 32,

    ICC_TAG_COUNT = 128, /* its offset; the tags follow */
    ICC_TAG_BYTES = 12,  /* signature (4), offset (4), size (4) */
    ICC_XYZ_X = 8,       /* its offset in a tag's data */
};

/* libheif reads the file through this. While it decodes, it reads only that image's coded data, so zeros that stand in
 * for some of that are seen here. libde265 would decode them without an error. */
struct source {
    const AVPacket *file;
    int64_t position;
    bool has_read_zeros;
};

struct decoding {
    struct source source;
    const char *name;
    struct heif_context *context;
    struct heif_image_handle *handle;
    struct heif_image *image; /* NULL if the file is damaged */
};

static int64_t source_position(void *context)
{
    return ((struct source *)context)->position;
}

static int source_read(void *bytes, size_t size, void *context)
{
    static const uint8_t zeros[DAMAGE_ZERO_BYTES];
    struct source *source = context;
    if (size > (size_t)(source->file->size - source->position))
        return -1;
    if (size == 0)
        return 0;

    memcpy(bytes, source->file->data + source->position, size);
    source->position += (int64_t)size;
    source->has_read_zeros |= memmem(bytes, size, zeros, sizeof zeros) != NULL;
    return 0;
}

static int source_seek(int64_t position, void *context)
{
    struct source *source = context;
    if (position < 0 || position > source->file->size)
        return -1;

    source->position = position;
    return 0;
}

static enum heif_reader_grow_status source_reaches(int64_t size, void *context)
{
    const struct source *source = context;
    return size <= source->file->size ? heif_reader_grow_status_size_reached : heif_reader_grow_status_size_beyond_eof;
}

static const struct heif_reader source_reader = {
    .reader_api_version = 1,
    .get_position = source_position,
    .read = source_read,
    .seek = source_seek,
    .wait_for_file_size = source_reaches,
};

/* Any other error is damage, which is no failure of the call. */
static enum vg_status check_error(const struct decoding *self, struct heif_error result, struct vg_error *error)
{
    if (result.subcode == heif_suberror_Security_limit_exceeded)
        return vg_fail(error, VG_TOO_LARGE, "%s is too large, or is damaged (%s); scale it down", self->name,
                       result.message);
    if (result.code == heif_error_Memory_allocation_error)
        return vg_fail_memory(error);

    /* Newer versions report a missing decoder as a plugin that failed to load. */
    if (result.subcode == heif_suberror_Unsupported_codec || result.code == heif_error_Plugin_loading_error)
        return vg_fail(error, VG_UNSUPPORTED,
                       "%s is a HEIC picture, and libheif has no decoder for it; install libheif-plugin-libde265",
                       self->name);
    return VG_OK;
}

static enum vg_status decode_primary_image(struct decoding *self, struct vg_error *error)
{
    struct heif_error result = heif_context_read_from_reader(self->context, &source_reader, &self->source, NULL);
    if (!result.code)
        result = heif_context_get_primary_image_handle(self->context, &self->handle);
    if (result.code)
        return check_error(self, result, error);

    /* A grid gives its size a second time, which only libheif sees. */
    heif_context_set_maximum_image_size_limit(self->context, VG_MAX_FRAME_SIDE + 1);
    if (vg_frame_size_check(self->name, heif_image_handle_get_ispe_width(self->handle),
                            heif_image_handle_get_ispe_height(self->handle), error))
        return error->status;

    heif_context_set_max_decoding_threads(self->context, 0); /* none but the caller's */
    self->source.has_read_zeros = false;
    result = heif_decode_image(self->handle, &self->image, heif_colorspace_RGB, heif_chroma_444, NULL);
    return check_error(self, result, error);
}

/* Whether the image has that channel, at the size that the file declares, and as deep as its green. */
static bool has_whole_channel(const struct decoding *self, enum heif_channel channel)
{
    const struct heif_image *image = self->image;
    return heif_image_has_channel(image, channel) &&
           heif_image_get_width(image, channel) == heif_image_handle_get_width(self->handle) &&
           heif_image_get_height(image, channel) == heif_image_handle_get_height(self->handle) &&
           heif_image_get_bits_per_pixel_range(image, channel) ==
               heif_image_get_bits_per_pixel_range(image, heif_channel_G);
}

/* AV_PIX_FMT_NONE if the image is not whole. */
static enum AVPixelFormat pixel_format(const struct decoding *self)
{
    static const struct {
        int depth;
        enum AVPixelFormat opaque, with_alpha;
    } formats[] = {
        { 8, AV_PIX_FMT_GBRP, AV_PIX_FMT_GBRAP },
        { 10, AV_PIX_FMT_GBRP10, AV_PIX_FMT_GBRAP10 },
        { 12, AV_PIX_FMT_GBRP12, AV_PIX_FMT_GBRAP12 },
        { 16, AV_PIX_FMT_GBRP16, AV_PIX_FMT_GBRAP16 },
    };

    if (!self->image || self->source.has_read_zeros || !has_whole_channel(self, heif_channel_G) ||
        !has_whole_channel(self, heif_channel_B) || !has_whole_channel(self, heif_channel_R))
        return AV_PIX_FMT_NONE;

    for (size_t i = 0; i < VG_COUNT(formats); i++)
        if (formats[i].depth == heif_image_get_bits_per_pixel_range(self->image, heif_channel_G))
            return has_whole_channel(self, heif_channel_Alpha) ? formats[i].with_alpha : formats[i].opaque;
    return AV_PIX_FMT_NONE;
}

/* Returns false if memory runs out. */
static bool copy_pixels(const struct decoding *self, enum AVPixelFormat pixels, AVFrame *frame)
{
    static const enum heif_channel channels[] = { heif_channel_G, heif_channel_B, heif_channel_R, heif_channel_Alpha };

    frame->format = pixels;
    frame->width = heif_image_handle_get_width(self->handle);
    frame->height = heif_image_handle_get_height(self->handle);
    frame->colorspace = AVCOL_SPC_RGB;
    frame->color_range = AVCOL_RANGE_JPEG;
    if (av_frame_get_buffer(frame, 0) < 0)
        return false;

    for (size_t i = 0; i < VG_COUNT(channels) && frame->data[i]; i++) {
        int stride;
        const uint8_t *plane = heif_image_get_plane_readonly(self->image, channels[i], &stride);
        av_image_copy_plane(frame->data[i], frame->linesize[i], plane, stride,
                            av_image_get_linesize(pixels, frame->width, (int)i), frame->height);
    }
    return true;
}

/* Apple's cameras declare Display P3 by an ICC profile alone. It is told by the X of its red, which is 0.515 under
 * the profile's D50, against 0.436 for sRGB and 0.610 for Adobe RGB. */
static bool is_display_p3(const uint8_t *profile, size_t size)
{
    size_t count = size >= ICC_TAG_COUNT + 4 ? AV_RB32(profile + ICC_TAG_COUNT) : 0;

    for (size_t i = 0, tag = ICC_TAG_COUNT + 4; i < count && tag + ICC_TAG_BYTES <= size; i++, tag += ICC_TAG_BYTES) {
        size_t x = (size_t)AV_RB32(profile + tag + 4) + ICC_XYZ_X;
        if (memcmp(profile + tag, "rXYZ", 4) == 0 && x + 4 <= size)
            return fabs(AV_RB32(profile + x) / 0x1p16 - 0.515) < 0.005;
    }
    return false;
}

/* Returns false if memory runs out. */
static bool copy_colour(const struct heif_image_handle *handle, AVFrame *frame)
{
    /* Both libraries use the numbers of ITU-T H.273. */
    struct heif_color_profile_nclx *nclx = NULL;
    if (!heif_image_handle_get_nclx_color_profile(handle, &nclx).code) {
        frame->color_primaries = (enum AVColorPrimaries)nclx->color_primaries;
        frame->color_trc = (enum AVColorTransferCharacteristic)nclx->transfer_characteristics;
        heif_nclx_color_profile_free(nclx);
    }

    size_t size = heif_image_handle_get_raw_color_profile_size(handle);
    if (size == 0)
        return true;

    AVFrameSideData *icc = av_frame_new_side_data(frame, AV_FRAME_DATA_ICC_PROFILE, size);
    if (!icc || heif_image_handle_get_raw_color_profile(handle, icc->data).code)
        return false;

    if (frame->color_primaries == AVCOL_PRI_UNSPECIFIED && is_display_p3(icc->data, size)) {
        frame->color_primaries = AVCOL_PRI_SMPTE432;
        frame->color_trc = AVCOL_TRC_IEC61966_2_1;
    }
    return true;
}

static enum vg_status make_frame(const struct decoding *self, AVFrame **frame, struct vg_error *error)
{
    enum AVPixelFormat pixels = pixel_format(self);
    if (pixels == AV_PIX_FMT_NONE)
        return VG_OK;

    *frame = av_frame_alloc();
    bool copied = *frame && copy_pixels(self, pixels, *frame) && copy_colour(self->handle, *frame);
    return copied ? VG_OK : vg_fail_memory(error);
}

/* They stay loaded. A decoder that did not load is reported when it is needed. */
static void load_plugins(void)
{
    heif_init(NULL);
}

enum vg_status vg_heic_decode(const AVPacket *file, const char *name, AVFrame **frame, struct vg_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_plugins);

    *frame = NULL;
    struct decoding self = { .source = { .file = file }, .name = name, .context = heif_context_alloc() };
    if (!self.context)
        return vg_fail_memory(error);

    bool failed = decode_primary_image(&self, error) || make_frame(&self, frame, error);
    heif_image_release(self.image);
    heif_image_handle_release(self.handle);
    heif_context_free(self.context);
    return failed ? error->status : VG_OK;
}
