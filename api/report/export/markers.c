#include "api/report/export/markers.h"

#include "api/json/json.h"
#include "api/report/assessment.h"
#include "core/judge/wording.h"
#include "core/util/arithmetic.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_EVENTS = 999, MAX_TITLE = 70 }; /* the format's own limits */

struct marker {
    char in[VG_TIMECODE_SIZE], out[VG_TIMECODE_SIZE];
    const struct vg_finding *finding;
};

/* By timecode, and then in the findings' own order, which is worst first. */
static int compare_markers(const void *left, const void *right)
{
    const struct marker *a = left, *b = right;
    int order = strcmp(a->in, b->in);
    return order ? order : (int)(a->finding - b->finding);
}

/* The format is ASCII, and a line break in a name would begin an event. */
static void write_title(FILE *out, const char *name)
{
    fputs("TITLE: ", out);
    for (int length = 0; *name && length < MAX_TITLE; name++) {
        bool is_utf8_continuation = (*name & 0xC0) == 0x80;
        if (!is_utf8_continuation) {
            fputc(*name >= ' ' && *name <= '~' ? *name : '_', out);
            length++;
        }
    }
    fputs("\r\n", out);
}

static struct vg_phrase note_for(const struct vg_finding *finding)
{
    return vg_phrase("%s %s", vg_finding_detail(finding).text, vg_finding_fix(finding).text);
}

/* Editors keep one marker on a frame, so the findings that begin together share an event. */
static void write_event(FILE *out, int number, const struct marker *markers, int count)
{
    const struct vg_finding *worst = markers->finding;
    const struct vg_record *records = worst->review->records;
    int64_t span = (int64_t)records[worst->last].moment.timecode.frames - records[worst->first].moment.timecode.frames;
    fprintf(out, "\r\n%03d  AX       V     C        %s %s %s %s\r\n", number, markers->in, markers->out, markers->in,
            markers->out);

    for (int i = 0; i < count; i++)
        fprintf(out, " %s", note_for(markers[i].finding).text);
    fprintf(out, " |C:ResolveColor%s |M:", worst->severity == VG_FAIL ? "Red" : "Yellow");
    for (int i = 0; i < count; i++)
        fprintf(out, "%s%s", i ? ", " : "", vg_finding_types[markers[i].finding->type]->name);
    fprintf(out, " |D:%" PRId64 "\r\n", span > 0 ? span + 1 : 1);

    for (int i = 0; i < count; i++)
        fprintf(out, "* LOC: %s %-7s %s: %s\r\n", markers->in,
                markers[i].finding->severity == VG_FAIL ? "RED" : "YELLOW",
                vg_finding_types[markers[i].finding->type]->name, note_for(markers[i].finding).text);
}

static enum vg_status write_list(const struct vg_assessment *assessment, FILE *out, struct vg_error *error)
{
    (void)error;
    const struct vg_review *review = &assessment->review;
    struct marker markers[MAX_EVENTS];
    int count = vg_min(review->findings.count, MAX_EVENTS);

    for (int i = 0; i < count; i++) {
        markers[i].finding = &review->findings.items[i];
        struct vg_timecode timecode = review->records[markers[i].finding->first].moment.timecode;
        vg_timecode_format(timecode, markers[i].in);
        timecode.frames++;
        vg_timecode_format(timecode, markers[i].out);
    }
    qsort(markers, count, sizeof *markers, compare_markers);

    const char *name = vg_json_get_text(assessment->result->job, "name");
    write_title(out, name ? name : "Vergence");
    fprintf(out, "FCM: %sDROP FRAME\r\n", review->count && review->records->moment.timecode.drop_frame ? "" : "NON-");

    for (int first = 0, end = 0, number = 1; first < count; first = end, number++) {
        while (end < count && strcmp(markers[end].in, markers[first].in) == 0)
            end++;
        write_event(out, number, markers + first, end - first);
    }
    return VG_OK;
}

enum vg_status vg_markers_write(const struct vg_result *result, FILE *out, struct vg_error *error)
{
    return vg_assessment_write(result, write_list, "the markers", out, error);
}
