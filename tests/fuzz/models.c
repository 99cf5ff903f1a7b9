/* Fuzzes a verification's input files, through projection and testing to the report and the overlay. */
#include "api/json/verification/cameras.h"
#include "api/json/verification/features.h"
#include "api/json/verification/report.h"
#include "api/json/verification/views.h"
#include "api/options/options.h"
#include "core/verify/overlay.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/drawing.h"

enum { SIDE = 48 };

/* The cube's near face falls on the picture's bright square. */
#define CAMERA(more) "{\"fx\": 48, \"fy\": 48, \"cx\": 23.5, \"cy\": 23.5, \"tvec\": [0, 0, 5], " more "}"
#define AHEAD CAMERA("\"rvec\": [0, 0, 0]")
#define TURNED                                                                                                         \
    CAMERA("\"name\": \"b\", \"rvec\": [0.5, 0.6, 0.1], \"distortion\": [0.1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.1, "  \
           "0]")

static struct vg_plane picture;

static void paint_square(void)
{
    require(!vg_plane_alloc(&picture, SIDE, SIDE, &(struct vg_error){ 0 }));
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            vg_row(&picture, y)[x] = x >= 12 && x < 36 && y >= 12 && y < 36 ? 200 : 50;
}

static void verify(struct vg_verification *verification, const json_t *options)
{
    struct vg_error error = { 0 };
    if (!accepted(vg_verification_run(verification, &picture, options, &error), &error))
        return;

    json_t *documents =
        json_pack("[oo]", vg_verification_report(verification), vg_verification_views(verification, "view"));
    require(documents);
    json_decref(documents);

    struct vg_rgb rgb;
    require(!vg_rgb_alloc(&rgb, SIDE, SIDE, &error));
    vg_overlay_draw(&rgb, &verification->hypotheses.items[vg_verification_leader(verification)].projection);
    vg_rgb_free(&rgb);
}

static void start_model(void)
{
    paint_square();
    seed(DRAWING_CUBE_VERTICES DRAWING_CUBE_FACES "\f[" AHEAD "]\f\fcrease_angle_deg=100");
    seed(DRAWING_CUBE_VERTICES DRAWING_CUBE_FACES "f -1/1 -2//2 \\\n-7/1/1\n#vg circle 1 2 3\n\f" TURNED);
    seed(DRAWING_CUBE_VERTICES DRAWING_CUBE_LINES
         "#vg circle 1 2 7\n\f{\"cameras\": [" AHEAD "," TURNED "]}\f"
         "[{\"direction\": [0, 0, -1], \"seen\": [{\"vertices\": [1, 2]}, {\"vertices\": [1, 3]}, {\"vertices\": [2, "
         "4]}, "
         "{\"vertices\": [1, 2, 7], \"half\": \"near\"}]}]\fmax_shift_px=4\nnoise=1");
}

/* OBJ, cameras, known views and options. */
static void run_model(struct input *input)
{
    struct vg_error error = { 0 };
    struct vg_verification verification = { 0 };
    char *obj = take_text(input), *cameras = take_text(input), *views = take_text(input);
    json_t *options = take_options(input, VG_SCOPE_VERIFY);

    if (accepted(vg_verification_read_model(&verification, obj, options, &error), &error) &&
        accepted(vg_verification_read_cameras(&verification, cameras, &error), &error) &&
        (!*views || accepted(vg_verification_read_views(&verification, views, &error), &error)))
        verify(&verification, options);

    vg_verification_free(&verification);
    json_decref(options);
    free(obj);
    free(cameras);
    free(views);
}

const struct target model_target = { "model", start_model, run_model };

static void start_features(void)
{
    paint_square();
    seed("[{\"name\": \"a\", \"points\": [[11.5, 12], [11.5, 35.5], [35, 35.5]]}]\fedge_scale=2\norientation_scale=1");
    seed("{\"features\": [{\"center\": [24, 24], \"radius\": [12, 9], \"angle_deg\": 30}]}");
}

static void run_features(struct input *input)
{
    struct vg_error error = { 0 };
    struct vg_verification verification = { 0 };
    char *features = take_text(input);
    json_t *options = take_options(input, VG_SCOPE_VERIFY);

    if (accepted(vg_verification_read_features(&verification, features, &error), &error))
        verify(&verification, options);

    vg_verification_free(&verification);
    json_decref(options);
    free(features);
}

const struct target features_target = { "features", start_features, run_features };
