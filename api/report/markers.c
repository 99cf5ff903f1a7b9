/* A CMX 3600 list with a one-frame event where findings begin. Each carries its marker twice: in the note that
 * DaVinci Resolve uses for timeline markers, and as LOC comments, the convention that came from Avid. */
#include "api/report/report.h"

#include "api/json/json.h"
#include "api/report/parts.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_EVENTS = 999, MAX_TITLE = 70 }; /* the format's own limits */

struct marker {
    char in[VG_TIMECODE_SIZE], out[VG_TIMECODE_SIZE];
    int rank; /* among the findings, worst first */
};

static int compare_markers(const void *left, const void *right)
{
    const struct marker *a = left, *b = right;
    int order = strcmp(a->in, b->in);
    return order ? order : a->rank - b->rank;
}

/* The format is ASCII, and a line break in a name would begin an event. */
static void write_title(FILE *out, const char *name)
{
    fputs("TITLE: ", out);
    for (int length = 0; *name && length < MAX_TITLE; name++) {
        unsigned char byte = *name;
        bool continues_character = (byte & 0xC0) == 0x80;
        if (!continues_character)
            fputc(byte >= ' ' && byte <= '~' ? byte : '_', out);
        length += !continues_character;
    }
    fputs("\r\n", out);
}

/* Editors keep one marker on a frame, so the findings that begin together share an event. */
static bool write_event(FILE *out, const struct vg_assessment *assessment, int number, const struct marker *markers,
                        int count)
{
    const struct vg_finding *findings = assessment->review.findings.items, *worst = &findings[markers->rank];
    const struct vg_record *records = assessment->review.records;
    fprintf(out, "\r\n%03d  AX       V     C        %s %s %s %s\r\n", number, markers->in, markers->out, markers->in,
            markers->out);
    json_t *notes = json_array();
    for (int i = 0; i < count; i++) {
        json_t *finding = vg_json_finding(assessment, &findings[markers[i].rank]);
        notes = vg_json_push(notes, finding ? json_sprintf("%s %s", vg_json_get_text(finding, "detail"),
                                                           vg_json_get_text(finding, "fix"))
                                            : NULL);
        json_decref(finding);
    }
    if (!notes)
        return false;
    for (int i = 0; i < count; i++)
        fprintf(out, " %s", json_string_value(json_array_get(notes, i)));
    fprintf(out, " |C:ResolveColor%s |M:", worst->severity == VG_FAIL ? "Red" : "Yellow");
    for (int i = 0; i < count; i++)
        fprintf(out, "%s%s", i ? ", " : "", vg_finding_kinds[findings[markers[i].rank].type].name);
    int64_t frames =
        (int64_t)records[worst->last].moment.timecode.frames - records[worst->first].moment.timecode.frames;
    fprintf(out, " |D:%" PRId64 "\r\n", frames > 0 ? frames + 1 : 1);
    for (int i = 0; i < count; i++) {
        const struct vg_finding *finding = &findings[markers[i].rank];
        fprintf(out, "* LOC: %s %-7s %s: %s\r\n", markers->in, finding->severity == VG_FAIL ? "RED" : "YELLOW",
                vg_finding_kinds[finding->type].name, json_string_value(json_array_get(notes, i)));
    }
    json_decref(notes);
    return true;
}

static enum vg_status write_list(const struct vg_assessment *assessment, FILE *out, struct vg_error *error)
{
    const struct vg_review *review = &assessment->review;
    struct marker markers[MAX_EVENTS];
    int count = review->findings.count < MAX_EVENTS ? (int)review->findings.count : MAX_EVENTS;
    for (int rank = 0; rank < count; rank++) {
        struct vg_timecode timecode = review->records[review->findings.items[rank].first].moment.timecode;
        markers[rank].rank = rank;
        vg_timecode_format(timecode, markers[rank].in);
        timecode.frames++;
        vg_timecode_format(timecode, markers[rank].out);
    }
    qsort(markers, count, sizeof *markers, compare_markers);

    const char *name = vg_json_get_text(assessment->result->job, "name");
    write_title(out, name ? name : "Vergence");
    fprintf(out, "FCM: %sDROP FRAME\r\n", review->count && review->records->moment.timecode.drop_frame ? "" : "NON-");
    for (int first = 0, end = 0, number = 1; first < count; first = end) {
        while (end < count && strcmp(markers[end].in, markers[first].in) == 0)
            end++;
        if (!write_event(out, assessment, number++, markers + first, end - first))
            return vg_fail_memory(error);
    }
    return ferror(out) ? vg_fail_errno(error, "cannot write the markers") : VG_OK;
}

enum vg_status vg_markers_write(const struct vg_result *result, FILE *out, struct vg_error *error)
{
    struct vg_assessment assessment;
    enum vg_status status = vg_assessment_open(&assessment, result, error);
    if (!status)
        status = write_list(&assessment, out, error);
    vg_assessment_close(&assessment);
    return status;
}
