#include "daemon/store/totals_file.h"

#include "api/json/json.h"
#include "core/record/format.h"
#include "core/util/arithmetic.h"
#include "core/util/files.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    BINS = 1 << 16,             /* of the histogram of medians: one for each disparity in steps */
    MAX_FILE_BYTES = 32 * BINS, /* a pair takes at most 20 */
};

/* To store another sum, add a row. It keeps its initial value when an older file is loaded. */
static const struct sum {
    const char *name;
    size_t offset; /* in struct vg_summary */
    bool is_count; /* int64_t, or else double */
    int version_1_offset;
} sums[] = {
    { "frames", offsetof(struct vg_summary, frames), true, 40 },
    { "scored", offsetof(struct vg_summary, scored), true, 48 },
    { "damaged", offsetof(struct vg_summary, damaged), true, 56 },
    { "score", offsetof(struct vg_summary, score), false, 64 },
    { "cvr", offsetof(struct vg_summary, zones.cvr), false, 72 },
    { "ncvr", offsetof(struct vg_summary, zones.ncvr), false, 80 },
    { "div", offsetof(struct vg_summary, zones.div), false, 88 },
    { "confidence", offsetof(struct vg_summary, confidence), false, 96 },
    { "near_percent", offsetof(struct vg_summary, near_percent), false, 104 },
    { "far_percent", offsetof(struct vg_summary, far_percent), false, 112 },
    { "lowest_score", offsetof(struct vg_summary, lowest_score), false, 128 },
    { "lowest_frame", offsetof(struct vg_summary, lowest_frame), true, 136 },
};

struct version_1_totals {
    uint8_t head[152]; /* has the sums, at the offsets above */
    uint32_t medians[BINS];
};

static json_t *totals_to_json(const struct vg_totals *totals)
{
    json_t *medians = json_array();
    for (int bin = totals->lowest_median; bin <= totals->highest_median; bin++)
        if (totals->medians[bin])
            medians = vg_json_push(medians, json_pack("[iI]", bin + INT16_MIN, (json_int_t)totals->medians[bin]));

    /* The extremes are infinite until a frame is scored. JSON has no such number, so they are left out. */
    json_t *object = json_pack("{si so}", "format", VG_FORMAT_VERSION, "medians", medians);
    for (const struct sum *sum = sums; sum < sums + VG_COUNT(sums); sum++) {
        const void *member = (const char *)&totals->sums + sum->offset;
        double value = sum->is_count ? (double)*(const int64_t *)member : *(const double *)member;
        if (isfinite(value))
            object = vg_json_join(object, json_pack("{sf}", sum->name, value));
    }
    return object;
}

enum vg_status vg_totals_save(const char *folder, const struct vg_totals *totals, struct vg_error *error)
{
    json_t *object = totals_to_json(totals);
    char *bytes = malloc(MAX_FILE_BYTES);
    size_t size = bytes ? json_dumpb(object, bytes, MAX_FILE_BYTES, JSON_COMPACT) : 0;
    json_decref(object);
    if (size == 0) {
        free(bytes);
        return vg_fail_memory(error);
    }

    uint64_t crc = crc32_z(0, (const Bytef *)bytes, size);
    memcpy(bytes + size, &crc, sizeof crc);

    char path[PATH_MAX];
    enum vg_status status =
        vg_file_replace(vg_path_join(path, folder, "totals"), 0600, bytes, size + sizeof crc, error);
    free(bytes);
    return status;
}

static void set_bin(struct vg_totals *totals, uint16_t bin, uint32_t frames)
{
    totals->medians[bin] = frames;
    totals->lowest_median = vg_min(totals->lowest_median, bin);
    totals->highest_median = vg_max(totals->highest_median, bin);
}

static void totals_from_json(const json_t *object, struct vg_totals *totals)
{
    for (const struct sum *sum = sums; sum < sums + VG_COUNT(sums); sum++) {
        void *member = (char *)&totals->sums + sum->offset;
        if (sum->is_count)
            *(int64_t *)member = (int64_t)vg_json_get_number(object, sum->name, 0);
        else
            *(double *)member = vg_json_get_number(object, sum->name, *(double *)member);
    }

    size_t i;
    const json_t *pair;
    json_array_foreach(json_object_get(object, "medians"), i, pair)
        set_bin(totals, json_integer_value(json_array_get(pair, 0)) - INT16_MIN,
                json_integer_value(json_array_get(pair, 1)));
}

static void totals_from_version_1(const struct version_1_totals *old, struct vg_totals *totals)
{
    for (const struct sum *sum = sums; sum < sums + VG_COUNT(sums); sum++)
        if (sum->version_1_offset)
            memcpy((char *)&totals->sums + sum->offset, old->head + sum->version_1_offset, sizeof(int64_t));

    for (int bin = 0; bin < BINS; bin++)
        if (old->medians[bin])
            set_bin(totals, bin, old->medians[bin]);
}

/* Returns the size of what precedes the checksum, or 0 if the file is missing or damaged. */
static size_t read_checked(const char *folder, char bytes[MAX_FILE_BYTES])
{
    char path[PATH_MAX];
    FILE *file = fopen(vg_path_join(path, folder, "totals"), "re");
    if (!file)
        return 0;
    size_t size = fread(bytes, 1, MAX_FILE_BYTES, file);
    fclose(file);
    if (size < sizeof(uint64_t))
        return 0;

    size -= sizeof(uint64_t);
    uint64_t crc = crc32_z(0, (const Bytef *)bytes, size);
    return memcmp(bytes + size, &crc, sizeof crc) == 0 ? size : 0;
}

enum vg_status vg_totals_load(const char *folder, struct vg_totals *totals, struct vg_error *error)
{
    void *bytes = malloc(MAX_FILE_BYTES);
    if (!bytes)
        return vg_fail_memory(error);

    size_t size = read_checked(folder, bytes);
    json_t *object = json_loadb(bytes, size, 0, NULL);
    enum vg_status status = VG_OK;
    if (vg_json_get_number(object, "format", 0) > VG_FORMAT_VERSION)
        status = vg_fail(error, VG_STORE_TOO_NEW, "the job's totals were stored by a newer Vergence; use that one");
    else if (object)
        totals_from_json(object, totals);
    else if (size == sizeof(struct version_1_totals))
        totals_from_version_1(bytes, totals);

    json_decref(object);
    free(bytes);
    return status;
}
