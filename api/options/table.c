#include "api/options/table.h"

#include "api/options/screens.h"

#include <limits.h>
#include <string.h>

/* In the order of their enums, where they have one. */
static const char *const methods[] = { "dense", "sift", NULL };
static const char *const layouts[] = {
    "auto", "sbs", "tb", "frame-packed", "frame-alternate", "row-interleaved", "column-interleaved", NULL
};
static const char *const projections[] = { "auto", "flat", "equirect180", NULL };
static const char *const flips[] = { "none", "horizontal", "vertical", "both", NULL };
static const char *const transports[] = { "tcp", "udp", NULL };
static const char *const states[] = { "queued", "running", "done", "failed", "cancelled", NULL };
static const char *const verdicts[] = { "pass", "warn", "fail", NULL };
static const char *const codecs[] = { "prores", "dnxhr", "h264", "hevc", "ffv1", "png",
                                      "tiff",   "dpx",   "exr",  "jpeg", NULL };
static const char *const containers[] = { "mov", "mp4", "mkv", "mxf", NULL };
static const char *const eyes[] = { "left", "right", NULL };
static const char *const subtitle_formats[] = { "json", "xml", NULL };

#define TEXT(max_length) VG_OPTION_TEXT, 1, max_length, NULL
#define CHOICE(names) VG_OPTION_CHOICE, 0, 0, names
#define BOOLEAN VG_OPTION_BOOLEAN, 0, 0, NULL
#define INTEGER(low, high) VG_OPTION_INTEGER, low, high, NULL
#define NUMBER(low, high) VG_OPTION_NUMBER, low, high, NULL

const struct vg_option vg_options[] = {
    { "clip", VG_SCOPE_SOURCE, TEXT(PATH_MAX - 1), "a clip that holds both eyes, or a DCP's folder or CPL" },
    { "left", VG_SCOPE_SOURCE, TEXT(PATH_MAX - 1), "the left eye's clip" },
    { "right", VG_SCOPE_SOURCE, TEXT(PATH_MAX - 1), "the right eye's clip" },
    { "name", VG_SCOPE_NAME, TEXT(1024), "a label (default: the file's name)" },

    { "method", VG_SCOPE_MEASURE, CHOICE(methods), "how to find depth (default: dense)" },
    { "layout", VG_SCOPE_MEASURE, CHOICE(layouts), "how the eyes are packed (default: auto)" },
    { "projection", VG_SCOPE_MEASURE, CHOICE(projections), "whether the eyes are flat or VR180 (default: auto)" },
    { "swap_eyes", VG_SCOPE_MEASURE, BOOLEAN, "exchange the eyes" },
    { "flip_left", VG_SCOPE_MEASURE, CHOICE(flips), "undo a mirror in the left eye" },
    { "flip_right", VG_SCOPE_MEASURE, CHOICE(flips), "undo a mirror in the right eye" },
    { "right_offset_frames", VG_SCOPE_MEASURE, INTEGER(-1e6, 1e6), "pair left frame n with right frame n + this" },
    { "first_frame", VG_SCOPE_MEASURE, TEXT(32), "start at this source frame or timecode" },
    { "last_frame", VG_SCOPE_MEASURE, TEXT(32), "end with this source frame or timecode" },
    { "frame_rate", VG_SCOPE_MEASURE, NUMBER(1, 240), "the rate of an image sequence" },
    { "pixel_aspect", VG_SCOPE_MEASURE, NUMBER(0.2, 5),
      "an eye's pixel width over its height: 2 for half side by side" },

    { "screen", VG_SCOPE_JUDGE, CHOICE(vg_screen_names), "where it will be shown (default: tv; headset for VR180)" },
    { "screen_width_m", VG_SCOPE_JUDGE, NUMBER(0.01, 200), "the screen's width, in place of the preset's" },
    { "viewing_distance_m", VG_SCOPE_JUDGE, NUMBER(0.05, 500), "the viewer's distance, in place of the preset's" },
    { "fov_deg", VG_SCOPE_JUDGE, NUMBER(1, 170), "a flat picture's horizontal field of view, for a headset" },
    { "eye_separation_mm", VG_SCOPE_JUDGE, NUMBER(30, 90), "the viewer's eye separation (default: 63)" },
    { "k", VG_SCOPE_JUDGE, NUMBER(0, 1), "what the uncomfortable zone is worth (default: 0.7235)" },
    { "shift_percent", VG_SCOPE_JUDGE, NUMBER(-70, 70),
      "a planned convergence shift (default: the file's disparity adjustment, or 0)" },
    { "baseline_mm", VG_SCOPE_JUDGE, NUMBER(0.1, 1e6), "the rig's present baseline" },
    { "focal_length_mm", VG_SCOPE_JUDGE, NUMBER(1, 5000), "the lenses' focal length" },
    { "sensor_width_mm", VG_SCOPE_JUDGE, NUMBER(1, 200), "the width of the sensor in use" },
    { "convergence_distance_m", VG_SCOPE_JUDGE, NUMBER(0.01, 1e6), "how far away the rig now converges" },
    { "profile", VG_SCOPE_JUDGE, TEXT(64), "the named limits that findings use (default: default)" },

    { "second_screen", VG_SCOPE_SECOND_SCREEN, CHOICE(vg_screen_names), "another screen for the same report" },

    { "batch", VG_SCOPE_BATCH, TEXT(200), "a label that groups jobs" },
    { "edit", VG_SCOPE_EDIT, TEXT(PATH_MAX - 1), "a CMX 3600 EDL, which places and names the shots" },
    { "previous", VG_SCOPE_PREVIOUS, TEXT(64), "the job of the version before, whose waivers carry over" },
    { "waivers", VG_SCOPE_WAIVER_FILE, TEXT(PATH_MAX - 1), "a JSON file of findings that are signed off" },
    { "type", VG_SCOPE_WAIVER, TEXT(64), "the type of finding to waive" },
    { "first_frame", VG_SCOPE_WAIVER, INTEGER(0, VG_MAX_INDEX), "the first frame that the waiver covers" },
    { "last_frame", VG_SCOPE_WAIVER, INTEGER(0, VG_MAX_INDEX), "the last frame that it covers" },
    { "up_to", VG_SCOPE_WAIVER, NUMBER(-1e6, 1e6), "the worst value that it covers" },
    { "note", VG_SCOPE_WAIVER, TEXT(2000), "why the finding is allowed" },

    { "priority", VG_SCOPE_QUEUE, INTEGER(-100, 100), "higher runs sooner (default: 0)" },
    { "webhook", VG_SCOPE_QUEUE, TEXT(2048), "a URL to call when the job ends" },
    { "duration_s", VG_SCOPE_QUEUE, NUMBER(0.1, 1e8), "end a live job after this long" },
    { "rtsp_transport", VG_SCOPE_QUEUE, CHOICE(transports), "how a live feed is carried (default: tcp)" },
    { "keep_source", VG_SCOPE_UPLOAD, BOOLEAN, "keep an upload until its job is deleted, so that it can be rendered" },

    { "corrected", VG_SCOPE_CORRECTED, BOOLEAN, "judge the clip as if its corrections had been applied" },
    { "corrections", VG_SCOPE_RENDER, TEXT(PATH_MAX - 1), "an edited plan, as JSON, in place of the solved one" },
    { "codec", VG_SCOPE_RENDER, CHOICE(codecs), "how to encode (default: a visually lossless one for the container)" },
    { "scale_to_fill", VG_SCOPE_RENDER, BOOLEAN,
      "enlarge the picture to hide exposed edges, in place of masking them" },
    { "container", VG_SCOPE_CONTAINER, CHOICE(containers), "the kind of file to write (default: mov)" },
    { "eye", VG_SCOPE_OUTPUT, CHOICE(eyes), "which file of a render, where each eye has its own" },
    { "frame", VG_SCOPE_OUTPUT, INTEGER(0, VG_MAX_INDEX), "which file of a rendered image sequence, from 0" },

    { "region", VG_SCOPE_REGION, TEXT(128), "a part of the picture: X,Y,W,H, in shares of the eye from its top left" },
    { "subtitles", VG_SCOPE_SUBTITLE_FILE, TEXT(PATH_MAX - 1), "an SRT or WebVTT file" },
    { "margin_percent", VG_SCOPE_SUBTITLES, NUMBER(0, 5), "how far in front of the picture a cue sits (default: 0.3)" },
    { "format", VG_SCOPE_SUBTITLES, CHOICE(subtitle_formats), "JSON (the default), or SMPTE ST 428-7 XML" },
    { "encoding", VG_SCOPE_SUBTITLES, TEXT(40), "the code page of a file that is not Unicode, such as windows-1251" },
    { "language", VG_SCOPE_SUBTITLES, TEXT(35), "the language tag for the XML, such as fr-CA" },
    { "start_s", VG_SCOPE_SUBTITLES, NUMBER(-86400, 86400),
      "the subtitle time of the clip's first frame (default: 0)" },

    { "image", VG_SCOPE_VERIFY, TEXT(PATH_MAX - 1), "the view to verify" },
    { "model", VG_SCOPE_VERIFY, TEXT(PATH_MAX - 1), "a Wavefront OBJ model" },
    { "cameras", VG_SCOPE_VERIFY, TEXT(PATH_MAX - 1), "the competing cameras, as JSON" },
    { "features", VG_SCOPE_VERIFY, TEXT(PATH_MAX - 1), "features in pixels, as JSON, in place of a model and cameras" },
    { "visibility", VG_SCOPE_VERIFY, TEXT(PATH_MAX - 1), "which features were seen from which views, as JSON" },
    { "crease_angle_deg", VG_SCOPE_VERIFY, NUMBER(0, 179), "faces that bend by more have an edge (default: 30)" },
    { "max_shift_px", VG_SCOPE_VERIFY, NUMBER(0, 4), "how far a feature may move to find its edge (default: 2)" },
    { "noise", VG_SCOPE_VERIFY, NUMBER(0.1, 100), "the picture's noise, in 8-bit levels (default: estimated)" },
    { "edge_scale", VG_SCOPE_VERIFY, NUMBER(1, 100), "the power law's M + 1 (default: 4.35)" },
    { "orientation_scale", VG_SCOPE_VERIFY, NUMBER(0.01, 100), "multiplies an angle's deviation (default: 1.64)" },
    { "chance_correction", VG_SCOPE_VERIFY, BOOLEAN, "false gives the paper's own 45 % rule (default: true)" },

    { "wait", VG_SCOPE_WAIT, NUMBER(0, 3600), "hold the reply this many seconds, or until the job ends" },
    { "from", VG_SCOPE_PAGE, INTEGER(0, VG_MAX_INDEX), "where the page starts" },
    { "limit", VG_SCOPE_PAGE, INTEGER(1, 10000), "how many a page holds at most" },
    { "state", VG_SCOPE_LIST, CHOICE(states), "only jobs in this state" },
    { "verdict", VG_SCOPE_LIST, CHOICE(verdicts), "only jobs with this verdict" },
    { "measured", VG_SCOPE_LIST, BOOLEAN, "only jobs that have frames, or only those that ended without one" },
    { "search", VG_SCOPE_LIST, TEXT(1024), "only jobs whose name has this text" },
    { "width", VG_SCOPE_IMAGE, INTEGER(16, 4096), "the image's width in pixels" },
    { "overlay", VG_SCOPE_IMAGE, BOOLEAN, "tint the picture (default), or give the bare zone map" },
    { "hatch", VG_SCOPE_IMAGE, BOOLEAN, "pattern the zones, so that they differ without colour" },
    { "to", VG_SCOPE_TIMELINE, INTEGER(0, VG_MAX_INDEX), "the last frame of the timeline" },
    { "buckets", VG_SCOPE_TIMELINE, INTEGER(1, 10000), "how many buckets the timeline has at most" },
    { "window_s", VG_SCOPE_RECENT, NUMBER(0.1, 3600), "advise from this many recent seconds" },
    { "peak_from", VG_SCOPE_RECENT, INTEGER(0, VG_MAX_INDEX), "hold peaks from this frame on" },
    { 0 },
};

const struct vg_option *vg_option_find(unsigned scopes, const char *name)
{
    for (const struct vg_option *option = vg_options; option->name; option++)
        if (option->scope & scopes && strcmp(option->name, name) == 0)
            return option;
    return NULL;
}
