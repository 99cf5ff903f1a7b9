#include "core/media/stereo/convert.h"

#include "core/media/stereo/colour.h"
#include "core/util/arithmetic.h"
#include "core/util/statistics.h"

#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
#include <stdlib.h>
#include <string.h>

/* Video range, in 8-bit levels */
enum { BLACK = 16, WHITE = 235, LUMA_SPAN = WHITE - BLACK, NEUTRAL_CHROMA = 128, MAX_CHROMA = 240 };

/* The contrast stretch that makes the detail plane */
enum {
    BIN_BITS = 6, /* a bin of the histogram spans 64 of the 16-bit levels */
    BINS = 1 << (16 - BIN_BITS),
    SAMPLED_ROWS = 128,
    SAMPLED_COLUMNS = 256,
    TAIL_DIVISOR = 1000, /* a thousandth of the samples at each end is ignored, as outliers */
    MAX_GAIN = 8,        /* bounds how much a flat picture's noise is amplified */
};

static const struct vg_levels identity_levels = { 0, 255 << 8, 0, 255 };

/* Whether a vg_samples can describe each component. */
static bool is_strided_format(enum AVPixelFormat id)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(id);
    int depth = format->comp[0].depth;

    if (format->flags & (AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BITSTREAM | AV_PIX_FMT_FLAG_BAYER) ||
        id == AV_PIX_FMT_UYYVYY411)
        return false;
    if (format->flags & AV_PIX_FMT_FLAG_FLOAT)
        return (depth == 16 || depth == 32) && !(format->flags & AV_PIX_FMT_FLAG_BE);

    for (int i = 0; i < vg_min(format->nb_components, 3); i++)
        if (format->comp[i].depth != depth || format->comp[i].shift != 0)
            return false;
    return depth >= 8 && depth <= 16;
}

static bool is_full_range(const AVFrame *frame)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(frame->format);
    bool grey = format->nb_components < 3;

    return frame->color_range == AVCOL_RANGE_JPEG || strncmp(format->name, "yuvj", 4) == 0 ||
           (grey && frame->color_range != AVCOL_RANGE_MPEG);
}

static bool has_xyz_format(const AVFrame *frame)
{
    return frame->format == AV_PIX_FMT_XYZ12LE || frame->format == AV_PIX_FMT_XYZ12BE;
}

/* X'Y'Z' may also travel in the channels of R'G'B', with only a tag to say so. */
static bool holds_xyz(const AVFrame *frame)
{
    bool tagged = frame->color_primaries == AVCOL_PRI_SMPTE428 ||
                  (frame->color_trc == AVCOL_TRC_SMPTE428 && frame->color_primaries == AVCOL_PRI_UNSPECIFIED);
    return has_xyz_format(frame) || (tagged && av_pix_fmt_desc_get(frame->format)->nb_components >= 3);
}

/* Of the frame's own Y'CbCr, or of that which is made from it here or by swscale. */
static struct vg_colour_space colour_space_of(const AVFrame *frame)
{
    if (holds_xyz(frame))
        return (struct vg_colour_space){ AVCOL_SPC_BT709, AVCOL_PRI_BT709 };

    bool rgb = av_pix_fmt_desc_get(frame->format)->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL);
    return (struct vg_colour_space){ rgb ? AVCOL_SPC_BT709 : frame->colorspace, frame->color_primaries };
}

/* Fills `to`, which has its size and format. Returns a negative AVERROR on failure. */
static int rescale(const AVFrame *from, AVFrame *to)
{
    struct SwsContext *scaler =
        sws_getContext(from->width, from->height, from->format, to->width, to->height, to->format,
                       SWS_BICUBIC | SWS_ACCURATE_RND | SWS_BITEXACT, NULL, NULL, NULL);
    if (!scaler)
        return AVERROR(EINVAL);

    /* The output is in video range. Brightness is 0, and contrast and saturation are 1 in 16.16 fixed point. */
    const int *matrix = sws_getCoefficients(SWS_CS_ITU709);
    sws_setColorspaceDetails(scaler, matrix, is_full_range(from), matrix, 0, 0, 1 << 16, 1 << 16);

    int result = av_frame_get_buffer(to, 0);
    if (result >= 0)
        result = sws_scale(scaler, (const uint8_t *const *)from->data, from->linesize, 0, from->height, to->data,
                           to->linesize);
    sws_freeContext(scaler);
    return result;
}

/* swscale undoes X'Y'Z' only from a pixel format of its own, which is laid out like 48-bit RGB. */
static int rescale_tagged_xyz(const AVFrame *from, AVFrame *to)
{
    bool packed = from->format == AV_PIX_FMT_RGB48LE;
    AVFrame *xyz = packed ? av_frame_clone(from) : av_frame_alloc();
    if (!xyz)
        return AVERROR(ENOMEM);

    xyz->width = from->width;
    xyz->height = from->height;
    xyz->format = AV_PIX_FMT_RGB48LE;
    int result = packed ? 0 : rescale(from, xyz);

    xyz->format = AV_PIX_FMT_XYZ12LE;
    if (result >= 0)
        result = rescale(xyz, to);
    av_frame_free(&xyz);
    return result;
}

enum vg_status vg_frame_conform(AVFrame **frame, struct vg_frame_shape shape, struct vg_error *error)
{
    AVFrame *from = *frame;
    bool xyz = holds_xyz(from);
    if (from->width == shape.width && from->height == shape.height && is_strided_format(from->format) && !xyz)
        return VG_OK;

    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(from->format);
    AVFrame *to = av_frame_alloc();
    if (!to)
        return vg_fail_memory(error);
    to->width = shape.width;
    to->height = shape.height;
    to->format = format->comp[0].depth > 8 ? AV_PIX_FMT_YUV444P16LE : AV_PIX_FMT_YUV444P;
    to->color_trc = from->color_trc;
    to->colorspace = colour_space_of(from).matrix;
    to->color_primaries = colour_space_of(from).primaries;

    int result = xyz && !has_xyz_format(from) ? rescale_tagged_xyz(from, to) : rescale(from, to);
    if (result >= 0) {
        av_frame_free(frame);
        *frame = to;
        return VG_OK;
    }

    av_frame_free(&to);
    if (result == AVERROR(ENOMEM))
        return vg_fail_memory(error);
    return vg_fail(error, VG_UNSUPPORTED, "pixels stored as %s cannot be read; export as YUV or RGB", format->name);
}

/* Whether the samples can serve as a vg_plane where they lie, with the slack that kernels may read after each row. */
static bool can_borrow(const struct vg_samples *samples, const AVFrame *frame)
{
    if (samples->step != 1 || samples->stride <= 0)
        return false;

    uintptr_t start = (uintptr_t)samples->data;
    uintptr_t end = start + (samples->height - 1) * samples->stride + samples->width + VG_PLANE_PADDING;
    for (int i = 0; i < AV_NUM_DATA_POINTERS && frame->buf[i]; i++)
        if (start >= (uintptr_t)frame->buf[i]->data && end <= (uintptr_t)frame->buf[i]->data + frame->buf[i]->size)
            return true;
    return false;
}

/* Allocates a component's plane, which `buffers` owns and `view` points into. */
static enum vg_status alloc_component(struct vg_eye_buffers *buffers, int component, int width, int height,
                                      struct vg_plane *view, struct vg_error *error)
{
    enum vg_status status = vg_plane_alloc(&buffers->planes[component], width, height, error);
    *view = buffers->planes[component];
    return status;
}

static enum vg_status convert_component(struct vg_samples samples, int component, const AVFrame *frame,
                                        struct vg_plane *plane, struct vg_eye_buffers *buffers, struct vg_error *error)
{
    bool full_range = is_full_range(frame), pq = component == 0 && frame->color_trc == AVCOL_TRC_SMPTE2084;
    if (!full_range && !pq && vg_colour_space_is_bt709(colour_space_of(frame)) && can_borrow(&samples, frame)) {
        *plane = (struct vg_plane){ samples.width, samples.height, samples.stride, samples.data };
        buffers->borrows_frame = true;
        return VG_OK;
    }

    if (alloc_component(buffers, component, samples.width, samples.height, plane, error))
        return error->status;

    struct vg_levels to_video_range = { 0, (1 << 16) - (1 << samples.format.shift), BLACK,
                                        component ? MAX_CHROMA : WHITE };
    vg_samples_map(&samples, full_range ? to_video_range : identity_levels, plane);
    return VG_OK;
}

/* Allocates 4:2:0 chroma for the picture's luma. */
static enum vg_status alloc_chroma(struct vg_picture *picture, struct vg_eye_buffers *buffers, struct vg_error *error)
{
    int width = (picture->y.width + 1) / 2, height = (picture->y.height + 1) / 2;

    enum vg_status status = alloc_component(buffers, 1, width, height, &picture->cb, error);
    return status ? status : alloc_component(buffers, 2, width, height, &picture->cr, error);
}

static enum vg_status convert_rgb(const struct vg_samples rgb[3], struct vg_picture *picture,
                                  struct vg_eye_buffers *buffers, struct vg_error *error)
{
    int width = rgb->width, height = rgb->height;
    if (alloc_component(buffers, 0, width, height, &picture->y, error) || alloc_chroma(picture, buffers, error))
        return error->status;
    buffers->luma_from_rgb = malloc(sizeof(uint16_t) * width * height);
    if (!buffers->luma_from_rgb)
        return vg_fail_memory(error);

    vg_samples_from_rgb(rgb, buffers->luma_from_rgb, &picture->cb, &picture->cr);
    struct vg_samples luma = { (uint8_t *)buffers->luma_from_rgb, 2, 2 * width, width, height, .format.bytes = 2 };
    vg_samples_map(&luma, identity_levels, &picture->y);

    if (buffers->deep_luma.data)
        buffers->deep_luma = luma;
    return VG_OK;
}

static enum vg_status convert_grey(struct vg_samples luma, const AVFrame *frame, struct vg_picture *picture,
                                   struct vg_eye_buffers *buffers, struct vg_error *error)
{
    if (convert_component(luma, 0, frame, &picture->y, buffers, error) || alloc_chroma(picture, buffers, error))
        return error->status;

    memset(picture->cb.data, NEUTRAL_CHROMA, (size_t)(picture->cb.stride * picture->cb.height));
    memset(picture->cr.data, NEUTRAL_CHROMA, (size_t)(picture->cr.stride * picture->cr.height));
    return VG_OK;
}

static enum vg_status convert_ycbcr(const struct vg_samples components[3], const AVFrame *frame,
                                    struct vg_picture *picture, struct vg_eye_buffers *buffers, struct vg_error *error)
{
    if (convert_component(components[0], 0, frame, &picture->y, buffers, error) ||
        convert_component(components[1], 1, frame, &picture->cb, buffers, error))
        return error->status;
    return convert_component(components[2], 2, frame, &picture->cr, buffers, error);
}

enum vg_status vg_eye_convert(const struct vg_packing *packing, int eye, const AVFrame *frame,
                              struct vg_picture *picture, struct vg_eye_buffers *buffers, struct vg_error *error)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(frame->format);
    bool grey = format->nb_components < 3;
    struct vg_samples components[3];
    for (int i = 0; i < (grey ? 1 : 3); i++)
        components[i] = vg_packing_eye_samples(packing, eye, frame, i);

    if (components[0].format.bytes > 1)
        buffers->deep_luma = components[0];

    enum vg_status status;
    if (grey)
        status = convert_grey(components[0], frame, picture, buffers, error);
    else if (format->flags & AV_PIX_FMT_FLAG_RGB)
        status = convert_rgb(components, picture, buffers, error);
    else
        status = convert_ycbcr(components, frame, picture, buffers, error);
    if (status)
        return status;

    if (!grey && !vg_colour_space_is_bt709(colour_space_of(frame)))
        vg_picture_to_bt709(picture, colour_space_of(frame));
    if (frame->color_trc == AVCOL_TRC_SMPTE2084)
        vg_plane_from_pq(&picture->y);
    return VG_OK;
}

/* A contrast stretch that spreads the levels in use inside both eyes' bars over the video range. */
static struct vg_levels stretch_levels(const struct vg_eye eyes[VG_EYES], const struct vg_eye_buffers buffers[VG_EYES])
{
    uint16_t row[VG_ROW_CAPACITY];
    int histogram[BINS] = { 0 }, total = 0;
    for (int eye = 0; eye < VG_EYES; eye++) {
        struct vg_rect area = eyes[eye].active;
        for (int y = area.y; y < area.y + area.height; y += 1 + area.height / SAMPLED_ROWS) {
            vg_samples_load(&buffers[eye].deep_luma, y, row);
            for (int x = area.x; x < area.x + area.width; x += 1 + area.width / SAMPLED_COLUMNS, total++)
                histogram[row[x] >> BIN_BITS]++;
        }
    }
    if (total == 0)
        return identity_levels;

    int tail = total / TAIL_DIVISOR;
    int low = vg_histogram_rank(histogram, BINS, tail + 1) << BIN_BITS;
    int high = (vg_histogram_rank_from_top(histogram, BINS, tail + 1) + 1) << BIN_BITS;
    int span = vg_max(high - low, (LUMA_SPAN << 8) / MAX_GAIN);

    /* The output starts at 0 and not at black, so that the darkest tail keeps its texture too. */
    return (struct vg_levels){ vg_max(low - span * BLACK / LUMA_SPAN, 0), low + span, 0, WHITE };
}

enum vg_status vg_eyes_add_detail(struct vg_eye *eyes, struct vg_eye_buffers *buffers, struct vg_error *error)
{
    /* Stretching only one of the eyes would make them differ, so both must be deep. */
    bool deep = buffers[VG_LEFT].deep_luma.data && buffers[VG_RIGHT].deep_luma.data;
    struct vg_levels levels = deep ? stretch_levels(eyes, buffers) : identity_levels;

    for (int eye = 0; eye < VG_EYES; eye++) {
        struct vg_eye_buffers *own = &buffers[eye];
        if (deep) {
            if (vg_plane_alloc(&own->detail, own->deep_luma.width, own->deep_luma.height, error))
                return error->status;
            vg_samples_map(&own->deep_luma, levels, &own->detail);
        }
        eyes[eye].detail = deep ? own->detail : eyes[eye].picture.y;

        free(own->luma_from_rgb);
        own->luma_from_rgb = NULL;
    }
    return VG_OK;
}

void vg_eye_buffers_free(struct vg_eye_buffers *buffers)
{
    for (int i = 0; i < 3; i++)
        vg_plane_free(&buffers->planes[i]);
    vg_plane_free(&buffers->detail);
    free(buffers->luma_from_rgb);
}
