#include "core/media/stereo/convert.h"

#include "core/util/arithmetic.h"

#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
#include <stdlib.h>
#include <string.h>

static const struct vg_levels unchanged = { 0, 255 << 8, 0, 255 };
static const struct vg_coding words = { .bytes = 2 };

static bool strides_describe(enum AVPixelFormat id)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(id);
    const AVComponentDescriptor *first = format->comp;
    if (format->flags & (AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BITSTREAM | AV_PIX_FMT_FLAG_BAYER) ||
        id == AV_PIX_FMT_XYZ12LE || id == AV_PIX_FMT_XYZ12BE || id == AV_PIX_FMT_UYYVYY411)
        return false;
    if (format->flags & AV_PIX_FMT_FLAG_FLOAT)
        return first->depth == 32 && !(format->flags & AV_PIX_FMT_FLAG_BE);
    for (int i = 0; i < vg_min(format->nb_components, 3); i++)
        if (format->comp[i].depth != first->depth || format->comp[i].shift != 0)
            return false;
    return first->depth >= 8 && first->depth <= 16;
}

static bool is_full_range(const AVFrame *frame)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(frame->format);
    bool grey = format->nb_components < 3;
    return frame->color_range == AVCOL_RANGE_JPEG || strncmp(format->name, "yuvj", 4) == 0 ||
           (grey && frame->color_range != AVCOL_RANGE_MPEG);
}

static int rescale(const AVFrame *from, AVFrame *to)
{
    struct SwsContext *scaler =
        sws_getContext(from->width, from->height, from->format, to->width, to->height, to->format,
                       SWS_BICUBIC | SWS_ACCURATE_RND | SWS_BITEXACT, NULL, NULL, NULL);
    if (!scaler)
        return AVERROR(EINVAL);
    const int *matrix = sws_getCoefficients(SWS_CS_ITU709);
    sws_setColorspaceDetails(scaler, matrix, is_full_range(from), matrix, 0, 0, 1 << 16, 1 << 16);
    int result = av_frame_get_buffer(to, 0);
    if (result >= 0)
        result = sws_scale(scaler, (const uint8_t *const *)from->data, from->linesize, 0, from->height, to->data,
                           to->linesize);
    sws_freeContext(scaler);
    return result;
}

enum vg_status vg_frame_conform(AVFrame **frame, struct vg_frame_shape shape, struct vg_error *error)
{
    const AVFrame *from = *frame;
    if (from->width == shape.width && from->height == shape.height && strides_describe(from->format))
        return VG_OK;
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(from->format);
    AVFrame *to = av_frame_alloc();
    if (!to)
        return vg_fail_memory(error);
    to->width = shape.width;
    to->height = shape.height;
    to->format = format->comp[0].depth > 8 ? AV_PIX_FMT_YUV444P16LE : AV_PIX_FMT_YUV444P;
    to->color_trc = from->color_trc;
    int result = rescale(from, to);
    av_frame_free(result < 0 ? &to : frame);
    if (result == AVERROR(ENOMEM))
        return vg_fail_memory(error);
    if (result < 0)
        return vg_fail(error, VG_UNSUPPORTED, "pixels stored as %s cannot be read; export as YUV or RGB", format->name);
    *frame = to;
    return VG_OK;
}

static struct vg_coding coding_of(const AVPixFmtDescriptor *format)
{
    int depth = format->comp[0].depth;
    return (struct vg_coding){ (depth + 7) / 8, vg_max(16 - depth, 0), format->flags & AV_PIX_FMT_FLAG_BE };
}

/* Whether the samples are a plane as they lie, with the slack that kernels may read. */
static bool can_borrow(const struct vg_samples *samples, const AVFrame *frame)
{
    if (samples->step != 1 || samples->stride <= 0)
        return false;
    uintptr_t start = (uintptr_t)samples->data;
    uintptr_t end = start + (samples->height - 1) * samples->stride + samples->width + VG_PLANE_SLACK;
    for (int i = 0; i < AV_NUM_DATA_POINTERS && frame->buf[i]; i++)
        if (start >= (uintptr_t)frame->buf[i]->data && end <= (uintptr_t)frame->buf[i]->data + frame->buf[i]->size)
            return true;
    return false;
}

static enum vg_status convert_component(struct vg_samples samples, int component, const AVFrame *frame,
                                        struct vg_plane *plane, struct vg_eye_pixels *pixels, struct vg_error *error)
{
    struct vg_coding coding = coding_of(av_pix_fmt_desc_get(frame->format));
    bool full = is_full_range(frame), pq = component == 0 && frame->color_trc == AVCOL_TRC_SMPTE2084;
    if (!full && !pq && can_borrow(&samples, frame)) {
        *plane = (struct vg_plane){ samples.width, samples.height, samples.stride, samples.data };
        pixels->borrows = true;
        return VG_OK;
    }
    enum vg_status status = vg_plane_alloc(&pixels->planes[component], samples.width, samples.height, error);
    if (status)
        return status;
    *plane = pixels->planes[component];
    struct vg_levels to_video = { 0, 65536 - (1 << coding.shift), 16, component ? 240 : 235 };
    vg_samples_map(&samples, coding, full ? to_video : unchanged, plane);
    if (pq)
        vg_plane_from_pq(plane);
    return VG_OK;
}

static enum vg_status alloc_chroma(struct vg_picture *picture, int width, int height, struct vg_eye_pixels *pixels,
                                   struct vg_error *error)
{
    enum vg_status status = VG_OK;
    for (int i = 1; i < 3 && !status; i++)
        status = vg_plane_alloc(&pixels->planes[i], (width + 1) / 2, (height + 1) / 2, error);
    picture->cb = pixels->planes[1];
    picture->cr = pixels->planes[2];
    return status;
}

static enum vg_status convert_rgb(const struct vg_samples rgb[3], const AVFrame *frame, struct vg_picture *picture,
                                  struct vg_eye_pixels *pixels, struct vg_error *error)
{
    int width = rgb->width, height = rgb->height;
    enum vg_status status = alloc_chroma(picture, width, height, pixels, error);
    if (status || (status = vg_plane_alloc(&pixels->planes[0], width, height, error)))
        return status;
    pixels->luma_from_rgb = malloc(sizeof(uint16_t) * width * height);
    if (!pixels->luma_from_rgb)
        return vg_fail_memory(error);
    vg_samples_from_rgb(rgb, pixels->deep_coding, pixels->luma_from_rgb, &picture->cb, &picture->cr);
    struct vg_samples luma = { (uint8_t *)pixels->luma_from_rgb, 2, 2 * width, width, height };
    picture->y = pixels->planes[0];
    vg_samples_map(&luma, words, unchanged, &picture->y);
    if (frame->color_trc == AVCOL_TRC_SMPTE2084)
        vg_plane_from_pq(&picture->y);
    if (pixels->deep.data) {
        pixels->deep = luma;
        pixels->deep_coding = words;
    }
    return VG_OK;
}

enum vg_status vg_eye_convert(const struct vg_packing *packing, int eye, const AVFrame *frame,
                              struct vg_picture *picture, struct vg_eye_pixels *pixels, struct vg_error *error)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(frame->format);
    int count = format->nb_components < 3 ? 1 : 3;
    struct vg_samples parts[3];
    for (int i = 0; i < count; i++)
        parts[i] = vg_packing_cut(packing, eye, frame, i);
    pixels->deep_coding = coding_of(format);
    if (pixels->deep_coding.bytes > 1)
        pixels->deep = parts[0];
    if (count == 3 && format->flags & AV_PIX_FMT_FLAG_RGB)
        return convert_rgb(parts, frame, picture, pixels, error);

    struct vg_plane *planes[] = { &picture->y, &picture->cb, &picture->cr };
    enum vg_status status = VG_OK;
    for (int i = 0; i < count && !status; i++)
        status = convert_component(parts[i], i, frame, planes[i], pixels, error);
    if (status || count == 3 || (status = alloc_chroma(picture, parts->width, parts->height, pixels, error)))
        return status;
    for (int i = 1; i < 3; i++)
        for (int y = 0; y < planes[i]->height; y++)
            memset(vg_row(planes[i], y), 128, (size_t)planes[i]->width);
    return VG_OK;
}

enum { BIN_BITS = 6, BINS = 1 << (16 - BIN_BITS), MAX_GAIN = 8 };

/* Spreads the levels in use inside the bars, but for a thousandth at each end, over the video range. */
static struct vg_levels spread_of(const struct vg_eye eyes[VG_EYES], const struct vg_eye_pixels pixels[VG_EYES])
{
    uint16_t row[VG_MAX_ROW];
    int counts[BINS] = { 0 }, total = 0;
    for (int eye = 0; eye < VG_EYES; eye++) {
        struct vg_rect area = eyes[eye].active;
        for (int y = area.y; y < area.y + area.height; y += 1 + area.height / 128) {
            vg_samples_load(&pixels[eye].deep, pixels[eye].deep_coding, y, row);
            for (int x = area.x; x < area.x + area.width; x += 1 + area.width / 256, total++)
                counts[row[x] >> BIN_BITS]++;
        }
    }
    if (total == 0)
        return unchanged;
    int low = 0, high = BINS - 1;
    for (int below = counts[low]; below <= total / 1000;)
        below += counts[++low];
    for (int above = counts[high]; above <= total / 1000;)
        above += counts[--high];
    /* Starting 16 levels lower keeps the darkest thousandth apart too. */
    int span = vg_max((high + 1 - low) << BIN_BITS, (219 << 8) / MAX_GAIN);
    int start = vg_max((low << BIN_BITS) - span * 16 / 219, 0);
    return (struct vg_levels){ start, (low << BIN_BITS) + span, 0, 235 };
}

enum vg_status vg_eyes_add_detail(struct vg_eye *eyes, struct vg_eye_pixels *pixels, struct vg_error *error)
{
    /* Eyes that are coded differently would not come out alike. */
    bool deep = pixels[VG_LEFT].deep.data && pixels[VG_RIGHT].deep.data;
    struct vg_levels levels = deep ? spread_of(eyes, pixels) : unchanged;
    for (int eye = 0; eye < VG_EYES; eye++) {
        struct vg_eye_pixels *own = &pixels[eye];
        if (deep) {
            enum vg_status status = vg_plane_alloc(&own->detail, own->deep.width, own->deep.height, error);
            if (status)
                return status;
            vg_samples_map(&own->deep, own->deep_coding, levels, &own->detail);
        }
        eyes[eye].detail = deep ? own->detail : eyes[eye].picture.y;
        free(own->luma_from_rgb);
        own->luma_from_rgb = NULL;
        own->deep.data = NULL;
    }
    return VG_OK;
}

void vg_eye_pixels_free(struct vg_eye_pixels *pixels)
{
    for (int i = 0; i < 3; i++)
        vg_plane_free(&pixels->planes[i]);
    vg_plane_free(&pixels->detail);
    free(pixels->luma_from_rgb);
}
