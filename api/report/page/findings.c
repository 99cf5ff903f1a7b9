#include "api/report/page/findings.h"

#include "api/json/json.h"
#include "api/report/images.h"
#include "api/report/page/html.h"
#include "api/report/page/waivers.h"
#include "core/image/encode.h"
#include "core/judge/wording.h"
#include "core/util/arithmetic.h"

#include <gnutls/gnutls.h>

enum {
    PICTURE_WIDTH = 480,
    MAX_CARDS = 50,     /* findings with pictures */
    MAX_FINDINGS = 500, /* findings on the page at all */
};

static const char *const captions[] = {
    [VG_IMAGE_LEFT] = "Left eye",
    [VG_IMAGE_RIGHT] = "Right eye",
    [VG_IMAGE_ZONES] = "Zones: yellow is uncomfortable, red diverges",
    [VG_IMAGE_DEPTH] = "Depth",
    [VG_IMAGE_ANAGLYPH] = "Both eyes, left in red",
};

/* Encodes the image as a JPEG in base64, to be freed with gnutls_free. */
static enum vg_status encode(const struct vg_result *result, enum vg_image_kind kind, gnutls_datum_t *base64,
                             struct vg_error *error)
{
    char *jpeg = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&jpeg, &size);
    if (!memory)
        return vg_fail_memory(error);

    enum vg_status status = vg_frame_image_write(result, kind, vg_jpeg_write, memory, error);
    bool closed = fclose(memory) == 0;
    if (!status && (!closed || gnutls_base64_encode2(&(gnutls_datum_t){ (uint8_t *)jpeg, size }, base64) < 0))
        status = vg_fail_memory(error);

    free(jpeg);
    return status;
}

/* A picture that has expired, or cannot be read, is replaced by a note. */
static enum vg_status write_picture(FILE *out, const struct vg_result *result, struct vg_illustration illustration,
                                    const json_t *place, struct vg_error *error)
{
    gnutls_datum_t base64 = { 0 };
    enum vg_status status = encode(result, illustration.image, &base64, error);
    if (status) {
        fprintf(out, "<figure class=missing>%s</figure>",
                status == VG_EXPIRED ? "The picture has expired." : "There is no picture of this frame.");
        return status == VG_NO_MEMORY ? status : VG_OK;
    }

    const char *caption = illustration.caption ? illustration.caption : captions[illustration.image];
    fprintf(out, "<figure><div><img alt='%s' src='data:image/jpeg;base64,%.*s'>", caption, (int)base64.size,
            (const char *)base64.data);
    gnutls_free(base64.data);

    /* The place is that of the worst frame. */
    if (json_is_object(place) && !illustration.of_first_frame)
        vg_html(out, place, "<i style='left:{x:%}%;top:{y:%}%;width:{width:%}%;height:{height:%}%'></i>");
    fprintf(out, "</div><figcaption>%s</figcaption></figure>", caption);
    return VG_OK;
}

static void write_tag(FILE *out, const struct vg_finding *finding)
{
    const char *word = finding->waiver ? "waived" : vg_grade_name(finding->severity);
    fprintf(out, "<span class='tag %s'>%s</span>", word, word);
}

static void write_shots(FILE *out, const struct vg_finding *finding)
{
    vg_html_text(out, vg_shot_label(finding->review, finding->first_shot).text);
    if (finding->last_shot != finding->first_shot) {
        fputs(" to ", out);
        vg_html_text(out, vg_shot_label(finding->review, finding->last_shot).text);
    }
}

/* What to do about a finding, or why nothing need be done. */
static void write_remedy(FILE *out, const json_t *finding)
{
    const json_t *waiver = json_object_get(finding, "waiver");
    if (!json_is_object(waiver)) {
        vg_html(out, finding, "{fix}");
        return;
    }

    vg_html(out, finding, "{waiver.note}<small>It would {severity}, but was waived");
    vg_page_signature(out, waiver);
    fputs(".</small>", out);
}

/* `options` are those of the pictures. */
static enum vg_status write_card(FILE *out, const struct vg_assessment *assessment, const json_t *options,
                                 const struct vg_finding *finding, const json_t *json, struct vg_error *error)
{
    vg_html(out, json,
            finding->waiver ? "<article class='waived is-{type}'>" : "<article class='{severity} is-{type}'>");
    fputs("<div><h3>", out);
    write_tag(out, finding);
    vg_html(out, json, " {title}</h3><p class=when><b class=name>");
    write_shots(out, finding);
    fputs("</b><br>", out);

    vg_html(out, json,
            finding->first == finding->last ? "<b>{first_timecode}</b>, one frame"
                                            : "<b>{first_timecode}</b> to <b>{last_timecode}</b>, {duration_s:2} s");
    vg_html(out, json, "<br>Shown at {worst_timecode} (frame {worst_frame})</p><p>{detail}</p><p class=fix>");
    write_remedy(out, json);
    fputs("</p></div>", out);

    const struct vg_finding_type *type = vg_finding_types[finding->type];
    bool has_pictures = assessment->review.records[finding->worst].reason != VG_REASON_DAMAGED;
    for (size_t i = 0; has_pictures && i < VG_COUNT(type->illustrations); i++) {
        struct vg_result frame = vg_result_with_options(assessment->result, options);
        frame.frame = assessment->first + (type->illustrations[i].of_first_frame ? finding->first : finding->worst);
        if (write_picture(out, &frame, type->illustrations[i], json_object_get(json, "place"), error))
            return error->status;
    }

    fputs("</article>\n", out);
    return VG_OK;
}

static void write_row(FILE *out, const struct vg_finding *finding, const json_t *json)
{
    fputs("<tr><td>", out);
    write_tag(out, finding);
    fputs("<td class=name>", out);
    write_shots(out, finding);

    vg_html(out, json, "<td class=time>{first_timecode}<td class=time>{last_timecode}<td><b>{title}.</b> {detail}<td>");
    write_remedy(out, json);
    fputc('\n', out);
}

static void write_table(FILE *out, const struct vg_review *review, const json_t *list)
{
    int total = review->findings.count;
    fprintf(out, "<p class=note>The worst %d are pictured above.", MAX_CARDS);
    if (total > MAX_FINDINGS)
        fprintf(out, " This page lists %d of %d; findings.csv has them all.", MAX_FINDINGS, total);

    fputs("</p><div class=scroll><table><thead><tr><th><th>Shot<th>First<th>Last<th>Finding<th>Fix</thead>\n", out);
    for (size_t i = MAX_CARDS; i < json_array_size(list) && i < MAX_FINDINGS; i++)
        write_row(out, &review->findings.items[i], json_array_get(list, i));
    fputs("</table></div>", out);
}

enum vg_status vg_page_findings(FILE *out, const struct vg_assessment *assessment, const json_t *list,
                                struct vg_error *error)
{
    int count = assessment->review.findings.count;
    if (!count)
        return VG_OK;

    const json_t *given = assessment->result->options;
    json_t *options =
        vg_json_join(given ? json_deep_copy(given) : json_object(), json_pack("{si}", "width", PICTURE_WIDTH));
    enum vg_status status = options ? VG_OK : vg_fail_memory(error);

    fputs("<section><h2>Findings, worst first</h2>\n", out);
    for (int i = 0; i < count && i < MAX_CARDS && !status; i++)
        status =
            write_card(out, assessment, options, &assessment->review.findings.items[i], json_array_get(list, i), error);
    if (count > MAX_CARDS)
        write_table(out, &assessment->review, list);
    fputs("</section>\n", out);

    json_decref(options);
    return status;
}
