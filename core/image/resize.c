#include "core/image/resize.h"

#include "core/image/kernels/kernels.h"
#include "core/util/arithmetic.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* The filter is separable, and vector instructions are efficient only at blending rows. So each band of the output is
 * filtered vertically, transposed, filtered vertically again and transposed back, all within the cache. A band has as
 * many rows as there are samples in VG_LANES bytes. */
struct resizer {
    int sample_size, band_rows;
    vg_blend_kernel *blend;
    vg_transpose_kernel *transpose;

    int from_width, to_width;
    struct vg_taps *down, *across; /* for each row and each column of the output */
    uint8_t *band, *transposed;
    ptrdiff_t stride; /* of the band */
    void *memory;
};

static int round_up(int count, int multiple)
{
    return (count + multiple - 1) / multiple * multiple;
}

static int max_taps(int from, int to)
{
    return vg_max(from / to, 1) + 2;
}

/* A box filter, as wide as an output pixel or a source pixel, whichever is wider. Rounding the cumulative weight rather
 * than each weight keeps the sum exact and the centre in place. Returns the end of the weights that it wrote. */
static uint16_t *make_filter(struct vg_taps *filter, uint16_t *weights, int from, int to)
{
    double scale = (double)from / to, box_width = fmax(scale, 1), weight_per_px = VG_BLEND_TOTAL / box_width;

    for (int i = 0; i < to; i++) {
        double start = (i + 0.5) * scale - box_width / 2;
        struct vg_taps taps = { .weights = weights, .first = vg_clamp((int)start, 0, from - 1) };

        for (int total = 0; total < VG_BLEND_TOTAL; total += *weights++) {
            int end = taps.first + ++taps.count;
            int cumulative = end == from ? VG_BLEND_TOTAL : (int)((end - start) * weight_per_px + 0.5);
            *weights = vg_min(cumulative, VG_BLEND_TOTAL) - total;
        }
        filter[i] = taps;
    }
    return weights;
}

/* Free `memory` afterwards. */
static enum vg_status open_resizer(struct resizer *self, int sample_size, struct vg_size from, struct vg_size to,
                                   struct vg_error *error)
{
    const struct vg_kernels *kernels = vg_kernels_best();
    *self = (struct resizer){
        .sample_size = sample_size,
        .band_rows = VG_LANES / sample_size,
        .blend = sample_size == 1 ? kernels->blend : kernels->blend_words,
        .transpose = sample_size == 1 ? kernels->transpose : kernels->transpose_words,
        .from_width = from.width,
        .to_width = to.width,
        /* An odd number of cache lines keeps a band's rows in different cache sets. */
        .stride = round_up(vg_max(from.width, to.width) * sample_size, VG_LANES) | VG_LANES,
    };

    size_t band_size = self->stride * self->band_rows, taps_size = (to.height + to.width) * sizeof *self->down;
    size_t weight_count = to.height * max_taps(from.height, to.height) + to.width * max_taps(from.width, to.width);
    uint8_t *memory = self->memory = malloc(VG_LANES + 2 * band_size + taps_size + weight_count * sizeof(uint16_t));
    if (!memory)
        return vg_fail_memory(error);

    self->band = memory + -(uintptr_t)memory % VG_LANES;
    self->transposed = self->band + band_size;
    self->down = (struct vg_taps *)(self->transposed + band_size);
    self->across = self->down + to.height;

    uint16_t *weights = make_filter(self->down, (uint16_t *)(self->across + to.width), from.height, to.height);
    make_filter(self->across, weights, from.width, to.width);
    return VG_OK;
}

/* Filters the band horizontally, and copies out its first `rows`. */
static void finish_band(const struct resizer *self, int rows, uint8_t *out, ptrdiff_t out_stride)
{
    if (self->from_width != self->to_width) {
        struct vg_blend columns = { self->transposed, VG_LANES, self->band_rows, .gain = VG_UNIT_GAIN };
        self->transpose(self->transposed, VG_LANES, self->band, self->stride, self->from_width);

        for (int left = 0; left < self->to_width; left += self->band_rows) {
            _Alignas(VG_LANES) uint8_t tile[VG_LANES * VG_LANES];
            self->blend(tile, VG_LANES, &columns, self->across + left, vg_min(self->band_rows, self->to_width - left));
            self->transpose(self->band + left * self->sample_size, self->stride, tile, VG_LANES, self->band_rows);
        }
    }

    for (int y = 0; y < rows; y++)
        memcpy(out + y * out_stride, self->band + y * self->stride, (size_t)self->to_width * self->sample_size);
}

static enum vg_status filter_rows(const struct vg_plane *from, const struct vg_plane *to, int first, int end,
                                  struct vg_stretch stretch, struct vg_error *error)
{
    struct resizer self;
    if (open_resizer(&self, 1, (struct vg_size){ from->width, from->height }, (struct vg_size){ to->width, to->height },
                     error))
        return error->status;

    struct vg_blend source = { from->data, from->stride, from->width, .black = stretch.black,
                               .gain = (uint16_t)lrint(stretch.gain * VG_UNIT_GAIN) };
    for (int top = first; top < end; top += self.band_rows) {
        int rows = vg_min(self.band_rows, end - top);
        self.blend(self.band, self.stride, &source, self.down + top, rows);
        finish_band(&self, rows, vg_row(to, top), to->stride);
    }

    free(self.memory);
    return VG_OK;
}

enum vg_status vg_plane_resize_stretched(const struct vg_plane *from, const struct vg_plane *to,
                                         struct vg_stretch stretch, struct vg_error *error)
{
    return filter_rows(from, to, 0, to->height, stretch, error);
}

enum vg_status vg_plane_resize_rows(const struct vg_plane *from, const struct vg_plane *to, int first, int end,
                                    struct vg_error *error)
{
    if (from->width != to->width || from->height != to->height)
        return filter_rows(from, to, first, end, VG_NO_STRETCH, error);

    for (int y = first; y < end; y++)
        memcpy(vg_row(to, y), vg_row(from, y), to->width);
    return VG_OK;
}

enum vg_status vg_plane_resize(const struct vg_plane *from, const struct vg_plane *to, struct vg_error *error)
{
    return vg_plane_resize_rows(from, to, 0, to->height, error);
}

enum vg_status vg_picture_resize(const struct vg_picture *from, const struct vg_picture *to, struct vg_error *error)
{
    if (vg_plane_resize(&from->y, &to->y, error) || vg_plane_resize(&from->cb, &to->cb, error))
        return VG_NO_MEMORY;
    return vg_plane_resize(&from->cr, &to->cr, error);
}

/* The rows of a source that were loaded for the latest row of the output. */
struct loaded_rows {
    uint16_t *words;
    ptrdiff_t pitch; /* in words */
    int first, count;
};

static void load_rows(struct loaded_rows *loaded, const struct vg_word_source *from, struct vg_taps taps)
{
    /* Neighbours in the output often share a row. */
    bool shared = loaded->count > 0 && taps.first == loaded->first + loaded->count - 1;
    if (shared)
        memmove(loaded->words, loaded->words + (loaded->count - 1) * loaded->pitch, loaded->pitch * sizeof(uint16_t));

    for (int i = shared; i < taps.count; i++)
        from->load(from->context, taps.first + i, loaded->words + i * loaded->pitch);
    loaded->first = taps.first;
    loaded->count = taps.count;
}

static void blend_words(const struct resizer *self, const struct vg_word_source *from, struct loaded_rows *loaded,
                        int top, int rows)
{
    if (!from->load) {
        struct vg_blend source = { from->data, from->stride, from->size.width, .shift = from->shift };
        self->blend(self->band, self->stride, &source, self->down + top, rows);
        return;
    }

    struct vg_blend source = { (uint8_t *)loaded->words, loaded->pitch * (ptrdiff_t)sizeof(uint16_t),
                               .width = from->size.width };
    for (int y = 0; y < rows; y++) {
        struct vg_taps taps = self->down[top + y];
        load_rows(loaded, from, taps);
        taps.first = 0;
        self->blend(self->band + y * self->stride, self->stride, &source, &taps, 1);
    }
}

enum vg_status vg_words_resize(const struct vg_word_source *from, uint16_t *to, struct vg_size size,
                               struct vg_error *error)
{
    struct resizer self;
    if (open_resizer(&self, sizeof *to, from->size, size, error))
        return error->status;

    struct loaded_rows loaded = { .pitch = round_up(from->size.width, VG_LANES) + VG_PLANE_PADDING };
    loaded.words = malloc(max_taps(from->size.height, size.height) * loaded.pitch * sizeof *loaded.words);
    enum vg_status status = loaded.words ? VG_OK : vg_fail_memory(error);

    for (int top = 0; top < size.height && !status; top += self.band_rows) {
        int rows = vg_min(self.band_rows, size.height - top);
        blend_words(&self, from, &loaded, top, rows);
        finish_band(&self, rows, (uint8_t *)(to + top * size.width), size.width * (ptrdiff_t)sizeof *to);
    }

    free(loaded.words);
    free(self.memory);
    return status;
}
