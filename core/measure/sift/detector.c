#include "core/measure/sift/detector.h"

#include "core/image/ycbcr.h"
#include "core/measure/sift/scale_space.h"
#include "core/util/arithmetic.h"

#include <assert.h>
#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <vl/sift.h>

/* The comfort paper's settings. */
enum { LEVELS_PER_OCTAVE = 3, ALL_OCTAVES = -1, EDGE_RATIO = 20 };
static const double PEAK_THRESHOLD = 0.0075; /* of the range from black to white */

/* Gravel or foliage would give an unbounded number of keypoints, and matching them takes quadratic time. Each tile of
 * an octave keeps only its strongest peaks, so that faint keypoints elsewhere survive. */
enum { TILE_PX = 64, PEAKS_PER_TILE = 12 };

enum {
    VIDEO_RANGE = VG_YCBCR_WHITE - VG_YCBCR_BLACK,
    DESCRIPTOR_SCALE = 512, /* Lowe's conversion of a unit descriptor to integers */
};

/* Making a filter rewrites a global table of VLFeat's, which describing a keypoint reads. Writers go first, or a busy
 * job would keep another from starting. */
static pthread_rwlock_t table_lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

struct vg_sift_detector {
    VlSiftFilt *filter;
    float *pixels;
    uint8_t *tile_peaks;
    int tile_columns, tile_count;
};

struct dog_peak {
    float strength;
    const VlSiftKeypoint *extremum;
};

enum vg_status vg_sift_detector_open(struct vg_sift_detector **detector, int width, int height, struct vg_error *error)
{
    struct vg_sift_detector *opened = calloc(1, sizeof *opened);
    if (!opened)
        return vg_fail_memory(error);

    opened->tile_columns = width / TILE_PX + 1;
    opened->tile_count = opened->tile_columns * (height / TILE_PX + 1);
    opened->tile_peaks = malloc(opened->tile_count);
    opened->pixels = calloc((size_t)width * height + VG_SCALE_SPACE_PADDING, sizeof *opened->pixels);

    pthread_rwlock_wrlock(&table_lock);
    VlSiftFilt *filter = opened->filter = vl_sift_new(width, height, ALL_OCTAVES, LEVELS_PER_OCTAVE, 0);
    pthread_rwlock_unlock(&table_lock);
    if (!opened->tile_peaks || !opened->pixels || !filter->temp || !filter->octave || !filter->dog || !filter->grad) {
        vg_sift_detector_close(opened);
        return vg_fail_memory(error);
    }

    vl_sift_set_peak_thresh(filter, PEAK_THRESHOLD);
    vl_sift_set_edge_thresh(filter, EDGE_RATIO);
    *detector = opened;
    return VG_OK;
}

void vg_sift_detector_close(struct vg_sift_detector *detector)
{
    if (!detector)
        return;

    vl_sift_delete(detector->filter);
    free(detector->pixels);
    free(detector->tile_peaks);
    free(detector);
}

/* Replicates the area's border outward, so that the edge of a black bar makes no keypoints. */
static void load_pixels(float *pixels, const struct vg_plane *luma, struct vg_rect area)
{
    for (int y = 0; y < luma->height; y++) {
        const uint8_t *row = vg_row(luma, vg_clamp(y, area.y, area.y + area.height - 1));
        for (int x = 0; x < luma->width; x++)
            *pixels++ = (float)(row[vg_clamp(x, area.x, area.x + area.width - 1)] - VG_YCBCR_BLACK) / VIDEO_RANGE;
    }
}

static bool is_inside(struct vg_rect area, const VlSiftKeypoint *extremum)
{
    return extremum->x >= area.x && extremum->x <= area.x + area.width - 1 && extremum->y >= area.y &&
           extremum->y <= area.y + area.height - 1;
}

/* The magnitude of the difference of Gaussians at the peak. */
static float strength_of(const VlSiftFilt *filter, const VlSiftKeypoint *extremum)
{
    int row = (extremum->is - filter->s_min) * filter->octave_height + extremum->iy;
    return fabsf(filter->dog[row * filter->octave_width + extremum->ix]);
}

static int strongest_first(const void *first, const void *second)
{
    const struct dog_peak *a = first, *b = second;
    if (a->strength != b->strength)
        return a->strength > b->strength ? -1 : 1;
    return (a->extremum > b->extremum) - (a->extremum < b->extremum);
}

static enum vg_status describe(VlSiftFilt *filter, const VlSiftKeypoint *extremum, vg_sift_keypoints *keypoints,
                               struct vg_error *error)
{
    double angles[4];
    int count = vl_sift_calc_keypoint_orientations(filter, angles, extremum);

    for (int i = 0; i < count; i++) {
        float unit[VG_DESCRIPTOR_SIZE] = { 0 }; /* VLFeat leaves it unwritten for a keypoint on the last row */
        vl_sift_calc_keypoint_descriptor(filter, unit, extremum, angles[i]);

        struct vg_sift_keypoint keypoint = {
            .x = extremum->x, .y = extremum->y, .sigma = extremum->sigma, .angle = angles[i]
        };
        for (int bin = 0; bin < VG_DESCRIPTOR_SIZE; bin++)
            keypoint.descriptor[bin] = (int16_t)(DESCRIPTOR_SCALE * unit[bin]);
        if (!vg_list_add(keypoints, keypoint))
            return vg_fail_memory(error);
    }
    return VG_OK;
}

static enum vg_status search_octave(struct vg_sift_detector *detector, struct vg_rect area,
                                    vg_sift_keypoints *keypoints, struct vg_error *error)
{
    VlSiftFilt *filter = detector->filter;
    vl_sift_detect(filter);
    const VlSiftKeypoint *extrema = vl_sift_get_keypoints(filter);
    int found = vl_sift_get_nkeypoints(filter), count = 0;

    struct dog_peak *peaks = malloc((found + 1) * sizeof *peaks);
    if (!peaks)
        return vg_fail_memory(error);

    for (int i = 0; i < found; i++)
        if (is_inside(area, &extrema[i]))
            peaks[count++] = (struct dog_peak){ strength_of(filter, &extrema[i]), &extrema[i] };
    qsort(peaks, count, sizeof *peaks, strongest_first);

    memset(detector->tile_peaks, 0, detector->tile_count);
    enum vg_status status = VG_OK;
    for (int i = 0; i < count && !status; i++) {
        const VlSiftKeypoint *extremum = peaks[i].extremum;
        uint8_t *kept = &detector->tile_peaks[extremum->iy / TILE_PX * detector->tile_columns + extremum->ix / TILE_PX];
        if (*kept < PEAKS_PER_TILE) {
            ++*kept;
            pthread_rwlock_rdlock(&table_lock);
            status = describe(filter, extremum, keypoints, error);
            pthread_rwlock_unlock(&table_lock);
        }
    }

    free(peaks);
    return status;
}

enum vg_status vg_sift_detect(struct vg_sift_detector *detector, const struct vg_plane *luma, struct vg_rect area,
                              vg_sift_keypoints *keypoints, struct vg_error *error)
{
    VlSiftFilt *filter = detector->filter;
    assert(luma->width == filter->width && luma->height == filter->height && area.width > 0 && area.height > 0);
    load_pixels(detector->pixels, luma, area);

    /* VLFeat caches gradients by octave alone, and would reuse the previous picture's. */
    filter->grad_o = filter->o_min - 1;

    vg_scale_space_first(filter, detector->pixels);
    do {
        if (search_octave(detector, area, keypoints, error))
            return error->status;
    } while (vg_scale_space_next(filter));
    return VG_OK;
}

/* Releases the whole pages inside a buffer that the next run overwrites. */
static void release_pages(float *buffer, size_t count)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), size = count * sizeof *buffer;
    size_t lead = -(uintptr_t)buffer % page; /* the bytes before the first page boundary */
    if (size > lead)
        madvise((char *)buffer + lead, (size - lead) / page * page, MADV_DONTNEED);
}

void vg_sift_detector_trim(struct vg_sift_detector *detector)
{
    VlSiftFilt *filter = detector->filter;
    size_t area = (size_t)filter->width * filter->height, levels = filter->s_max - filter->s_min;
    release_pages(filter->octave, area * (levels + 1));
    release_pages(filter->dog, area * levels);
    release_pages(filter->grad, area * 2 * levels);
}
