#include "core/media/stereo/levels.h"

#include "core/util/arithmetic.h"

#include <libavutil/intfloat.h>
#include <libavutil/intreadwrite.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

/* Loops run over whole blocks, which compilers vectorise at -O2. Row buffers are padded for that. */
enum { BLOCK = 16 };

/* Maps linear light, where 1 is white, to a display value from 0 to 1. Highlights are compressed but never clipped. */
static float tone_map(float light)
{
    /* The gamma is a power of 7/16, which is close to 1/2.2 and needs only square roots. */
    float root = sqrtf(fmaxf(light, 1e-9F));
    float value = root / sqrtf(sqrtf(sqrtf(root)));

    /* Above three quarters there is a shoulder of the form t / (1 + t). */
    float over = 4 * value - 3;
    return over > 0 ? 0.75F + 0.25F * over / (1 + over) : value;
}

/* A positive float's bits rise with its value, so they can index a look-up table. This one covers the 32 octaves from
 * 2^-20 to 2^12, at the precision of a half float. */
enum {
    MANTISSA_BITS = 23,
    EXPONENT_BIAS = 127,
    DROPPED_BITS = 13,
    LUT_FIRST_BITS = (EXPONENT_BIAS - 20) << MANTISSA_BITS,
    LUT_SIZE = 32 << (MANTISSA_BITS - DROPPED_BITS),
};
static uint16_t tone_lut[LUT_SIZE]; /* constant once it is filled */

static void fill_tone_lut(void)
{
    for (int i = 0; i < LUT_SIZE; i++) {
        float light = av_int2float(LUT_FIRST_BITS + (i << DROPPED_BITS));
        tone_lut[i] = (uint16_t)(UINT16_MAX * tone_map(light));
    }
}

/* Shifted into a float's place, a half float's bits read as 2^-112 of its value, even if it is subnormal. */
static int32_t widen_half(uint16_t half)
{
    enum { SIGN = 0x8000 };
    return half & SIGN ? 0 : (int32_t)av_float2int(av_int2float((uint32_t)half << DROPPED_BITS) * 0x1p112F);
}

static uint16_t look_up_tone(int32_t bits)
{
    return tone_lut[vg_min((vg_max(bits, LUT_FIRST_BITS) - LUT_FIRST_BITS) >> DROPPED_BITS, LUT_SIZE - 1)];
}

static void load_floats(const uint8_t *from, ptrdiff_t step, int bytes, int count, uint16_t *row)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_tone_lut);

    if (bytes == 2)
        for (int x = 0; x < count; x++)
            row[x] = look_up_tone(widen_half(AV_RN16(from + x * step)));
    else
        for (int x = 0; x < count; x++)
            row[x] = look_up_tone((int32_t)AV_RN32(from + x * step));
}

static void load_words(const uint8_t *restrict from, int count, int shift, uint16_t *restrict row)
{
    uint16_t factor = (uint16_t)(1 << shift);

    memcpy(row, from, count * sizeof *row);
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

void vg_samples_load(const struct vg_samples *samples, int y, uint16_t *row)
{
    const uint8_t *from = samples->data + y * samples->stride;
    ptrdiff_t step = samples->step;
    int count = samples->width, high_byte = samples->format.big_endian ? 0 : 1, low_byte = 1 - high_byte;

    memset(row + count, 0, BLOCK * sizeof *row);
    if (samples->format.bytes == 1) {
        load_bytes(from, step, count, row);
    } else if (samples->format.floating) {
        load_floats(from, step, samples->format.bytes, count, row);
    } else if (step == 2 && !samples->format.big_endian) {
        load_words(from, count, samples->format.shift, row);
    } else {
        for (int x = 0; x < count; x++)
            row[x] = (uint16_t)((from[x * step + high_byte] << 8 | from[x * step + low_byte]) << samples->format.shift);
    }
}

/* The high 16 bits of the product, which is one vector instruction. */
static uint16_t multiply_high(uint16_t value, uint16_t weight)
{
    return (uint16_t)((uint32_t)value * weight >> 16);
}

/* A vg_levels in fixed point: output = (sample * factor - from_low) * gain / 2^20 + to_low, rounded. */
struct fixed_map {
    uint16_t factor; /* brings a sample to 16 bits */
    uint16_t from_low, gain, to_low;
};

static void map_block(const void *samples, struct fixed_map map, uint8_t *restrict to)
{
    uint16_t block[BLOCK];
    memcpy(block, samples, sizeof block);

    for (int i = 0; i < BLOCK; i++) {
        uint16_t value = (uint16_t)(block[i] * map.factor);
        uint16_t above = value > map.from_low ? (uint16_t)(value - map.from_low) : 0;
        /* One extra bit is kept until the last shift, which rounds. */
        int16_t level = (int16_t)((uint16_t)((multiply_high(above, map.gain) >> 3) + 1 + 2 * map.to_low) >> 1);
        to[i] = (uint8_t)(level < UINT8_MAX ? level : UINT8_MAX);
    }
}

void vg_samples_map(const struct vg_samples *samples, struct vg_levels levels, const struct vg_plane *to)
{
    uint16_t row[VG_ROW_CAPACITY];
    int span = levels.from_high - levels.from_low, last_block = vg_max(to->width - BLOCK, 0);

    /* Contiguous little-endian words are mapped where they lie, without a copy. */
    bool words = samples->format.bytes == 2 && !samples->format.big_endian && !samples->format.floating;
    bool direct = words && samples->step == 2 && to->width >= BLOCK;
    struct fixed_map map = {
        .factor = direct ? 1 << samples->format.shift : 1,
        .from_low = levels.from_low,
        .gain = (((levels.to_high - levels.to_low) << 20) + span / 2) / span,
        .to_low = levels.to_low,
    };

    for (int y = 0; y < to->height; y++) {
        if (!direct)
            vg_samples_load(samples, y, row);
        const uint8_t *from = direct ? samples->data + y * samples->stride : (const uint8_t *)row;
        uint8_t *pixels = vg_row(to, y);

        for (int x = 0; x < last_block + BLOCK; x += BLOCK) {
            int start = vg_min(x, last_block); /* The last block overlaps the one before. */
            map_block(from + 2 * start, map, pixels + start);
        }
    }
}

/* BT.709's weights in 65536ths, scaled to video range: by 219/255 for luma and by 224/255 for chroma. */
enum {
    Y_RED = 11966,
    Y_GREEN = 40254,
    Y_BLUE = 4064,
    Y_OFFSET = 16 << 8,
    CB_RED = -6596,
    CB_GREEN = -22188,
    CB_BLUE = 28784,
    CR_RED = 28784,
    CR_GREEN = -26145,
    CR_BLUE = -2639,
    CHROMA_OFFSET = 257 << 19, /* 128.5 with 20 fractional bits; the half rounds */
};

static void luma_row(const uint16_t *restrict red, const uint16_t *restrict green, const uint16_t *restrict blue,
                     int count, uint16_t *restrict luma)
{
    for (int x = 0; x < count; x += BLOCK)
        for (int i = 0; i < BLOCK; i++)
            luma[x + i] = (uint16_t)(Y_OFFSET + multiply_high(red[x + i], Y_RED) +
                                     multiply_high(green[x + i], Y_GREEN) + multiply_high(blue[x + i], Y_BLUE));
}

static void chroma_row(const uint16_t *red, const uint16_t *green, const uint16_t *blue, int count, uint8_t *cb,
                       uint8_t *cr)
{
    for (int x = 0; x < count; x += 2) {
        /* The mean of two neighbours is kept to 12 bits, so that the products fit in an int. */
        int next = vg_min(x + 1, count - 1);
        int r = (red[x] + red[next]) >> 5, g = (green[x] + green[next]) >> 5, b = (blue[x] + blue[next]) >> 5;

        cb[x / 2] = (uint8_t)((CB_RED * r + CB_GREEN * g + CB_BLUE * b + CHROMA_OFFSET) >> 20);
        cr[x / 2] = (uint8_t)((CR_RED * r + CR_GREEN * g + CR_BLUE * b + CHROMA_OFFSET) >> 20);
    }
}

void vg_samples_from_rgb(const struct vg_samples rgb[3], uint16_t *luma, const struct vg_plane *cb,
                         const struct vg_plane *cr)
{
    uint16_t rows[3][VG_ROW_CAPACITY], padded_luma[VG_ROW_CAPACITY];
    int width = rgb->width;

    for (int y = 0; y < rgb->height; y++) {
        for (int colour = 0; colour < 3; colour++)
            vg_samples_load(&rgb[colour], y, rows[colour]);

        luma_row(rows[0], rows[1], rows[2], width, padded_luma);
        memcpy(luma + (size_t)y * width, padded_luma, width * sizeof *luma);
        if (y % 2 == 0)
            chroma_row(rows[0], rows[1], rows[2], width, vg_row(cb, y / 2), vg_row(cr, y / 2));
    }
}

/* The constants of ST 2084's transfer function, and the reference white of BT.2408. */
static const struct {
    double m1, m2, c1, c2, c3, peak_nits, white_nits;
} pq = { 0.1593017578125, 78.84375, 0.8359375, 18.8515625, 18.6875, 10000, 203 };

void vg_plane_from_pq(const struct vg_plane *luma)
{
    /* Video range is the 219 steps above 16. */
    uint8_t lut[256];
    for (int level = 0; level < 256; level++) {
        double power = pow(vg_clamp(level - 16, 0, 219) / 219.0, 1 / pq.m2);
        double nits = pq.peak_nits * pow(fmax(power - pq.c1, 0) / (pq.c2 - pq.c3 * power), 1 / pq.m1);
        lut[level] = (uint8_t)(16.5F + 219 * tone_map((float)(nits / pq.white_nits)));
    }

    for (int y = 0; y < luma->height; y++) {
        uint8_t *row = vg_row(luma, y);
        for (int x = 0; x < luma->width; x++)
            row[x] = lut[row[x]];
    }
}
