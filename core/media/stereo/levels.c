#include "core/media/stereo/levels.h"

#include "core/util/arithmetic.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

/* Loops run over whole blocks, which compilers vectorise at -O2. Rows of 16-bit values have room for that. */
enum { BLOCK = 16 };

/* Linear light, where 1 is white, as a display value from 0 to 1. Highlights are compressed but never clipped. */
static float display_value(float light)
{
    /* A power of 7/16, close to 1/2.2, then a shoulder of the form t / (1 + t) above three quarters. */
    float root = sqrtf(fmaxf(light, 1e-9F));
    float value = root / sqrtf(sqrtf(sqrtf(root)));
    float over = 4 * value - 3;
    return over > 0 ? 0.75F + 0.25F * over / (1 + over) : value;
}

/* A float's bits rise with its value. These index 2^-20 to 2^12 at the precision of a half float. */
enum { DROPPED_BITS = 13, DIMMEST = (127 - 20) << 23, CURVE_SIZE = 32 << (23 - DROPPED_BITS) };
static uint16_t display_curve[CURVE_SIZE]; /* constant once it is filled */

static void fill_display_curve(void)
{
    for (int i = 0; i < CURVE_SIZE; i++) {
        int32_t bits = DIMMEST + (i << DROPPED_BITS);
        float light;
        memcpy(&light, &bits, sizeof light);
        display_curve[i] = (uint16_t)(65535 * display_value(light));
    }
}

static void load_floats(const uint8_t *from, ptrdiff_t step, int count, uint16_t *row)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_display_curve);
    for (int x = 0; x < count; x++) {
        int32_t bits;
        memcpy(&bits, from + x * step, sizeof bits);
        row[x] = display_curve[vg_min((vg_max(bits, DIMMEST) - DIMMEST) >> DROPPED_BITS, CURVE_SIZE - 1)];
    }
}

static void load_words(const uint8_t *restrict from, int count, int shift, uint16_t *restrict row)
{
    uint16_t factor = (uint16_t)(1 << shift);
    memcpy(row, from, 2 * (size_t)count);
    for (int x = 0; x < count; x += BLOCK)
        for (int i = 0; i < BLOCK; i++)
            row[x + i] *= factor;
}

static void load_bytes(const uint8_t *restrict from, ptrdiff_t step, int count, uint16_t *restrict row)
{
    int x = 0;
    for (; step == 1 && x + BLOCK <= count; x += BLOCK)
        for (int i = 0; i < BLOCK; i++)
            row[x + i] = (uint16_t)(from[x + i] << 8);
    for (; x < count; x++)
        row[x] = (uint16_t)(from[x * step] << 8);
}

void vg_samples_load(const struct vg_samples *samples, struct vg_coding coding, int y, uint16_t *row)
{
    const uint8_t *from = samples->data + y * samples->stride;
    ptrdiff_t step = samples->step;
    int count = samples->width, high = !coding.big_endian;
    memset(row + count, 0, BLOCK * sizeof *row);
    if (coding.bytes == 1) {
        load_bytes(from, step, count, row);
    } else if (coding.bytes == 4) {
        load_floats(from, step, count, row);
    } else if (step == 2 && !coding.big_endian) {
        load_words(from, count, coding.shift, row);
    } else {
        for (int x = 0; x < count; x++)
            row[x] = (uint16_t)((from[x * step + high] << 8 | from[x * step + !high]) << coding.shift);
    }
}

static uint16_t share(uint16_t value, uint16_t weight)
{
    return (uint16_t)((uint32_t)value * weight >> 16);
}

struct line {
    uint16_t factor;          /* that brings a sample to 16 bits */
    uint16_t low, gain, base; /* the gain is in 16ths of a level for the whole 16 bits */
};

static void map_block(const void *samples, struct line line, uint8_t *restrict to)
{
    uint16_t block[BLOCK];
    memcpy(block, samples, sizeof block);
    for (int i = 0; i < BLOCK; i++) {
        uint16_t value = (uint16_t)(block[i] * line.factor);
        uint16_t above = value > line.low ? (uint16_t)(value - line.low) : 0;
        int16_t level = (int16_t)((uint16_t)((share(above, line.gain) >> 3) + 1 + 2 * line.base) >> 1);
        to[i] = (uint8_t)(level < 255 ? level : 255);
    }
}

void vg_samples_map(const struct vg_samples *samples, struct vg_coding coding, struct vg_levels levels,
                    const struct vg_plane *to)
{
    uint16_t row[VG_MAX_ROW];
    int span = levels.from_high - levels.from_low, last = vg_max(to->width - BLOCK, 0);
    bool as_stored = coding.bytes == 2 && samples->step == 2 && !coding.big_endian && to->width >= BLOCK;
    struct line line = { as_stored ? 1 << coding.shift : 1, levels.from_low,
                         (((levels.to_high - levels.to_low) << 20) + span / 2) / span, levels.to_low };
    for (int y = 0; y < to->height; y++) {
        if (!as_stored)
            vg_samples_load(samples, coding, y, row);
        const uint8_t *from = as_stored ? samples->data + y * samples->stride : (const uint8_t *)row;
        uint8_t *pixels = vg_row(to, y);
        for (int x = 0; x < last + BLOCK; x += BLOCK) {
            int at = vg_min(x, last); /* the last block overlaps the one before */
            map_block(from + 2 * at, line, pixels + at);
        }
    }
}

/* The weights are BT.709's, times 219/255 for luma and 224/255 for chroma, in 65536ths. */
static void luma_row(const uint16_t *restrict red, const uint16_t *restrict green, const uint16_t *restrict blue,
                     int count, uint16_t *restrict luma)
{
    for (int x = 0; x < count; x += BLOCK)
        for (int i = 0; i < BLOCK; i++)
            luma[x + i] =
                (uint16_t)(4096 + share(red[x + i], 11966) + share(green[x + i], 40254) + share(blue[x + i], 4064));
}

static void chroma_row(const uint16_t *red, const uint16_t *green, const uint16_t *blue, int count, uint8_t *cb,
                       uint8_t *cr)
{
    for (int x = 0; x < count; x += 2) {
        int next = vg_min(x + 1, count - 1);
        int r = (red[x] + red[next]) >> 5, g = (green[x] + green[next]) >> 5, b = (blue[x] + blue[next]) >> 5;
        cb[x / 2] = (uint8_t)((28784 * b - 6596 * r - 22188 * g + (257 << 19)) >> 20);
        cr[x / 2] = (uint8_t)((28784 * r - 26145 * g - 2639 * b + (257 << 19)) >> 20);
    }
}

void vg_samples_from_rgb(const struct vg_samples rgb[3], struct vg_coding coding, uint16_t *luma,
                         const struct vg_plane *cb, const struct vg_plane *cr)
{
    uint16_t rows[4][VG_MAX_ROW];
    int width = rgb->width;
    for (int y = 0; y < rgb->height; y++) {
        for (int colour = 0; colour < 3; colour++)
            vg_samples_load(&rgb[colour], coding, y, rows[colour]);
        luma_row(rows[0], rows[1], rows[2], width, rows[3]);
        memcpy(luma + (size_t)y * width, rows[3], width * sizeof *luma);
        if (y % 2 == 0)
            chroma_row(rows[0], rows[1], rows[2], width, vg_row(cb, y / 2), vg_row(cr, y / 2));
    }
}

void vg_plane_from_pq(const struct vg_plane *luma)
{
    uint8_t shown[256];
    for (int level = 0; level < 256; level++) {
        double power = pow(vg_clamp(level - 16, 0, 219) / 219.0, 1 / 78.84375);
        double nits = 10000 * pow(fmax(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power), 1 / 0.1593017578125);
        shown[level] = (uint8_t)(16.5F + 219 * display_value((float)(nits / 203))); /* BT.2408's white */
    }
    for (int y = 0; y < luma->height; y++) {
        uint8_t *row = vg_row(luma, y);
        for (int x = 0; x < luma->width; x++)
            row[x] = shown[row[x]];
    }
}
