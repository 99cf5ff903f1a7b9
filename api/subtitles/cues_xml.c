#include "api/subtitles/cues_xml.h"

#include "api/json/json.h"
#include "api/subtitles/warnings.h"
#include "core/media/subtitles/style.h"

#include <regex.h>
#include <string.h>
#include <time.h>
#include <uuid.h>

static const struct {
    double picture_height_pt; /* the standard sizes fonts as if the picture were 11 inches high */
    double usual_size_pt;     /* its default */
    double min_size_pt;       /* smaller text is hard to read */
    double line_pitch_em, descent_em;
    int lines; /* that should fit in the region */
} type = {
    .picture_height_pt = 11 * 72,
    .usual_size_pt = 42,
    .min_size_pt = 24,
    .line_pitch_em = 1.2,
    .descent_em = 0.25,
    .lines = 2,
};

static const int64_t DAY_S = 24 * 3600; /* where a timecode wraps */

struct reel {
    const struct vg_placed_subtitles *placed;
    FILE *out;
    struct vg_timecode rate; /* at frame 0, and never drop-frame */
    double size_pt;
};

enum vg_status vg_cues_xml_check(const json_t *options, struct vg_error *error)
{
    const char *language = vg_json_get_text(options, "language");
    if (!language)
        return VG_OK;

    regex_t pattern;
    if (regcomp(&pattern, "^[a-zA-Z]{1,8}(-[a-zA-Z0-9]{1,8})*$", REG_EXTENDED | REG_NOSUB) != 0)
        return vg_fail_memory(error);
    bool valid = regexec(&pattern, language, 0, NULL, 0) == 0;
    regfree(&pattern);

    if (!valid)
        return vg_fail(error, VG_BAD_OPTION, "language cannot be \"%s\"; give a tag such as en or fr-CA", language);
    return VG_OK;
}

/* XML has no way to write control characters, U+FFFE or U+FFFF, so they become spaces. */
static void write_escaped(FILE *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (strncmp(text + i, "\xEF\xBF\xBE", 3) == 0 || strncmp(text + i, "\xEF\xBF\xBF", 3) == 0) {
            fputc(' ', out);
            i += 2;
        } else if (text[i] == '&') {
            fputs("&amp;", out);
        } else if (text[i] == '<') {
            fputs("&lt;", out);
        } else if (text[i] == '>') {
            fputs("&gt;", out);
        } else {
            fputc((unsigned char)text[i] < ' ' ? ' ' : text[i], out);
        }
    }
}

static void write_element(FILE *out, const char *name, const char *text)
{
    fprintf(out, "  <%s>", name);
    write_escaped(out, text, strlen(text));
    fprintf(out, "</%s>\n", name);
}

/* The schema has no place for flags, so the warnings go where a mastering program shows them. */
static enum vg_status write_annotation(const struct reel *reel, struct vg_error *error)
{
    json_t *warnings = vg_subtitles_warnings(reel->placed);
    if (!warnings)
        return vg_fail_memory(error);

    fputs("  <AnnotationText>Placed in depth by Vergence.", reel->out);
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        const char *detail = vg_json_get_text(json_array_get(warnings, i), "detail");
        fputc(' ', reel->out);
        write_escaped(reel->out, detail, strlen(detail));
    }
    fputs("</AnnotationText>\n", reel->out);

    json_decref(warnings);
    return VG_OK;
}

static enum vg_status write_heading(const struct reel *reel, struct vg_error *error)
{
    const struct vg_result *result = reel->placed->assessment.result;
    const char *name = vg_json_get_text(result->job, "name"), *language = vg_json_get_text(result->options, "language");

    uuid_t uuid;
    char id[UUID_STR_LEN], date[32];
    uuid_generate_random(uuid);
    uuid_unparse_lower(uuid, id);
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%S", gmtime_r(&(time_t){ time(NULL) }, &(struct tm){ 0 }));

    fprintf(reel->out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<SubtitleReel xmlns=\"http://www.smpte-ra.org/schemas/428-7/2014/DCST\">\n"
            "  <Id>urn:uuid:%s</Id>\n",
            id);
    write_element(reel->out, "ContentTitleText", name ? name : "");
    if (write_annotation(reel, error))
        return error->status;
    write_element(reel->out, "IssueDate", date);
    if (language)
        write_element(reel->out, "Language", language);

    fprintf(reel->out,
            "  <EditRate>%d %d</EditRate>\n"
            "  <TimeCodeRate>%d</TimeCodeRate>\n"
            "  <StartTime>00:00:00:00</StartTime>\n",
            reel->rate.rate_num, reel->rate.rate_den, (int)vg_timecode_nominal_rate(reel->rate));
    return VG_OK;
}

static void write_styled(FILE *out, const char *text, const char *styles, size_t length)
{
    for (size_t start = 0, end = 0; start < length; start = end) {
        int style = (unsigned char)styles[start];
        while (end < length && styles[end] == styles[start])
            end++;

        if (style != VG_STYLE_PLAIN)
            fprintf(out, "<Font%s%s%s>", style & VG_STYLE_ITALIC ? " Italic=\"yes\"" : "",
                    style & VG_STYLE_BOLD ? " Weight=\"bold\"" : "",
                    style & VG_STYLE_UNDERLINE ? " Underline=\"yes\"" : "");
        write_escaped(out, text + start, end - start);
        if (style != VG_STYLE_PLAIN)
            fputs("</Font>", out);
    }
}

/* The height of a line's baseline above the picture's bottom, in percent. Lines stack from the side of the region that
 * is nearer the picture's edge, so that a long cue stays on the screen. */
static double baseline_percent(const struct reel *reel, struct vg_place region, int line, int line_count)
{
    double em = reel->size_pt / type.picture_height_pt, pitch = type.line_pitch_em * em;

    bool in_upper_half = region.y + region.height / 2 < 0.5;
    double bottom = in_upper_half ? region.y + line_count * pitch : region.y + region.height;
    double baseline = bottom - type.descent_em * em - (line_count - 1 - line) * pitch;
    return fmin(fmax(100 * (1 - baseline), 0), 100);
}

static void write_lines(const struct reel *reel, const struct vg_cue *cue)
{
    struct vg_place region = vg_cue_region(cue, &reel->placed->params);
    double centre_percent = round(1e4 * (region.x + region.width / 2 - 0.5)) / 100 + 0.0; /* never -0 */

    int line_count = 1;
    for (const char *at = cue->text; *at; at++)
        line_count += *at == '\n';

    size_t start = 0;
    for (int line = 0; line < line_count; line++) {
        fprintf(reel->out, "        <Text Halign=\"center\" Hposition=\"%.2f\" Valign=\"bottom\" Vposition=\"%.2f\"",
                centre_percent, baseline_percent(reel, region, line, line_count));
        if (!isnan(cue->disparity_percent))
            fprintf(reel->out, " Zposition=\"%.3f\"", fmax(cue->disparity_percent, -100));
        fputc('>', reel->out);

        size_t length = strcspn(cue->text + start, "\n");
        write_styled(reel->out, cue->text + start, cue->styles + start, length);
        fputs("</Text>\n", reel->out);
        start += length + 1;
    }
}

struct edit_units {
    int64_t in, out;
};

/* Rounds to the nearest frame, so that cues that meet do not overlap. Returns false for a cue that no timecode of the
 * reel can hold, such as one that ends before the clip begins. */
static bool edit_units_of(const struct reel *reel, const struct vg_cue *cue, struct edit_units *units)
{
    double per_ms = (double)reel->rate.rate_num / reel->rate.rate_den / 1000;
    int64_t in = llround((double)cue->start_ms * per_ms), out = llround((double)cue->end_ms * per_ms);

    units->out = out > in ? out : in + 1;
    units->in = in > 0 ? in : 0;
    return units->out > 0 && units->out < DAY_S * vg_timecode_nominal_rate(reel->rate) && units->out <= INT32_MAX;
}

static void write_cue(const struct reel *reel, int index, struct edit_units units)
{
    const struct vg_cue *cue = &reel->placed->cues[index];
    for (int flag = 0; flag < VG_CUE_FLAGS; flag++)
        if (cue->flags & 1U << flag)
            fprintf(reel->out, "      <!-- %s -->\n", vg_cue_flag_code(flag));

    char in[VG_TIMECODE_SIZE], out[VG_TIMECODE_SIZE];
    fprintf(reel->out,
            "      <Subtitle SpotNumber=\"%d\" TimeIn=\"%s\" TimeOut=\"%s\" FadeUpTime=\"00:00:00:00\" "
            "FadeDownTime=\"00:00:00:00\">\n",
            index + 1, vg_timecode_label(reel->rate, units.in, in), vg_timecode_label(reel->rate, units.out, out));
    write_lines(reel, cue);
    fputs("      </Subtitle>\n", reel->out);
}

/* A reel in which no cue has a depth would look like a result, and be none. */
static enum vg_status check_has_depth(const struct reel *reel, struct vg_error *error)
{
    struct edit_units units;
    for (const struct vg_cue *cue = reel->placed->cues; cue < reel->placed->cues + reel->placed->count; cue++)
        if (!isnan(cue->disparity_percent) && edit_units_of(reel, cue, &units))
            return VG_OK;

    json_t *warnings = vg_subtitles_warnings(reel->placed);
    const char *cause = vg_json_get_text(json_array_get(warnings, 0), "detail");
    vg_error_set(error, VG_BAD_SUBTITLES, "no cue has a depth to write. %s", cause ? cause : "");
    json_decref(warnings);
    return VG_BAD_SUBTITLES;
}

enum vg_status vg_cues_xml_write(const struct vg_placed_subtitles *placed, FILE *out, struct vg_error *error)
{
    struct vg_timecode timecode = placed->assessment.review.records[0].moment.timecode;
    double fitting_pt = placed->params.region.height * type.picture_height_pt / (type.lines * type.line_pitch_em);
    struct reel reel = {
        .placed = placed,
        .out = out,
        .rate = { .rate_num = timecode.rate_num, .rate_den = timecode.rate_den },
        .size_pt = round(fmax(fmin(fitting_pt, type.usual_size_pt), type.min_size_pt)),
    };
    if (check_has_depth(&reel, error) || write_heading(&reel, error))
        return error->status;

    fprintf(out, "  <SubtitleList>\n    <Font Size=\"%.0f\">\n", reel.size_pt);
    for (int i = 0; i < placed->count; i++) {
        struct edit_units units;
        if (edit_units_of(&reel, &placed->cues[i], &units))
            write_cue(&reel, i, units);
    }
    fputs("    </Font>\n  </SubtitleList>\n</SubtitleReel>\n", out);
    return VG_OK;
}
