#include "api/report/page/html.h"

#include "api/json/json.h"
#include "api/report/images.h"
#include "core/image/encode.h"

#include <inttypes.h>
#include <stdlib.h>

enum { PICTURE_WIDTH = 480 };

static const char *const captions[] = {
    [VG_LOOK_ZONES] = "Zones: yellow is uncomfortable, red diverges",
    [VG_LOOK_DEPTH] = "Depth",
    [VG_LOOK_ANAGLYPH] = "Both eyes, left in red",
    [VG_LOOK_LEFT] = "Left eye",
    [VG_LOOK_RIGHT] = "Right eye",
};

/* The two pictures in which each type is easiest to see. */
static const enum vg_image_look looks[VG_FINDING_TYPES][2] = {
    [VG_FINDING_DIVERGENCE] = { VG_LOOK_ZONES, VG_LOOK_ANAGLYPH },
    [VG_FINDING_TOO_NEAR] = { VG_LOOK_ZONES, VG_LOOK_ANAGLYPH },
    [VG_FINDING_TOO_FAR] = { VG_LOOK_ZONES, VG_LOOK_ANAGLYPH },
    [VG_FINDING_DEPTH_JUMP] = { VG_LOOK_ANAGLYPH, VG_LOOK_ANAGLYPH },
    [VG_FINDING_DEPTH_MOTION] = { VG_LOOK_ZONES, VG_LOOK_ANAGLYPH },
    [VG_FINDING_WINDOW] = { VG_LOOK_LEFT, VG_LOOK_RIGHT },
    [VG_FINDING_VERTICAL] = { VG_LOOK_LEFT, VG_LOOK_RIGHT },
    [VG_FINDING_ROTATION] = { VG_LOOK_LEFT, VG_LOOK_RIGHT },
    [VG_FINDING_ZOOM] = { VG_LOOK_LEFT, VG_LOOK_ANAGLYPH },
    [VG_FINDING_COLOUR] = { VG_LOOK_LEFT, VG_LOOK_RIGHT },
    [VG_FINDING_FOCUS] = { VG_LOOK_LEFT, VG_LOOK_RIGHT },
    [VG_FINDING_SWAPPED] = { VG_LOOK_LEFT, VG_LOOK_DEPTH },
    [VG_FINDING_SYNC] = { VG_LOOK_LEFT, VG_LOOK_ANAGLYPH },
    [VG_FINDING_FLAT] = { VG_LOOK_LEFT, VG_LOOK_ANAGLYPH },
    [VG_FINDING_ONE_EYE] = { VG_LOOK_LEFT, VG_LOOK_RIGHT },
    [VG_FINDING_UNMEASURABLE] = { VG_LOOK_LEFT, VG_LOOK_RIGHT },
};

static enum vg_status encode(const struct vg_result *result, enum vg_image_look look, char **jpeg, size_t *size,
                             struct vg_error *error)
{
    FILE *memory = open_memstream(jpeg, size);
    if (!memory)
        return vg_fail_memory(error);
    struct vg_rgb rgb = { 0 };
    enum vg_status status = vg_frame_draw(result, look, &rgb, error);
    if (!status)
        status = vg_jpeg_write(&rgb, memory, error);
    vg_rgb_free(&rgb);
    return fclose(memory) && !status ? vg_fail_memory(error) : status;
}

/* A picture that has expired, or cannot be read, gets a note in its place. */
static enum vg_status write_picture(FILE *out, const struct vg_result *result, enum vg_image_look look,
                                    const char *caption, const json_t *place, struct vg_error *error)
{
    char *jpeg = NULL;
    size_t size = 0;
    enum vg_status status = encode(result, look, &jpeg, &size, error);
    if (status) {
        fprintf(out, "<figure class=missing>%s</figure>",
                status == VG_EXPIRED ? "The picture has expired." : "There is no picture of this frame.");
    } else {
        fprintf(out, "<figure><div><img alt='%s' src='data:image/jpeg;base64,", caption);
        vg_html_base64(out, (const uint8_t *)jpeg, size);
        fputs("'>", out);
        if (json_is_object(place))
            vg_html(out, place, "<i style='left:{x:%}%;top:{y:%}%;width:{width:%}%;height:{height:%}%'></i>");
        fprintf(out, "</div><figcaption>%s</figcaption></figure>", caption);
    }
    free(jpeg);
    return status == VG_NO_MEMORY ? status : VG_OK;
}

static enum vg_status write_card(FILE *out, const struct vg_assessment *assessment, const json_t *options,
                                 const struct vg_finding *finding, const json_t *json, struct vg_error *error)
{
    vg_html(
        out, json,
        "<article class='{severity} is-{type}'><div><h3><span class='tag {severity}'>{severity}</span> {title}</h3>");
    if (finding->first == finding->last)
        vg_html(out, json, "<p class=when><b>{first_timecode}</b>, one frame");
    else
        vg_html(out, json, "<p class=when><b>{first_timecode}</b> to <b>{last_timecode}</b>, {duration_s:2} s");
    vg_html(out, json,
            finding->first_shot == finding->last_shot ? "<br>Shot {shot}" : "<br>Shots {shot} to {last_shot}");
    vg_html(out, json,
            ", shown at {worst_timecode} (frame {worst_frame})</p>"
            "<p>{detail}</p><p class=fix>{fix}</p></div>");
    struct vg_result frame = *assessment->result;
    frame.options = options;
    enum vg_status status = VG_OK;
    for (int i = 0; assessment->review.records[finding->worst].reason != VG_REASON_DAMAGED && i < 2 && !status; i++) {
        enum vg_image_look look = looks[finding->type][i];
        bool is_jump = finding->type == VG_FINDING_DEPTH_JUMP, before = is_jump && i == 0;
        frame.frame = assessment->first + (before ? finding->first : finding->worst);
        status = write_picture(out, &frame, look,
                               before    ? "Before the cut"
                               : is_jump ? "After the cut"
                                         : captions[look],
                               before ? NULL : json_object_get(json, "place"), error);
    }
    fputs("</article>\n", out);
    return status;
}

static void write_rest(FILE *out, const json_t *list, int64_t total)
{
    fprintf(out, "<p class=note>The worst %d are pictured above.", VG_PAGE_PICTURED);
    if (total > VG_PAGE_FINDINGS)
        fprintf(out, " This page lists %d of %" PRId64 "; findings.csv has them all.", VG_PAGE_FINDINGS, total);
    fputs("</p><div class=scroll><table><thead><tr><th><th class=n>Shot<th>First<th>Last<th>Finding<th>Fix</thead>\n",
          out);
    for (size_t i = VG_PAGE_PICTURED; i < json_array_size(list) && i < VG_PAGE_FINDINGS; i++)
        vg_html(out, json_array_get(list, i),
                "<tr><td><span class='tag {severity}'>{severity}</span><td class=n>{shot}<td class=time>"
                "{first_timecode}<td class=time>{last_timecode}<td><b>{title}.</b> {detail}<td>{fix}\n");
    fputs("</table></div>", out);
}

enum vg_status vg_page_findings(FILE *out, const struct vg_assessment *assessment, const json_t *report,
                                struct vg_error *error)
{
    const struct vg_findings *findings = &assessment->review.findings;
    const json_t *list = json_object_get(report, "findings"), *given = assessment->result->options;
    if (!findings->count)
        return VG_OK;
    json_t *options =
        vg_json_join(given ? json_deep_copy(given) : json_object(), json_pack("{si}", "width", PICTURE_WIDTH));
    enum vg_status status = options ? VG_OK : vg_fail_memory(error);
    fputs("<section><h2>Findings, worst first</h2>\n", out);
    for (int i = 0; i < findings->count && i < VG_PAGE_PICTURED && !status; i++)
        status = write_card(out, assessment, options, &findings->items[i], json_array_get(list, i), error);
    if (findings->count > VG_PAGE_PICTURED)
        write_rest(out, list, findings->count);
    fputs("</section>\n", out);
    json_decref(options);
    return status;
}
