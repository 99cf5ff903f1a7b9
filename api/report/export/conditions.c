#include "api/report/export/conditions.h"

#include <stdbool.h>
#include <string.h>

enum { MAX_PROFILE_LENGTH = 64, MAX_REASON_LENGTH = 1000 };

static struct vg_phrase shift_text(const struct vg_viewing *viewing)
{
    if (viewing->corrected)
        return vg_phrase("as corrected");
    if (viewing->shift_percent == 0)
        return vg_phrase("no shift");
    return vg_phrase("%s %+.4g %%", viewing->shift_is_from_file ? "file's shift" : "shift", viewing->shift_percent);
}

static struct vg_phrase display_text(const struct vg_viewing *viewing)
{
    if (!vg_is_headset(viewing))
        return vg_phrase("%.4g m screen", viewing->width_m);
    if (viewing->field.is_vr180)
        return vg_phrase("VR180 headset");
    return vg_phrase("%.4g degrees in a headset", viewing->field.fov_deg);
}

struct vg_phrase vg_conditions_text(const struct vg_viewing *viewing, const char *profile)
{
    struct vg_phrase distance = { "" };
    if (!vg_is_headset(viewing))
        distance = vg_phrase(" at %.4g m", viewing->distance_m);

    return vg_phrase("%s%s, eyes %.4g mm apart, %s, profile %s", display_text(viewing).text, distance.text,
                     1000 * viewing->eyes_m, shift_text(viewing).text, vg_plain_text(profile, MAX_PROFILE_LENGTH).text);
}

struct vg_phrase vg_conditions_brief(const struct vg_viewing *viewing, const char *profile)
{
    return vg_phrase("%s, %s, %s", display_text(viewing).text, shift_text(viewing).text,
                     vg_plain_text(profile, MAX_PROFILE_LENGTH).text);
}

const char *vg_verdict_word(const struct vg_verdict *verdict)
{
    static const char *const words[] = { [VG_PASS] = "PASS", [VG_WARN] = "WARN", [VG_FAIL] = "FAIL" };
    return words[verdict->grade];
}

struct vg_phrase vg_verdict_brief(const struct vg_verdict *verdict)
{
    if (!verdict->reasons.count)
        return vg_phrase("%s.", vg_verdict_word(verdict));
    return vg_phrase("%s: %s", vg_verdict_word(verdict),
                     vg_plain_text(verdict->reasons.items->detail.text, MAX_REASON_LENGTH).text);
}

struct vg_phrase vg_plain_text(const char *text, int max_length)
{
    struct vg_phrase plain = { "" };

    for (int length = 0; *text && length < max_length; text++) {
        bool is_utf8_continuation = (*text & 0xC0) == 0x80;
        bool is_plain = *text >= ' ' && *text <= '~' && !strchr("|\"", *text);
        if (!is_utf8_continuation)
            plain.text[length++] = (char)(is_plain ? *text : '_');
    }
    return plain;
}
