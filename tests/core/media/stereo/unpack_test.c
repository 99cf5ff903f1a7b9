/* Unpacking straight to a small size, from frames whose every sample is known. */
#include "core/media/stereo/unpack.h"

#include "core/util/arithmetic.h"

#include <criterion/criterion.h>
#include <libavutil/intfloat.h>
#include <libavutil/pixdesc.h>
#include <math.h>

/* An eye is 4.1 times the wanted size, and its bars end inside a small pixel. */
enum { WIDTH = 328, HEIGHT = 164, SMALL_WIDTH = 80, SMALL_HEIGHT = 40, LEFT_BAR = 7, TOP_BAR = 18 };

/* From 0 for black to 1 for white, at a position in pixels: a ramp, whose mean over any box is its middle's value. */
static double grey_at(double x, double y)
{
    return 0.2 + 0.3 * x / WIDTH + 0.2 * y / HEIGHT;
}

static uint32_t sample_of(const AVPixFmtDescriptor *format, int component, double grey)
{
    int depth = format->comp[component].depth;

    if (format->flags & AV_PIX_FMT_FLAG_FLOAT)
        return av_float2int((float)(0.18 * pow(grey / 0.4614, 2))); /* sRGB shows 0.18 as 0.4614 */
    if (format->flags & AV_PIX_FMT_FLAG_RGB || format->nb_components == 1)
        return (uint32_t)lround(grey * ((1 << depth) - 1));
    return (uint32_t)lround((component ? 128 : 16 + 219 * grey) * (1 << (depth - 8)));
}

/* Side by side. Columns alternate about the ramp, so that only averaging finds it. */
static AVFrame *paint_frame(enum AVPixelFormat id)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(id);
    AVFrame *frame = av_frame_alloc();
    cr_assert_not_null(frame);
    frame->format = id;
    frame->width = 2 * WIDTH;
    frame->height = HEIGHT;
    frame->colorspace = AVCOL_SPC_SMPTE170M;
    cr_assert_eq(av_frame_get_buffer(frame, 0), 0);
    for (int i = 0; frame->buf[i]; i++)
        memset(frame->buf[i]->data, 0, frame->buf[i]->size);

    for (int component = 0; component < format->nb_components; component++) {
        int width = frame->width >> (component ? format->log2_chroma_w : 0);
        for (int y = 0; y < HEIGHT >> (component ? format->log2_chroma_h : 0); y++) {
            uint32_t row[2 * WIDTH];
            for (int x = 0; x < width; x++) {
                bool in_bar = x % WIDTH < LEFT_BAR || y < TOP_BAR;
                double grey = grey_at(x % WIDTH + 0.5, y + 0.5) + (x % 2 ? 0.03 : -0.03);
                row[x] = sample_of(format, component, in_bar ? 0 : grey);
            }
            av_write_image_line2(row, frame->data, frame->linesize, format, 0, y, component, width, sizeof *row);
        }
    }
    return frame;
}

static void expect_ramp(const struct vg_picture *picture, const char *name)
{
    const struct vg_plane *luma = &picture->y;
    double worst = 0;

    for (int y = luma->height / 8; y < luma->height; y++)
        for (int x = luma->width / 32 + 1; x < luma->width; x++) {
            double grey = grey_at((x + 0.5) * WIDTH / luma->width, (y + 0.5) * HEIGHT / luma->height);
            worst = fmax(worst, fabs(vg_row(luma, y)[x] - (16 + 219 * grey)));
        }

    cr_expect_lt(worst, 2, "%s is off by %g", name, worst);
    cr_expect_eq(vg_row(&picture->cb, picture->cb.height - 1)[picture->cb.width - 1], 128, "%s", name);
}

Test(unpack, any_format_is_averaged_to_the_wanted_size_and_its_bars_are_found_to_the_pixel)
{
    static const enum AVPixelFormat formats[] = {
        AV_PIX_FMT_YUV420P10LE, AV_PIX_FMT_YUV422P10BE, AV_PIX_FMT_GBRP10LE, AV_PIX_FMT_RGB48LE, AV_PIX_FMT_GBRPF32LE,
        AV_PIX_FMT_GRAY16LE,    AV_PIX_FMT_RGB24,       AV_PIX_FMT_YUV420P,  AV_PIX_FMT_UYVY422,
    };
    struct vg_packing packing = { .layout = VG_LAYOUT_SBS, .shapes = { { 2 * WIDTH, HEIGHT, 0 } } };
    struct vg_rect active = { LEFT_BAR, TOP_BAR, WIDTH - LEFT_BAR, HEIGHT - TOP_BAR };
    struct vg_error error;

    for (size_t i = 0; i < VG_COUNT(formats); i++) {
        const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(formats[i]);
        AVFrame *frame = paint_frame(formats[i]);
        struct vg_pair *pair;
        cr_assert_eq(vg_pair_from_frames(&packing, frame, NULL, &pair, &error), VG_OK);
        pair->wanted = (struct vg_size){ SMALL_WIDTH, SMALL_HEIGHT };
        cr_assert_eq(pair->unpack(pair, &error), VG_OK);

        for (int eye = 0; eye < VG_EYES; eye++) {
            cr_expect_eq(pair->eyes[eye].picture.y.width, format->comp[0].depth > 8 ? SMALL_WIDTH : 2 * SMALL_WIDTH);
            cr_expect_arr_eq(&pair->eyes[eye].active, &active, sizeof active, "%s", format->name);
            expect_ramp(&pair->eyes[eye].picture, format->name);
        }

        pair->release(pair);
        av_frame_free(&frame);
    }
}

Test(unpack, an_8_bit_eye_that_is_to_be_remapped_is_no_larger_than_is_wanted)
{
    struct vg_packing packing = { .layout = VG_LAYOUT_SBS,
                                  .projection = VG_PROJECTION_EQUIRECT180,
                                  .shapes = { { 2 * WIDTH, HEIGHT, 0 } } };
    AVFrame *frame = paint_frame(AV_PIX_FMT_YUV420P);
    struct vg_pair *pair;
    struct vg_error error;

    cr_assert_eq(vg_pair_from_frames(&packing, frame, NULL, &pair, &error), VG_OK);
    pair->wanted = (struct vg_size){ SMALL_WIDTH, SMALL_HEIGHT };
    cr_assert_eq(pair->unpack(pair, &error), VG_OK);

    cr_expect_eq(pair->eyes[VG_LEFT].picture.y.width, SMALL_WIDTH);
    expect_ramp(&pair->eyes[VG_LEFT].picture, "yuv420p");

    pair->release(pair);
    av_frame_free(&frame);
}
