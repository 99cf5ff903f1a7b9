/* `vergence calibrate`: the score against viewers' ratings. */
#include "api/json/json.h"
#include "api/options/pipeline.h"
#include "cli/calibrate_result.h"
#include "cli/shared/arguments.h"
#include "cli/shared/command.h"
#include "cli/shared/terminal.h"
#include "cli/shared/text_file.h"
#include "core/calibrate/plot.h"
#include "core/judge/summary.h"
#include "core/measure/pipeline/range.h"

#include <limits.h>
#include <string.h>

#define DEFAULT_PLOT "calibration.svg"

enum { TABLE_MEGABYTES = 16 };

static const struct vg_flag flags[] = {
    { "json", NULL, "print the result and every clip's zones as JSON" },
    { "plot", "FILE", "where the scatter plot goes (default: " DEFAULT_PLOT ")" },
    { "train", "N", "how many scenes each split trains on (default: two thirds)" },
    { "threads", "N", "how many cores to use (default: all)" },
    { 0 },
};

static const struct vg_syntax syntax = {
    .usage = "Usage: vergence calibrate [OPTION]... RATINGS.csv\n"
             "Fits k to viewers' ratings, and tells how well the score then predicts them on other scenes.\n"
             "The table has the columns clip (or left and right), scene and mos. Paths start from its folder.",
    .scopes = VG_SCOPE_MEASURE | VG_SCOPE_JUDGE,
    .flags = flags,
};

struct session {
    struct vg_arguments arguments;
    const char *table, *plot;
    struct vg_viewing viewing;
    int threads, training_scenes;
    struct vg_ratings ratings;
    json_t *plans; /* by rating */
    int64_t frames_done, frames_total;
    struct vg_totals *tally;
    struct vg_progress progress;
};

/* Its input points into it. */
struct clip {
    char paths[2][PATH_MAX];
    struct vg_input input;
};

static const char *beside_table(char path[PATH_MAX], const char *table, const char *name)
{
    int folder_length = *name == '/' ? 0 : (int)(basename(table) - table);
    snprintf(path, PATH_MAX, "%.*s%s", folder_length, table, name);
    return path;
}

static void locate(struct clip *clip, const struct session *session, const struct vg_rating *rating)
{
    clip->input = vg_options_input(session->arguments.options);
    clip->input.name = rating->clip;
    const char *first = beside_table(clip->paths[0], session->table, rating->clip);
    if (rating->right) {
        clip->input.left = first;
        clip->input.right = beside_table(clip->paths[1], session->table, rating->right);
    } else {
        clip->input.clip = first;
    }
}

static void name_row(char where[256], const struct vg_rating *rating)
{
    snprintf(where, 256, "row %d (%s)", rating->row, rating->clip);
}

static enum vg_status fail_in_row(const struct vg_rating *rating, struct vg_error *error)
{
    char where[256];
    name_row(where, rating);
    return vg_error_in(error, where);
}

static void warn_of_row(const struct vg_rating *rating, const char *detail)
{
    char where[256];
    name_row(where, rating);
    fputs("vergence: warning: ", stderr);
    vg_print_text(where, stderr);
    fputs(": ", stderr);
    vg_print_text(detail, stderr);
    fputc('\n', stderr);
}

/* All are probed before any is measured, so that a wrong path in the last row does not cost an hour. */
static enum vg_status probe_clip(struct session *session, int index, struct vg_error *error)
{
    const struct vg_rating *rating = &session->ratings.list.items[index];
    struct clip clip;
    locate(&clip, session, rating);
    json_t *plan = json_null();
    if (rating->first_use == index && vg_clip_probe(&clip.input, NULL, NULL, &plan, error))
        return fail_in_row(rating, error);
    const json_t *warnings = json_object_get(plan, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        warn_of_row(rating, vg_json_get_text(json_array_get(warnings, i), "detail"));
    session->frames_total += json_integer_value(json_object_get(plan, "count"));
    return json_array_append_new(session->plans, plan) ? vg_fail_memory(error) : VG_OK;
}

static enum vg_status count_frame(void *context, const struct vg_record *record, const struct vg_packed *pictures,
                                  struct vg_error *error)
{
    (void)pictures;
    (void)error;
    struct session *session = context;
    vg_totals_add(session->tally, record);
    vg_progress_update(&session->progress, ++session->frames_done);
    return VG_OK;
}

static enum vg_status measure_clip(struct session *session, int index, struct vg_error *error)
{
    struct vg_rating *rating = &session->ratings.list.items[index];
    if (rating->first_use != index) {
        rating->zones = session->ratings.list.items[rating->first_use].zones;
        return VG_OK;
    }
    struct clip clip;
    locate(&clip, session, rating);
    vg_totals_reset(session->tally);
    struct vg_pipeline_params pipeline = vg_options_pipeline(session->arguments.options, count_frame, session);
    pipeline.threads = session->threads;
    if (vg_measure(&clip.input, json_array_get(session->plans, index), 0, pipeline, error))
        return fail_in_row(rating, error);
    struct vg_summary summary = vg_totals_summary(session->tally);
    if (summary.scored == 0) {
        vg_error_set(error, VG_BAD_RATINGS, "no frame can be measured; vergence analyze tells why");
        return fail_in_row(rating, error);
    }
    if (2 * summary.scored < summary.frames)
        warn_of_row(rating, "most of its frames cannot be measured, and its score is that of the rest");
    rating->zones = summary.zones;
    return VG_OK;
}

static enum vg_status measure_clips(struct session *session, struct vg_error *error)
{
    session->plans = json_array();
    session->tally = vg_totals_new(&session->viewing);
    enum vg_status status = session->plans && session->tally ? VG_OK : vg_fail_memory(error);
    for (int i = 0; !status && i < session->ratings.list.count; i++)
        status = probe_clip(session, i, error);
    session->progress = vg_progress_start(session->frames_total);
    for (int i = 0; !status && i < session->ratings.list.count; i++)
        status = measure_clip(session, i, error);
    vg_progress_end(&session->progress);
    return status;
}

static enum vg_status prepare(struct session *session, struct vg_error *error)
{
    const struct vg_arguments *arguments = &session->arguments;
    if (arguments->operand_count != 1)
        return vg_fail(error, VG_BAD_OPTION, "give one table of ratings, with the columns clip, scene and mos");
    session->table = arguments->operands[0];
    session->plot = vg_json_get_text(arguments->flags, "plot");
    session->viewing = vg_options_viewing(arguments->options);

    char *text;
    bool failed = vg_text_read(session->table, NULL, TABLE_MEGABYTES, &text, error) ||
                  vg_ratings_parse(&session->ratings, text, error);
    free(text);
    if (failed)
        return vg_error_in(error, "ratings");
    int scenes = session->ratings.scenes.count;
    session->threads = vg_core_count();
    session->training_scenes = vg_training_scenes(scenes);
    if (vg_arguments_count(arguments, "threads", VG_MAX_THREADS, &session->threads, error))
        return error->status;
    return vg_arguments_count(arguments, "train", scenes - 1, &session->training_scenes, error);
}

static enum vg_status save_plot(const struct session *session, const struct vg_calibration *calibration,
                                struct vg_error *error)
{
    const char *path = session->plot ? session->plot : DEFAULT_PLOT;
    FILE *file = fopen(path, "we");
    if (!file)
        return vg_fail_errno(error, "cannot write the plot to %s", path);
    vg_calibration_plot(&session->ratings, calibration, file);
    bool failed = ferror(file);
    if (fclose(file) != 0 || failed)
        return vg_fail_errno(error, "cannot write the plot to %s", path);
    if (!json_object_get(session->arguments.flags, "json"))
        printf("\nScatter plot: %s\n", path);
    return VG_OK;
}

/* The figures go out first, so that a plot that cannot be written does not lose them. */
static enum vg_status present(const struct session *session, struct vg_error *error)
{
    struct vg_calibration calibration;
    if (vg_calibrate(&session->ratings, session->training_scenes, session->viewing.k, &calibration, error))
        return error->status;
    if (!json_object_get(session->arguments.flags, "json"))
        vg_calibration_print(&session->ratings, &calibration, &session->viewing, stdout);
    else if (vg_json_write_new(vg_calibration_json(&session->ratings, &calibration, &session->viewing), stdout, error))
        return error->status;
    if (save_plot(session, &calibration, error))
        return error->status;
    return fflush(stdout) != 0 || ferror(stdout) ? vg_fail_errno(error, "cannot write the result") : VG_OK;
}

int vg_command_calibrate(int argc, char **argv)
{
    struct session session = { 0 };
    struct vg_error error;
    bool failed = vg_arguments_parse(&session.arguments, &syntax, argc, argv, &error) || prepare(&session, &error) ||
                  measure_clips(&session, &error) || present(&session, &error);
    free(session.tally);
    json_decref(session.plans);
    vg_ratings_free(&session.ratings);
    vg_arguments_free(&session.arguments);
    return failed ? vg_exit_with(&error) : VG_EXIT_PASS;
}
