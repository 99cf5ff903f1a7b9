#include "api/editorial/edit.h"

#include "api/json/json.h"
#include "core/util/encoding.h"

#include <string.h>

enum vg_status vg_edit_from_bytes(const char *bytes, size_t size, json_t **edit, struct vg_error *error)
{
    *edit = NULL;
    if (size > VG_MAX_EDIT_BYTES)
        return vg_fail(error, VG_TOO_LARGE, "it is over the limit of %d MB for an EDL", VG_MAX_EDIT_BYTES >> 20);

    struct vg_decoded_text decoded = { 0 };
    enum vg_status status = size ? vg_text_decode(bytes, size, NULL, &decoded, error) : VG_OK;
    if (status == VG_UNREADABLE)
        return vg_fail(error, VG_BAD_EDIT, "it is not text, or its encoding is unclear; give a CMX 3600 EDL in UTF-8");

    struct vg_edl edl = { 0 };
    if (!status)
        status = vg_edl_read(&edl, size ? decoded.text : "", error);
    if (!status) {
        *edit = json_pack("{so}", "text", vg_json_text(decoded.text));
        status = *edit ? VG_OK : vg_fail_memory(error);
    }

    vg_edl_close(&edl);
    free(decoded.text);
    return status;
}

enum vg_status vg_edl_from_json(struct vg_edl *edl, const json_t *edit, struct vg_error *error)
{
    const char *text = vg_json_get_text(edit, "text");
    return vg_edl_read(edl, text ? text : "", error);
}

bool vg_clip_span_from_json(struct vg_clip_span *span, const json_t *input, struct vg_timecode near)
{
    int64_t first, last;
    if (!vg_timecode_parse_near(near, vg_json_get_text(input, "start_timecode"), &first))
        return false;

    near.frames = (int32_t)first;
    if (!vg_timecode_parse_near(near, vg_json_get_text(input, "end_timecode"), &last) || last < first)
        return false;

    span->start = near;
    span->count = last - first + 1;
    span->lacks_timecode = vg_json_get_number(input, "first_frame", 0) == (double)first;
    return true;
}

/* The clip's first timecode, with its rate and counting. */
static bool read_start(const json_t *input, struct vg_timecode *start)
{
    const char *rate = vg_json_get_text(input, "frame_rate_exact"), *label = vg_json_get_text(input, "start_timecode");
    if (!rate || !label)
        return false;

    char *slash;
    start->rate_num = (int32_t)strtol(rate, &slash, 10);
    start->rate_den = *slash == '/' ? (int32_t)strtol(slash + 1, NULL, 10) : 0;
    start->drop_frame = strchr(label, ';') != NULL;
    return start->rate_num > 0 && start->rate_den > 0 && vg_timecode_parse(start, label);
}

enum vg_status vg_edit_check(const json_t *edit, const json_t *input, const json_t *options, struct vg_error *error)
{
    if (!edit)
        return VG_OK;

    struct vg_timecode start;
    struct vg_clip_span clip = {
        .may_start_late = json_object_get(options, "first_frame") != NULL,
        .may_end_early = json_object_get(options, "last_frame") != NULL,
    };
    if (!read_start(input, &start) || !vg_clip_span_from_json(&clip, input, start))
        return vg_fail(error, VG_EDIT_MISMATCH, "an edit needs a clip with timecode, of at most 12 hours");

    struct vg_edl edl;
    struct vg_edit fitted = { 0 };
    bool failed = vg_edl_from_json(&edl, edit, error) || vg_edit_fit(&fitted, &edl, clip, error);

    vg_edit_close(&fitted);
    vg_edl_close(&edl);
    return failed ? error->status : VG_OK;
}
