#include "core/media/stereo/convert.h"

#include "core/image/resize.h"
#include "core/image/ycbcr.h"
#include "core/util/arithmetic.h"
#include "core/util/statistics.h"

#include <stdlib.h>
#include <string.h>

/* The contrast stretch that makes the detail plane */
enum {
    BIN_BITS = 6, /* a bin of the histogram spans 64 of the 16-bit levels */
    BINS = 1 << (16 - BIN_BITS),
    SAMPLED_ROWS = 128,
    SAMPLED_COLUMNS = 256,
    TAIL_DIVISOR = 1000, /* a thousandth of the samples at each end is ignored, as outliers */
    MAX_GAIN = 8,        /* bounds how much a flat picture's noise is amplified */
};

/* Whether kernels can read the samples where they lie, with the padding that they may read after each row. */
static bool is_padded(const struct vg_samples *samples, const AVFrame *frame)
{
    if (samples->step != samples->format.bytes || samples->stride <= 0)
        return false;

    uintptr_t start = (uintptr_t)samples->data;
    uintptr_t end = start + (samples->height - 1) * samples->stride + samples->width * samples->step + VG_PLANE_PADDING;
    for (int i = 0; i < AV_NUM_DATA_POINTERS && frame->buf[i]; i++)
        if (start >= (uintptr_t)frame->buf[i]->data && end <= (uintptr_t)frame->buf[i]->data + frame->buf[i]->size)
            return true;
    return false;
}

/* Whether a component can serve as a plane of the picture as it is. */
static bool can_borrow(const struct vg_eye_samples *eye, int component, const AVFrame *frame)
{
    const struct vg_samples *samples = &eye->components[component];
    bool same_levels = !eye->full_range_white && !(component == 0 && eye->pq);

    return eye->model != VG_MODEL_RGB && same_levels && vg_colour_space_is_bt709(eye->colour_space) &&
           samples->format.bytes == 1 && is_padded(samples, frame);
}

struct row_loader {
    const struct vg_kernels *kernels;
    const struct vg_samples *samples;
};

static void load_row(const void *context, int y, uint16_t *row)
{
    const struct row_loader *loader = context;
    vg_samples_load(loader->kernels, loader->samples, y, row);
}

/* Replaces a component by its 16-bit averages, if it is larger than `size`. */
static enum vg_status shrink_component(struct vg_eye_samples *eye, int component, const AVFrame *frame,
                                       struct vg_size size, struct vg_eye_buffers *buffers, struct vg_error *error)
{
    struct vg_samples *samples = &eye->components[component];
    size = (struct vg_size){ vg_min(size.width, samples->width), vg_min(size.height, samples->height) };
    if (size.width == samples->width && size.height == samples->height)
        return VG_OK;

    uint16_t *words = buffers->shrunk[component] = malloc(sizeof *words * size.width * size.height);
    if (!words)
        return vg_fail_memory(error);

    struct row_loader loader = { eye->kernels, samples };
    struct vg_word_source source = {
        .size = { samples->width, samples->height },
        .data = samples->data,
        .stride = samples->stride,
        .shift = samples->format.shift,
        .load = vg_samples_are_words(samples) && is_padded(samples, frame) ? NULL : load_row,
        .context = &loader,
    };
    enum vg_status status = vg_words_resize(&source, words, size, error);
    *samples = vg_samples_of_words(words, size.width, size.height);
    return status;
}

/* Shrinking comes first, so that each of the decoder's samples is read once and all the rest works on few. */
static enum vg_status shrink(struct vg_eye_samples *eye, const AVFrame *frame, struct vg_size wanted,
                             struct vg_eye_buffers *buffers, struct vg_error *error)
{
    /* An 8-bit eye has no detail plane. Some averaging is left for after a dark picture's contrast is stretched. */
    int scale = eye->components[0].format.bytes == 1 && !eye->oversampled ? 2 : 1;
    struct vg_size luma = { scale * wanted.width, scale * wanted.height };
    struct vg_size chroma = { (luma.width + 1) / 2, (luma.height + 1) / 2 };

    for (int i = 0; i < (eye->model == VG_MODEL_GREY ? 1 : 3); i++)
        if (shrink_component(eye, i, frame, i > 0 && eye->model == VG_MODEL_YCBCR ? chroma : luma, buffers, error))
            return error->status;
    return VG_OK;
}

/* Allocates a component's plane, which `buffers` owns and `view` points into. */
static enum vg_status alloc_component(struct vg_eye_buffers *buffers, int component, int width, int height,
                                      struct vg_plane *view, struct vg_error *error)
{
    enum vg_status status = vg_plane_alloc(&buffers->planes[component], width, height, error);
    *view = buffers->planes[component];
    return status;
}

static enum vg_status convert_component(const struct vg_eye_samples *eye, int component, const AVFrame *frame,
                                        struct vg_plane *plane, struct vg_eye_buffers *buffers, struct vg_error *error)
{
    const struct vg_samples *samples = &eye->components[component];
    if (can_borrow(eye, component, frame)) {
        *plane = (struct vg_plane){ samples->width, samples->height, samples->stride, samples->data };
        buffers->borrows_frame = true;
        return VG_OK;
    }

    if (alloc_component(buffers, component, samples->width, samples->height, plane, error))
        return error->status;
    vg_samples_map(eye->kernels, samples, vg_eye_samples_levels(eye, component), plane);
    return VG_OK;
}

/* Allocates 4:2:0 chroma for the picture's luma. */
static enum vg_status alloc_chroma(struct vg_picture *picture, struct vg_eye_buffers *buffers, struct vg_error *error)
{
    int width = (picture->y.width + 1) / 2, height = (picture->y.height + 1) / 2;

    enum vg_status status = alloc_component(buffers, 1, width, height, &picture->cb, error);
    return status ? status : alloc_component(buffers, 2, width, height, &picture->cr, error);
}

static enum vg_status convert_rgb(const struct vg_eye_samples *eye, struct vg_picture *picture,
                                  struct vg_eye_buffers *buffers, struct vg_error *error)
{
    int width = eye->components[0].width, height = eye->components[0].height;
    if (alloc_component(buffers, 0, width, height, &picture->y, error) || alloc_chroma(picture, buffers, error))
        return error->status;
    buffers->luma_from_rgb = malloc(sizeof(uint16_t) * width * height);
    if (!buffers->luma_from_rgb)
        return vg_fail_memory(error);

    vg_samples_from_rgb(eye->kernels, eye->components, buffers->luma_from_rgb, &picture->cb, &picture->cr);
    struct vg_samples luma = vg_samples_of_words(buffers->luma_from_rgb, width, height);
    vg_samples_map(eye->kernels, &luma, VG_SAME_LEVELS, &picture->y);

    if (buffers->deep_luma.data)
        buffers->deep_luma = luma;
    return VG_OK;
}

static enum vg_status convert_grey(const struct vg_eye_samples *eye, const AVFrame *frame, struct vg_picture *picture,
                                   struct vg_eye_buffers *buffers, struct vg_error *error)
{
    if (convert_component(eye, 0, frame, &picture->y, buffers, error) || alloc_chroma(picture, buffers, error))
        return error->status;

    memset(picture->cb.data, VG_YCBCR_NEUTRAL, (size_t)(picture->cb.stride * picture->cb.height));
    memset(picture->cr.data, VG_YCBCR_NEUTRAL, (size_t)(picture->cr.stride * picture->cr.height));
    return VG_OK;
}

static enum vg_status convert_ycbcr(const struct vg_eye_samples *eye, const AVFrame *frame, struct vg_picture *picture,
                                    struct vg_eye_buffers *buffers, struct vg_error *error)
{
    if (convert_component(eye, 0, frame, &picture->y, buffers, error) ||
        convert_component(eye, 1, frame, &picture->cb, buffers, error))
        return error->status;
    return convert_component(eye, 2, frame, &picture->cr, buffers, error);
}

enum vg_status vg_eye_convert(struct vg_eye_samples eye, const AVFrame *frame, struct vg_size wanted,
                              struct vg_picture *picture, struct vg_eye_buffers *buffers, struct vg_error *error)
{
    bool deep = eye.components[0].format.bytes > 1;
    if (wanted.width > 0 && !can_borrow(&eye, 0, frame) && shrink(&eye, frame, wanted, buffers, error))
        return error->status;
    if (deep)
        buffers->deep_luma = eye.components[0];

    enum vg_status status;
    if (eye.model == VG_MODEL_GREY)
        status = convert_grey(&eye, frame, picture, buffers, error);
    else if (eye.model == VG_MODEL_RGB)
        status = convert_rgb(&eye, picture, buffers, error);
    else
        status = convert_ycbcr(&eye, frame, picture, buffers, error);
    if (status)
        return status;

    if (eye.model != VG_MODEL_GREY && !vg_colour_space_is_bt709(eye.colour_space))
        vg_picture_to_bt709(picture, eye.colour_space);
    if (eye.pq)
        vg_plane_from_pq(&picture->y);
    return VG_OK;
}

/* The samples of `luma` that lie wholly in an area of the full-size eye. */
static struct vg_rect area_in(const struct vg_samples *luma, struct vg_rect area, struct vg_size full)
{
    int x = (area.x * luma->width + full.width - 1) / full.width;
    int y = (area.y * luma->height + full.height - 1) / full.height;

    return (struct vg_rect){ x, y, (area.x + area.width) * luma->width / full.width - x,
                             (area.y + area.height) * luma->height / full.height - y };
}

/* A contrast stretch that spreads the levels in use inside both eyes' bars over the video range. */
static struct vg_levels stretch_levels(const struct vg_kernels *kernels, const struct vg_eye eyes[VG_EYES],
                                       struct vg_size full, const struct vg_eye_buffers buffers[VG_EYES])
{
    uint16_t row[VG_ROW_CAPACITY];
    int histogram[BINS] = { 0 }, total = 0;
    for (int eye = 0; eye < VG_EYES; eye++) {
        struct vg_rect area = area_in(&buffers[eye].deep_luma, eyes[eye].active, full);
        for (int y = area.y; y < area.y + area.height; y += 1 + area.height / SAMPLED_ROWS) {
            vg_samples_load(kernels, &buffers[eye].deep_luma, y, row);
            for (int x = area.x; x < area.x + area.width; x += 1 + area.width / SAMPLED_COLUMNS, total++)
                histogram[row[x] >> BIN_BITS]++;
        }
    }
    if (total == 0)
        return VG_SAME_LEVELS;

    int tail = total / TAIL_DIVISOR;
    int low = vg_histogram_rank(histogram, BINS, tail + 1) << BIN_BITS;
    int high = (vg_histogram_rank_from_top(histogram, BINS, tail + 1) + 1) << BIN_BITS;
    int span = vg_max(high - low, (VG_YCBCR_LUMA_SPAN << 8) / MAX_GAIN);

    /* The output starts at 0 and not at black, so that the darkest tail keeps its texture too. */
    return (struct vg_levels){ vg_max(low - span * VG_YCBCR_BLACK / VG_YCBCR_LUMA_SPAN, 0), low + span, 0,
                               VG_YCBCR_WHITE };
}

static void free_words(struct vg_eye_buffers *buffers)
{
    for (int i = 0; i < 3; i++) {
        free(buffers->shrunk[i]);
        buffers->shrunk[i] = NULL;
    }
    free(buffers->luma_from_rgb);
    buffers->luma_from_rgb = NULL;
}

enum vg_status vg_eyes_add_detail(struct vg_eye *eyes, struct vg_size full, struct vg_eye_buffers *buffers,
                                  struct vg_error *error)
{
    const struct vg_kernels *kernels = vg_kernels_best();

    /* Stretching only one of the eyes would make them differ, so both must be deep. */
    bool deep = buffers[VG_LEFT].deep_luma.data && buffers[VG_RIGHT].deep_luma.data;
    struct vg_levels levels = deep ? stretch_levels(kernels, eyes, full, buffers) : VG_SAME_LEVELS;

    for (int eye = 0; eye < VG_EYES; eye++) {
        struct vg_eye_buffers *own = &buffers[eye];
        if (deep) {
            if (vg_plane_alloc(&own->detail, own->deep_luma.width, own->deep_luma.height, error))
                return error->status;
            vg_samples_map(kernels, &own->deep_luma, levels, &own->detail);
        }
        eyes[eye].detail = deep ? own->detail : eyes[eye].picture.y;
        free_words(own);
    }
    return VG_OK;
}

void vg_eye_buffers_free(struct vg_eye_buffers *buffers)
{
    for (int i = 0; i < 3; i++)
        vg_plane_free(&buffers->planes[i]);
    vg_plane_free(&buffers->detail);
    free_words(buffers);
}
