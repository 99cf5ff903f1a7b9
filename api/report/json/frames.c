#include "api/report/json/frames.h"

#include "api/json/json.h"
#include "api/json/region.h"
#include "api/json/shapes.h"
#include "api/report/planned.h"

#include <inttypes.h>
#include <stdlib.h>

enum { DEFAULT_LIMIT = 1000, DEFAULT_BUCKETS = 1000 };
static const double DEFAULT_TO = 1e15; /* past the end of any job */

static int64_t integer_option(const struct vg_result *result, const char *name, double otherwise)
{
    return (int64_t)vg_json_get_number(result->options, name, otherwise);
}

enum vg_status vg_frames_write(const struct vg_result *result, const struct vg_records *records, FILE *out,
                               struct vg_error *error)
{
    struct vg_viewing viewing = vg_result_viewing(result);
    struct vg_place region;
    if (vg_region_from_options(result->options, &region, error))
        return error->status;

    fputc('[', out);
    for (int64_t i = 0; i < records->count; i++) {
        json_t *frame = vg_json_frame(records->first + i, &records->items[i], &viewing);
        fputs(i ? "," : "", out);
        if (vg_json_write_new(vg_json_frame_in_region(frame, &records->items[i], &viewing, region), out, error))
            return error->status;
    }
    return fputc(']', out) == EOF ? vg_fail_errno(error, "cannot write the frames") : VG_OK;
}

/* Without `from`, a page starts at the oldest frame that is still stored. */
static enum vg_status open_page(const struct vg_result *result, struct vg_records *records, struct vg_error *error)
{
    int64_t from = integer_option(result, "from", 0), limit = integer_option(result, "limit", DEFAULT_LIMIT);
    enum vg_status status = vg_result_records(result, from, limit, records, error);
    int64_t oldest = records->oldest;
    if (status || from >= oldest)
        return status;

    vg_records_close(records);
    if (!json_object_get(result->options, "from"))
        return vg_result_records(result, oldest, limit, records, error);
    return vg_fail(error, VG_EXPIRED,
                   "frame %" PRId64 " has expired: a live job keeps only its recent frames, now from %" PRId64, from,
                   oldest);
}

enum vg_status vg_frames_page_write(const struct vg_result *result, FILE *out, struct vg_error *error)
{
    struct vg_records records;
    if (open_page(result, &records, error))
        return error->status;

    if (records.first + records.count < records.total)
        fprintf(out, "{\"next\":%" PRId64 ",\"viewing\":", records.first + records.count);
    else
        fputs("{\"next\":null,\"viewing\":", out);

    struct vg_viewing viewing = vg_result_viewing(result);
    enum vg_status status = vg_json_write_new(vg_json_viewing(&viewing), out, error);
    fputs(",\"frames\":", out);
    if (!status)
        status = vg_frames_write(result, &records, out, error);
    fputs("}\n", out);

    vg_records_close(&records);
    return status;
}

static json_t *bucket_json(const struct vg_records *records, int64_t start, int64_t end, struct vg_totals *totals)
{
    double highest_score = NAN;
    vg_totals_reset(totals);
    for (int64_t i = start; i < end; i++)
        highest_score = fmax(highest_score, vg_totals_add(totals, &records->items[i]));
    struct vg_summary summary = vg_totals_summary(totals);

    /* clang-format off */
    json_t *json = json_pack("{sI sI so sI so so so}",
        "first_frame", (json_int_t)records->first + start,
        "last_frame", (json_int_t)records->first + end - 1,
        "timecode", vg_json_timecode(records->items[start].moment.timecode),
        "frames_scored", (json_int_t)summary.scored,
        "lowest_score", vg_json_number(summary.lowest_score, 2),
        "highest_score", vg_json_number(highest_score, 2),
        "lowest_frame", summary.scored ? json_integer(records->first + start + summary.lowest_frame) : json_null());
    /* clang-format on */
    return vg_json_join(
        json, vg_json_depth(&totals->viewing, summary.near_percent, summary.median_percent, summary.far_percent));
}

enum vg_status vg_timeline_write(const struct vg_result *result, FILE *out, struct vg_error *error)
{
    int64_t from = integer_option(result, "from", 0), to = integer_option(result, "to", DEFAULT_TO);
    if (to < from)
        return vg_fail(error, VG_BAD_OPTION, "to (%" PRId64 ") is before from (%" PRId64 ")", to, from);

    struct vg_records records;
    if (vg_result_records(result, from, to - from + 1, &records, error))
        return error->status;

    struct vg_viewing viewing = vg_result_viewing(result);
    struct vg_totals *totals = vg_totals_new(&viewing);
    json_t *buckets = totals ? json_array() : NULL;
    int64_t count = (int64_t)fmin((double)records.count, (double)integer_option(result, "buckets", DEFAULT_BUCKETS));
    for (int64_t i = 0; buckets && i < count; i++)
        buckets = vg_json_push(
            buckets, bucket_json(&records, i * records.count / count, (i + 1) * records.count / count, totals));

    /* clang-format off */
    json_t *timeline = json_pack("{sI sI so so}",
        "oldest_frame", (json_int_t)records.oldest,
        "frames_total", (json_int_t)records.total,
        "viewing", vg_json_viewing(&viewing),
        "buckets", buckets);
    /* clang-format on */
    free(totals);
    vg_records_close(&records);
    return vg_json_write_new(timeline, out, error);
}
