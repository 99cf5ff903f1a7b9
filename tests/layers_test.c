#include "core/util/arithmetic.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <string.h>

/* A folder may include itself and those of a lower rank. */
static const struct layer {
    const char *folder;
    int rank;
} layers[] = {
    { "core/base/", 0 },     { "core/dsp/", 1 },         { "core/codec/", 1 },    { "core/net/", 1 },
    { "core/archive/", 2 },  { "core/media/", 2 },       { "core/rig/", 2 },      { "core/segment/", 2 },
    { "core/edges/", 2 },    { "core/comfort/", 2 },     { "core/features/", 3 }, { "core/depth/", 4 },
    { "core/evidence/", 3 }, { "core/calibration/", 3 }, { "core/review/", 3 },   { "core/pipeline/", 5 },
    { "api/", 6 },           { "daemon/", 7 },           { "cli/", 7 },
};

static const struct {
    const char *header, *only_in;
} libraries[] = {
    { "libav", "core/media/" },    { "libsw", "core/media/" }, { "vl/", "core/features/" },
    { "microhttpd", "api/http/" }, { "sqlite3", "daemon/" },
};

static bool begins(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static const struct layer *layer_of(const char *path)
{
    for (size_t i = 0; i < VG_COUNT(layers); i++)
        if (begins(path, layers[i].folder))
            return &layers[i];
    return NULL;
}

static bool may_include(const char *file, const char *header)
{
    const struct layer *from = layer_of(file), *to = layer_of(header);
    for (size_t i = 0; i < VG_COUNT(libraries); i++)
        if (begins(header, libraries[i].header))
            return begins(file, libraries[i].only_in);
    if (begins(header, "tests/") || (begins(header, "uv.h") && begins(file, "core/")))
        return false;
    return !to || to == from || (from && to->rank < from->rank);
}

Test(layers, includes_run_one_way_and_libraries_stay_in_their_folders)
{
    const char *root = source_path("");
    struct outcome found = run("grep", "-rE", "--include=*.[ch]", "^#include", source_path("core"), source_path("api"),
                               source_path("daemon"), source_path("cli"));
    cr_assert(found.status == 0);
    for (const char *line = found.out; *line; line = strchr(line, '\n') + 1) {
        const char *file = line + strlen(root), *header = strpbrk(file, "\"<") + 1;
        cr_expect(may_include(file, header), "%.*s", (int)strcspn(file, "\n"), file);
    }
}

Test(layers, the_daemon_does_not_link_a_decoder)
{
    struct outcome needed = run("readelf", "--dynamic", built_path("vergenced"));
    cr_assert(strstr(needed.out, "libmicrohttpd") != NULL);
    cr_expect(!strstr(needed.out, "libav") && !strstr(needed.out, "libvl"), "%s", needed.out);
}
