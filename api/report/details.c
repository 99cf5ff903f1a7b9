#include "api/report/parts.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { LINE = 256 };

static void say_what(char text[LINE], const struct vg_finding *finding)
{
    double value = finding->reading.value, size = fabs(value);
    bool more = value > 0;
    const char *part = finding->reading.part;
    switch (finding->type) {
    case VG_FINDING_DIVERGENCE:
        snprintf(text, LINE, "The farthest part turns the eyes outward, at %+.2f %% of the width", value);
        break;
    case VG_FINDING_TOO_NEAR:
    case VG_FINDING_TOO_FAR:
        snprintf(text, LINE, "The %s part reaches %+.2f %% of the width", more ? "farthest" : "nearest", value);
        break;
    case VG_FINDING_DEPTH_JUMP:
        snprintf(text, LINE, "At the cut, the %s jumps %s by %.2f %% of the width", part, more ? "back" : "forward",
                 size);
        break;
    case VG_FINDING_DEPTH_MOTION:
        snprintf(text, LINE, "Something outside the comfortable range moves in depth by %.1f %% of the width a second",
                 size);
        break;
    case VG_FINDING_WINDOW:
        snprintf(text, LINE, "The %s edge cuts something that is in front of the screen by %.2f %% of the width",
                 finding->cause == VG_FAULT_WINDOW_LEFT ? "left" : "right", size);
        break;
    case VG_FINDING_VERTICAL:
        snprintf(text, LINE, "The right eye is %s than the left by %.2f %% of the height", more ? "lower" : "higher",
                 size);
        break;
    case VG_FINDING_ROTATION:
        snprintf(text, LINE, "The right eye is turned %s by %.2f degrees", more ? "clockwise" : "anticlockwise", size);
        break;
    case VG_FINDING_ZOOM:
        snprintf(text, LINE, "The right eye is %s than the left by %.2f %%", more ? "larger" : "smaller", size);
        break;
    case VG_FINDING_COLOUR:
        if (part)
            snprintf(text, LINE, "The right eye has %.0f %% %s %s than the left", size, more ? "more" : "less", part);
        else
            snprintf(text, LINE, "The right eye is %.0f %% %s than the left", size, more ? "brighter" : "darker");
        break;
    case VG_FINDING_FOCUS:
        snprintf(text, LINE, "The %s eye is softer, by a blur of %.2f %% of the width", more ? "right" : "left", size);
        break;
    case VG_FINDING_SWAPPED:
        snprintf(text, LINE, "The eyes are swapped: what hides other things appears behind them");
        break;
    case VG_FINDING_SYNC:
        snprintf(text, LINE, "The right eye is %.2g frame%s %s", size, size == 1 ? "" : "s", more ? "late" : "early");
        break;
    case VG_FINDING_FLAT:
        snprintf(text, LINE, "Both eyes show the same flat picture");
        break;
    case VG_FINDING_ONE_EYE:
        snprintf(text, LINE, "Something that covers %.1f %% of the picture is in %s%s eye only", size,
                 part ? "the " : "", part ? part : "one");
        break;
    default:
        snprintf(text, LINE, "%" PRId64 " frame%s no score: %s", finding->frames_over,
                 finding->frames_over == 1 ? " has" : "s have", vg_reason_detail(finding->cause));
    }
}

static void say_limit(char text[LINE], const struct vg_finding *finding)
{
    const char *symbol = vg_finding_kinds[finding->type].symbol;
    const char *lead = finding->severity == VG_FAIL && !finding->sustained ? "fails from" : "the limit is";
    double size = fabs(finding->limit);
    if (!symbol || size == 0)
        *text = 0;
    else if (vg_depends_on_screen(finding->type))
        snprintf(text, LINE, " (%s %+.3g%s)", lead, finding->limit, symbol);
    else /* "1 degree" */
        snprintf(text, LINE, " (%s %.3g%.*s)", lead, size, (int)strlen(symbol) - (size == 1 && !strchr(symbol, '%')),
                 symbol);
}

json_t *vg_finding_detail(const struct vg_assessment *assessment, const struct vg_finding *finding)
{
    char what[LINE], limit[LINE], time[LINE] = "";
    say_what(what, finding);
    say_limit(limit, finding);
    double fail_after_s = assessment->profile.rules[finding->type].fail_after_s;
    if (finding->sustained && (finding->type != VG_FINDING_FLAT || finding->seconds_over > fail_after_s))
        snprintf(time, LINE, ", for longer than the %g s allowed", fail_after_s);
    bool varies = vg_finding_varies(finding);
    if (varies)
        *what = (char)tolower(*what);
    return json_sprintf(
        "%s%s%s%s.%s", varies ? "At worst, " : "", what, limit, time,
        finding->doubtful ? " It is a speck that the next frames and the other eye's edges do not bear out." : "");
}
