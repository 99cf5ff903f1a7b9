/* Files that people type: the settings, a profile and a table of ratings. */
#include "api/options/profile_text.h"
#include "api/report/profiles.h"
#include "core/calibrate/plot.h"
#include "daemon/settings.h"
#include "tests/fuzz/fuzz.h"

static void start_settings(void)
{
    for (const struct vg_setting *setting = vg_settings; setting->name; setting++) {
        FILE *file = seed_open();
        fprintf(file, "# a comment\n%s = \"%s\"\n", setting->name,
                setting->default_value ? setting->default_value : "/a");
        fclose(file);
    }
    seed("listen = \"[::1]:80\"\nallowed_host = {10.0.0.0/8, 'rig'}\nallowed_host += {\"fd12::/16\"} /* more */\n");
}

static void run_settings(struct input *input)
{
    struct vg_error error = { 0 };
    struct vg_config config;
    json_t *flags = json_object();

    write_file("settings", input->data, input->size);
    if (accepted(vg_config_load(&config, "settings", flags, NULL, &error), &error))
        vg_config_close(&config);
    json_decref(flags);
}

const struct target settings_target = { "settings", start_settings, run_settings };

static struct vg_profile default_profile;

static void start_profile(void)
{
    require(!vg_profile_load(&default_profile, NULL, NULL, &(struct vg_error){ 0 }));
    seed("description = \"Ours\" # a comment\ntoo-near { warn = -1.5% fail = 2x allow_s = 1s }\n");
    seed("not-3d { warn = always fail = never fail_after_s = 2 }\nrotation { warn = 0.2 fail = 1 }\n");
}

static void run_profile(struct input *input)
{
    struct vg_error error = { 0 };
    struct vg_profile profile = default_profile;
    struct vg_embedded text = { "profile", (const char *)input->data, input->size };
    if (!accepted(vg_profile_parse(&profile, &text, &error), &error))
        return;

    json_t *json = vg_json_profile(&profile, &(struct vg_viewing){ .width_m = 1, .distance_m = 2, .eyes_m = 0.063 });
    require(json);
    json_decref(json);
}

const struct target profile_target = { "profile", start_profile, run_profile };

static void start_ratings(void)
{
    seed("clip,scene,mos\na,x,1\nb,x,2.5\nc,y,3\nd,y,4\ne,z,2\nf,Z,5\ng,z,1\n");
    seed("Title\r\n\r\nLeft;Right;Scene;MOS (1-5)\r\na;b;\xC3\xA9;\"1,5\"\r\nc;d;y;2\r\ne;f;z;3\r\ng;h;z;4\r\n");
}

/* The zones, which would be measured, come from the clips' names. */
static void calibrate(struct vg_ratings *ratings)
{
    for (int i = 0; i < ratings->list.count; i++) {
        struct vg_rating *rating = &ratings->list.items[i];
        uint8_t letter = *rating->clip;
        double ncvr = letter % 5 / 8.0, div = letter % 3 / 4.0;
        rating->zones = (struct vg_zones){ 1 - ncvr - div, ncvr, div };
    }

    struct vg_error error = { 0 };
    struct vg_calibration calibration;
    if (!accepted(vg_calibrate(ratings, vg_training_scenes(ratings->scenes.count), 0.7, &calibration, &error), &error))
        return;

    FILE *out = fopen("/dev/null", "we");
    require(out);
    vg_calibration_plot(ratings, &calibration, out);
    fclose(out);
}

static void run_ratings(struct input *input)
{
    enum { MAX_SCENES = 8 }; /* more have many splits, and nothing new */
    struct vg_error error = { 0 };
    struct vg_ratings ratings = { 0 };

    char *text = take_text(input);
    if (accepted(vg_ratings_parse(&ratings, text, &error), &error) && ratings.scenes.count <= MAX_SCENES)
        calibrate(&ratings);
    vg_ratings_free(&ratings);
    free(text);
}

const struct target ratings_target = { "ratings", start_ratings, run_ratings };
