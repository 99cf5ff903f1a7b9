#include "core/measure/sift/keypoints.h"

#include "core/util/arithmetic.h"

#include <assert.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <vl/sift.h>

enum { LEVELS_PER_OCTAVE = 3, ALL_OCTAVES = -1, EDGE_RATIO = 20 };
static const double PEAK_THRESHOLD = 0.0075; /* of the range from black to white */

/* Gravel or foliage would give keypoints, and so cost time, without bound. Each tile of an octave keeps its strongest,
 * which leaves the faint ones elsewhere alone. */
enum { TILE = 64, PEAKS_PER_TILE = 12 };

struct vg_detector {
    VlSiftFilt *filter;
    float *pixels;
    uint8_t *tile_peaks;
    int tile_columns, tile_count;
};

struct peak {
    float strength;
    const VlSiftKeypoint *place;
};

void vg_keypoints_free(struct vg_keypoints *keypoints)
{
    free(keypoints->items);
    *keypoints = (struct vg_keypoints){ 0 };
}

enum vg_status vg_detector_open(struct vg_detector **detector, int width, int height, struct vg_error *error)
{
    struct vg_detector *made = calloc(1, sizeof *made);
    if (!made)
        return vg_fail_memory(error);
    made->tile_columns = width / TILE + 1;
    made->tile_count = made->tile_columns * (height / TILE + 1);
    made->tile_peaks = malloc(made->tile_count);
    made->pixels = malloc(sizeof *made->pixels * width * height);
    VlSiftFilt *filter = made->filter = vl_sift_new(width, height, ALL_OCTAVES, LEVELS_PER_OCTAVE, 0);
    if (!made->tile_peaks || !made->pixels || !filter->temp || !filter->octave || !filter->dog || !filter->grad) {
        vg_detector_close(made);
        return vg_fail_memory(error);
    }
    vl_sift_set_peak_thresh(filter, PEAK_THRESHOLD);
    vl_sift_set_edge_thresh(filter, EDGE_RATIO);
    *detector = made;
    return VG_OK;
}

void vg_detector_close(struct vg_detector *detector)
{
    if (!detector)
        return;
    vl_sift_delete(detector->filter);
    free(detector->pixels);
    free(detector->tile_peaks);
    free(detector);
}

/* Draws the area's border outward, so that the edge of a black bar is no feature. */
static void load_pixels(float *pixels, const struct vg_plane *luma, struct vg_rect area)
{
    for (int y = 0; y < luma->height; y++) {
        const uint8_t *row = vg_row(luma, vg_clamp(y, area.y, area.y + area.height - 1));
        for (int x = 0; x < luma->width; x++)
            *pixels++ = (float)(row[vg_clamp(x, area.x, area.x + area.width - 1)] - 16) / 219;
    }
}

static bool lies_in(struct vg_rect area, const VlSiftKeypoint *place)
{
    return place->x >= area.x && place->x <= area.x + area.width - 1 && place->y >= area.y &&
           place->y <= area.y + area.height - 1;
}

static float strength_of(const VlSiftFilt *filter, const VlSiftKeypoint *place)
{
    int row = (place->is - filter->s_min) * filter->octave_height + place->iy;
    return fabsf(filter->dog[row * filter->octave_width + place->ix]);
}

static int strongest_first(const void *first, const void *second)
{
    const struct peak *a = first, *b = second;
    if (a->strength != b->strength)
        return a->strength > b->strength ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

static enum vg_status describe(VlSiftFilt *filter, const VlSiftKeypoint *place, struct vg_keypoints *keypoints,
                               struct vg_error *error)
{
    double angles[4];
    int count = vl_sift_calc_keypoint_orientations(filter, angles, place);
    if (keypoints->count + count > keypoints->capacity) {
        int capacity = 2 * keypoints->capacity + 256;
        struct vg_keypoint *items = realloc(keypoints->items, capacity * sizeof *items);
        if (!items)
            return vg_fail_memory(error);
        keypoints->items = items;
        keypoints->capacity = capacity;
    }
    for (int i = 0; i < count; i++) {
        float unit[VG_DESCRIPTOR_SIZE] = { 0 }; /* VLFeat leaves it unwritten for a keypoint on the last row */
        vl_sift_calc_keypoint_descriptor(filter, unit, place, angles[i]);
        struct vg_keypoint *keypoint = &keypoints->items[keypoints->count++];
        *keypoint = (struct vg_keypoint){ .x = place->x, .y = place->y, .sigma = place->sigma, .angle = angles[i] };
        for (int bin = 0; bin < VG_DESCRIPTOR_SIZE; bin++)
            keypoint->descriptor[bin] = (int16_t)(512 * unit[bin]);
    }
    return VG_OK;
}

static enum vg_status search_octave(struct vg_detector *detector, struct vg_rect area, struct vg_keypoints *keypoints,
                                    struct vg_error *error)
{
    VlSiftFilt *filter = detector->filter;
    vl_sift_detect(filter);
    const VlSiftKeypoint *places = vl_sift_get_keypoints(filter);
    int found = vl_sift_get_nkeypoints(filter), count = 0;
    struct peak *peaks = malloc((found + 1) * sizeof *peaks);
    if (!peaks)
        return vg_fail_memory(error);
    for (int i = 0; i < found; i++)
        if (lies_in(area, &places[i]))
            peaks[count++] = (struct peak){ strength_of(filter, &places[i]), &places[i] };
    qsort(peaks, count, sizeof *peaks, strongest_first);

    memset(detector->tile_peaks, 0, detector->tile_count);
    enum vg_status status = VG_OK;
    for (int i = 0; i < count && !status; i++) {
        const VlSiftKeypoint *place = peaks[i].place;
        uint8_t *taken = &detector->tile_peaks[place->iy / TILE * detector->tile_columns + place->ix / TILE];
        if (*taken < PEAKS_PER_TILE) {
            ++*taken;
            status = describe(filter, place, keypoints, error);
        }
    }
    free(peaks);
    return status;
}

enum vg_status vg_detector_run(struct vg_detector *detector, const struct vg_plane *luma, struct vg_rect area,
                               struct vg_keypoints *keypoints, struct vg_error *error)
{
    VlSiftFilt *filter = detector->filter;
    assert(luma->width == filter->width && luma->height == filter->height && area.width > 0 && area.height > 0);
    load_pixels(detector->pixels, luma, area);

    /* VLFeat caches gradients by octave alone, and would take the last picture's for this one's. */
    filter->grad_o = filter->o_min - 1;

    enum vg_status status = VG_OK;
    int ended = vl_sift_process_first_octave(filter, detector->pixels);
    while (!ended && !status) {
        status = search_octave(detector, area, keypoints, error);
        ended = vl_sift_process_next_octave(filter);
    }
    return status;
}

/* Discards the whole pages within a buffer that the next run fills anew. */
static void discard(float *buffer, size_t count)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), size = count * sizeof *buffer, lead = -(uintptr_t)buffer % page;
    if (size > lead)
        madvise((char *)buffer + lead, (size - lead) / page * page, MADV_DONTNEED);
}

/* The filter cannot be freed and made again, since making one is unsafe while others run. */
void vg_detector_rest(struct vg_detector *detector)
{
    VlSiftFilt *filter = detector->filter;
    size_t area = (size_t)filter->width * filter->height, levels = filter->s_max - filter->s_min;
    discard(filter->octave, area * (levels + 1));
    discard(filter->dog, area * levels);
    discard(filter->grad, area * 2 * levels);
}
