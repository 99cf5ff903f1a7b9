/* Includes run one way: between folders, and between the modules of one folder. */
#include "core/util/arithmetic.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

/* Lowest first: a file may include from its own layer and from those before it. A layer is a folder, without its
 * subfolders, or one module that stands apart from its folder. */
static const char *const layers[] = {
    "core/util",
    "core/image",
    "core/image/kernels",
    "core/image/resize",
    "core/record",
    "core/pictures",
    "core/verify/edge_test",
    "core/verify/model",
    "core/verify",

    /* Judging reads records, and so comes before anything that reads pictures. */
    "core/judge/display",
    "core/judge/shots",
    "core/judge",
    "core/judge/advice",
    "core/judge/engine",
    "core/judge/verdict",
    "core/judge/findings/shared",
    "core/judge/findings",
    "core/edit",
    "core/signoff",
    "core/calibrate",
    "core/correct",
    "core/correct/solve",
    "core/correct/subtitles",
    "core/paint",

    /* Finding a clip's layout matches its halves, with the same code that measures them. */
    "core/measure/match",
    "core/measure/rig",
    "core/measure",
    "core/measure/extremes",
    "core/measure/outline",
    "core/measure/sift/segment",
    "core/measure/sift",
    "core/measure/dense",
    "core/measure/evidence",
    "core/measure/evidence/motion",
    "core/measure/evidence/gather",
    "core/media/io",
    "core/media/workarounds",
    "core/media/header",
    "core/media/dcp",
    "core/media/still",
    "core/media/demux",
    "core/media/decode",
    "core/media/stereo",
    "core/media/detect",
    "core/media/clip",
    "core/media/live",
    "core/media/encode",
    "core/media/render",
    "core/media/subtitles",
    "core/measure/pipeline",

    "api",
    "api/protocol",
    "api/json",
    "api/json/verification",
    "api/options",
    "api/editorial",
    "api/library",
    "api/report",
    "api/report/json",
    "api/report/export",
    "api/report/page",
    "api/report/view",
    "api/subtitles",

    "cli/shared",
    "cli/worker",
    "cli",

    "api/http/form",
    "api/http/request",
    "api/http/handlers",
    "api/http",

    "daemon/log",
    "daemon/digest",
    "daemon/lookup",
    "daemon/job",
    "daemon/store",
    "daemon/workers",
    "daemon/kinds",
    "daemon/results",
    "daemon/webhooks",
    "daemon/scheduler",
    "daemon",
};

/* Headers that only some folders may include, by how their names begin. */
static const struct {
    const char *header, *only_in[2];
} confined[] = {
    { "libav", { "core/media/" } },      { "libsw", { "core/media/" } },    { "vpx/", { "core/image/" } },
    { "vl/", { "core/measure/sift/" } }, { "microhttpd", { "api/http/" } }, { "sqlite3", { "daemon/store/" } },
    { "libheif", { "core/media/" } },    { "uv.h", { "api/", "daemon/" } }, { "cli/", { "cli/" } },
};

struct include {
    char file[256], header[256];
    bool is_ours; /* it is in quotes */
};

static bool begins(const char *text, const char *start)
{
    return start && strncmp(text, start, strlen(start)) == 0;
}

/* The index of the layer named by `path` up to `end`, or -1. */
static int layer_named(const char *path, const char *end)
{
    for (size_t i = 0; end && i < VG_COUNT(layers); i++)
        if (strlen(layers[i]) == (size_t)(end - path) && begins(path, layers[i]))
            return (int)i;
    return -1;
}

static int layer_of(const char *path)
{
    int module = layer_named(path, strrchr(path, '.'));
    return module >= 0 ? module : layer_named(path, strrchr(path, '/'));
}

static bool may_include(const struct include *include)
{
    for (size_t i = 0; i < VG_COUNT(confined); i++)
        if (begins(include->header, confined[i].header) && !begins(include->file, confined[i].only_in[0]) &&
            !begins(include->file, confined[i].only_in[1]))
            return false;

    int from = layer_of(include->file), to = layer_of(include->header);
    if (!include->is_ours || strcmp(include->header, "config.h") == 0)
        return from >= 0;
    return to >= 0 && to <= from;
}

/* Every include in the source, a line each, as in core/util/files.c:#include <errno.h>. */
static const char *list_includes(void)
{
    struct outcome found = run("env", "-C", source_path(""), "grep", "-rE", "--include=*.[ch]", "^#include", "core",
                               "api", "daemon", "cli");
    cr_assert(found.status == 0, "%s", found.err);
    return found.out;
}

static bool next_include(const char **lines, struct include *include)
{
    char quote;
    if (sscanf(*lines, "%255[^:]:#include %c%255[^\">]", include->file, &quote, include->header) != 3)
        return false;

    include->is_ours = quote == '"';
    *lines = strchr(*lines, '\n') + 1;
    return true;
}

Test(layers, includes_run_one_way_and_libraries_stay_in_their_folders)
{
    const char *lines = list_includes();
    for (struct include include; next_include(&lines, &include);)
        cr_expect(may_include(&include), "%s includes %s", include.file, include.header);
    cr_expect_str_empty(lines);
}

Test(layers, an_unknown_folder_an_upward_include_and_a_stray_library_are_rejected)
{
    cr_expect(may_include(&(struct include){ "core/judge/display/zones.c", "core/record/record.h", true }));

    cr_expect(!may_include(&(struct include){ "cli/main.c", "core/judge/unknown/file.h", true }));
    cr_expect(!may_include(&(struct include){ "core/unknown/file.c", "stdio.h", false }));
    cr_expect(!may_include(&(struct include){ "core/record/record.c", "core/judge/display/zones.h", true }));
    cr_expect(!may_include(&(struct include){ "daemon/main.c", "cli/shared/part.h", true }));
    cr_expect(!may_include(&(struct include){ "core/judge/display/zones.c", "libavutil/frame.h", false }));
}

/* A source file and its header count as one module. tsort fails on a cycle, and names it. */
Test(layers, no_modules_include_each_other_in_a_circle)
{
    FILE *edges = fopen(scratch("edges"), "we");
    cr_assert(edges != NULL);

    const char *lines = list_includes();
    for (struct include include; next_include(&lines, &include);)
        if (include.is_ours)
            fprintf(edges, "%.*s %.*s\n", (int)strlen(include.file) - 2, include.file, (int)strlen(include.header) - 2,
                    include.header);
    fclose(edges);

    struct outcome sorted = run("tsort", scratch("edges"));
    cr_expect(sorted.status == 0, "%s", sorted.err);
}

Test(layers, the_daemon_does_not_link_a_decoder)
{
    struct outcome needed = run("readelf", "--dynamic", built_path("vergenced"));
    cr_assert(strstr(needed.out, "libmicrohttpd") != NULL);
    cr_expect(!strstr(needed.out, "libav") && !strstr(needed.out, "libvl"), "%s", needed.out);
}
