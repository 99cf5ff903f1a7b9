#include "api/report/profiles.h"

#include "api/json/json.h"
#include "api/options/profile_text.h"
#include "api/report/report.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

extern const struct vg_embedded vg_built_in_profiles[];

static const char ENDING[] = ".conf";

/* The length of the profile's name in a file's, or 0 if the file is no profile. */
static size_t name_length(const char *file)
{
    const char *ending = strrchr(file, '.');
    return ending && *file != '.' && strcasecmp(ending, ENDING) == 0 ? (size_t)(ending - file) : 0;
}

static bool is_file_of(const char *file, const char *name)
{
    return *name && name_length(file) == strlen(name) && strncasecmp(file, name, strlen(name)) == 0;
}

static const struct vg_embedded *built_in(const char *name)
{
    for (const struct vg_embedded *text = vg_built_in_profiles; text->name; text++)
        if (is_file_of(text->name, name))
            return text;
    return NULL;
}

/* A name is only ever compared with the folder's entries, so it cannot become a path. */
struct listing {
    struct dirent **entries;
    int count;
};

static int is_profile(const struct dirent *entry)
{
    size_t length = name_length(entry->d_name);
    return length > 0 && length < sizeof((struct vg_profile *)0)->name;
}

static enum vg_status listing_open(struct listing *listing, const char *folder, struct vg_error *error)
{
    *listing = (struct listing){ 0 };
    int count = folder && *folder ? scandir(folder, &listing->entries, is_profile, alphasort) : 0;
    if (count < 0 && errno != ENOENT)
        return vg_fail_errno(error, "cannot list the profiles in %s", folder);
    listing->count = count < 0 ? 0 : count;
    return VG_OK;
}

static void listing_close(struct listing *listing)
{
    for (int i = 0; i < listing->count; i++)
        free(listing->entries[i]);
    free(listing->entries);
}

static const char *listing_find(const struct listing *listing, const char *name)
{
    const char *found = NULL;
    for (int i = 0; i < listing->count; i++) {
        const char *file = listing->entries[i]->d_name;
        if (is_file_of(file, name) && (!found || strncmp(file, name, strlen(name)) == 0))
            found = file;
    }
    return found;
}

static enum vg_status apply_file(struct vg_profile *profile, const char *folder, const char *file,
                                 struct vg_error *error)
{
    char path[PATH_MAX];
    struct stat about;
    snprintf(path, sizeof path, "%s/%s", folder, file);
    FILE *text = stat(path, &about) == 0 && S_ISREG(about.st_mode) ? fopen(path, "re") : NULL;
    if (!text)
        return vg_fail(error, VG_BAD_PROFILE, "cannot read the profile %s: it must be a file that this user may read",
                       file);
    enum vg_status status = vg_profile_read(profile, file, text, error);
    fclose(text);
    return status;
}

static enum vg_status refuse_unknown(const struct listing *listing, const char *name, struct vg_error *error)
{
    vg_error_set(error, VG_BAD_OPTION, "there is no profile \"%.64s\": use default, broadcast", name);
    for (int i = 0; i < listing->count; i++) {
        const char *file = listing->entries[i]->d_name;
        vg_error_set(error, VG_BAD_OPTION, "%s, %.*s", error->detail, (int)name_length(file), file);
    }
    return vg_fail(error, VG_BAD_OPTION, "%s, or put NAME.conf in the profile folder", error->detail);
}

static enum vg_status load(struct vg_profile *profile, const char *name, const char *folder,
                           const struct listing *listing, struct vg_error *error)
{
    const struct vg_embedded *base = built_in("default"), *text = built_in(name);
    const char *file = listing_find(listing, name);
    if (!text && !file)
        return refuse_unknown(listing, name, error);
    *profile = (struct vg_profile){ 0 };
    for (int type = 0; type < VG_FINDING_TYPES; type++)
        profile->rules[type].fail_after_s = INFINITY;
    enum vg_status status = vg_profile_parse(profile, base, error);
    if (!status && text && text != base)
        status = vg_profile_parse(profile, text, error);
    if (!status && file) {
        *profile->description = 0;
        status = apply_file(profile, folder, file, error);
    }
    const char *spelling = file ? file : text->name;
    snprintf(profile->name, sizeof profile->name, "%.*s", (int)name_length(spelling), spelling);
    return status;
}

enum vg_status vg_profile_load(struct vg_profile *profile, const char *name, const char *folder, struct vg_error *error)
{
    struct listing listing;
    enum vg_status status = listing_open(&listing, folder, error);
    if (!status)
        status = load(profile, name ? name : "default", folder, &listing, error);
    listing_close(&listing);
    return status;
}

enum vg_status vg_profile_check(const char *name, const char *profile_dir, struct vg_error *error)
{
    struct vg_profile profile;
    return vg_profile_load(&profile, name, profile_dir, error);
}

json_t *vg_json_profile(const struct vg_profile *profile, const struct vg_viewing *viewing)
{
    json_t *rules = json_array();
    for (int type = 0; type < VG_FINDING_TYPES; type++) {
        const struct vg_finding_kind *kind = &vg_finding_kinds[type];
        struct vg_bounds bounds = vg_bounds_for(profile, type, viewing);
        double sign = type == VG_FINDING_TOO_NEAR ? -1 : 1;
        rules = vg_json_push(rules,
                             json_pack("{ss ss ss? so so sf so}", "type", kind->name, "title", kind->title, "unit",
                                       kind->unit, "warn", vg_json_number(sign * bounds.warn, 3), "fail",
                                       vg_json_number(sign * bounds.fail, 3), "allow_s", profile->rules[type].allow_s,
                                       "fail_after_s", vg_json_number(profile->rules[type].fail_after_s, 3)));
    }
    return json_pack("{so so so}", "name", vg_json_text(profile->name), "description",
                     vg_json_text(profile->description), "rules", rules);
}

/* A profile with a mistake is listed with it, so that it does not hide the others. */
static json_t *list_entry(const char *file, bool is_built_in, const char *folder, const struct listing *listing)
{
    struct vg_profile profile;
    struct vg_error error;
    char name[sizeof profile.name];
    snprintf(name, sizeof name, "%.*s", (int)name_length(file), file);
    bool usable = load(&profile, name, folder, listing, &error) == VG_OK;
    return json_pack("{so so sb so}", "name", vg_json_text(name), "description",
                     vg_json_text(usable ? profile.description : ""), "built_in", is_built_in, "error",
                     usable ? json_null() : vg_json_error(&error));
}

enum vg_status vg_profiles_json(const char *profile_dir, json_t **profiles, struct vg_error *error)
{
    struct listing listing;
    enum vg_status status = listing_open(&listing, profile_dir, error);
    if (status)
        return status;
    json_t *list = json_array();
    for (const struct vg_embedded *text = vg_built_in_profiles; text->name; text++) {
        char name[NAME_MAX];
        snprintf(name, sizeof name, "%.*s", (int)name_length(text->name), text->name);
        if (!listing_find(&listing, name))
            list = vg_json_push(list, list_entry(text->name, true, profile_dir, &listing));
    }
    for (int i = 0; i < listing.count; i++)
        list = vg_json_push(list, list_entry(listing.entries[i]->d_name, false, profile_dir, &listing));
    listing_close(&listing);
    *profiles = json_pack("{so}", "profiles", list);
    return *profiles ? VG_OK : vg_fail_memory(error);
}
