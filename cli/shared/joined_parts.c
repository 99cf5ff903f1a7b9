#include "cli/shared/joined_parts.h"

#include "api/json/json.h"
#include "cli/shared/output.h"
#include "core/record/archive.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static int compare_parts(const void *a, const void *b)
{
    const struct vg_part *one = a, *other = b;
    return (one->first > other->first) - (one->first < other->first);
}

static enum vg_status read_parts(struct vg_joined_parts *joined, char *const *folders, struct vg_error *error)
{
    for (int i = 0; i < joined->count; i++)
        if (vg_part_read(&joined->parts[i], folders[i], error))
            return error->status;

    qsort(joined->parts, joined->count, sizeof *joined->parts, compare_parts);
    for (int i = 0; i < joined->count; i++)
        joined->archives[i] = (struct vg_result_part){ joined->parts[i].folder, joined->parts[i].count };
    return VG_OK;
}

static enum vg_status check_neighbours(const struct vg_part *before, const struct vg_part *after,
                                       struct vg_error *error)
{
    const char *name;
    json_t *value;
    json_object_foreach(before->settings, name, value)
        if (!json_equal(value, json_object_get(after->settings, name)))
            return vg_fail(error, VG_CONFLICT, "%s and %s differ in %s; merge parts of one clip, measured alike",
                           before->folder, after->folder, name);

    int64_t gap = after->first - (before->first + before->count);
    if (gap < 0)
        return vg_fail(error, VG_CONFLICT, "%s and %s overlap; give each frame once", before->folder, after->folder);
    if (gap > 0)
        return vg_fail(error, VG_MISSING_FRAME, "%" PRId64 " frames are missing between %s and %s; add their part", gap,
                       before->folder, after->folder);
    return VG_OK;
}

/* A part of version 1 has no digest, and agrees with any. */
static enum vg_status check_one_source(const struct vg_part *parts, int count, struct vg_error *error)
{
    const struct vg_part *known = NULL;

    for (const struct vg_part *part = parts; part < parts + count; part++) {
        if (!part->source_digest)
            continue;
        if (known && strcmp(known->source_digest, part->source_digest) != 0)
            return vg_fail(error, VG_CONFLICT,
                           "%s and %s are parts of different renders of the clip; measure the older one again",
                           known->folder, part->folder);
        known = part;
    }
    return VG_OK;
}

static int64_t frames_after(const struct vg_part *part)
{
    return part->clip_frames - (part->first + part->count);
}

static enum vg_status check_parts(const struct vg_part *parts, int count, bool may_be_partial, struct vg_error *error)
{
    for (int i = 1; i < count; i++)
        if (check_neighbours(&parts[i - 1], &parts[i], error))
            return error->status;
    if (check_one_source(parts, count, error))
        return error->status;

    int64_t after = frames_after(&parts[count - 1]);
    if ((parts->first || after) && !may_be_partial)
        return vg_fail(error, VG_MISSING_FRAME,
                       "the parts leave out %lld frames at the clip's start and %" PRId64
                       " at its end; add their parts, or give --partial",
                       parts->first, after);
    return VG_OK;
}

/* The pictures, which are most of a part, stay where they are. */
static enum vg_status copy_records(const struct vg_part *part, struct vg_archive *archive, struct vg_error *error)
{
    struct vg_records records;
    enum vg_status status = vg_records_open_all(&records, part->folder, error);
    if (!status && (records.first || records.count != part->count))
        status = vg_fail(error, VG_STORE_DAMAGED, "it holds %" PRId64 " of its %lld frames; measure it again",
                         records.count, part->count);

    for (int64_t i = 0; !status && i < records.count; i++)
        if (vg_check_interrupt(error) ||
            vg_archive_append(archive, &records.items[i], &(struct vg_packed_pictures){ 0 }, error))
            status = error->status;

    vg_records_close(&records);
    return status ? vg_fail(error, status, "%s: %s", part->folder, error->detail) : VG_OK;
}

enum vg_status vg_joined_parts_copy(const struct vg_joined_parts *joined, const struct vg_judging *judging,
                                    const char *folder, struct vg_result *result, struct vg_error *error)
{
    *result = vg_judging_result(judging, folder, joined->job);
    result->parts = joined->archives;
    result->part_count = joined->count;

    struct vg_archive *archive;
    enum vg_status status = vg_archive_open(&archive, folder, 0, error);
    for (int i = 0; !status && i < joined->count; i++)
        status = copy_records(&joined->parts[i], archive, error);

    vg_archive_close(archive);
    return status;
}

/* Each part's "input" describes only its own frames. */
static json_t *joined_input(const struct vg_part *parts, int count)
{
    double duration_s = 0;
    for (int i = 0; i < count; i++)
        duration_s += vg_json_get_number(parts[i].input, "duration_s", NAN);
    const json_t *last = parts[count - 1].input;

    /* clang-format off */
    return vg_json_join(json_copy(parts->input),
                        json_pack("{so sO* sO*}",
                                  "duration_s", vg_json_number(duration_s, 9),
                                  "last_frame", json_object_get(last, "last_frame"),
                                  "end_timecode", json_object_get(last, "end_timecode")));
    /* clang-format on */
}

/* Every node probes its own copy of the clip, so one may warn where the others do not. */
static json_t *joined_warnings(const struct vg_part *parts, int count)
{
    json_t *warnings = json_array();
    for (int i = 0; i < count; i++)
        if (!vg_json_add_missing(warnings, parts[i].warnings)) {
            json_decref(warnings);
            return NULL;
        }
    return warnings;
}

/* NULL when out of memory. */
static json_t *job_json(const json_t *options, const struct vg_part *parts, int count)
{
    json_t *name = json_object_get(options, "name");

    /* clang-format off */
    return json_pack("{sO so so}",
                     "name", name ? name : json_object_get(parts->settings, "name"),
                     "input", joined_input(parts, count),
                     "warnings", joined_warnings(parts, count));
    /* clang-format on */
}

enum vg_status vg_joined_parts_open(struct vg_joined_parts *joined, char *const *folders, int count,
                                    struct vg_judging *judging, struct vg_error *error)
{
    *joined = (struct vg_joined_parts){
        .parts = calloc(count, sizeof *joined->parts),
        .archives = calloc(count, sizeof *joined->archives),
    };
    if (!joined->parts || !joined->archives)
        return vg_fail_memory(error);
    joined->count = count;

    const struct vg_arguments *arguments = judging->arguments;
    if (read_parts(joined, folders, error) ||
        check_parts(joined->parts, count, json_object_get(arguments->flags, "partial"), error))
        return error->status;

    joined->job = job_json(arguments->options, joined->parts, count);
    json_t *range = json_pack("{sO* sO*}", "first_frame", joined->parts->first ? json_true() : NULL, "last_frame",
                              frames_after(&joined->parts[count - 1]) ? json_true() : NULL);
    enum vg_status status = range ? vg_judging_admit(judging, joined->job, range, error) : vg_fail_memory(error);
    json_decref(range);
    return status;
}

void vg_joined_parts_close(struct vg_joined_parts *joined)
{
    for (int i = 0; i < joined->count; i++)
        json_decref(joined->parts[i].description);
    free(joined->parts);
    free(joined->archives);
    json_decref(joined->job);
}
