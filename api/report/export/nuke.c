#include "api/report/export/nuke.h"

#include "api/json/json.h"
#include "api/options/viewing.h"
#include "api/report/assessment.h"
#include "api/report/export/conditions.h"

#include <inttypes.h>

/* What is keyed, for one view. The values of one knob are consecutive. */
enum channel {
    SWAP,
    SOURCE_FRAME,
    VERTICAL,
    KEYSTONE,
    GAIN,
    TRANSLATE_X = GAIN + VG_CHANNELS,
    TRANSLATE_Y,
    ROTATE,
    SCALE,
    CROP_LEFT,
    CROP_BOTTOM,
    CROP_RIGHT,
    CROP_TOP,
    CHANNELS,
};

/* A change of slope under this, in a frame, is rounding. */
static const double STRAIGHT = 1e-7;

struct script {
    FILE *out;
    const struct vg_assessment *assessment;
    double width, height;
    int eye;
    const char *view;
};

static double value_at(const struct script *script, enum channel channel, int64_t frame)
{
    const struct vg_assessment *assessment = script->assessment;
    const struct vg_corrections *plan = &assessment->solution.plan;
    if (channel == SOURCE_FRAME) {
        int64_t sources[VG_EYES];
        vg_correction_sources(plan, frame, assessment->records.total, sources);
        return (double)sources[script->eye] + 1;
    }

    struct vg_correction correction = vg_correction_at(plan, frame, assessment->footage.aspect);
    struct vg_insets crop = correction.crop[script->eye];
    bool has_rig = script->eye == VG_RIGHT;

    /* Keystone, which has a node of its own, does not move the centre. */
    struct vg_eye_point centre = { 0.5, 0.5 };
    if (channel == TRANSLATE_X || channel == TRANSLATE_Y)
        centre = vg_correction_move(&correction, script->eye, centre);

    const double values[CHANNELS] = {
        [SWAP] = correction.swap_eyes,
        [VERTICAL] = correction.rig[VG_RIG_VERTICAL],
        [KEYSTONE] = correction.rig[VG_RIG_KEYSTONE],
        [GAIN + VG_RED] = correction.gain[VG_RED],
        [GAIN + VG_GREEN] = correction.gain[VG_GREEN],
        [GAIN + VG_BLUE] = correction.gain[VG_BLUE],
        [TRANSLATE_X] = (centre.x - 0.5) * script->width,
        [TRANSLATE_Y] = (0.5 - centre.y) * script->height,
        [ROTATE] = has_rig ? -correction.rig[VG_RIG_ROTATION] : 0,
        [SCALE] = has_rig ? 1 + correction.rig[VG_RIG_ZOOM] / 100 : 1,
        [CROP_LEFT] = crop.left / 100 * script->width,
        [CROP_BOTTOM] = crop.bottom / 100 * script->height,
        [CROP_RIGHT] = (1 - crop.right / 100) * script->width,
        [CROP_TOP] = (1 - crop.top / 100) * script->height,
    };
    return values[channel];
}

/* A linear curve, with a key at its ends and wherever it bends. So a cut has one on each side. */
static void write_curve(const struct script *script, enum channel channel)
{
    int64_t first = script->assessment->first, last = first + script->assessment->review.count - 1;
    double before = 0, value = value_at(script, channel, first);

    fputs("{curve L", script->out);
    for (int64_t frame = first; frame <= last || frame == first; frame++) {
        double after = value_at(script, channel, frame + 1);
        if (frame == first || frame == last || fabs(before - 2 * value + after) > STRAIGHT)
            fprintf(script->out, " x%" PRId64 " %.10g", frame + 1, round(1e5 * value) / 1e5 + 0.0);

        before = value;
        value = after;
    }
    fputc('}', script->out);
}

static void write_knob(const struct script *script, const char *name, enum channel first, int count, const char *rest)
{
    fprintf(script->out, " %s {", name);
    for (int i = 0; i < count; i++) {
        fputs(i ? " " : "", script->out);
        write_curve(script, first + i);
    }
    fprintf(script->out, "%s}\n", rest);
}

static void end_node(const struct script *script, const char *name)
{
    fprintf(script->out, " name %s_%s\n}\n", name, script->view);
}

/* The keystone of correction.h is no homography, so it takes a map of where each pixel comes from. */
static void write_keystone(const struct script *script)
{
    fputs("set N_straight [stack 0]\n"
          "Expression {\n"
          " expr0 \"(x+0.5)/width\"\n"
          " expr1 \"0.5+vertical/100-(0.5-(y+0.5)/height+vertical/100)/(1+keystone/25*((x+0.5)/width-0.5))\"\n"
          " addUserKnob {20 User}\n"
          " addUserKnob {7 vertical}\n",
          script->out);
    write_knob(script, "vertical", VERTICAL, 1, "");
    fputs(" addUserKnob {7 keystone}\n", script->out);
    write_knob(script, "keystone", KEYSTONE, 1, "");
    end_node(script, "KeystoneMap");

    fputs("push $N_straight\nSTMap {\n inputs 2\n uv rgb\n disable {{\"KeystoneMap_right.keystone==0\"}}\n",
          script->out);
    end_node(script, "Keystone");
}

static bool has_keystone(const struct vg_corrections *plan)
{
    for (int i = 0; i < plan->shots.count; i++)
        if (plan->shots.items[i].rig[VG_RIG_KEYSTONE] != 0)
            return true;
    return false;
}

static void write_view(struct script script, int eye)
{
    static const char *const views[VG_EYES] = { "left", "right" };
    script.eye = eye;
    script.view = views[eye];

    fprintf(script.out, "push $N_%s\npush $N_%s\nSwitch {\n inputs 2\n", views[!eye], views[eye]);
    write_knob(&script, "which", SWAP, 1, "");
    end_node(&script, "SwapEyes");

    fputs("TimeWarp {\n filter none\n", script.out);
    write_knob(&script, "lookup", SOURCE_FRAME, 1, "");
    end_node(&script, "Sync");

    if (eye == VG_RIGHT) {
        fputs("Multiply {\n channels rgb\n", script.out);
        write_knob(&script, "value", GAIN, VG_CHANNELS, " 1");
        end_node(&script, "Gain");
        if (has_keystone(&script.assessment->solution.plan))
            write_keystone(&script);
    }

    fprintf(script.out, "Transform {\n center {%g %g}\n", script.width / 2, script.height / 2);
    write_knob(&script, "translate", TRANSLATE_X, 2, "");
    write_knob(&script, "rotate", ROTATE, 1, "");
    write_knob(&script, "scale", SCALE, 1, "");
    end_node(&script, "Converge");

    fputs("Crop {\n", script.out);
    write_knob(&script, "box", CROP_LEFT, CHANNELS - CROP_LEFT, "");
    end_node(&script, "Window");
}

static enum vg_status write_script(const struct vg_assessment *assessment, FILE *out, struct vg_error *error)
{
    (void)error;
    const json_t *input = json_object_get(assessment->result->job, "input");
    struct script script = {
        .out = out,
        .assessment = assessment,
        .width = vg_json_get_number(input, "eye_width", 1920),
        .height = vg_json_get_number(input, "eye_height", 1080),
    };

    /* The profile's name is the only text of a user's. In a comment, with a full stop after it, Tcl runs none of it. */
    struct vg_viewing viewing = assessment->review.viewing;
    viewing.corrected = true;
    fprintf(out, "# Stereo corrections from Vergence: %s.\n",
            vg_conditions_text(&viewing, assessment->profile.name).text);

    fprintf(out,
            "Root {\n inputs 0\n first_frame %" PRId64 "\n last_frame %" PRId64 "\n"
            " format \"%g %g 0 0 %g %g %g eye\"\n views \"left #ff0000\\nright #00ff00\"\n}\n",
            assessment->first + 1, assessment->first + assessment->review.count, script.width, script.height,
            script.width, script.height, vg_json_get_number(input, "pixel_aspect", 1));
    fputs("NoOp {\n inputs 0\n name Source\n"
          " label \"Connect the clip here: a left and a right view,\\nas raw data, starting at frame 1.\"\n}\n"
          "set N_source [stack 0]\n"
          "OneView {\n view left\n name View_left\n}\nset N_left [stack 0]\n"
          "push $N_source\n"
          "OneView {\n view right\n name View_right\n}\nset N_right [stack 0]\n",
          out);

    write_view(script, VG_RIGHT);
    write_view(script, VG_LEFT);
    fputs("JoinViews {\n inputs 2\n name Corrected\n viewassoc \"left\\nright\"\n}\n", out);
    return VG_OK;
}

enum vg_status vg_nuke_script_write(const struct vg_result *result, FILE *out, struct vg_error *error)
{
    if (vg_input_is_vr180(vg_result_input(result)))
        return vg_fail(error, VG_UNSUPPORTED,
                       "there is no Nuke script for VR180, whose corrections turn the eyes and do not move the "
                       "picture; corrections.csv has the angles");
    return vg_assessment_write(result, write_script, "the Nuke script", out, error);
}
