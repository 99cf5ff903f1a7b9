#include "api/report/export/markers.h"

#include "api/editorial/waivers.h"
#include "api/json/json.h"
#include "api/report/assessment.h"
#include "api/report/export/conditions.h"
#include "core/judge/wording.h"
#include "core/util/arithmetic.h"

#include <inttypes.h>
#include <string.h>
#include <unictype.h>
#include <unistr.h>

enum {
    MAX_EVENTS = 999, /* the format's own limit */
    MAX_TITLE = 70,   /* likewise */
    MAX_LINE = 255,   /* the format's 80 would hold no fix, and a marker cannot go on to a second line */
    MAX_TYPES_IN_NAME = 2,
    MAX_SHOT_NAME = 64, /* in bytes, as is a line */
};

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

static int length_of(const struct vg_phrase *phrase)
{
    return (int)strlen(phrase->text);
}

/* At most `room` bytes of a text that may hold a user's. It stays UTF-8, as the edit that named the shots was, with "_"
 * for what would end a line or a field. */
static struct vg_phrase one_line(const char *text, int room)
{
    struct vg_phrase line = { "" };
    int length = 0;
    ucs4_t character;

    for (const uint8_t *at = (const uint8_t *)text; (at = u8_next(&character, at));) {
        bool is_kept = uc_is_print(character) && character != '|' && character != '"';
        int size = u8_uctomb((uint8_t *)line.text + length, is_kept ? character : '_', room - length);
        if (size < 0)
            break;
        length += size;
    }
    return line;
}

static struct vg_phrase plain(struct vg_phrase text)
{
    return one_line(text.text, (int)sizeof text.text - 1);
}

/* Cuts a line that is over `room` bytes after the last sentence that fits, or else where the room ends. */
static struct vg_phrase shortened(struct vg_phrase line, int room)
{
    if (length_of(&line) <= room)
        return line;

    for (int end = room; end > 0; end--)
        if (line.text[end - 1] == '.' && line.text[end] == ' ')
            return vg_phrase("%.*s", end, line.text);
    return one_line(line.text, room);
}

static void write_line(FILE *out, struct vg_phrase line)
{
    fprintf(out, "%s\r\n", shortened(line, MAX_LINE).text);
}

static struct vg_phrase detail_of(const struct vg_finding *finding)
{
    return plain(vg_finding_detail(finding));
}

/* For a waived finding, who allowed it and why. */
static struct vg_phrase fix_of(const struct vg_finding *finding)
{
    if (!finding->waiver)
        return plain(vg_finding_fix(finding));

    json_t *waiver = vg_json_waiver(finding);
    const char *by = vg_json_get_text(waiver, "by"), *note = vg_json_get_text(waiver, "note");
    struct vg_phrase text = vg_phrase("Waived%s%s: %s", by ? " by " : "", by ? by : "", note ? note : "");

    json_decref(waiver);
    return plain(text);
}

/* The edit's name for the finding's shot and a space; empty without one. */
static struct vg_phrase shot_of(const struct vg_finding *finding)
{
    const char *name = finding->review->shots.items[finding->first_shot].name;
    return name ? vg_phrase("%s ", one_line(name, MAX_SHOT_NAME).text) : (struct vg_phrase){ "" };
}

/* A colour as Resolve spells it, and as a locator does. */
struct colour {
    const char *resolve, *locator;
};

static struct colour colour_of(const struct vg_finding *finding)
{
    if (finding->waiver)
        return (struct colour){ "Green", "GREEN" };
    return finding->severity == VG_FAIL ? (struct colour){ "Red", "RED" } : (struct colour){ "Yellow", "YELLOW" };
}

static void format_timecode(struct vg_timecode timecode, char text[VG_TIMECODE_SIZE])
{
    char *semicolon = strchr(vg_timecode_format(timecode, text), ';');
    if (semicolon)
        *semicolon = ':';
}

static struct vg_phrase conditions_of(const struct vg_review *review)
{
    return vg_conditions_brief(&review->viewing, review->profile->name);
}

/* Readers take no comment before the first event, so the title begins with the verdict. In a list with no events, it
 * also says what was judged, and the name gives way to that. */
static void write_title(FILE *out, const char *name, const struct vg_assessment *assessment)
{
    struct vg_phrase lead = vg_phrase("%s: ", vg_verdict_word(&assessment->verdict)), ending = { "" };
    if (!assessment->review.findings.count)
        ending = vg_phrase(" (%s)", conditions_of(&assessment->review).text);

    int room = MAX_TITLE - length_of(&lead) - length_of(&ending);
    write_line(out, vg_phrase("TITLE: %s%s%s", lead.text, vg_plain_text(name, room).text, ending.text));
}

static void write_reasons(FILE *out, const struct vg_verdict *verdict)
{
    for (int i = 0; i < verdict->reasons.count; i++)
        write_line(
            out, vg_phrase("* VERDICT %s: %s", vg_verdict_word(verdict), plain(verdict->reasons.items[i].detail).text));
}

static struct vg_phrase marker_name(const struct marker *markers, int count)
{
    struct vg_phrase name = shot_of(markers->finding);
    for (int i = 0; i < count && i < MAX_TYPES_IN_NAME; i++)
        name = vg_phrase("%s%s%s", name.text, i ? ", " : "", vg_finding_types[markers[i].finding->type]->name);

    return count > MAX_TYPES_IN_NAME ? vg_phrase("%s and %d more", name.text, count - MAX_TYPES_IN_NAME) : name;
}

/* Every detail and fix if they fit in `room`, and otherwise the worst findings' fixes. */
static struct vg_phrase marker_note(const struct marker *markers, int count, int room)
{
    struct vg_phrase note = { "" };
    for (int i = 0; i < count; i++)
        note = vg_phrase("%s %s %s", note.text, detail_of(markers[i].finding).text, fix_of(markers[i].finding).text);
    if (length_of(&note) <= room)
        return note;

    note = shortened(vg_phrase(" %s", fix_of(markers->finding).text), room);
    for (int i = 1; i < count; i++) {
        struct vg_phrase fix = vg_phrase(" %s", fix_of(markers[i].finding).text);
        if (length_of(&note) + length_of(&fix) > room)
            break;
        if (!strstr(note.text, fix.text))
            note = vg_phrase("%s%s", note.text, fix.text);
    }

    struct vg_phrase referring = vg_phrase("%s See the report.", note.text);
    return length_of(&referring) <= room ? referring : note;
}

/* Resolve shows this line alone, so it begins with the conditions. */
static void write_resolve_marker(FILE *out, const struct marker *markers, int count)
{
    const struct vg_finding *worst = markers->finding;
    const struct vg_record *records = worst->review->records;
    int64_t span = (int64_t)records[worst->last].moment.timecode.frames - records[worst->first].moment.timecode.frames;

    struct vg_phrase lead = vg_phrase(" For %s:", conditions_of(worst->review).text);
    struct vg_phrase fields = vg_phrase(" |C:ResolveColor%s |M:%s |D:%" PRId64, colour_of(worst).resolve,
                                        marker_name(markers, count).text, span > 0 ? span + 1 : 1);

    int room = MAX_LINE - length_of(&lead) - length_of(&fields);
    write_line(out, vg_phrase("%s%s%s", lead.text, marker_note(markers, count, room).text, fields.text));
}

/* A detail that does not fit beside the fix follows as a comment. */
static void write_locator(FILE *out, const struct marker *marker)
{
    const struct vg_finding *finding = marker->finding;
    const char *type = vg_finding_types[finding->type]->name;
    struct vg_phrase detail = detail_of(finding), fix = fix_of(finding);
    struct vg_phrase lead =
        vg_phrase("* LOC: %s %-7s %s%s:", marker->in, colour_of(finding).locator, shot_of(finding).text, type);

    struct vg_phrase whole = vg_phrase("%s %s %s", lead.text, detail.text, fix.text);
    if (length_of(&whole) <= MAX_LINE) {
        write_line(out, whole);
    } else {
        write_line(out, vg_phrase("%s %s", lead.text, fix.text));
        write_line(out, vg_phrase("* %s: %s", type, detail.text));
    }
}

/* Editors keep one marker on a frame, so the findings that begin together share an event. */
static void write_event(FILE *out, int number, const struct marker *markers, int count)
{
    fprintf(out, "\r\n%03d  AX       V     C        %s %s %s %s\r\n", number, markers->in, markers->out, markers->in,
            markers->out);
    write_resolve_marker(out, markers, count);

    for (int i = 0; i < count; i++)
        write_locator(out, &markers[i]);

    const struct vg_review *review = markers->finding->review;
    fprintf(out, "* JUDGED FOR: %s\r\n", vg_conditions_text(&review->viewing, review->profile->name).text);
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
        format_timecode(timecode, markers[i].in);
        timecode.frames++;
        format_timecode(timecode, markers[i].out);
    }
    qsort(markers, count, sizeof *markers, compare_markers);

    const char *name = vg_json_get_text(assessment->result->job, "name");
    write_title(out, name ? name : "Vergence", assessment);
    fprintf(out, "FCM: %sDROP FRAME\r\n", review->count && review->records->moment.timecode.drop_frame ? "" : "NON-");

    for (int first = 0, end = 0, number = 1; first < count; first = end, number++) {
        while (end < count && strcmp(markers[end].in, markers[first].in) == 0)
            end++;
        write_event(out, number, markers + first, end - first);
        if (number == 1)
            write_reasons(out, &assessment->verdict);
    }
    return VG_OK;
}

enum vg_status vg_markers_write(const struct vg_result *result, FILE *out, struct vg_error *error)
{
    return vg_assessment_write(result, write_list, "the markers", out, error);
}
