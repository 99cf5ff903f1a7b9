/* `vergence verify`: verifies a picture against a model, without the daemon. */
#include "api/json/json.h"
#include "api/json/verification/report.h"
#include "cli/shared/arguments.h"
#include "cli/shared/command.h"
#include "cli/shared/output.h"
#include "cli/shared/terminal.h"
#include "cli/shared/text_file.h"
#include "cli/shared/verify_job.h"

#include <string.h>

enum { MAX_LISTED_MISSING = 10 };

static const struct vg_flag flags[] = {
    { "json", NULL, "print the report as JSON" },
    { "report", "DIR", "write report.json, overlay.png, view.png and visibility.json there" },
    { "fit", NULL, "fit edge-scale and orientation-scale to views that are known to be right" },
    { 0 },
};

static const struct vg_syntax syntax = {
    .usage = "Usage: vergence verify [OPTION]... IMAGE MODEL CAMERAS\n"
             "  or:  vergence verify [OPTION]... --features FILE IMAGE\n"
             "  or:  vergence verify [OPTION]... --fit --model FILE IMAGE CAMERA [IMAGE CAMERA]...\n"
             "Tests whether a picture has edges where a model and a camera predict them.\n"
             "Exits with 0 if a camera is verified, 4 if none is, 1 if it cannot be judged, and 2 for a wrong option.",
    .scopes = VG_SCOPE_VERIFY,
    .flags = flags,
};

static void print_missing_feature(const json_t *feature)
{
    const json_t *vertices = json_object_get(feature, "vertices");
    const char *half = vg_json_get_text(feature, "half");
    double first = json_number_value(json_array_get(vertices, 0));

    if (json_object_get(feature, "name"))
        vg_print_text(vg_json_get_text(feature, "name"), stdout);
    else if (half)
        printf("circle through vertex %.0f", first);
    else
        printf("%s from vertex %.0f to %.0f", vg_json_get_text(feature, "kind"), first,
               json_number_value(json_array_get(vertices, json_array_size(vertices) - 1)));

    if (half)
        printf(", %s half", half);
    printf(": %.0f %% of its points pass, and %.0f %% by chance\n", 100 * vg_json_get_number(feature, "pass_share", 0),
           100 * vg_json_get_number(feature, "chance_share", 0));
}

/* Lists the features that were expected and tested, but are not present. */
static void print_missing(const json_t *features)
{
    int missing = 0;
    for (size_t i = 0; i < json_array_size(features); i++) {
        const json_t *feature = json_array_get(features, i);
        if (json_is_true(json_object_get(feature, "expected_visible")) &&
            json_is_false(json_object_get(feature, "present")) && ++missing <= MAX_LISTED_MISSING) {
            fputs(missing == 1 ? "\nMissing:\n  " : "  ", stdout);
            print_missing_feature(feature);
        }
    }

    if (missing > MAX_LISTED_MISSING)
        printf("  and %d more\n", missing - MAX_LISTED_MISSING);
}

static void print_summary(const struct vg_verify_job *job)
{
    const struct vg_verification *verification = &job->verification;
    int leader = vg_verification_leader(verification);
    fputs(verification->best >= 0 ? "Verified: " : "Not verified; the nearest is ", stdout);
    vg_print_text(json_string_value(json_array_get(verification->names, leader)), stdout);

    puts("\n\nrank  verified  features present  points passing  name");
    for (int rank = 1; rank <= verification->hypotheses.count; rank++) {
        for (int i = 0; i < verification->hypotheses.count; i++) {
            const struct vg_hypothesis *hypothesis = &verification->hypotheses.items[i];
            if (hypothesis->rank != rank)
                continue;

            char present[32];
            snprintf(present, sizeof present, "%d of %d", hypothesis->present, hypothesis->expected);
            printf("%4d  %-8s  %16s  %12.1f %%  ", rank, hypothesis->verified ? "yes" : "no", present,
                   100 * hypothesis->share);
            vg_print_text(json_string_value(json_array_get(verification->names, i)), stdout);
            putchar('\n');
        }
    }

    if (verification->hypotheses.items[leader].expected == 0)
        puts("\nNo feature could be tested: the model is outside the picture, behind the camera, or too small.");
    print_missing(json_object_get(json_array_get(json_object_get(job->report, "hypotheses"), leader), "features"));
}

/* The operands are, in order, those of the image, the model and the cameras that no flag has given. */
static enum vg_status resolve_paths(const struct vg_arguments *arguments, struct vg_verify_paths *paths,
                                    struct vg_error *error)
{
    *paths = vg_verify_paths_of(arguments->options);

    const char **slots[] = { &paths->image, &paths->model, &paths->cameras };
    int used = 0;
    for (int i = 0; i < 3 && used < arguments->operand_count; i++)
        if (!*slots[i])
            *slots[i] = arguments->operands[used++];

    if (used < arguments->operand_count)
        return vg_fail(error, VG_BAD_OPTION, "\"%.200s\" is one file too many; give an image, a model and cameras",
                       arguments->operands[used]);
    return VG_OK;
}

static enum vg_status verify(const struct vg_arguments *arguments, int *exit_code, struct vg_error *error)
{
    const char *folder = vg_json_get_text(arguments->flags, "report");
    struct vg_verify_paths paths;
    struct vg_verify_job job = { 0 };
    enum vg_status status = VG_OK;
    if (resolve_paths(arguments, &paths, error) || vg_verify_job_run(&job, &paths, NULL, arguments->options, error) ||
        (folder && (vg_output_make(folder, error) || vg_verify_job_save(&job, folder, basename(paths.image), error))))
        status = error->status;
    else if (json_object_get(arguments->flags, "json"))
        status = vg_json_write_new(json_incref(job.report), stdout, error);
    else
        print_summary(&job);

    *exit_code = job.verification.best >= 0 ? VG_EXIT_PASS : VG_EXIT_FAIL;
    vg_verify_job_free(&job);
    return status;
}

static enum vg_status sample_view(struct vg_edge_samples *samples, const struct vg_verify_paths *paths,
                                  const json_t *options, struct vg_error *error)
{
    struct vg_verify_job job = { 0 };
    const struct vg_verification *verification = &job.verification;

    enum vg_status status = vg_verify_job_run(&job, paths, NULL, options, error);
    if (!status && verification->best < 0)
        status = vg_fail(error, VG_BAD_CAMERAS, "its camera is not verified; fit only to views that are right");
    if (!status)
        status = vg_edge_samples_add(samples, &verification->context,
                                     &verification->hypotheses.items[verification->best], error);

    vg_verify_job_free(&job);
    return status ? vg_error_prefix(error, paths->image) : VG_OK;
}

static enum vg_status print_scales(struct vg_edge_samples *samples, bool as_json, struct vg_error *error)
{
    if (samples->ranks.count < VG_MIN_SCALE_POINTS)
        return vg_fail(error, VG_BAD_MODEL, "only %d points are on edges, and a fit takes %d; give more views",
                       samples->ranks.count, VG_MIN_SCALE_POINTS);
    if (as_json)
        return vg_json_write_new(vg_scales_json(samples), stdout, error);

    struct vg_scales scales = vg_scales_fit(samples);
    printf("Fitted to %d points:\n  --edge-scale %-12.2f D = %.3f\n  --orientation-scale %-5.2f D = %.3f\n",
           samples->ranks.count, scales.edge_scale, scales.edge_d, scales.orientation_scale, scales.orientation_d);
    return VG_OK;
}

static enum vg_status fit_scales(const struct vg_arguments *arguments, struct vg_error *error)
{
    struct vg_verify_paths paths = vg_verify_paths_of(arguments->options);
    if (!paths.model || paths.image || paths.cameras || arguments->operand_count < 2 || arguments->operand_count % 2 ||
        json_object_get(arguments->flags, "report"))
        return vg_fail(error, VG_BAD_OPTION, "--fit takes --model, then each image and its camera, and no --report");

    struct vg_edge_samples samples = { 0 };
    enum vg_status status = VG_OK;
    for (int i = 0; !status && i < arguments->operand_count; i += 2) {
        paths.image = arguments->operands[i];
        paths.cameras = arguments->operands[i + 1];
        status = sample_view(&samples, &paths, arguments->options, error);
    }

    if (!status)
        status = print_scales(&samples, json_object_get(arguments->flags, "json"), error);
    vg_edge_samples_free(&samples);
    return status;
}

int vg_command_verify(int argc, char **argv)
{
    struct vg_arguments arguments;
    struct vg_error error;
    int exit_code = VG_EXIT_PASS;

    enum vg_status status = vg_arguments_parse(&arguments, &syntax, argc, argv, &error);
    if (!status)
        status = json_object_get(arguments.flags, "fit") ? fit_scales(&arguments, &error)
                                                         : verify(&arguments, &exit_code, &error);
    if (!status)
        status = vg_output_flush(&error);

    vg_arguments_free(&arguments);
    return status ? vg_exit_with(&error) : exit_code;
}
